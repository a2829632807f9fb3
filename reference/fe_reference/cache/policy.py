"""Which entries must go. Staleness, idleness and the budget are three separate rules."""

from collections.abc import Iterable, Sequence

from fe_reference.cache.entry import Record


class Policy:
    """An entry is alive at exactly its limit, and usage exactly at the budget is fine.

    `idle_s` holds the idle limit of steps 1, 2 and so on; its last item serves all deeper steps.
    """

    def __init__(
        self, *, idle_s: Sequence[float] = (14 * 86400,), budget_bytes: int | None = None, sim_ttl: float = 600
    ) -> None:
        if not idle_s:
            raise ValueError("idle_s needs at least one limit")
        if min(*idle_s, budget_bytes or 0, sim_ttl) < 0:
            raise ValueError("idle_s, budget_bytes and sim_ttl cannot be negative")
        self.idle_s = tuple(idle_s)
        self.budget_bytes = budget_bytes
        self.sim_ttl = sim_ttl

    def is_stale(self, record: Record, sim_now: float) -> bool:
        # Sim time runs backwards when a save is loaded, and a plane from the future is as wrong as an old one.
        return record.key.sim and not 0 <= sim_now - record.written_at_sim <= self.sim_ttl

    def is_idle(self, record: Record, now: float) -> bool:
        return self.is_evictable(record) and now - record.read_at > self.idle_limit(record.key.step)

    def is_evictable(self, record: Record) -> bool:
        return record.key.tier == "geometry"

    def idle_limit(self, step: int) -> float:
        return self.idle_s[min(step, len(self.idle_s)) - 1]

    def over_budget(self, records: Iterable[Record]) -> list[Record]:
        """The least recently read geometry, as much of it as must go for the rest to fit."""
        if self.budget_bytes is None:
            return []
        geometry = [record for record in records if self.is_evictable(record)]
        excess = sum(record.size for record in geometry) - self.budget_bytes
        if excess <= 0:
            return []
        victims = []
        for record in sorted(geometry, key=lambda record: record.read_at):
            victims.append(record)
            excess -= record.size
            if excess <= 0:
                break
        return victims

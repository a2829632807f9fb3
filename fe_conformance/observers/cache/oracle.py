"""Which entries must, may and cannot be present, over all correct engines at once.

Engines differ in when they evict, in how they break ties and in what a memory tier or a kill keeps. So an entry is
doubted as soon as any of them could drop it, and is gone only when all of them had to.
"""

import math

from fe_conformance.observers.cache.entry import Entry, FullSweep, Presence, Value
from fe_conformance.observers.cache.source import Key
from fe_conformance.steps import Setup

FIRST_WALL_S = 1_700_000_000


def idle_limit(setup: Setup, step: int) -> int:
    limits: list[int] = setup.params["idle_s"]
    return limits[min(step, len(limits)) - 1]


def _overflow_at(geometry: list[Entry], room: int) -> float | None:
    """The latest time such that what was read then or later does not fit. None if everything fits."""
    if room < 0:
        return math.inf
    reads = [(entry.read_at if entry.value else math.inf, entry.size) for entry in geometry]
    for read_at, size in sorted(reads, reverse=True):
        room -= size
        if room < 0:
            return read_at
    return None


class Oracle:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.persistent: bool = setup.params["persistent"]
        # On the system's clock, an engine's timer is a real one, and may fire at any step.
        self.timed = "timed-sweeps" in setup.capabilities and "system-clock" not in setup.capabilities
        self.budget: int | None = setup.params["budget_bytes"] if "byte-budget" in setup.capabilities else None
        self.entries: dict[Key, Entry] = {}
        self.present: dict[Key, Entry] = {}
        """Those that must or may be present. No limit can change the others, so a review passes them by."""
        self.changed: set[Entry] = set()
        """Those that were asked for or placed since the observer emptied this, which it does before each step."""
        self.now = FIRST_WALL_S
        self.sim_time = 0
        self.instance = 0
        """How many instances came before this one."""
        self._held: dict[Key, Entry] = {}
        """Those that are present or gone."""
        self._stored_bytes: float = 0
        """All that was ever stored. Infinite from the first plane, fault or passed limit."""
        self._timers_since = self.now
        self._open_body: str | None = None
        self._last_body: str | None = None
        self._used_bodies: set[str] = set()
        self._body_read_at: dict[str, int] = {}

    def entry(self, key: Key) -> Entry:
        if key not in self.entries:
            twin = key._replace(sim=not key.sim)
            self.entries[key] = Entry(len(self.entries), key, key.tier, twin, idle_limit(self.setup, key.step))
        self.changed.add(self.entries[key])
        return self.entries[key]

    def present_in(self, tier: str) -> list[Entry]:
        return [entry for entry in self.present.values() if entry.tier == tier]

    def shows_store(self, instance: int) -> bool:
        """Whether a hit now shows that the entry outlasted what happened in that instance."""
        return not self.persistent or instance < self.instance

    def is_stale(self, entry: Entry) -> bool:
        if entry.tier != "sim" or entry.value is None:
            return False
        return not 0 <= self.sim_time - entry.value.sim_time <= self.setup.params["sim_ttl"]

    def approach(self, body: str) -> None:
        """Comes before a get or refresh, in which an engine may have to open the body."""
        if body != self._open_body:
            self._open_body = None
            if self.timed:
                self.review()
        self._use(body)

    def hit(self, entry: Entry, value: Value) -> None:
        if value is not entry.value or not entry.possible:
            if value is not entry.value or self.shows_store(entry.gone_in):
                self.lose_track(entry)
            self._doubt(entry, even_if_gone=True)
        elif self.shows_store(entry.doubted_in):
            self._place(entry, Presence.MUST)
        if self.shows_store(entry.read_in):
            entry.history.clear()
        self._read(entry)
        self._review_request()

    def miss(self, entry: Entry, value: Value) -> None:
        if (plane := self._dependent_plane(entry)) and plane.attached:
            self._remove(plane, {"parent"})
        self._store(entry, value)

    def refresh(self, entry: Entry, value: Value) -> None:
        if plane := self._dependent_plane(entry):
            plane.attached = False
            self._doubt(plane)
        # An engine may hold both values for a moment, and make room for that.
        self._store(entry, value, overlap=entry.size if entry.possible and entry.tier == "geometry" else 0)

    def clear(self) -> None:
        for entry in list(self._held.values()):
            self._forget(entry)

    def open(self, body: str) -> None:
        self.review()
        turned = body != self._last_body
        self._use(body)
        self._open_body = body
        if self.timed and turned:
            self._expire("open", self.now, body)

    def sweep(self) -> None:
        self.review()
        self._expire("sweep", self.now)
        self._note_full_sweep()

    def wait(self, seconds: int) -> None:
        self.now += seconds
        self.review()
        period = self.setup.params["sweep_every_s"]
        if self.timed and self.now - self._timers_since >= period:
            # The timer's phase is free, but it fired after the start of the last period.
            self._expire("timer", self.now - period + 1)
            if seconds >= period:
                self._note_full_sweep()

    def skip(self, seconds: int) -> None:
        self.now += seconds
        self._timers_since = self.now
        self.review(may_evict=not self.timed)

    def set_sim_time(self, ticks: int) -> None:
        self.sim_time = ticks
        self.review(may_evict=not self.timed)

    def restart(self, budget: int | None) -> None:
        self.review()
        self.instance += 1
        self.budget = budget
        self._timers_since = self.now
        self._open_body = self._last_body = None
        self._used_bodies.clear()
        if not self.persistent:
            self.clear()
        for entry in self.present.values():
            entry.history.add("restarted")
        self.review()

    def lose_track(self, entry: Entry) -> None:
        entry.value, self._stored_bytes = None, math.inf
        self._place(entry, Presence.MAY if entry.values else Presence.ABSENT)
        entry.full_sweeps = []

    def lose_track_of_all(self) -> None:
        for entry in self.entries.values():
            self.lose_track(entry)

    def review(self, *, may_evict: bool = True, overlap: int = 0) -> None:
        """Doubts each entry that a correct engine could drop now."""
        # Until a limit can have been reached, a case with thousands of entries need not visit each at every step.
        fits = self._stored_bytes < (math.inf if self.budget is None else self.budget)
        if not self.present or (fits and self.now - FIRST_WALL_S <= min(self.setup.params["idle_s"])):
            return
        self._stored_bytes = math.inf
        geometry = self.present_in("geometry")
        for entry in geometry if may_evict else ():
            entry.history.discard("awaits_sweep")
        self._review_budget(geometry, may_evict, overlap)
        for entry in geometry:
            if self.now - entry.read_at > entry.idle_limit:
                self._past_limit(entry, may_evict)
            elif self.now - entry.stored_at > entry.idle_limit:
                entry.history.add("kept_by_read")
        for plane in self.present_in("sim"):
            self._review_plane(plane)

    def _review_request(self, overlap: int = 0) -> None:
        self.review(may_evict=not self.timed or self._open_body is None, overlap=overlap)

    def _review_budget(self, geometry: list[Entry], may_evict: bool, overlap: int) -> None:
        if self.budget is None:
            return
        present, room = self.present.values(), self.budget - overlap
        if sum([entry.size for entry in present]) <= room:
            return
        overflow_at = _overflow_at(geometry, room)
        for entry in present:
            entry.history.add("all_tiers_over_budget" if overflow_at is None else "over_budget")
        if overflow_at is None:
            return
        for entry in geometry:
            # Its turn comes once all that was read before it has gone. It may be the first among its equals.
            if entry.read_at <= overflow_at:
                # Declining what could never fit is no sweep.
                self._past_limit(entry, may_evict or entry.size > self.budget)

    def _review_plane(self, plane: Entry) -> None:
        if self.is_stale(plane):
            self._doubt(plane)
        parent = self.entries.get(plane.twin)
        if parent and parent.presence is Presence.MUST:
            plane.attached = True
        elif self.setup.params["sim_leaves_with_geometry"]:
            self._doubt(plane)
        elif parent and parent.presence is not Presence.ABSENT:
            plane.history.add("geometry_left")

    def _past_limit(self, entry: Entry, may_evict: bool) -> None:
        if may_evict:
            self._doubt(entry)
        else:
            entry.history.add("awaits_sweep")

    def _doubt(self, entry: Entry, *, even_if_gone: bool = False) -> None:
        if entry.presence is Presence.MUST or even_if_gone:
            self._place(entry, Presence.MAY)
        if entry.presence is Presence.MAY:
            entry.doubted_in = self.instance

    def _expire(self, by: str, swept_at: int, only_body: str | None = None) -> None:
        # What is gone already takes part too: each remover is one more that an engine has ignored.
        for entry in [it for it in self._held.values() if only_body in (None, it.key.body)]:
            entry.history.add("swept")
            if entry.tier != "geometry" or entry.value is None:
                continue
            limit, body = entry.idle_limit, entry.key.body
            if swept_at - entry.read_at <= limit:
                continue
            entry.unread_s = max(entry.unread_s, swept_at - entry.read_at)
            circumstances = {
                by: True,
                "body_open": body == self._last_body,
                "body_used": body in self._used_bodies,
                "others_read": swept_at - self._body_read_at[body] <= limit,
                "restarted": entry.read_in < self.instance,
            }
            self._remove(entry, {name for name, holds in circumstances.items() if holds})
            if (plane := self._dependent_plane(entry)) and plane.attached:
                self._remove(plane, {"parent"})

    def _remove(self, entry: Entry, removal: set[str]) -> None:
        if entry.possible:
            self._place(entry, Presence.GONE)
            entry.gone_in, entry.removal = self.instance, removal
        elif entry.presence is Presence.GONE and entry.gone_in == self.instance:
            entry.removal |= removal

    def _note_full_sweep(self) -> None:
        known = [entry for entry in self.present_in("geometry") if entry.value]
        if self.budget is not None and sum(entry.size for entry in known) > self.budget:
            sweep = FullSweep(self.budget, self.instance)
            for entry in known:
                entry.full_sweeps.append(sweep)

    def _dependent_plane(self, entry: Entry) -> Entry | None:
        if entry.key.sim or not self.setup.params["sim_leaves_with_geometry"]:
            return None
        return self.entries.get(entry.twin)

    def _store(self, entry: Entry, value: Value, overlap: int = 0) -> None:
        self._stored_bytes += math.inf if entry.key.sim else value.size
        self._forget(entry)
        self._place(entry, Presence.MUST)
        entry.value, entry.stored_at, entry.doubted_in = value, self.now, -1
        self._read(entry)
        self._review_request(overlap)

    def _read(self, entry: Entry) -> None:
        entry.read_at, entry.read_in, entry.full_sweeps = self.now, self.instance, []
        entry.unread_s, self._body_read_at[entry.key.body] = 0, self.now

    def _forget(self, entry: Entry) -> None:
        self._place(entry, Presence.ABSENT)
        entry.value, entry.attached, entry.full_sweeps = None, False, []
        entry.history.clear()

    def _place(self, entry: Entry, presence: Presence) -> None:
        """The only way in which a presence changes."""
        entry.presence = presence
        self.changed.add(entry)
        for index, belongs in ((self.present, entry.possible), (self._held, presence is not Presence.ABSENT)):
            if belongs:
                index[entry.key] = entry
            else:
                index.pop(entry.key, None)

    def _use(self, body: str) -> None:
        self._last_body = body
        self._used_bodies.add(body)

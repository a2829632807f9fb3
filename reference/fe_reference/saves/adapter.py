"""Binds the reference's save slots to the `saves` suite."""

from fe_conformance.sdk import Adapter, Rejected
from fe_reference.saves.slots import Corrupt, Slots


class ReferenceSaves(Adapter):
    suite = "saves"
    # It writes at once. An engine that buffers arms its timer with `self.clock.after(ms, callback)`.
    capabilities = {"durable": {}, "checksums": {}, "autosave": {"flush_ms": 2000}}
    engine = Slots

    def start(self) -> None:
        self.slots = self.engine(self.directory)

    def save(self, slot: str, data: str) -> None:
        try:
            self.slots.save(slot, data)
        except OSError as error:
            raise Rejected("failed", str(error)) from error

    def load(self, slot: str) -> str | None:
        try:
            return self.slots.load(slot)
        except Corrupt as error:
            raise Rejected("corrupt", str(error)) from error

    def delete(self, slot: str) -> None:
        try:
            self.slots.delete(slot)
        except OSError as error:
            raise Rejected("failed", str(error)) from error

    def close(self) -> None:
        """Nothing is left to write."""


VARIANTS = {"": [ReferenceSaves]}

"""Lets `fe-conformance doctor` work each host directly, with no engine in between."""

from collections.abc import Iterable
from typing import Any

from fe_conformance.sdk.adapter import Adapter, Rejected, in_base64
from fe_conformance.sdk.pak import Source


class Probe(Adapter):
    suite = "sdk.probe"

    @classmethod
    def claim(cls, operations: Iterable[str]) -> dict[str, Any]:
        return super().claim([*vars(cls), "wait", "break_store"])

    def start(self) -> None:
        self._timers: dict[str, int] = {}

    def echo(self, value: Any) -> Any:
        return value

    def begun(self) -> dict[str, Any]:
        return {"profile": self.session.profile, "params": self.params, "directory": self.directory}

    def reject(self, type: str, message: str, details: Any) -> None:
        raise Rejected(type, message, details)

    def crash(self, key: str) -> None:
        self.store.set(key, "")
        raise RuntimeError("as asked")

    def pause(self, where: Any) -> Any:
        return self.session.pause(where)

    def now(self) -> float:
        return self.clock.now

    def after(self, ms: int, key: str) -> None:
        self._timers[key] = self.clock.after(ms, lambda: self.store.set(key, ""))

    def every(self, ms: int, key: str) -> None:
        self._timers[key] = self.clock.every(ms, lambda: self.store.set(key, ""))

    def cancel(self, key: str) -> None:
        self.clock.cancel(self._timers[key])

    def get(self, key: str) -> str | None:
        return self.store.get(key)

    def set(self, key: str, value: str) -> None:
        self.store.set(key, value)

    def remove(self, key: str) -> None:
        self.store.remove(key)

    def keys(self) -> list[str]:
        return sorted(self.store.keys())

    def bake(self, source: dict[str, Any], plan: dict[str, Any]) -> dict[str, Any]:
        host = Source(source, plan, self.session)
        try:
            tuples = [host.header(cell) for cell in host.cells]
            payloads = [*map(host.extract, tuples), *map(host.extract_asset, host.assets)]
            return {"payloads": list(map(in_base64, payloads)), "cancelled": host.cancelled.is_set()}
        finally:
            self.session.effects.extend(host.effects())

"""Restarts the implementation with only the store kept, and tampers with the store on the way."""

from collections.abc import Sequence
from typing import Any

from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.fog.observer import FogObserver
from fe_conformance.observers.fog.oracle import encode_save, noise
from fe_conformance.observers.fog.store import Store, save_key
from fe_conformance.steps import Json, Reply, Step

_RUBBISH = "%% not a save {"


class FogDriver(Driver[FogObserver]):
    def opening(self, step: Step) -> Sequence[tuple[str, Json]]:
        return [("close", {})] if step.args.get("clean") else ()

    def perform(self, step: Step, link: Link) -> tuple[Reply, Any]:
        reply = link.call("close", {}) if step.args.get("clean") else Reply()
        store = Store(self.observer.store.values)
        store.apply(reply.effects)
        changed = self._changes(step, store.values)
        if step.args.get("new_process"):
            link.kill()
        started = link.begin({"now": self.observer.now, "store": store.values | changed}, last=True)
        return reply, {"changed": changed, "effects": started.effects}

    def _changes(self, step: Step, store: dict[str, str]) -> dict[str, str]:
        args = step.args
        if step.op == "plant":
            tiles = noise(args["width"], args["height"], args["share"], args["noise"])
            return {save_key(self.setup, args["zone"], args["seed"]): encode_save(tiles)}
        if step.op == "damage":
            # Every value is damaged, since only the engine knows which key holds which zone.
            cut = args["how"] == "cut"
            return {key: value[: int(len(value) * args["at"])] if cut else _RUBBISH for key, value in store.items()}
        return {}

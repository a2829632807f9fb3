"""Fog's own kinds of restart."""

from fe_conformance.hosts.base import Performed
from fe_conformance.hosts.store import damaged
from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.fog.observer import FogObserver
from fe_conformance.observers.fog.oracle import encode_save, noise
from fe_conformance.steps import Reply, Step


class FogDriver(Driver[FogObserver]):
    def perform(self, step: Step, link: Link) -> Performed:
        restart, args = self.observer.hosts.restart, step.args
        if step.op in ("put_away", "deny_store"):
            last_word = link.call("hide", {}) if step.op == "put_away" else Reply()
            kept = (self.observer.hosts.kept(last_word) or {}) | ({"denied": True} if step.op == "deny_store" else {})
            started = link.begin(kept, may_raise=True, last=True)
            reply = Reply(error=started.error or last_word.error, effects=last_word.effects)
            return reply, {"changed": {}, "effects": started.effects}
        if step.op == "damage":
            return restart(link, tamper=lambda values: damaged(values, args["how"], args["at"]))
        if step.op == "plant":
            save = encode_save(noise(args["width"], args["height"], args["share"], args["noise"]))
            return restart(link, tamper=lambda _: {self.observer.key_of(args["zone"], args["seed"]): save})
        return super().perform(step, link)

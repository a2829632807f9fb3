"""Fog's own kinds of restart, and the second game."""

from fe_conformance.hosts.base import Performed
from fe_conformance.hosts.store import damaged
from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.fog.observer import FogObserver
from fe_conformance.observers.fog.oracle import encode_save, noise
from fe_conformance.observers.fog.walls import wall_tiles
from fe_conformance.steps import Json, Reply, Step


class FogDriver(Driver[FogObserver]):
    _other: Link | None = None

    def expand(self, step: Step) -> Json:
        return {"tiles": wall_tiles(step.args["rooms"])} if step.op == "set_walls" else step.args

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
        return self._other_game(args, link) if step.op == "other_game" else super().perform(step, link)

    def _other_game(self, args: Json, link: Link) -> Performed:
        other = self._other = self._other or link.another()
        replies = [other.begin(self.observer.hosts.kept(Reply())), other.call("enter", args), other.call("close", {})]
        if error := next((reply.error for reply in replies if reply.error), None):
            return Reply(error=error), None
        changes = [effect for reply in replies for effect in reply.effects if effect[0] in ("write", "remove")]
        values = {key: value[0] if value else None for _, _, key, *value in changes}
        return link.call("store_changed", {"values": values}), {"grid": replies[1].result}

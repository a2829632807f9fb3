"""The cache scene's headline."""

from collections.abc import Mapping, Sequence

from fe_conformance.engine.cases import Case, Played
from fe_conformance.observers.cache.oracle import idle_limit
from fe_conformance.observers.cache.source import REQUESTS, Key
from fe_viewer.scenes.cache.notes import Note, differences, duration
from fe_viewer.toolkit import words

_AFTER = {
    "damage": "After a file was damaged",
    "delete": "After the directory was deleted",
    "failed-write": "With writes failing",
    "kill": "After a kill",
}
_WHY_DUE = {
    "cache.global_kept": "it is global, and nothing but a clear may remove it",
    "cache.touch": "a read had kept it within its idle limit",
    "cache.budget": "all geometry fitted the budget, and other tiers do not count",
    "cache.lru": "evicting only what was read less recently would have met the budget",
    "cache.sim_parent": "it is a plane within its TTL, which this profile gives no cause to leave",
    "cache.sweep_timing": "no sweep has run since it passed its limit, so a get must have removed it",
    "cache.persist": "it was within all limits, and the restart was clean",
}
_HARM = {"truncate": "cut short", "remove": "removed", "alter": "altered in one bit", "swap": "swapped"}
_STEPS = {
    "sweep": "A sweep runs.",
    "clear": "The cache is cleared.",
    "restart": "The game closes and starts again.",
    "kill": "The game is killed, and starts again.",
    "delete": "The cache's directory is deleted.",
    "inspect": "After a sweep and a close, the directory is measured.",
}


class Teller:
    def __init__(self, case: Case, notes: Sequence[Note], names: Mapping[Key, str]) -> None:
        self._case, self._notes, self._names = case, notes, names
        self._requests = [number for number, step in enumerate(case.steps, 1) if step.op in REQUESTS]

    def tell(self, index: int, failing: bool) -> str:
        played = self._case.steps[index]
        return (failing and self._fault(index, played)) or self._plain(index, played)

    def stored_in(self, index: int) -> int | None:
        """The number of the step in which the source gave what this get served."""
        served = self._notes[index].served
        return self._requests[served.nonce - 1] if served else None

    def _plain(self, index: int, played: Played) -> str:
        args, seen = played.args, played.seen or {}
        match played.op:
            case "get" | "refresh":
                name = self._names[Key.of(args)]
                if played.facts.get("served", {}).get("hit"):
                    text = f"Entry {name} is a hit: the value from step {self.stored_in(index)} comes back."
                else:
                    text = f"Entry {name} is {'a miss' if played.op == 'get' else 'refreshed'}: the source is asked."
            case "open":
                text = f"The player turns to {words.brief(args['body'], 40)}."
            case "wait":
                text = f"The clock runs for {duration(args['seconds'])}, and timers fire."
            case "skip":
                text = f"The clock leaps {duration(args['seconds'])} ahead. No timer fires."
            case "set_sim_time":
                text = f"Sim time becomes {args['ticks']:,}."
            case "set_budget":
                text = f"The game starts again with a budget of {words.size(args['bytes'])}."
            case "damage" if seen.get("struck"):
                text = f"While the game is closed, a file of {words.size(seen['size'])} is {_HARM[args['how']]}."
            case _:
                text = _STEPS.get(played.op, "There was no file that this would change.")
        if "at" in seen:
            return f"The game is killed in the middle of a {played.op}, at file call {args['call']}."
        return text + (" Writes fail." if seen.get("struck") and args.get("fault") else "")

    def _fault(self, index: int, played: Played) -> str:
        facts, invariant = played.facts, self._case.invariant
        after = f"{_AFTER[facts['trouble']['kind']]}, " if "trouble" in facts else ""
        if played.reply and played.reply.error:
            doing = f"the {played.op}" if played.op in (*REQUESTS, "sweep", "clear", "open") else "closing or starting"
            return f"{after or 'Here '}{doing} raised {played.reply.error.message}"
        if "disk" in facts:
            return self._on_disk(played)
        if "served" not in facts:
            return ""
        key, note = Key.of(played.args), self._notes[index]
        name, origin, step = self._names[key], facts["served"]["origin"], self.stored_in(index)
        if origin == "other-key" and note.served:
            other = note.served.key
            return (
                f"Entry {name} was given {self._names[other]}'s bytes, though their {differences(key, other)} differs."
            )
        if origin == "unknown":
            return f"{after}{'entry' if after else 'Entry'} {name} came back with fields that the source never gave."
        if invariant == "cache.replace":
            return f"Entry {name} came back with its old value from step {step}, which a refresh or clear had replaced."
        if invariant == "cache.sim_ttl":
            age, ttl = facts["plane"]["age"], self._case.params["sim_ttl"]
            if age < 0:
                return f"Plane {name} is from the future: step {step} stored it {words.count(-age, 'tick')} from now."
            return f"Plane {name} was served {age:,} ticks after step {step} stored it. Its TTL is {ttl:,}."
        if origin == "earlier" and facts["served"]["hit"]:
            return self._still_there(index, played, key)
        if "resumed" in facts:
            return f"{after}caching has not resumed: entry {name} was stored again, and still misses."
        if origin == "earlier":
            return f"Entry {name} came from the cache, but the source was asked all the same."
        return f"Entry {name} missed, but {_WHY_DUE.get(invariant or '', 'it was stored, and had passed no limit')}."

    def _still_there(self, index: int, played: Played, key: Key) -> str:
        facts, name = played.facts, self._names[key]
        if self._case.invariant == "cache.budget" and "kept" in facts:
            kept, budget = facts["kept"]["bytes"], facts["kept"]["budget"]
            return f"The hits so far show that a sweep left {kept:,} bytes of geometry, over the budget of {budget:,}."
        if "gone" not in facts:
            return ""
        gone = facts["gone"]
        if "parent" in gone["by"]:
            return f"Plane {name} is still a hit, but should have left with its geometry."
        remover = {"sweep": "a sweep", "timer": "the timer's sweep", "open": "opening its body"}[gone["by"][0]]
        reason = {
            "cache.all_bodies": " Its body was not the open one.",
            "cache.touch": " Only other entries were read.",
            "cache.persist": " A restart is not a read.",
        }.get(self._case.invariant or "", "")
        limit = duration(idle_limit(self._case.setup, key.step))
        return f"Entry {name} is still a hit. It was unread for over {limit}, so {remover} had to remove it.{reason}"

    def _on_disk(self, played: Played) -> str:
        facts = played.facts
        if self._case.invariant == "cache.paths":
            if escaped := facts["names"]["escaped"]:
                return f"The cache wrote outside its directory: {escaped[0]}"
            return " ".join(f"The name {words.brief(it, 60)} {why}." for it, why in facts["names"]["unportable"][:1])
        if self._case.invariant == "cache.layout":
            layout = facts["layout"]
            if layout["missing"]:
                return f"No file holds the bytes as received, for {layout['missing']} of {layout['fields']} fields."
            indexes = words.count(layout["indexes"], "index", "indexes")
            bodies = words.count(layout["due_bodies"], "body", "bodies")
            databases, other = words.count(len(layout["databases"]), "database"), words.size(layout["other_bytes"])
            return f"The directory has {indexes} for {bodies}, {databases} and {other} in other files."
        taken, live = (words.size(facts["disk"][it]) for it in ("bytes", "live_bytes"))
        return f"After a sweep the directory holds {taken}, but its live entries account for at most {live}."

"""Holds each canvas to the earlier ones of its case."""

from typing import Any, NamedTuple

from fe_conformance.observers.base import Observer
from fe_conformance.observers.terrain.canvases import Canvas, Comparison, Misshapen, decode
from fe_conformance.observers.terrain.history import Asked, History, Record
from fe_conformance.observers.terrain.surveys import SURVEYS, Survey
from fe_conformance.observers.terrain.windows import Ladder
from fe_conformance.steps import Facts, Json, Reply, Setup, Step


class Match(NamedTuple):
    """The comparison behind one group of facts."""

    step: int
    """The earlier canvas's, counted from 1."""
    comparison: Comparison
    differing: int


class TerrainObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.ladder = Ladder(setup)
        self.history = History()
        self.refuses_oversize = False
        self._steps = 0
        self._records: dict[Asked, Record] = {}
        # What the last step showed.
        self.canvas: Canvas | None = None
        self.survey: Survey | None = None
        self.matches: dict[str, Match] = {}

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        self._steps += 1
        self.canvas, self.survey, self.matches = None, None, {}
        try:
            if step.op == "derive":
                return self._derived(step.args, reply) | ({"work": seen} if seen else {})
            if step.op in SURVEYS:
                return self._surveyed(step, reply, seen)
        except Misshapen as problem:
            return {"canvas": {"problem": str(problem)}}
        if step.op == "overask" and seen:
            return self._derived(seen, reply)
        if step.op in ("restart", "kill"):
            self.history.restart(step.args.get("new_process", True))
        elif step.op == "evict":
            self.history.evict()
        return {}

    def _surveyed(self, step: Step, reply: Reply, seen: list[Json]) -> Facts:
        if reply.error:
            return {"request": {"answer": reply.error.type}}
        survey = SURVEYS[step.op](self.setup, step.args)
        for probe in seen:
            survey.canvases.append(decode(self.setup, probe["request"], probe["result"]))
            self.history.add(survey.canvases[-1])
        self.survey = survey
        return survey.facts()

    def _derived(self, request: Json, reply: Reply) -> Facts:
        facts: Facts = {"request": {"answer": reply.error.type if reply.error else "canvas"}}
        oversized = any(side > most for side, most in zip(request["extent"], self.ladder.largest, strict=True))
        has_cells = all(request["extent"]) and request["step_index"] < len(self.ladder.spacings)
        self.refuses_oversize |= has_cells and oversized and reply.error is not None
        if reply.error or oversized or not has_cells:
            return facts
        self.canvas = decode(self.setup, request, reply.result)
        record = self.history.record(self._steps, self.canvas)
        if not any(at % self.canvas.spacing for at in request["center"]):
            self._compare(record, facts)
            self._records[record.asked] = record
        elif (floored := self._records.get(record.asked)) and _alike(floored, record):
            self._match("floored", floored, record)
        for group, (step, comparison, differing) in self.matches.items():
            facts.setdefault(group, {}).update(step=step, differing=differing)
            if group != "lists":
                facts[group]["varied"] = comparison.varied()
        return facts

    def _compare(self, record: Record, facts: Facts) -> None:
        for earlier in self._records.values():
            if earlier.asked == record.asked:
                group, facts["repeat"] = "repeat", record.against(earlier)
            elif earlier.asked.same_picture(record.asked) and _alike(earlier, record):
                group = "shift" if earlier.canvas.request["extent"] == record.canvas.request["extent"] else "overlap"
            else:
                continue
            if (comparison := self._match(group, earlier, record)) and "sparse" in self.setup.capabilities:
                compared, differing = comparison.list_counts()
                facts.setdefault("lists", {"compared": 0})["compared"] += compared
                self._keep_worst("lists", Match(earlier.step, comparison, differing))

    def _match(self, group: str, earlier: Record, record: Record) -> Comparison | None:
        window = earlier.asked.window.shared(record.asked.window)
        if window is None:
            return None
        comparison = Comparison(earlier.canvas, record.canvas, window)
        self._keep_worst(group, Match(earlier.step, comparison, comparison.differing()))
        return comparison

    def _keep_worst(self, group: str, match: Match) -> None:
        if group not in self.matches or match.differing > self.matches[group].differing:
            self.matches[group] = match


def _alike(earlier: Record, record: Record) -> bool:
    """Whether a difference between the two could be blamed on nothing but their places."""
    circumstances = record.against(earlier)
    return not (circumstances["new_process"] or circumstances["other_workers"] or circumstances["other_coarser"])

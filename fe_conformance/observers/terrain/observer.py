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
        self._varies_by_process = False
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
        if step.op == "restart":
            self.history.restart(step.args["new_process"])
        elif step.op == "evict":
            self.history.evict()
        return {}

    def _surveyed(self, step: Step, reply: Reply, seen: list[Json]) -> Facts:
        if reply.error:
            return {"request": {"flaw": None, "answer": reply.error.type}}
        survey = SURVEYS[step.op](self.setup, step.args)
        for probe in seen:
            survey.canvases.append(decode(self.setup, probe["request"], probe["result"]))
            self.history.add(survey.canvases[-1])
        self.survey = survey
        return survey.facts()

    def _derived(self, request: Json, reply: Reply) -> Facts:
        flaw = self.ladder.flaw(request)
        facts: Facts = {"request": {"flaw": flaw, "answer": reply.error.type if reply.error else "canvas"}}
        if flaw == "bad_extent" and all(request["extent"]) and reply.error:
            self.refuses_oversize = True
        if reply.error or flaw not in (None, "off_grid"):
            return facts
        self.canvas = decode(self.setup, request, reply.result)
        record = self.history.record(self._steps, self.canvas)
        if flaw is None:
            facts |= self._compared(record)
            self._records[record.asked] = record
        elif (floored := self._records.get(record.asked)) and _alike(floored, record):
            self._match("floored", floored, record)
        for group, match in self.matches.items():
            facts.setdefault(group, {})["differing"] = match.differing
            if group != "lists":
                facts[group]["varied"] = match.comparison.varied()
        return facts

    def _compared(self, record: Record) -> Facts:
        facts: Facts = {}
        compared = 0
        for earlier in self._records.values():
            if earlier.asked == record.asked:
                circumstances = record.against(earlier)
                # Once a new process alone has changed a canvas, nothing else can be blamed across processes.
                if circumstances["new_process"] and self._varies_by_process:
                    continue
                comparison = self._match("repeat", earlier, record)
                facts["repeat"] = circumstances
                if [name for name, so in circumstances.items() if so] == ["new_process"]:
                    self._varies_by_process = self.matches["repeat"].differing > 0
            elif earlier.asked.same_picture(record.asked) and _alike(earlier, record):
                same_extent = earlier.canvas.request["extent"] == record.canvas.request["extent"]
                comparison = self._match("shift" if same_extent else "overlap", earlier, record)
            else:
                continue
            if comparison and "sparse" in self.setup.capabilities:
                things, differing = comparison.list_counts()
                compared += things
                self._keep_worst("lists", Match(earlier.step, comparison, differing))
                facts["lists"] = {"compared": compared}
        return facts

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

"""Turns a failing play into a saved case: shrunk, and confirmed in a new process."""

from collections.abc import Sequence
from dataclasses import dataclass

from fe_conformance.adapter.link import AdapterLink
from fe_conformance.engine.cases import Case
from fe_conformance.engine.judge import Finding, Judge
from fe_conformance.engine.play import Escaped, Play
from fe_conformance.engine.review import narrate
from fe_conformance.engine.shrink import shrink
from fe_conformance.engine.target import Target
from fe_conformance.steps import Step


@dataclass(frozen=True)
class Evidence:
    target: Target
    link: AdapterLink
    scenario: str
    seed: int
    implementation: str

    def of_failure(self, id: str, seen: Play, seconds: float) -> Case:
        invariant = self.target.suite.invariants[id]
        judge = Judge([invariant], self.target.constants, self.scenario)
        whole = bool(invariant.over)

        def play(steps: Sequence[Step], fresh: bool) -> Play:
            if fresh:
                self.link.kill()
            return Play(self.target, self.link, judge, steps, whole=whole, until=[id])

        def shrunk(fresh: bool) -> Sequence[Step]:
            def fails_at(steps: Sequence[Step]) -> int:
                found = play(steps, fresh).found
                return found[id].step if id in found else 0

            return original if whole or not seconds else shrink(self.target, original, fails_at, seconds)

        original = seen.steps[: seen.found[id].step]
        log = self.link.log
        best = play(shrunk(fresh=False), fresh=True)
        if id not in best.found and id in (best := play(original, fresh=True)).found:
            # The shrinker leaned on what earlier cases had left in the process.
            again = play(shrunk(fresh=True), fresh=True)
            best = again if id in again.found else best
        if id not in best.found:
            return self.case(seen, id, log, confirmed=False)
        self.link.kill()
        return self.case(best, id, self.link.log)

    def of_fault(self, seen: Play, seconds: float) -> Case:
        self.link.kill()
        log = self.link.log
        if isinstance(seen.fault, Escaped) and seconds:
            exception = seen.fault.cause.partition(":")[0]
            judge = Judge(self.target.invariants, self.target.constants, self.scenario)

            def same(play: Play) -> bool:
                return isinstance(play.fault, Escaped) and play.fault.cause.partition(":")[0] == exception

            def fails_at(steps: Sequence[Step]) -> int:
                play = Play(self.target, self.link, judge, steps)
                return play.reached if same(play) else 0

            steps = shrink(self.target, seen.steps[: seen.reached], fails_at, seconds)
            self.link.kill()
            if same(best := Play(self.target, self.link, judge, steps)):
                self.link.kill()
                return self.case(best, None, self.link.log)
        return self.case(seen, None, log, confirmed=False)

    def case(self, play: Play, id: str | None, log: str, confirmed: bool = True) -> Case:
        setup = self.target.setup
        invariant = self.target.suite.invariants[id] if id else None
        finding = play.found[id] if id else Finding(play.reached, str(play.fault))
        case = Case(
            suite=setup.suite,
            profile=setup.profile,
            invariant=id,
            says=invariant.says if invariant else "",
            why=invariant.why if invariant else "",
            sentence=finding.sentence,
            detail=finding.detail,
            comparison=finding.comparison,
            variables=finding.variables,
            failed_step=finding.step,
            confirmed=confirmed,
            scenario=self.scenario,
            whole=bool(invariant and invariant.over),
            seed=self.seed,
            implementation=self.implementation,
            params=setup.params,
            operations=setup.operations,
            capabilities=setup.capabilities,
            inputs=setup.inputs,
            stderr=log,
            begin=play.begin,
            steps=play.played(finding.step),
        )
        narrate(case, self.target)
        return case

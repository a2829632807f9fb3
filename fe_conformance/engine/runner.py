"""Carries out a job's tasks, one after another, keeping adapter processes alive between them."""

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec

from fe_conformance.adapter.child import Handshake
from fe_conformance.adapter.launch import plan_launch
from fe_conformance.adapter.link import AdapterLink
from fe_conformance.adapter.scratch import scratch_folder
from fe_conformance.engine.cases import Case
from fe_conformance.engine.causes import Context, context_of
from fe_conformance.engine.evidence import Evidence
from fe_conformance.engine.generate import Cases, reason_to_skip
from fe_conformance.engine.job import Job, Task
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.play import Play
from fe_conformance.engine.target import Target, find_target
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.base import Driver
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.model import Effort
from fe_conformance.steps import Json

SHRINK_SECONDS = {"quick": 3.0, "normal": 10.0, "deep": 60.0}
MAX_FAULTS = 3


class Outcome(msgspec.Struct):
    """What came of one task."""

    task: Task
    claimed: bool = True
    name: str = ""
    """What the adapter calls itself."""
    skipped: str = ""
    steps: int = 0
    checks: dict[str, int] = {}
    tried: list[tuple[str, str]] = []
    """Each `pass_needs` that was met: the invariant's id, and what happened."""
    failures: dict[str, Case] = {}
    contexts: dict[str, Context] = {}
    known: list[str] = []
    """The failures that the config lists as known."""
    mended: list[str] = []
    """The known failures whose cases now pass."""
    faults: list[Case] = []
    passed: Case | None = None
    """A replay that broke nothing, if it was to be kept."""
    abandoned: bool = False
    sampled: bool = False
    dropped: int = 0
    unsupported: dict[str, str] = {}
    missing_operations: list[str] = []
    locked: dict[str, str] = {}
    """Each capability or fault that is not to be had, with what would unlock it."""
    tally: dict[str, int] = {}

    def new_failures(self, chosen: Collection[str]) -> dict[str, Case]:
        """Those of the chosen invariants, or of all if none are, that the config does not list as known."""
        return {id: it for id, it in self.failures.items() if id not in self.known and (not chosen or id in chosen)}


class Runner:
    def __init__(self, job: Job, catalog: Catalog, scratch: Path, *, debug: bool = False) -> None:
        self.job, self.catalog, self._scratch, self._debug = job, catalog, scratch, debug
        self._links: dict[bytes, tuple[AdapterLink, Handshake | AdapterFault]] = {}
        self._probed: set[tuple[str, str]] = set()
        self._faults_in_a_row: Counter[str] = Counter()
        self._shrunk_faults: set[tuple[str, str]] = set()

    def close(self) -> None:
        for link, _ in self._links.values():
            link.close()

    def connect(self, suite: str) -> tuple[AdapterLink, Handshake | AdapterFault]:
        """Suites with the same command share a process and its handshake."""
        settings = self.job.settings
        adapter = settings.adapter_for(suite)
        if (key := msgspec.json.encode(adapter)) not in self._links:
            link = AdapterLink(plan_launch(adapter, settings, debug=self._debug), self._scratch)
            sharing = [self.catalog.suite(name) for name in self.job.params if settings.adapter_for(name) == adapter]
            try:
                self._links[key] = link, link.greet(sharing)
            except AdapterFault as fault:
                link.kill()
                self._links[key] = link, fault
        return self._links[key]

    def target(self, suite: str, profile: str, params: Json | None = None) -> tuple[AdapterLink, Target | None]:
        link, _ = self.connect(suite)
        if target := self._claimed(suite, profile, params):
            link.aim(target.suite, target.claimed_profile, target.setup.params)
            self._probe(link, target)
        return link, target

    def _claimed(self, suite: str, profile: str, params: Json | None = None) -> Target | None:
        """What the handshake claims, less what the config says does not apply."""
        _, handshake = self.connect(suite)
        if isinstance(handshake, AdapterFault):
            raise handshake
        left_out = self.job.settings.left_out
        unsent = left_out("operation", suite, profile)
        claims = [
            msgspec.structs.replace(claim, operations=[it for it in claim.operations if it not in unsent])
            for claim in handshake.claims
        ]
        params = self.job.params[suite][profile] if params is None else params
        target = find_target(self.catalog.suite(suite), profile, params, claims)
        return target and dataclasses.replace(target, left_out=frozenset(left_out("invariant", suite, profile)))

    def _probe(self, link: AdapterLink, target: Target) -> None:
        key = target.suite.name, target.claimed_profile
        if key not in self._probed and target.kit.driver.probe is not Driver.probe:
            link.open_case()
            link.child.flush()
            link.take(None)
            target.driver(target.observer()).probe(link)
            self._probed.add(key)

    def run(self, task: Task, *, effort: Effort | None = None, only: Collection[str] | None = None) -> Outcome:
        """Given `only`, a scenario ends once those invariants have failed, and no other failure is shrunk."""
        outcome = Outcome(task)
        if only is None and self.job.settings.invariants:
            only = [id for id in self.job.settings.invariants if id in self.catalog.suite(task.suite).invariants]
        with self.noting_start_up_faults(outcome):
            link, handshake = self.connect(task.suite)
            if (target := self._claimed(task.suite, task.profile)) is None:
                outcome.claimed = False
                return outcome
            outcome.name = handshake.name if isinstance(handshake, Handshake) else ""
            outcome.unsupported, outcome.missing_operations = target.unsupported, target.missing_operations
            outcome.locked = target.locked
            if self._faults_in_a_row[task.suite] >= MAX_FAULTS:
                outcome.abandoned = True
                return outcome
            link.aim(target.suite, target.claimed_profile, target.setup.params)
            self._probe(link, target)
            if task.saved:
                self.replay(case := self.job.cases[task.scenario], outcome)
                if self.job.retry:
                    known = {it.invariant for it in self.job.settings.known_failures if it.profile == task.profile}
                    outcome.known = [id for id in outcome.failures if id in known and id != case.invariant]
            elif task.scenario:
                self._replay_known(outcome)
                link.aim(target.suite, target.claimed_profile, target.setup.params)
                self._search(link, target, outcome, effort or self.job.settings.effort, only)
        return outcome

    @contextlib.contextmanager
    def noting_start_up_faults(self, outcome: Outcome) -> Iterator[None]:
        """A fault in a step is its play's to report. This is for one in the handshake or the probe."""
        suite, profile, _, _ = outcome.task
        try:
            yield
        except AdapterFault as fault:
            link, _ = self.connect(suite)
            link.kill()
            self._faults_in_a_row[suite] += 1
            case = Case(suite=suite, profile=profile, invariant=None, detail=str(fault), stderr=link.log, steps=[])
            outcome.faults.append(case)

    def replay(self, case: Case, outcome: Outcome, *, keep: bool = False) -> None:
        """Runs a saved case under its own params, and records what it breaks now."""
        defaults = self.catalog.suite(case.suite).profiles[case.profile].params
        link, target = self.target(case.suite, case.profile, defaults | case.params)
        steps = [played.step for played in case.steps]
        if target is None:
            outcome.skipped = f"the implementation does not claim {case.suite}'s profile {case.profile}"
        elif case.invariant in target.left_out:
            outcome.skipped = f"the config lists {case.invariant} as not applicable"
        elif case.invariant in target.unsupported.keys() - {it.id for it in target.invariants}:
            outcome.skipped = f"{case.invariant} is unsupported: {target.unsupported[case.invariant]}"
        elif missing := sorted({step.op for step in steps} - set(target.setup.operations)):
            outcome.skipped = f"the implementation cannot run the operation {missing[0]}"
        elif refusal := target.refusal(steps):
            outcome.skipped = refusal
        else:
            judge = Judge(target.invariants, target.constants, case.scenario)
            play = Play(target, link, judge, steps, whole=case.whole, debug_step=case.failed_step * self._debug)
            outcome.steps, outcome.checks, outcome.tried = play.reached, judge.counts, judge.tried
            if play.found or play.fault:
                link.kill()
            evidence = self._evidence(link, target, case.scenario)
            outcome.failures = {id: evidence.case(play, id, link.log) for id in play.found}
            outcome.contexts = {id: context_of(it, target.suite, play, judge) for id, it in outcome.failures.items()}
            outcome.faults += [evidence.case(play, None, link.log)] if play.fault else []
            if keep and not (play.found or play.fault):
                passed = evidence.case(play, None, link.log)
                outcome.passed = msgspec.structs.replace(passed, invariant=case.invariant, detail="", failed_step=0)

    def _replay_known(self, outcome: Outcome) -> None:
        suite, profile, scenario, _ = outcome.task
        for known in self.job.settings.known_failures:
            case = self.job.cases[known.case]
            if (case.suite, known.profile, known.scenario) == (suite, profile, scenario):
                again = Outcome(outcome.task)
                self.replay(case, again)
                outcome.faults += again.faults
                if known.invariant in again.failures:
                    outcome.failures[known.invariant] = again.failures[known.invariant]
                    outcome.checks[known.invariant] = again.checks[known.invariant]
                    outcome.known.append(known.invariant)
                elif not (again.skipped or again.faults):
                    outcome.mended.append(known.invariant)

    def _search(
        self, link: AdapterLink, target: Target, outcome: Outcome, effort: Effort, only: Collection[str] | None
    ) -> None:
        suite, _, name, _ = outcome.task
        scenario = target.suite.scenarios[name]
        if times := self.job.stretch:
            scenario = dataclasses.replace(scenario, steps=scenario.steps * times, cases=-(-scenario.cases // times))
        outcome.skipped = reason_to_skip(target, scenario, effort)
        if outcome.skipped:
            return
        judge = Judge(target.invariants, target.constants, name)
        evidence = self._evidence(link, target, name)
        cases = Cases(target, scenario, self.job.settings.seed, effort)
        seconds = SHRINK_SECONDS[effort]
        tally: Counter[str] = Counter()
        for steps in cases:
            play = Play(target, link, judge, steps, whole=not cases.sampled, muted=outcome.failures, until=only or ())
            outcome.steps += play.reached
            tally += play.tally
            self._faults_in_a_row[suite] = self._faults_in_a_row[suite] + 1 if play.fault else 0
            if play.fault and not play.reached:
                # No other case would get past `begin`, and each try may wait out the long limit for a start-up.
                self._faults_in_a_row[suite] = MAX_FAULTS
            if play.fault:
                # The report shows one case of each cause, and each try of a slow engine's may take long.
                known = (suite, play.fault.cause) in self._shrunk_faults
                self._shrunk_faults.add((suite, play.fault.cause))
                outcome.faults.append(evidence.of_fault(play, 0 if known or outcome.faults else seconds))
            for id in play.found:
                wanted = only is None or id in only
                outcome.failures[id] = (
                    evidence.of_failure(id, play, seconds) if wanted else evidence.case(play, id, "", False)
                )
                if wanted and not self.job.mutants:
                    outcome.contexts[id] = self._context(link, target, outcome.failures[id])
            outcome.abandoned = MAX_FAULTS in (len(outcome.faults), self._faults_in_a_row[suite])
            enough = self.job.settings.fail_fast and outcome.new_failures(only or ())
            if outcome.abandoned or enough or (only and outcome.failures.keys() >= set(only)):
                break
        outcome.checks = dict(Counter(outcome.checks) + Counter(judge.counts))
        outcome.tried = judge.tried
        outcome.sampled, outcome.dropped, outcome.tally = cases.sampled, cases.dropped, dict(tally)

    def _context(self, link: AdapterLink, target: Target, case: Case) -> Context:
        judge = Judge(target.invariants, target.constants, case.scenario)
        play = Play(target, link, judge, [played.step for played in case.steps], whole=case.whole)
        return context_of(case, target.suite, play, judge)

    def _evidence(self, link: AdapterLink, target: Target, scenario: str) -> Evidence:
        settings = self.job.settings
        return Evidence(target, link, scenario, settings.seed, settings.adapter_for(target.suite.name).label)


@contextlib.contextmanager
def open_runner(job: Job, catalog: Catalog, *, debug: bool = False) -> Iterator[Runner]:
    # A worker on another machine lacks the controller's folder.
    with scratch_folder(job.scratch if job.scratch and Path(job.scratch).is_dir() else None) as scratch:
        runner = Runner(job, catalog, scratch, debug=debug)
        try:
            yield runner
        finally:
            runner.close()


def replay_case(case: Case, job: Job, catalog: Catalog, *, debug: bool = False) -> Outcome:
    """Runs one checked case in a new process."""
    outcome = Outcome(Task(case.suite, case.profile, case.scenario))
    job = msgspec.structs.replace(job, params={case.suite: {}})
    with open_runner(job, catalog, debug=debug) as runner, runner.noting_start_up_faults(outcome):
        runner.replay(case, outcome, keep=True)
    return outcome

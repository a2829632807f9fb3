"""What became of each invariant of one profile, given what ran and what the config excuses."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from fe_conformance.engine.results import Status
from fe_conformance.engine.runner import Outcome
from fe_conformance.spec.checks import Check
from fe_conformance.spec.config import Settings, Waiver
from fe_conformance.spec.model import Invariant, Suite

NOT_CHOSEN = "only some scenarios were run"
_NEVER_AROSE = "its condition never arose"


class Standing(NamedTuple):
    status: Status
    note: str = ""
    waived: bool = False


class ProfileRun:
    def __init__(self, suite: Suite, outcomes: Sequence[Outcome], settings: Settings, partial: bool) -> None:
        """`partial` says that only some of the scenarios ran."""
        self.suite, self.profile, self.outcomes = suite, outcomes[0].task.profile, outcomes
        self._settings, self._partial = settings, partial
        self._missing = list(dict.fromkeys(name for it in outcomes for name in it.missing_operations))
        self._left_out = settings.left_out("invariant", suite.name, self.profile)
        self._left_out_operations = settings.left_out("operation", suite.name, self.profile)
        self.used_waivers: set[Waiver] = set()
        chosen = [it for it in suite.invariants_of(self.profile) if it.id in (settings.invariants or [it.id])]
        self.standings = {it.id: self._standing(it) for it in chosen}

    def checks(self, id: str) -> int:
        return sum(outcome.checks.get(id, 0) for outcome in self.outcomes)

    @property
    def unexcused_operations(self) -> list[str]:
        """Those that the adapter lacks. Excusing every invariant that rests on an operation excuses it too."""

        def excused(name: str) -> bool:
            invariants = self.suite.invariants_of(self.profile)
            resting = [it for it in invariants if name in self._lacking(it, [name]) and not self._unsupported(it)]
            if self._settings.invariants and not any(it.id in self.standings for it in resting):
                return True
            return bool(resting) and all(it.id in self._left_out or self._waiver(it) for it in resting)

        return [name for name in self._missing if name not in self._left_out_operations and not excused(name)]

    def lacks(self, capability: str) -> str:
        """Why it is not to be had here, or "" if it is, or if only other profiles have a use for it."""
        ids = [it.id for it in self.suite.invariants.values() if capability in it.needs]
        if ids and self.standings.keys().isdisjoint(ids):
            return ""
        return next((it.locked[capability] for it in self.outcomes if capability in it.locked), "")

    @property
    def waivable(self) -> list[str]:
        """The invariants for which a waiver is the cure. A failure or a missing operation may be the real cause."""
        if self.unexcused_operations or any(it.status == "failed" for it in self.standings.values()):
            return []
        return [id for id, it in self.standings.items() if it == Standing("not-exercised", _NEVER_AROSE)]

    def _standing(self, invariant: Invariant) -> Standing:
        id, outcomes = invariant.id, self.outcomes
        if failing := [outcome for outcome in outcomes if id in outcome.failures]:
            return Standing("known-failure" if all(id in outcome.known for outcome in failing) else "failed")
        if id in self._left_out:
            return Standing("unsupported", f"not applicable: {self._left_out[id]}")
        if locked := self._unsupported(invariant):
            return Standing("unsupported", locked)
        if left_out := self._lacking(invariant, list(self._left_out_operations)):
            reason = self._left_out_operations[left_out[0]]
            return Standing("unsupported", f"it needs {left_out[0]}, which is not applicable: {reason}")
        if any(outcome.faults or outcome.abandoned for outcome in outcomes):
            return Standing("error", "the adapter broke down, so not every step was checked")
        if invariant.pitfalls:
            return Standing("not-exercised", " ".join(invariant.pitfalls))
        missing = self._lacking(invariant, self._missing)
        tried = [about for outcome in outcomes for owner, about in outcome.tried if owner == id]
        untried = invariant.why_untried(tried)
        if self.checks(id) and not (missing or untried):
            return Standing("passed")
        if (missing or not self.checks(id)) and (waiver := self._waiver(invariant)):
            self.used_waivers.add(waiver)
            return Standing("not-exercised", waiver.reason, waived=True)
        if missing:
            return Standing("not-exercised", f"the adapter lacks {', '.join(missing)}")
        if excuse := self._never_run(invariant):
            return excuse
        if untried:
            return Standing("unsupported", untried)
        return Standing("not-exercised", _NEVER_AROSE)

    def _never_run(self, invariant: Invariant) -> Standing | None:
        if not any(outcome.task.scenario for outcome in self.outcomes):
            return Standing("not-exercised", "no scenario applies to this profile")
        if self._partial:
            return Standing("not-exercised", NOT_CHOSEN, waived=True)
        over = [outcome for outcome in self.outcomes if outcome.task.scenario in invariant.over]
        if over and all(outcome.sampled or outcome.skipped.startswith("it runs from") for outcome in over):
            note = f"it is judged on a whole scenario, which --effort {self._settings.effort} does not run"
            return Standing("not-exercised", note, waived=True)
        return None

    def _unsupported(self, invariant: Invariant) -> str:
        return next((it.unsupported[invariant.id] for it in self.outcomes if invariant.id in it.unsupported), "")

    def _waiver(self, invariant: Invariant) -> Waiver | None:
        waivers = self._settings.waivers
        return next((it for it in waivers if it.invariant == invariant.id and it.profile in (None, self.profile)), None)

    def _lacking(self, invariant: Invariant, absent: Sequence[str]) -> list[str]:
        """Which of these operations the invariant cannot pass without."""
        needed = self.suite.operations_behind(invariant)
        for check in invariant.checks:
            only_at = _operations_of(check)
            if not only_at or not only_at <= {*self._missing, *self._left_out_operations}:
                break
        else:
            needed = needed.union(*map(_operations_of, invariant.checks))
        return [name for name in absent if name in needed]


def _operations_of(check: Check) -> set[str]:
    """The operations to which its `when` confines a check, as in `op == 'load' and ...`. Empty if it may meet any."""
    tree = check.when.tree if check.when else None
    for part in tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]:
        match part:
            case ast.Compare(left=ast.Name(id="op"), ops=[ast.Eq()], comparators=[ast.Constant(value=str(name))]):
                return {name}
            case ast.Compare(left=ast.Name(id="op"), ops=[ast.In()], comparators=[ast.List(names) | ast.Tuple(names)]):
                return {str(it.value) if isinstance(it, ast.Constant) else "" for it in names}
    return set()

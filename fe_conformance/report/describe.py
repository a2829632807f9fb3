"""The text of `list` and `explain`."""

from collections.abc import Iterator, Sequence

from fe_conformance.spec.model import Invariant, Suite
from fe_conformance.spec.names import GENERIC_FACTS
from fe_conformance.spec.schemas import brief


def conditions(invariant: Invariant) -> list[str]:
    kinds = {
        "needs": invariant.needs,
        "needs, for a pass, one of": invariant.pass_needs_one_of,
        "needs, for a pass, the operations": invariant.uses,
        "needs, for a pass, to have met": [trial.about for trial in invariant.pass_needs if not trial.never],
        "only under": invariant.profiles,
        "over the whole of": invariant.over,
    }
    return [f"{kind} {', '.join(names)}" for kind, names in kinds.items() if names]


def invariant_list(suites: Sequence[Suite]) -> Iterator[str]:
    for suite in suites:
        yield f"{suite.name} (profiles: {', '.join(suite.profiles)})"
        width = max(map(len, suite.invariants), default=0)
        for id, invariant in suite.invariants.items():
            yield f"  {id:{width}}  {invariant.says}" + "".join(f" [{it}]" for it in conditions(invariant))
        yield ""


def invariant_in_full(suite: Suite, invariant: Invariant) -> Iterator[str]:
    yield f"{invariant.id}: {invariant.says}"
    yield from [f"Why: {invariant.why}"] if invariant.why else []
    yield from (f"It {it}." if it.startswith("needs") else f"It is judged {it}." for it in conditions(invariant))
    for need in (*invariant.needs, *invariant.pass_needs_one_of):
        yield f"  {need}: {suite.faults.get(need) or suite.capabilities[need]['about']}"
    yield "\nChecks"
    for check in invariant.checks:
        yield from [f"  - when   {check.when.text}"] if check.when else []
        yield f"  {' ' if check.when else '-'} assert {check.holds.text}"
    expressions = [part for check in invariant.checks for part in (check.when, check.holds) if part]
    members = {member for expression in expressions for member in expression.members}
    facts = [
        f"  {group}.{name}: {about}"
        for group, abouts in suite.facts.items()
        for name, about in abouts.items()
        if (group, name) in members and group not in GENERIC_FACTS
    ]
    yield from ["\nFacts", *facts] if facts else []
    params = [name for name in suite.params if any(name in expression.constants for expression in expressions)]
    yield from ["\nParams"] if params else []
    for name in params:
        values = {
            it.name: brief(it.params[name]) for it in suite.profiles.values() if suite.applies(invariant, it.name)
        }
        each = ", ".join(f"{value} under {profile}" for profile, value in values.items())
        shown = each if len(set(values.values())) > 1 else next(iter(values.values()))
        yield f"  {name} = {shown}. {suite.params[name].get('about', '')}"
    yield f"\nDefined at {invariant.place}"

"""The text of `list` and `explain`."""

from collections.abc import Iterator, Sequence

from fe_conformance.spec.checks import Check, Sameness
from fe_conformance.spec.model import Invariant, Suite
from fe_conformance.spec.names import GENERIC_FACTS
from fe_conformance.spec.schemas import brief
from fe_conformance.spec.state import Update


def conditions(invariant: Invariant) -> list[str]:
    kinds = {
        "needs": invariant.needs,
        "needs, for a pass, one of": invariant.pass_needs_one_of,
        "needs, for a pass, the operations": invariant.uses,
        "needs, for a pass, to have met": [trial.about for trial in invariant.pass_needs if not trial.never],
        "needs, for a pass, this never to be true:": [
            f"`{it.check.holds.text}`" for it in invariant.pass_needs if it.never
        ],
        "only under": invariant.profiles,
        "over the whole of": invariant.over,
    }
    return [f"{kind} {', '.join(names)}" for kind, names in kinds.items() if names]


def check_lines(check: Check) -> list[str]:
    lines = [f"{key:6} {part.text}" for key, part in check.written().items() if part]
    lines += [f"across {', '.join(check.across)}"] if isinstance(check, Sameness) and check.across else []
    return lines + ([f"fails as: {check.sentence.text}"] if check.sentence else [])


def update_line(update: Update) -> str:
    each = "".join(f", for {name} in {values.text}" for name, values in update.each.items())
    when = f", when {update.when.text}" if update.when else ""
    return f"{update.op or 'any step'}{each}{when}: {update.target} = {update.value.text}"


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
        lines = check_lines(check)
        yield from (f"  {' ' if index else '-'} {line}" for index, line in enumerate(lines))
    expressions = [part for check in invariant.checks for part in check.shown]
    model = suite.model
    named = {name for it in expressions for name in it.variables}
    state = model.behind(named | {member for it in expressions for owner, member in it.members if owner == "next"})
    updates = [update for update in model.updates if update.name in state]
    expressions += [part for update in updates for part in update.parts]
    used = {name for it in expressions for name in (*it.definitions, *it.functions)}
    definitions = [it for name, it in suite.definitions.items() if name in used]
    yield from ["\nDefinitions"] if definitions else []
    for it in definitions:
        yield from (f"  {it.signature} = {it.text}", *[f"    {it.about}"] * bool(it.about))
    functions = [f"  {name}: {node.value}" for name, node in suite.functions.items() if name in used]
    yield from ["\nFunctions", *functions] if functions else []
    yield from ["\nState, as it was before the step"] if state else []
    for name, variable in model.state.items():
        if name in state:
            yield f"  {name}, at first {brief(variable.written)}. {variable.about}".rstrip()
            yield from (f"    {update_line(update)}" for update in updates if update.name == name)
    ops = {update.op for update in updates} | set(invariant.uses)
    guards = [f"  {it.op or 'every step'} requires {it.holds.text}" for it in model.guards if it.op in ops]
    yield from ["\nGuards", *guards] if guards else []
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

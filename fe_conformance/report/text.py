"""Wording that every report format shares."""

import re
from collections.abc import Sequence

from fe_conformance.engine.cases import Case, Played
from fe_conformance.engine.runs import Run, runs_in
from fe_conformance.engine.verdict import describe_fault, is_exception
from fe_conformance.spec.schemas import brief

# Control characters, the marks that reorder text, and what XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SHOWN_STEPS = 12
_LOG_LINES = 12


def printable(text: str) -> str:
    """Text from an adapter or a file, with nothing in it that a terminal or a parser would act on."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def describe_step(step: Played) -> str:
    words = [step.op, *(f"{name}={brief(value, 100)}" for name, value in step.args.items())]
    if step.reply and step.reply.error:
        words.append(f"-> {step.reply.error.type} {brief(step.reply.error.message, 120)}")
    elif step.reply and step.reply.result is not None:
        words.append(f"-> {brief(step.reply.result, 60)}")
    return " ".join(words)


def step_lines(case: Case) -> list[str]:
    """A long run of the same steps is one line, and of a case that is still long only the ends are shown."""
    steps, at = case.steps, 0
    rows: list[tuple[int, Run | None]] = []
    for run in runs_in([step.op for step in steps[:-1]]) if len(steps) > _SHOWN_STEPS else ():
        rows += [*((index, None) for index in range(at, run.start)), (run.start, run)]
        at = run.end
    rows += [(index, None) for index in range(at, len(steps))]

    def line(index: int, run: Run | None) -> str:
        return f"{index + 1:>3}. {_describe_run(steps, run) if run else describe_step(steps[index])}"

    if len(rows) <= _SHOWN_STEPS:
        return [line(*row) for row in rows]
    ends = rows[3 - _SHOWN_STEPS :]
    gap = f"     ... {ends[0][0] - rows[2][0]:,} more steps"
    return [line(*rows[0]), line(*rows[1]), gap, *(line(*row) for row in ends)]


def _describe_run(steps: Sequence[Played], run: Run) -> str:
    def span(column: range, name: str) -> str:
        first, *rest = (steps[at].args.get(name) for at in column)
        same = all(value == first for value in rest)
        return f"{name}={brief(first, 100)}" if same else f"{name}={brief(first, 40)} ... {brief(rest[-1], 40)}"

    columns = map(run.column, range(run.period))
    parts = (" ".join([steps[it[0]].op, *(span(it, name) for name in steps[it[0]].args)]) for it in columns)
    return f"{run.rounds:,} times: {'; '.join(parts)}"


def headline(case: Case) -> str:
    where = ", ".join(part for part in (f"{case.suite}/{case.profile}", case.scenario) if part)
    if case.invariant:
        return f"FAILED {case.invariant} ({where})"
    return ("EXCEPTION in the engine" if is_exception(case) else "ADAPTER FAULT") + f" ({where})" * bool(case.steps)


def sentence(case: Case) -> str:
    """What went wrong, in plain words."""
    return (case.sentence or case.says) if case.invariant else describe_fault(case)


def story_lines(case: Case, also_breaks: Sequence[str] = ()) -> list[str]:
    """The sentence, the steps that led there, and then the rule that they broke."""
    lines = [sentence(case), *step_lines(case)]
    if case.invariant:
        lines += [f"Promise: {case.says}"] * (case.says != lines[0]) + [f"Check: {case.detail}"]
        lines += [UNCONFIRMED] * (not case.confirmed)
    return lines + [f"Also breaks: {', '.join(also_breaks)}"] * bool(also_breaks)


def log_lines(log: str) -> list[str]:
    return [line[:300] for line in log.replace("\r\n", "\n").strip().split("\n")[-_LOG_LINES:] if line]


UNCONFIRMED = (
    "It did not fail again in a new process, so it was not shrunk. It depends on timing, or on state that the "
    "adapter kept from an earlier case."
)

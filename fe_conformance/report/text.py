"""Wording that every report format shares."""

import re
from collections.abc import Sequence

from fe_conformance.engine.cases import Case, Played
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
    def line(index: int) -> str:
        return f"{index + 1:>3}. {describe_step(case.steps[index])}"

    count = len(case.steps)
    if count <= _SHOWN_STEPS:
        return [line(index) for index in range(count)]
    ends = [line(index) for index in range(count - _SHOWN_STEPS + 3, count)]
    return [line(0), line(1), f"     ... {count - _SHOWN_STEPS + 1:,} more steps", *ends]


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

"""Checks an adapter's plumbing, so that a fault in it is not mistaken for a fault in the engine."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Literal, NamedTuple

from fe_conformance.adapter.child import Handshake
from fe_conformance.adapter.link import AdapterLink
from fe_conformance.adapter.scratch import scratch_folder
from fe_conformance.disk.watch import why_not_the_kernel
from fe_conformance.engine.conversation import PROBE, asking_for_probe, converse
from fe_conformance.engine.generate import Cases, reason_to_skip
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.play import Play
from fe_conformance.engine.runner import Runner
from fe_conformance.engine.target import Target
from fe_conformance.errors import AdapterFault, suggest
from fe_conformance.spec.model import Suite
from fe_conformance.spec.schemas import brief
from fe_conformance.steps import Step

_CASES_PER_SCENARIO = 4
_STEPS_PER_CASE = 60
_EXIT_SECONDS = 2.0


class Note(NamedTuple):
    level: Literal["ok", "note", "problem"]
    text: str
    log: str = ""


def examine(runner: Runner) -> Iterator[Note]:
    links: dict[AdapterLink, list[str]] = {}
    for suite in runner.job.params:
        links.setdefault(runner.connect(suite)[0], []).append(suite)
    for link, suites in links.items():
        label = runner.job.settings.adapter_for(suites[0]).label
        try:
            yield from _examine_adapter(runner, suites, label)
            yield from _examine_sdk(link, [runner.catalog.suite(it) for it in suites], label)
            if link.exits_on_eof(_EXIT_SECONDS):
                yield Note("ok", f"{label} exits when its input closes.")
            else:
                yield Note("note", f"{label} does not exit when its input closes, so it has to be killed.")
        except AdapterFault as fault:
            link.kill()
            yield Note("problem", f"{label}: {fault}", link.log)


def _examine_adapter(runner: Runner, suites: list[str], label: str) -> Iterator[Note]:
    _, handshake = runner.connect(suites[0])
    if not isinstance(handshake, Handshake):
        raise handshake
    yield Note("ok", f"{label} starts and answers hello.")
    yield from _unknown_names(runner, handshake)
    claimed = False
    for suite in suites:
        for profile in runner.job.params[suite]:
            link, target = runner.target(suite, profile)
            if target:
                claimed = True
                yield from _examine_target(runner, link, target)
    if not claimed:
        yield Note("problem", f"{label} claims none of: {', '.join(suites)}. Add a claim to its handshake.")


def _examine_sdk(link: AdapterLink, suites: list[Suite], label: str) -> Iterator[Note]:
    """An adapter that was written with no SDK has no probe, and may not even like being asked for one."""
    with scratch_folder() as scratch, contextlib.closing(AdapterLink(link.launch, scratch)) as other:
        try:
            claims = other.greet(asking_for_probe(suites)).claims
        except AdapterFault:
            return
        parts = dict(converse(other.child, [op for it in claims if it.suite == PROBE for op in it.operations]))
        other.kill()
    if sound := [name for name, problem in parts.items() if not problem]:
        yield Note("ok", f"{label} has an SDK that is sound in its {', '.join(sound)}.")
    yield from (Note("problem", f"{label}, in its SDK's {name}: {it}", other.log) for name, it in parts.items() if it)


def _unknown_names(runner: Runner, handshake: Handshake) -> Iterator[Note]:
    """A run passes over these, as they may come from specs that it was not given."""
    for claim in handshake.claims:
        if claim.suite not in runner.catalog.names:
            yield Note(
                "problem", f"It claims the unknown suite {claim.suite!r}. {suggest(claim.suite, runner.catalog.names)}"
            )
            continue
        suite = runner.catalog.suite(claim.suite)
        for kind, names, known in (
            ("profile", claim.profiles or [], list(suite.profiles)),
            ("operation", claim.operations, suite.adapter_operations),
        ):
            for name in (name for name in names if name not in known):
                yield Note("problem", f"{suite.name} has no {kind} {name!r} to claim. {suggest(name, known)}")


def _examine_target(runner: Runner, link: AdapterLink, target: Target) -> Iterator[Note]:
    name = f"{target.suite.name}/{target.setup.profile}"
    excused = runner.job.settings.left_out("operation", target.suite.name, target.setup.profile)
    if missing := [it for it in target.missing_operations if it not in excused]:
        yield Note("note", f"{name} lacks {', '.join(missing)}. Add them, or list them under `not_applicable`.")
    for reason in dict.fromkeys(target.unsupported.values()):
        ids = [id for id, why in target.unsupported.items() if why == reason]
        yield Note("note", f"{name} leaves {', '.join(ids)} unsupported: {reason}.")
    judge = Judge(target.invariants, target.constants, "")
    plays = []
    for steps in _samples(runner, target):
        plays.append(play := Play(target, link, judge, steps))
        if play.fault:
            link.kill()
            where = f"step {play.reached} ({steps[play.reached - 1].op})" if play.reached else "begin"
            yield Note("problem", f"{name}, at {where}: {play.fault}", link.log)
            return
    if not plays:
        yield Note("problem", f"{name} has no scenario that can run with the operations claimed.")
        return
    operations = {step.op for play in plays for step in play.steps}
    yield Note("ok", f"{name} gives valid replies to {len(operations)} kinds of step.")
    # An engine with a directory may show all its work there.
    if target.suite.effects and not target.suite.directory and not any(map(_has_effects, plays)):
        yield Note(
            "problem",
            f"{name} never reported an effect. Is the engine using the shim, and does each reply carry its effects?",
        )
    if target.suite.directory:
        yield _disk_watch(link.disk.source, name)
    if "store" in target.suite.hosts and _ignores_kept_store(link, target, plays):
        yield Note(
            "note",
            f"{name} gave the same replies with a kept store as with an empty one. "
            "Does `begin` fill the new store from `kept.store`, and does the engine read it?",
        )
    yield _fresh_state(link, target, judge, plays, name)


def _disk_watch(source: str, name: str) -> Note:
    if source == "kernel":
        return Note("ok", f"{name} has its file calls watched by the kernel, in every thread and child process.")
    why = f"The kernel's watch is not in use: {why_not_the_kernel()}."
    if source == "wrappers":
        return Note(
            "note",
            f"{name} has its file calls told by the SDK's wrappers, which miss native code and other programs. {why}",
        )
    return Note("note", f"{name} has no watch on its file calls, so what needs a fault at one cannot pass. {why}")


def _ignores_kept_store(link: AdapterLink, target: Target, plays: list[Play]) -> bool:
    """Whether steps that wrote to the store go just the same when they start from what they wrote."""
    operations, ignored = target.suite.operations, False
    for play in plays:
        own = itertools.takewhile(
            lambda it: operations[it.op].by == "adapter" and not operations[it.op].sends, play.steps
        )
        steps, runs, store = list(own), [], dict[str, str]()
        for _ in range(2):
            link.open_case()
            link.child.flush()
            link.take(None)
            runs.append([link.begin({"now": 0, "store": store}), *(link.call(it.op, it.args) for it in steps)])
            store = {it[2]: it[3] for reply in runs[0] for it in reply.effects if it[0] == "write"}
        if any((a.result, a.error, a.effects) != (b.result, b.error, b.effects) for a, b in zip(*runs, strict=True)):
            return False
        ignored |= bool(store)
    return ignored


def _has_effects(play: Play) -> bool:
    return any(it.reply.effects for it in play.played(play.reached) if it.reply)


def _samples(runner: Runner, target: Target) -> Iterator[list[Step]]:
    """The starts of a few cases, each of which tries an operation that the ones before it did not."""
    tried: set[str] = set()
    for scenario in sorted(target.suite.scenarios.values(), key=lambda it: it.kind != "property"):
        if target.suite.applies(scenario, target.setup.profile) and not reason_to_skip(target, scenario, "quick"):
            for steps in itertools.islice(
                Cases(target, scenario, runner.job.settings.seed, "quick"), _CASES_PER_SCENARIO
            ):
                start = steps[:_STEPS_PER_CASE]
                if not tried.issuperset(step.op for step in start):
                    tried.update(step.op for step in start)
                    yield start


def _fresh_state(link: AdapterLink, target: Target, judge: Judge, plays: list[Play], name: str) -> Note:
    """A case that passes in a new process and fails when it is run twice shows state that `begin` did not drop."""
    for steps in (play.steps for play in plays):
        link.kill()
        first, second = (Play(target, link, judge, steps) for _ in range(2))
        for id in second.found.keys() - first.found.keys():
            return Note(
                "problem",
                f"{name} passes {id} in a new process, and fails it when the same case is run again: "
                f"{brief(second.found[id].detail, 200)}. `begin` must drop all state, in globals and modules too.",
            )
    return Note("ok", f"{name} starts each case afresh.")

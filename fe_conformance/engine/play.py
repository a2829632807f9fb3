"""Runs one case: pipelines what it can, drives the rest, and has every step observed and judged."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from fe_conformance.adapter.link import AdapterLink
from fe_conformance.adapter.replies import decode_reply
from fe_conformance.engine.cases import Played
from fe_conformance.engine.judge import Finding, Judge
from fe_conformance.engine.rules import Violation
from fe_conformance.engine.target import Target
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.base import Driver
from fe_conformance.steps import UNCAUGHT, Facts, Reply, Step

# Requests go out in batches, and the next leaves while this many replies are still due, so the adapter never idles.
_BATCH = 128
# Beyond this a case keeps its steps but not their replies, or a thrashing sweep would fill the memory.
_RECORDED_BYTES = 32 << 20


class Escaped(AdapterFault):
    """An exception left the implementation, and no invariant accounts for it."""


class Play:
    """`found` holds each broken invariant's first failure, but for the `muted`. It ends early at any of `until`."""

    def __init__(
        self,
        target: Target,
        link: AdapterLink,
        judge: Judge,
        steps: Sequence[Step],
        *,
        whole: bool = False,
        muted: Collection[str] = (),
        until: Collection[str] = (),
        debug_step: int = 0,
    ) -> None:
        self.steps = steps
        self.found: dict[str, Finding] = {}
        self.fault: AdapterFault | None = None
        self.tally: Counter[str] = Counter()
        self.reached = 0
        self.begin = Reply()
        self._target, self._link, self._judge = target, link, judge
        self._muted, self._until, self._debug_step = muted, until, debug_step
        # A play that ends at a failure still pays for the steps sent beyond it, so it starts with few.
        self._batch = 2 if until else _BATCH
        self._posted = 0
        self._blocked = False
        """Whether the next step to post is a driven one, which has to wait for its turn."""
        self._trace: list[tuple[bytes | Reply, Any, Facts]] = []
        try:
            self._run(whole)
        except AdapterFault as fault:
            self.fault = fault
            if isinstance(fault, Escaped):
                link.discard_due()
            else:
                link.kill()

    def played(self, count: int) -> list[Played]:
        played = [Played(step.op, step.args, step.expect) for step in self.steps[:count]]
        for step, (reply, seen, facts) in zip(played, self._trace, strict=False):
            step.reply = reply if isinstance(reply, Reply) else decode_reply(reply)
            step.reply.id, step.seen, step.facts = 0, seen, facts
        return played

    def _run(self, whole: bool) -> None:
        steps, link, judge = self.steps, self._link, self._judge
        operations = self._target.suite.operations
        observer = self._target.observer()
        # Not kept on `self`: the observer may hold whole canvases, and a play is kept while it is being shrunk.
        driver = self._target.driver(observer)
        post = partial(self._post, driver)
        judge.new_case()
        link.open_case(post, driver.watches(steps))
        post()
        self.begin = link.take(None)
        self.begin.id = 0
        observer.begin(self.begin)
        room = _RECORDED_BYTES
        for index, step in enumerate(steps):
            self.reached = index + 1
            if not self._blocked and self._posted - index in (0, self._batch):
                post()
            record: bytes | Reply
            if index < self._posted:
                reply, seen = link.take(operations[step.op]), None
                record = link.child.line
                room -= len(record)
                if reply.paused is not None:
                    raise AdapterFault("the adapter paused in a step that did not ask it to")
            else:
                link.debugging = self.reached == self._debug_step
                self._posted, self._blocked = index + 1, False
                reply, seen = driver.perform(step, link)
                record = reply
            facts = observer.observe(step, reply, seen)
            if "tally" in facts:
                self.tally.update(facts.pop("tally"))
            if room >= 0:
                self._trace.append((record, seen, facts))
            violations = judge.step(step, reply, facts)
            if (violations or reply.error) and self._ends_case(reply, violations):
                link.discard_due()
                return
        if whole and judge.judges_whole:
            facts = observer.finish()
            self._note(judge.finish(facts))
            if self._trace:
                self._trace[-1][2].update(facts)

    def _post(self, driver: Driver[Any]) -> None:
        """Sends the next steps, as far as the opening calls of one that is driven."""
        link, is_driven = self._link, self._target.is_driven
        self._batch = min(2 * self._batch, _BATCH)
        for step in self.steps[self._posted : self._posted + 2 * self._batch]:
            debug = self._posted + 1 == self._debug_step
            if is_driven(step, driver):
                self._blocked = True
                for op, args in driver.opening(step):
                    link.post_ahead(op, args, debug)
                break
            link.child.post(step.op, driver.expand(step), debug)
            self._posted += 1
        if link.running:
            link.child.flush()

    def _ends_case(self, reply: Reply, violations: list[Violation]) -> bool:
        self._note(violations)
        if reply.error and reply.error.type == UNCAUGHT:
            if not violations:
                raise Escaped(f"the implementation raised {reply.error.message[:500].rstrip('.')}")
            return True
        return any(id in self._until for id in self.found)

    def _note(self, violations: list[Violation]) -> None:
        for violation in violations:
            id = violation.invariant.id
            if id not in self.found and id not in self._muted:
                self.found[id] = self._judge.finding(violation, self.reached)

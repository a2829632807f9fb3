"""Starts an instance on each state that a crash could leave, and gathers the different ways in which they answer.

Only the spec knows which of those are wrong. So each is cut down to the lost calls that it needs, and given its advice.
"""

import itertools
from functools import partial
from random import Random

import msgspec

from fe_conformance.disk import Crash, Files
from fe_conformance.errors import UserError
from fe_conformance.hosts.base import Hosts, Performed
from fe_conformance.hosts.link import Link
from fe_conformance.steps import UNCAUGHT, Json, Reply, Setup, Step

# An engine that serves rubbish has an answer of its own for each state, and the first few prove enough.
_MOST_OUTCOMES = 32


class Crashing:
    def __init__(self, hosts: Hosts, setup: Setup, link: Link, step: Step) -> None:
        self._hosts, self._link, self._args, self._power = hosts, link, step.args, step.op == "cut_power"
        self._asked: list[Json] = step.args["ask"]
        if unknown := [it["op"] for it in self._asked if it["op"] not in setup.operations]:
            raise UserError(f"{step.op} asks for {unknown[0]}, which the adapter does not have. Name it under `uses`.")
        self._known: dict[frozenset[object], list[Json]] = {}
        self._killed = False

    def run(self, mark: int) -> Performed:
        recording, sampling = self._link.disk.recording(), {"limit": self._args["states"], "seed": self._args["seed"]}
        crashes = list(recording.crashes(power=False, first=mark, **sampling))
        if self._power:
            crashes += recording.crashes(first=mark, **sampling)
        if recording.blind:
            self._link.kill()
            self._killed = True
            crashes = [Crash(self._link.disk.files(), len(recording.calls), {}, ended=True, power=False)]
        found: dict[bytes, Crash] = {}
        tried = list(itertools.takewhile(lambda it: self._sort(it, found), crashes))
        outcomes: list[Json] = []
        traces = []
        for outcome, crash in found.items():
            crash = recording.reduce(crash, partial(self._gives, outcome))
            traces.append(trace := recording.json(crash) | {"event": "power cut" if self._power else "kill"})
            told = {"number": len(outcomes), "ended": crash.ended, "advice": trace["advice"]}
            outcomes.append(told | {"answers": self._answers(crash.files)})
        left = Random(self._args["seed"]).choice(tried).files
        reply, seen = self._hosts.restart(self._link, between=lambda: self._link.disk.lay(left), last=False)
        facts = {"power": self._power, "blind": recording.blind, "states": len(self._known), "outcomes": outcomes}
        facts["inside"] = sum(not it.ended for it in tried)
        return reply, seen | {"crash": facts, "traces": traces, "new_process": self._killed}

    def _sort(self, crash: Crash, found: dict[bytes, Crash]) -> bool:
        """Keeps, for each outcome, the crash that loses least. Tells whether to go on."""
        outcome = self._outcome(crash)
        if outcome not in found or (found[outcome].power and len(crash.lost) < len(found[outcome].lost)):
            found[outcome] = crash
        return len(found) < _MOST_OUTCOMES

    def _gives(self, outcome: bytes, crash: Crash) -> bool:
        return self._outcome(crash) == outcome

    def _outcome(self, crash: Crash) -> bytes:
        return msgspec.json.encode([crash.ended, self._answers(crash.files)])

    def _answers(self, files: Files) -> list[Json]:
        if (state := frozenset((name, type(it), it) for name, it in files.items())) not in self._known:
            answers = self._ask(files)
            if not self._killed and any(it["error"] for it in answers):
                # A lock file may name this process, which a real crash would have ended.
                self._link.kill()
                self._killed, answers = True, self._ask(files)
            self._known[state] = answers
        return self._known[state]

    def _ask(self, files: Files) -> list[Json]:
        reply, answers = self._link.recover(files, self._hosts.kept(Reply()), may_raise=True), []
        for asked in self._asked:
            if not (reply.error and reply.error.type == UNCAUGHT):
                reply = self._link.call(asked["op"], asked["args"])
            answers.append(asked | {"result": reply.result, "error": reply.error and reply.error.type})
        return answers

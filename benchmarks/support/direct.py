"""Calls an implementation in this process, with the harness's own oracle and checks: the baseline's plumbing."""

import os
import shutil
import tempfile
from pathlib import Path

from benchmarks.support.own_disk import Died, OwnDisk
from fe_conformance.disk import Killed
from fe_conformance.sdk import Rejected, Session
from fe_conformance.steps import UNCAUGHT, Error, Reply


class Direct:
    """One case. It stands in for the harness's link, so the suite's driver can restart the implementation."""

    disk, system_clock = OwnDisk(), None

    def __init__(self, target, adapter, judge, wanted=()):
        self.target, self.kind, self.judge, self.wanted = target, adapter, judge, wanted
        self.enclosure = self.directory = Path(tempfile.mkdtemp()) if target.suite.directory else Path()
        if target.suite.directory:
            self.directory = self.enclosure / "d"
            self.directory.mkdir()
        self.pid, self.adapter, self.steps, self.over = os.getpid(), None, [], False
        self.observer = target.observer()
        self.driver = target.driver(self.observer)
        self.observer.begin(self.begin())
        judge.new_case()

    def step(self, step):
        if self.over:
            return
        self.steps.append(step)
        if self.target.is_driven(step, self.driver):
            reply, seen = self.driver.perform(step, self)
        else:
            reply, seen = self.call(step.op, self.driver.expand(step)), None
        facts = self.observer.observe(step, reply, seen)
        for violation in self.judge.step(step, reply, facts):
            assert self.wanted, violation.invariant.id
            assert violation.invariant.id not in self.wanted
        self.over = reply.error is not None and reply.error.type == UNCAUGHT

    def call(self, op, args):
        return self._reply(lambda: (getattr(self.adapter, f"serve_{op}", None) or getattr(self.adapter, op))(**args))

    def begin(self, kept=None, **_process):
        self.kill()
        begin = {"profile": self.target.claimed_profile, "params": self.target.setup.params}
        self.session = Session(begin | {"directory": str(self.directory), "kept": kept}, pause=None)
        self.adapter = self.kind(self.session)
        return self._reply(self.adapter.start)

    def kill(self):
        adapter, self.adapter = self.adapter, None
        if adapter and not self.over:
            adapter.stop()

    drop = kill

    def close(self):
        self.over = False
        try:
            self.kill()
        finally:
            if self.target.suite.directory:
                shutil.rmtree(self.enclosure, ignore_errors=True)

    def _reply(self, call):
        reply = Reply()
        try:
            reply.result = call()
        except Died as death:
            raise Killed(death.args[0]) from None
        except Rejected as rejection:
            reply.error = Error(rejection.type, str(rejection))
        except Exception as error:
            reply.error = Error(UNCAUGHT, repr(error))
        reply.effects = [list(effect) for effect in self.session.effects]
        self.session.effects.clear()
        return reply

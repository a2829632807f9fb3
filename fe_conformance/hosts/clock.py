"""Virtual time, which the harness counts from the steps."""

from typing import Any

from fe_conformance.hosts.base import Host
from fe_conformance.steps import Facts, Json, Reply, Step


class ClockHost(Host):
    now: float = 0
    """After the last step that was observed."""
    before: float = 0
    """At that step's start."""

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        self.before = self.now
        if step.op == "wait":
            self.now += step.args["ms"]
        return {"clock": {"now": self.now}}

    def kept(self, closing: Reply) -> Json:
        return {"now": self.now}

"""Virtual time, which the harness counts from the steps."""

from typing import Any

from fe_conformance.hosts.base import Host, Performed
from fe_conformance.hosts.link import Link
from fe_conformance.steps import Facts, Json, Reply, Step


class ClockHost(Host):
    now: float = 0
    """After the last step that was observed."""
    before: float = 0
    """At that step's start."""
    _away: float = 0

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        self.before = self.now
        if step.op in ("wait", "come_back"):
            self.now += step.args["ms"]
        return {"clock": {"now": self.now}}

    def kept(self, closing: Reply) -> Json:
        return {"now": self.now + self._away}

    def perform(self, step: Step, link: Link) -> Performed:
        self._away = step.args["ms"]
        try:
            return self.hosts.restart(link, clean=True)
        finally:
            self._away = 0

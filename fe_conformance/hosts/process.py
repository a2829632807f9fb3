"""Restarts, kills, and a second process on the same directory."""

from collections.abc import Callable, Sequence
from typing import Any

from fe_conformance.hosts.base import Host, Hosts, Performed, restart_in
from fe_conformance.hosts.link import Link
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

# A zone that nobody lives in, in the form that needs no time zone database.
_OTHER_ZONE = "ELS-13:17"


class ProcessHost(Host):
    def __init__(self, setup: Setup, hosts: Hosts) -> None:
        super().__init__(setup, hosts)
        self._steps = self._instances = self._processes = 0
        self._facts: Facts = {"process": {"instance": 0, "number": 0, "restarted": False}}
        self._waiting: Json | None = None
        """The facts of the process that is not in use, once there are two."""
        self._second: Link | None = None
        self._second_in_use = False
        self._left_at = 0.0
        """The time at which the process that is not in use had its last step."""

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        self._steps += 1
        current = self._facts["process"]
        if step.op == "switch_process":
            self._facts, self._waiting = {"process": self._waiting or self._started(current, True)}, current
        elif (restart := seen and restart_in(seen)) or step.op == "restart":
            new_process = bool((step.args | (restart or {})).get("new_process"))
            self._facts = {"process": self._started(current, new_process)}
            return {"process": self._facts["process"] | {"restarted": True}}
        return self._facts

    def _started(self, current: Json, new_process: bool) -> Json:
        self._instances += 1
        self._processes += new_process
        return current | {"instance": self._instances, "number": self._processes if new_process else current["number"]}

    def drives(self, step: Step) -> bool:
        return self._second_in_use

    def opening(self, step: Step) -> Sequence[tuple[str, Json]]:
        closes = step.args.get("clean") and "close" in self.setup.operations
        return [("close", {})] if closes and not self._second_in_use else ()

    def around(self, step: Step, link: Link, perform: Callable[[Link], Performed]) -> Performed:
        return perform(self._second if self._second and self._second_in_use and step.op != "switch_process" else link)

    def perform(self, step: Step, link: Link) -> Performed:
        if step.op == "switch_process":
            return self._switch(link)
        if not (step.op == "kill" or step.args["new_process"]):
            return self.hosts.restart(link, clean=step.args["clean"])
        # Going back to the usual surroundings is as great a change, and leaves a process that the next case can use.
        usual = self._processes % 2 == 1
        cwd = link.directory if step.args.get("other_folder") and not usual else None
        env = None if usual else self._elsewhere()
        return self.hosts.restart(link, clean=step.args.get("clean", False), new_process=True, env=env, cwd=cwd)

    def _elsewhere(self) -> dict[str, str]:
        """Two hash seeds may well put a small set in the same order, so the seed differs from case to case."""
        return {"PYTHONHASHSEED": str(7919 + self._steps), "TZ": _OTHER_ZONE}

    def _switch(self, first: Link) -> Performed:
        kept = self.hosts.kept(Reply())
        now = kept["now"] if kept else 0
        self._second_in_use, behind, self._left_at = not self._second_in_use, now - self._left_at, now
        if self._second is None:
            self._second = first.another()
            return self._second.begin(kept, env=self._elsewhere(), may_raise=True), None
        link = self._second if self._second_in_use else first
        return link.call("wait", {"ms": behind}) if behind else Reply(), None

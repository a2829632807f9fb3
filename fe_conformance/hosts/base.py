"""What a host supplies, and how the hosts of one case work together."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from fe_conformance.hosts.link import Link
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

Performed = tuple[Reply, Any]
"""A step's reply, and JSON for its `seen`."""


class Host:
    """Made afresh for every case. `begin` and `observe` use only what a saved case records."""

    def __init__(self, setup: Setup, hosts: "Hosts") -> None:
        self.setup = setup
        self.hosts = hosts

    @staticmethod
    def lacks() -> Mapping[str, str]:
        """Its `faults` that this platform cannot inject, each with the reason."""
        return {}

    def begin(self, reply: Reply) -> None:
        """Takes in what the implementation did while it started."""

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        """Its fact groups for this step. Neither they nor their values are ever changed afterwards."""
        return {}

    def kept(self, closing: Reply) -> Json:
        """What it hands to the next instance. `closing` answered the last one's `close`, and is not yet observed."""
        return {}

    def drives(self, step: Step) -> bool:
        """Whether an adapter's step must wait for its turn. The steps before it may not have been observed yet, but
        every driven one has been performed."""
        return False

    def opening(self, step: Step) -> Sequence[tuple[str, Json]]:
        """The calls that `perform` is sure to start with, which are sent ahead."""
        return ()

    def perform(self, step: Step, link: Link) -> Performed:
        """Carries out one of its own steps by the harness."""
        raise NotImplementedError(step.op)

    def around(self, step: Step, link: Link, perform: Callable[[Link], Performed]) -> Performed:
        """Wraps every driven step. It may hand on another link, and change the reply or add to `seen`."""
        return perform(link)


HostT = TypeVar("HostT", bound=Host)


@cache
def host_type(name: str) -> type[Host]:
    """Imported on demand, so that a suite pays only for the hosts that it names."""
    kind: type[Host] = getattr(importlib.import_module(f"fe_conformance.hosts.{name}"), f"{name.title()}Host")
    return kind


def restart_in(seen: Any) -> Json | None:
    """What `Hosts.restart` recorded, if this is the `seen` of a step that restarted."""
    return seen if isinstance(seen, dict) and "changed" in seen and "effects" in seen else None


class Hosts:
    def __init__(self, setup: Setup, names: Sequence[str]) -> None:
        self._setup = setup
        self.named = {name: host_type(name)(setup, self) for name in names}

    def __getitem__(self, kind: type[HostT]) -> HostT:
        return next(host for host in self.named.values() if isinstance(host, kind))

    def kept(self, closing: Reply) -> Json | None:
        return {key: value for host in self.named.values() for key, value in host.kept(closing).items()} or None

    def restart(
        self,
        link: Link,
        *,
        clean: bool = False,
        new_process: bool = False,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        tamper: Callable[[dict[str, str]], dict[str, str]] | None = None,
        between: Callable[[], object] | None = None,
        last: bool = True,
    ) -> Performed:
        """Starts a new instance that has only what the hosts keep. An exception in its start-up is the step's error.

        `tamper` takes the store's values and gives those to replace. `between` is called when the old instance has
        had its last word. Without `last`, the following steps are held back, so that the caller may ask more.
        """
        closing = link.call("close", {}) if clean and "close" in self._setup.operations else Reply()
        kept, changed = self.kept(closing), {}
        if tamper and kept:
            changed = tamper(kept["store"])
            kept["store"] = kept["store"] | changed
        if new_process:
            link.kill()
        if between:
            link.drop()
            between()
        started = link.begin(kept, env=env, cwd=cwd, may_raise=True, last=last)
        reply = Reply(result=closing.result, error=started.error or closing.error, effects=closing.effects)
        return reply, {"changed": changed, "effects": started.effects, "new_process": new_process}

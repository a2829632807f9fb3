"""Puts a suite's hosts in front of its observer and its driver."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fe_conformance.hosts.base import Host, Hosts, Performed
from fe_conformance.observers.base import Driver, Link, Observer
from fe_conformance.spec.model import Suite
from fe_conformance.steps import Facts, Json, Reply, Step


class HostedObserver(Observer):
    """The hosts see each step first, so that the suite's own observer can read them."""

    def __init__(self, own: Observer, suite: Suite) -> None:
        super().__init__(own.setup)
        self.own = own
        self.hosts = own.hosts = Hosts(own.setup, suite.hosts)
        self._all: list[Host | Observer] = [*self.hosts.named.values(), own]
        self._observers = [it.observe for it in self._all]

    def begin(self, reply: Reply) -> None:
        for it in self._all:
            it.begin(reply)

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        facts: Facts = {}
        for observe in self._observers:
            facts.update(observe(step, reply, seen))
        return facts

    def finish(self) -> Facts:
        return self.own.finish()


class HostedDriver(Driver[HostedObserver]):
    def __init__(self, own: Driver[Any], observer: HostedObserver, suite: Suite) -> None:
        super().__init__(own.setup, observer)
        self._own = own
        hosts = observer.hosts.named
        self._owners: dict[str, Host | Driver[Any]] = {
            name: hosts[it.host] if it.host and it.by == "harness" else own for name, it in suite.operations.items()
        }
        self._driving = [host for host in hosts.values() if type(host).drives is not Host.drives]
        self._wrapping = [host for host in hosts.values() if type(host).around is not Host.around]

    def watches(self, steps: Sequence[Step]) -> bool:
        return "disk" in self.observer.hosts.named or self._own.watches(steps)

    def drives(self, step: Step) -> bool:
        return self._held(step) or self._own.drives(step)

    def _held(self, step: Step) -> bool:
        for host in self._driving:  # noqa: SIM110 (a generator would triple the cost of every step)
            if host.drives(step):
                return True
        return False

    def opening(self, step: Step) -> Sequence[tuple[str, Json]]:
        """A call that is sent ahead would get past a host that is waiting for it."""
        return () if self._held(step) else self._owners[step.op].opening(step)

    def probe(self, link: Link) -> None:
        self._own.probe(link)

    def expand(self, step: Step) -> Json:
        return self._own.expand(step)

    def perform(self, step: Step, link: Link) -> Performed:
        perform: Callable[[Link], Performed] = partial(self._owners[step.op].perform, step)
        for host in reversed(self._wrapping):
            perform = partial(host.around, step, perform=perform)
        return perform(link)

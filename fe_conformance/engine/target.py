"""One profile of one suite, as one implementation claims it."""

import importlib.metadata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from msgspec.structs import replace

from fe_conformance.engine.hosted import HostedDriver, HostedObserver
from fe_conformance.engine.state import Guards
from fe_conformance.errors import AdapterFault, suggest
from fe_conformance.hosts.base import host_type
from fe_conformance.observers.base import Driver, Kit, Observer
from fe_conformance.spec.model import Invariant, Suite
from fe_conformance.spec.schemas import first_problem, object_schema, validator
from fe_conformance.steps import Claim, Json, Setup, Step


@cache
def _observers() -> importlib.metadata.EntryPoints:
    return importlib.metadata.entry_points(group="fe_conformance.observers")


def kit_of(suite: Suite) -> Kit:
    name = suite.observer.value
    if name is None:
        return Kit()
    if name not in _observers().names:
        raise suite.observer.error(
            f"no installed package has the observer {name!r}. {suggest(name, _observers().names)}"
        )
    kit = _observers()[name].load()
    if not isinstance(kit, Kit):
        raise suite.observer.error(f"the entry point {name!r} must name a Kit.")
    for function, node in suite.functions.items():
        if function not in kit.functions:
            raise node.error(f"the observer's Kit has no function {function!r}. {suggest(function, kit.functions)}")
    return kit


@dataclass(frozen=True)
class Target:
    suite: Suite
    kit: Kit
    setup: Setup
    claimed_profile: str
    locked: dict[str, str]
    """Each capability or fault that is not to be had, with what would unlock it."""
    left_out: frozenset[str] = frozenset()
    """The invariants that the project says do not apply to it."""

    @cached_property
    def constants(self) -> Json:
        setup = self.setup
        lent = {f"{name}()": partial(self.kit.functions[name], setup) for name in self.suite.functions}
        return setup.params | {"inputs": setup.inputs, "capabilities": setup.capabilities} | lent

    @cached_property
    def guards(self) -> Guards:
        return Guards(self.suite.model, self.constants)

    def legal(self, steps: Sequence[Step]) -> bool:
        """Whether a correct implementation must cope with these steps."""
        return not self.refusal(steps)

    def refusal(self, steps: Sequence[Step]) -> str:
        """Why these steps are not legal. Empty if they are."""
        if refused := self.guards.refusal(steps):
            return refused
        if self.kit.legal(self.setup, steps):
            return ""
        return "its steps are out of order, or do not keep to the inputs that the implementation declares"

    @cached_property
    def invariants(self) -> list[Invariant]:
        applying = self.suite.invariants_of(self.setup.profile)
        return [it for it in applying if not (self.lacks(it.needs) or it.id in self.left_out)]

    @property
    def unsupported(self) -> dict[str, str]:
        """The invariants that cannot pass, each with the reason. Those that are in `invariants` too can still fail."""
        reasons = {
            it.id: self.lacks(it.needs)
            or self._lacks_all(it.pass_needs_one_of)
            or self.lacks([need for name in it.uses for need in self.suite.operations[name].needs])
            for it in self.suite.invariants_of(self.setup.profile)
        }
        return {id: reason for id, reason in reasons.items() if reason}

    @property
    def missing_operations(self) -> list[str]:
        wanted = [name for name in self.suite.adapter_operations if not self.lacks(self.suite.operations[name].needs)]
        missing = [self.suite.operations[name] for name in wanted if name not in self.setup.operations]
        return [it.name for it in missing if not (it.optional and it.optional.evaluate({}, self.constants))]

    def observer(self) -> Observer:
        """For one case."""
        own = self.kit.observer(self.setup)
        return HostedObserver(own, self.suite) if self.suite.hosts else own

    def driver(self, observer: Observer) -> Driver[Any]:
        if isinstance(observer, HostedObserver):
            return HostedDriver(self.kit.driver(self.setup, observer.own), observer, self.suite)
        return self.kit.driver(self.setup, observer)

    def is_driven(self, step: Step, driver: Driver[Any]) -> bool:
        """Whether the step goes through `perform`, and not down the pipeline."""
        return self.suite.operations[step.op].by == "harness" or driver.drives(step)

    def lacks(self, needs: Sequence[str]) -> str:
        return "; ".join(self.locked[need] for need in dict.fromkeys(needs) if need in self.locked)

    def _lacks_all(self, needs: Sequence[str]) -> str:
        return self.lacks(needs) if self.locked.keys() >= set(needs) else ""


def find_target(suite: Suite, profile: str, params: Json, claims: Sequence[Claim]) -> Target | None:
    """None if the implementation claims neither this profile nor one that it extends."""
    lineage = suite.profiles[profile].lineage
    for name in lineage:
        matching = [it for it in claims if it.suite == suite.name and name in (it.profiles or ())]
        # A claim of every profile means the shipped ones: the adapter may not know a user's own by name.
        if not matching and name == lineage[-1] and not any(suite.profiles[it].opt_in for it in lineage):
            matching = [it for it in claims if it.suite == suite.name and it.profiles is None]
        if len(matching) > 1:
            raise AdapterFault(f"the handshake claims {suite.name}'s profile {name} twice", "Claim each profile once.")
        if matching:
            return _target(suite, profile, name, params, matching[0])
    return None


def _target(suite: Suite, profile: str, claimed_profile: str, params: Json, claim: Claim) -> Target:
    implied: dict[str, Json] = {
        it: {} for name in suite.profiles[profile].lineage for it in suite.profiles[name].implies
    }
    claim = replace(claim, capabilities=implied | claim.capabilities)
    for name, declared in claim.capabilities.items():
        if name not in suite.capabilities:
            raise AdapterFault(
                f"the handshake claims the unknown capability {name!r}", suggest(name, suite.capabilities)
            )
        schemas = suite.capabilities[name].get("declares", {})
        claim.capabilities[name] = _declared(f"{suite.name}'s capability {name}", schemas, declared)
    inputs = _declared(f"{suite.name}'s inputs", suite.inputs, claim.inputs)
    kit = kit_of(suite)
    locked = {name: f"claim the capability {name}" for name in suite.capabilities if name not in claim.capabilities}
    for lacks in (kit.lacks, *(host_type(host).lacks for host in suite.hosts)):
        locked |= {name: f"{name} cannot be injected here: {why}" for name, why in lacks().items()}
    operations = [
        name
        for name, operation in suite.operations.items()
        if locked.keys().isdisjoint(operation.needs)
        and set(operation.uses if operation.by == "harness" else [name]) <= set(claim.operations)
    ]
    setup = Setup(suite.name, profile, params, operations, claim.capabilities, inputs)
    return Target(suite, kit, setup, claimed_profile, locked)


def _declared(what: str, schemas: dict[str, Json], given: Json) -> Json:
    values = {name: schema["default"] for name, schema in schemas.items() if "default" in schema} | given
    checker = validator(object_schema(schemas))
    if not checker.is_valid(values):
        raise AdapterFault(f"the handshake is wrong about {what}: {first_problem(checker, values)}")
    return values

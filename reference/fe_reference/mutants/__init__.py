"""Small overrides of the reference, each with one fault, which show that the invariants can fail.

The mutants of a suite stand in the module or package of that name.
"""

import importlib
import importlib.util
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from fe_conformance.sdk import Adapter

AdapterT = TypeVar("AdapterT", bound=type[Adapter])


class Mutant(NamedTuple):
    name: str
    breaks: tuple[str, ...]
    """The invariants that must catch it. Others may too."""
    adapter: type[Adapter]


_MUTANTS: dict[str, Mutant] = {}


def mutant(name: str, *breaks: str) -> Callable[[AdapterT], AdapterT]:
    """Registers an adapter class. Its docstring names the fault, and its `profiles` say where the fault shows."""

    def register(adapter: AdapterT) -> AdapterT:
        _MUTANTS[name] = Mutant(name, breaks, adapter)
        return adapter

    return register


def mutants_of(suite: str) -> dict[str, Mutant]:
    module = f"{__name__}.{suite}"
    if suite.isidentifier() and importlib.util.find_spec(module):
        importlib.import_module(module)
    return {name: found for name, found in _MUTANTS.items() if found.adapter.suite == suite}

"""The settings of a command that starts an implementation."""

from typing import Any

from fe_conformance.engine.flags import config_from_flags
from fe_conformance.errors import UserError, suggest
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from fe_reference.mutants import mutants_of
from fe_reference.variants import variants_of


def load_config(*, runs: bool = True, **flags: Any) -> Config:
    """`runs` is false for a command that can do without an implementation."""
    config = config_from_flags(**flags)
    if runs:
        config.require_implementation()
    for adapter in (config.settings.adapter, *config.settings.adapters.values()):
        if adapter.shipped:
            _check_shipped(adapter.impl)
    return config


def _check_shipped(impl: str) -> None:
    """A misspelt name is the user's slip, and must not be reported as a crash of the adapter."""
    kind, colon, name = impl.partition(":")
    if kind == "mutant" and name not in mutants_of(name.partition(".")[0]):
        known = [mutant for suite in Catalog().names for mutant in mutants_of(suite)]
        raise UserError(f"There is no mutant {name!r}. {suggest(name, known)}")
    if kind == "reference" and colon and not (name and any(name in variants_of(it) for it in Catalog().names)):
        known = [variant for suite in Catalog().names for variant in variants_of(suite) if variant]
        raise UserError(f"The reference has no variant {name!r}. {suggest(name, known)}")

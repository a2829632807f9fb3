"""The flags that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fe_conformance.errors import UserError, suggest

if TYPE_CHECKING:
    from fe_conformance.spec.config import Config


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


ConfigFile = Annotated[Path | None, _option("--config", "FILE", "The settings. Default: ./fe-conformance.yaml.")]
Impl = Annotated[
    str | None,
    _option("--impl", "IMPL", "reference (default), reference:scroll, mutant:NAME, module:object or file.py."),
]
Command = Annotated[str | None, _option("--command", "TEXT", 'An adapter in any language: "node adapter.mjs".')]
Python = Annotated[str | None, _option("--python", "PATH", "The interpreter that runs --impl. Default: this one.")]
Suites = Annotated[list[str] | None, _option("--suite", "NAME", "Only this suite. Repeatable.")]
Profiles = Annotated[list[str] | None, _option("--profile", "NAME", "Only this profile. Repeatable.")]
Scenarios = Annotated[list[str] | None, _option("--scenario", "NAME", "Only this scenario. Repeatable.")]
Assignments = Annotated[
    list[str] | None, _option("--set", "PARAM=VALUE", "Change a param, or suite.param. Repeatable.")
]
Specs = Annotated[list[str] | None, _option("--specs", "DIR", "A folder of your own specs, or one. Repeatable.")]
Seed = Annotated[int | None, _option("--seed", "N", "The same seed gives the same cases. Default: 0.")]
Effort = Annotated[str | None, _option("--effort", "LEVEL", "quick, normal (default) or deep.")]
Jobs = Annotated[int | None, _option("--jobs", "N", "Adapters to run at once. Default: one a core, up to 8.")]
Workers = Annotated[
    list[str] | None, _option("--worker", "SPEC", "A pytest-xdist worker, in place of --jobs. Repeatable.")
]
Timeout = Annotated[float | None, _option("--timeout", "SECONDS", "The time limit of a step. Default: 20.")]
Startup = Annotated[float | None, _option("--startup-timeout", "SECONDS", "The time limit of a start. Default: 60.")]
Out = Annotated[str | None, _option("--out", "DIR", "Where results go. Default: conformance-results.")]
WireLog = Annotated[str | None, _option("--wire-log", "FILE", "Append every line of the protocol to this file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def load_config(**flags: Any) -> "Config":
    from fe_conformance.engine.flags import config_from_flags

    config = config_from_flags(**flags)
    for adapter in (config.settings.adapter, *config.settings.adapters.values()):
        if not adapter.command:
            _check_shipped(adapter.impl)
    return config


def _check_shipped(impl: str) -> None:
    """A misspelt name is the user's slip, and must not be reported as a crash of the adapter."""
    from fe_conformance.spec.catalog import Catalog
    from fe_reference.mutants import mutants_of
    from fe_reference.variants import variants_of

    kind, colon, name = impl.partition(":")
    if kind == "mutant" and name not in mutants_of(name.partition(".")[0]):
        known = [mutant for suite in Catalog().names for mutant in mutants_of(suite)]
        raise UserError(f"There is no mutant {name!r}. {suggest(name, known)}")
    if kind == "reference" and colon and not (name and any(name in variants_of(it) for it in Catalog().names)):
        known = [variant for suite in Catalog().names for variant in variants_of(suite) if variant]
        raise UserError(f"The reference has no variant {name!r}. {suggest(name, known)}")

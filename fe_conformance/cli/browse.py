"""The commands that only read the specs."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from fe_conformance.cli import options

if TYPE_CHECKING:
    from fe_conformance.spec.catalog import Catalog


def _catalog(specs: list[str] | None, config: options.ConfigFile) -> "Catalog":
    from fe_conformance.spec.catalog import Catalog, read_specs
    from fe_conformance.spec.config import Config

    return Catalog(read_specs(Config(config, specs=specs).settings.specs))


def list_invariants(
    *,
    suites: options.Suites = None,
    specs: options.Specs = None,
    config: options.ConfigFile = None,
    as_json: options.AsJson = False,
) -> None:
    """List the suites, profiles and invariants."""
    from fe_conformance.report.describe import invariant_list
    from fe_conformance.report.text import printable

    chosen = _catalog(specs, config).suites(suites or ())
    if not as_json:
        print(printable("\n".join(invariant_list(chosen))))
        return
    invariants = [
        {"id": invariant.id, "suite": suite.name, "says": invariant.says, "needs": invariant.needs}
        for suite in chosen
        for invariant in suite.invariants.values()
    ]
    profiles = [{"name": suite.name, "profiles": list(suite.profiles)} for suite in chosen]
    print(json.dumps({"invariants": invariants, "suites": profiles}, indent=2))


def explain(
    id: Annotated[str, typer.Argument(metavar="ID", help="An invariant, such as fog.size, or a whole suite.")],
    *,
    specs: options.Specs = None,
    config: options.ConfigFile = None,
) -> None:
    """Show one invariant in full, or a suite's reference page."""
    from fe_conformance.report.describe import invariant_in_full
    from fe_conformance.report.pages import suite_page
    from fe_conformance.report.text import printable

    catalog = _catalog(specs, config)
    lines = suite_page(catalog.suite(id)) if id in catalog.names else invariant_in_full(*catalog.invariant(id))
    print(printable("\n".join(lines)))

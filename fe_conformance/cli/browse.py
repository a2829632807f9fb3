"""The commands that only read the specs."""

import json
from collections.abc import Sequence
from pathlib import Path

from fe_conformance.report.describe import invariant_in_full, invariant_list
from fe_conformance.report.pages import suite_page
from fe_conformance.report.text import printable
from fe_conformance.spec.catalog import Catalog, read_specs
from fe_conformance.spec.config import Config


def _catalog(specs: list[str] | None, config: Path | None) -> Catalog:
    return Catalog(read_specs(Config(config, specs=specs).settings.specs))


def list_invariants(
    *, suites: Sequence[str] = (), specs: list[str] | None = None, config: Path | None = None, as_json: bool = False
) -> None:
    chosen = _catalog(specs, config).suites(suites)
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


def explain(id: str, *, specs: list[str] | None = None, config: Path | None = None) -> None:
    catalog = _catalog(specs, config)
    lines = suite_page(catalog.suite(id)) if id in catalog.names else invariant_in_full(*catalog.invariant(id))
    print(printable("\n".join(lines)))

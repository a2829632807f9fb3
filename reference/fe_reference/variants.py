"""Finds the reference's adapters without importing the suites that were not asked for."""

import importlib
import importlib.util
from collections.abc import Mapping, Sequence

from fe_conformance.sdk import Adapter


def variants_of(suite: str) -> Mapping[str, Sequence[type[Adapter]]]:
    """`VARIANTS` of the suite's `adapter` module: each variant's adapter classes. The default variant is ""."""
    package = f"fe_reference.{suite}"
    found = suite.isidentifier() and suite != "mutants" and importlib.util.find_spec(package)
    if not found or not found.submodule_search_locations:
        return {}
    variants: Mapping[str, Sequence[type[Adapter]]] = importlib.import_module(f"{package}.adapter").VARIANTS
    return variants

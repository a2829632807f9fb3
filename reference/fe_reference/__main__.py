"""The reference as an adapter: `python -m fe_reference [VARIANT | mutant:NAME]`.

Each suite's `adapter` module has `VARIANTS`, from a variant's name to its adapter classes. The default is "".
"""

import importlib
import importlib.util
import sys
from collections.abc import Iterator

from fe_conformance.sdk import Adapter
from fe_conformance.sdk.loop import Loop


def adapters(variant: str, suites: list[str]) -> Iterator[type[Adapter]]:
    if variant.startswith("mutant:"):
        from fe_reference.mutants import mutants_of

        name = variant.removeprefix("mutant:")
        yield mutants_of(name.partition(".")[0])[name].adapter
        return
    for suite in suites:
        package = f"fe_reference.{suite}"
        if suite.isidentifier() and suite != "mutants" and importlib.util.find_spec(package):
            yield from importlib.import_module(f"{package}.adapter").VARIANTS.get(variant, ())


if __name__ == "__main__":
    chosen = "".join(sys.argv[1:2])
    Loop().run(lambda suites: adapters(chosen, suites), "")

"""The reference as an adapter: `python -m fe_reference [VARIANT | mutant:NAME]`."""

import os
import sys

from fe_conformance.sdk import Adapter
from fe_conformance.sdk.loop import Loop
from fe_reference.mutants import mutants_of
from fe_reference.variants import variants_of


def adapters(variant: str, suites: list[str]) -> list[type[Adapter]]:
    if variant.startswith("mutant:"):
        name = variant.removeprefix("mutant:")
        return [mutants_of(name.partition(".")[0])[name].adapter]
    return [adapter for suite in suites for adapter in variants_of(suite).get(variant, ())]


if __name__ == "__main__":
    # The reference multiplies no matrices, and starting numpy's pool of threads takes a third of its start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    chosen = "".join(sys.argv[1:2])
    Loop().run(lambda suites: adapters(chosen, suites), "")

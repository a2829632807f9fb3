"""Runs a spec and an adapter that a test writes out."""

import textwrap

from fe_conformance.engine.job import plan_job, tasks_of
from fe_conformance.engine.runner import open_runner
from fe_conformance.engine.target import find_target
from fe_conformance.engine.verdict import Verdict
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from fe_conformance.spec.yaml_file import Source
from fe_conformance.steps import Claim
from support import write


def suite_of(*texts, name="toy"):
    sources = [Source(f"{index}.yaml", textwrap.dedent(text).lstrip("\n")) for index, text in enumerate(texts)]
    return Catalog(sources).suite(name)


def target_of(*texts):
    suite = suite_of(*texts)
    return find_target(suite, "default", suite.profiles["default"].params, [Claim("toy", suite.adapter_operations)])


def run(folder, spec, methods="", **settings):
    """Gives each invariant's status, and each failing one's case. `methods` is the body of the adapter's class."""
    if methods:
        head = "from fe_conformance.sdk import Adapter, Rejected\nclass Toy(Adapter):\n    suite = 'toy'\n"
        settings["impl"] = str(write(folder, "toy.py", head + textwrap.indent(textwrap.dedent(methods), "    ")))
    specs = [str(write(folder, "toy.yaml", spec))]
    job, catalog = plan_job(Config(discover=False, specs=specs, suites=["toy"], **{"effort": "quick", **settings}))
    with open_runner(job, catalog) as runner:
        outcomes = [runner.run(task) for task in tasks_of(job, catalog)]
    report = Verdict(job, catalog, outcomes, 0).report
    assert [fault.message for fault in report.faults] == []
    results = {result.invariant.removeprefix("toy."): result for result in report.results}
    return results, {id.removeprefix("toy."): case for it in outcomes for id, case in it.failures.items()}

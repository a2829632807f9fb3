import contextlib
import sys
import textwrap
from pathlib import Path

import pytest

from fe_conformance.engine.job import plan_job
from fe_conformance.engine.runner import open_runner
from fe_conformance.spec.config import Config

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def links():
    """`links(source)` gives a link whose `run(code)` runs Python in an empty directory. Its process is shared."""
    made = {}

    def run(link, code):
        reply = link.call("run", {"code": textwrap.dedent(code)})
        assert not reply.error, link.log
        return reply.result

    with contextlib.ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())

        def get(source, **adapter):
            if source == "kernel" and sys.platform != "linux":
                pytest.skip("only Linux has the kernel's watch")
            patch.setenv("FE_CONFORMANCE_DISK", source)
            key = source, str(adapter)
            if key not in made:
                adapter = adapter or {"impl": str(HERE / "scripts.py")}
                config = Config(discover=False, specs=[str(HERE / "scripts.yaml")], suites=["scripts"], **adapter)
                job, catalog = plan_job(config)
                runner = stack.enter_context(open_runner(job, catalog))
                made[key], _ = runner.target("scripts", next(iter(job.params["scripts"])))
            link = made[key]
            link.run = lambda code, link=link: run(link, code)
            link.open_case()
            link.child.flush()
            link.take(None)
            return link

        yield get


@pytest.fixture(params=["kernel", "wrappers"])
def link(request, links):
    return links(request.param)


@pytest.fixture
def kernel(links):
    return links("kernel")

import msgspec
import pytest

from fe_conformance.engine.cases import Case, Played
from fe_conformance.steps import Reply
from support import check


@pytest.fixture(scope="session")
def _fog_file():
    verdict = check(suites=["fog"], scenarios=["wander"], impl="mutant:fog.no-demotion")
    return msgspec.json.encode(next(case for case in verdict.cases.values() if case.invariant == "fog.reveal"))


@pytest.fixture
def fog_case(_fog_file):
    """A tile stays visible after the player has gone."""
    return msgspec.json.decode(_fog_file, type=Case)


@pytest.fixture
def own_case():
    """Thirty steps of a user's own suite."""
    steps = [
        Played("push", {"value": n}, reply=Reply(result=n + 1), facts={"stack": {"size": n + 1}}) for n in range(30)
    ]
    return Case(
        suite="stack",
        profile="default",
        invariant="stack.size",
        says="The stack keeps to its capacity.",
        detail="stack.size <= capacity: 30 <= 29 is false",
        failed_step=30,
        stderr="growing\nstill growing\n",
        steps=steps,
    )


@pytest.fixture
def saved(tmp_path):
    def save(case, name="case.json"):
        (tmp_path / name).write_bytes(msgspec.json.encode(case))
        return tmp_path / name

    return save

import pytest

from fe_conformance.engine.runner import SHRINK_SECONDS


@pytest.fixture
def unshrunk(monkeypatch):
    """Each try at shrinking an interrupted bake costs several bakes, and a status does not need it."""
    monkeypatch.setitem(SHRINK_SECONDS, "quick", 0)

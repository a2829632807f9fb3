"""Every mutant's case is drawn by its suite's own scene, at every kind of step."""

import msgspec
import numpy as np
import pytest

from fe_conformance.engine.cases import load_case
from fe_conformance.spec.catalog import Catalog
from fe_conformance.steps import Reply
from fe_viewer import inspection
from fe_viewer.film import Film
from fe_viewer.scene import HEIGHT, WIDTH
from fe_viewer.scenes import generic, scene_for
from fe_viewer.toolkit import palette

SUITES = Catalog().names
# A case about a mean is never shrunk, and may hold twenty thousand frames that are much alike.
EVENLY_SPACED = 200


def steps_to_draw(case):
    """All of a short case. Of a long one, the first and last of each kind, and others at even distances."""

    def kind(played):
        reply = played.reply or Reply()
        facts = frozenset((name, type(value), bool(value)) for name, value in inspection.facts(played, set()))
        return played.op, reply.error and reply.error.type, tuple(effect[0] for effect in reply.effects), facts

    kinds = list(enumerate(map(kind, case.steps)))
    ends = [index for order in (kinds, kinds[::-1]) for index in {kind: index for index, kind in order}.values()]
    return sorted({*ends, *range(0, len(kinds), max(1, len(kinds) // EVENLY_SPACED))})


@pytest.mark.parametrize("suite", [it.name for it in Catalog().suites() if it.observer.value])
def test_a_suite_with_an_observer_has_a_scene_of_its_own(suite):
    assert scene_for(suite) is not generic.SCENE


@pytest.mark.slow
@pytest.mark.parametrize("suite", SUITES)
def test_every_mutants_case_renders_at_every_kind_of_step(suite, hunted):
    paths = hunted(suite).cases
    assert paths
    for path in paths:
        film = Film(load_case(path))
        failure = film.draw(film.failure)
        assert (np.asarray(failure.picture) == palette.FAULT).all(axis=2).any(), f"{path} marks no fault"
        for x in range(0, WIDTH, 24):
            for y in range(0, HEIGHT, 24):
                assert isinstance(failure.tip_at((x, y)), str | None)
        for index in reversed(steps_to_draw(film.case)):
            film.draw(index)
        assert film.problem is None, path
        assert film.observed == sum(played.reply is not None for played in film.case.steps), path
        assert film.draw(film.failure).picture == failure.picture, f"{path} depends on what was drawn before"


@pytest.mark.slow
@pytest.mark.parametrize("suite", SUITES)
def test_a_scene_copes_with_a_users_invariant_and_with_a_run_that_passed(suite, hunted):
    paths = list({path.name: path for path in hunted(suite).cases}.values())
    for number, path in enumerate(paths):
        case = load_case(path)
        # A user's invariant may share its name with a shipped one, whose facts this step lacks.
        namesake = "mine." + paths[number - 1].stem.partition(".")[2]
        for change in ({"invariant": "mine.extra"}, {"invariant": namesake}, {"failed_step": 0, "detail": ""}):
            film = Film(msgspec.structs.replace(case, **change))
            film.draw(film.last)
            assert film.problem is None, (path, change)

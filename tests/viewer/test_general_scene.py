"""What the scene for any suite writes, on cases that a suite in YAML alone has made."""

import msgspec
import pytest

from fe_conformance.engine.cases import load_case
from fe_conformance.steps import Comparison
from fe_viewer.film import Film
from fe_viewer.scenes.generic.values import sides
from fe_viewer.toolkit import Canvas
from support import ROOT
from toy_suite import run

SPEC = """
suite: toy
hosts: [store]
state: {notes: {}}
operations:
  jot:
    args: {page: {enum: [north, south]}, text: {enum: [wolves]}}
    then: {"notes[args.page]": args.text}
    told_as: The player writes {args.text}.
  read: {result: {type: object}}
invariants:
  - {id: toy.kept, says: Notes stay., when: op == 'read', assert: result == notes, fails_as: A note is gone.}
  - {id: toy.soon, says: Soon., after: op == 'jot', within: 2000, expect: store.wrote, at: store.wrote_at}
scenarios:
  - name: one
    example: [jot: {page: north, text: wolves}, jot: {page: south, text: wolves}, read, wait: {ms: 3000}]
"""
DIARY = """
def start(self): self.notes = {}
def read(self): return self.notes
def jot(self, page, text):
    self.notes = {page: text}
    self.clock.after(2500, lambda: self.store.set("diary", page))
"""


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return run(tmp_path_factory.mktemp("diary"), SPEC, DIARY)[1]


@pytest.fixture
def written(monkeypatch):
    """Gives the texts that the picture of one step has, in the order in which they were drawn."""
    texts, draw = [], Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda *args, **more: texts.append(args[2]) or draw(*args, **more))

    def at(case, index=None):
        texts.clear()
        film = Film(case)
        film.draw(film.failure if index is None else index)
        assert film.problem is None
        return list(texts)

    return at


def follows(texts, *run):
    return any(tuple(texts[at : at + len(run)]) == run for at in range(len(texts)))


def test_the_failure_has_the_specs_sentence_and_both_sides(cases, written):
    texts = written(cases["kept"])
    assert texts[-1] == "A note is gone."
    assert follows(texts, 'result["north"]', '"wolves"', "nothing")


def test_another_step_tells_what_it_did_to_the_state(cases, written):
    texts = written(cases["kept"], 1)
    assert texts[0] == 'The player writes "wolves".'
    assert follows(texts, 'notes["north"]', '"wolves"', 'notes["south"]', 'nothing → "wolves"')
    assert {"A note is gone.", "Expected"}.isdisjoint(texts)


def test_a_deadline_is_drawn_on_the_clock(cases, written):
    assert {"The clock", "2,000 ms from step 1", "at most 2000", "The store"} <= set(written(cases["soon"]))


@pytest.mark.parametrize("junk", [None, "x", -1, 1e308, [], {"a": {}}])
def test_an_edited_case_is_still_drawn(cases, junk):
    case = msgspec.json.decode(msgspec.json.encode(cases["soon"]), type=type(cases["soon"]))
    case.comparison = Comparison(junk, "?", junk, "", "")
    case.steps[0].changes = [(["notes", "a", 3], junk)]
    case.steps[0].facts = {"clock": {"now": junk}, "store": {"values": junk}, "process": junk}
    case.steps[0].reply.effects = [["write", junk], ["write", junk, junk]]
    film = Film(case)
    assert film.draw(0).picture != film.draw(film.failure).picture
    assert film.problem is None


def test_long_values_are_shown_where_they_differ():
    (text,) = sides(Comparison("a" * 500 + "X", "==", "a" * 500 + "Y", "result", "saved"))
    assert (text.first, text.second) == ('"…aaaaY"', '"…aaaaX"')
    (item,) = sides(Comparison([0] * 9000 + [1], "==", [0] * 9001, "result", "saved"))
    assert item == ("result[9000]", "0", "1", True)


def test_a_case_from_an_earlier_release_gets_todays_sentence():
    path = next(it for it in sorted(ROOT.glob("tests/stored/**/*.json")) if "terrain" in str(it))
    case = load_case(path)
    assert (case.format, case.sentence) == (1, "")
    assert Film(case).case.sentence

"""Generated cases that a spec describes by itself."""

from collections import Counter

import pytest

from fe_conformance.engine.generate import Cases
from fe_conformance.errors import UserError
from toy_suite import run, suite_of, target_of

BOARD = """
suite: toy
state: {side: null}
per_case: {colour: "pick(['red', 'blue'])"}
define: {inside(v): 0 <= v and v < side}
operations:
  open:
    args: {side: {type: integer, minimum: 1, maximum: 50, default: 7}}
    then: {side: args.side}
  paint:
    args: {x: {type: integer}, y: {type: integer}, colour: {type: string}}
    requires: [side != null, inside(args.x) and inside(args.y)]
    draw: {x: "between(-1, side)", y: side - 1 - args.x, colour: colour}
  shut: {then: {side: null}}
patterns:
  row(y):
    do: [{for: {x: shuffled(range(side))}, do: [paint: {x: =x, y: =y}]}]
  twice:
    requires: side != null
    do:
      - let: {stroke: "draw('paint')"}
      - {repeat: 2, do: [paint: =stroke]}
  whole:
    do:
      - {if: "not can('paint')", do: [{open: {}, defaults: true}], else: [shut, open: {side: 2}]}
      - one_of: [{row: {y: 0}, weight: 9}, [shut, shut]]
invariants: [{id: toy.any, says: Anything., assert: error == null}]
scenarios:
  - {name: any, property: {open: 1, paint: 5, shut: 1, twice: 1, whole: 1}}
  - {name: twice, start: [twice, open], property: {twice: 1}, steps: 1}
  - {name: whole, property: {whole: 1}, steps: 1}
  - {name: written, example: [let: {a: "{'side': 3}"}, {if: a.side > 2, do: [open: =a], else: [shut]}]}
"""


def cases_of(spec, scenario, seed=1):
    target = target_of(spec)
    cases = Cases(target, target.suite.scenarios[scenario], seed, "normal")
    made = list(cases)
    assert all(map(target.legal, made))
    assert cases.dropped == 0
    return made


def test_drawn_steps_keep_to_the_guards_and_the_seed():
    cases = cases_of(BOARD, "any")
    assert cases == cases_of(BOARD, "any") != cases_of(BOARD, "any", seed=2)
    colours = Counter(frozenset(it.args["colour"] for it in steps if it.op == "paint") for steps in cases)
    assert colours.keys() - {frozenset()} == {frozenset({"red"}), frozenset({"blue"})}


def test_a_value_is_drawn_once_and_reads_the_state_of_its_moment():
    for opening, first, second in cases_of(BOARD.replace("-1, side", "0, side - 1"), "twice"):
        assert first == second
        assert first.args["x"] + first.args["y"] == opening.args["side"] - 1


def test_choices_follow_their_weights_and_patterns_take_values():
    cases = cases_of(BOARD, "whole")
    rows = [steps[1:] for steps in cases if len(steps) == 8]
    assert 75 < len(rows) < 100 == len(cases)
    assert all(sorted((it.args["x"], it.args["y"]) for it in row) == [(x, 0) for x in range(7)] for row in rows)


def test_a_written_scenario_has_let_and_if():
    assert [(it.op, it.args) for it in cases_of(BOARD, "written")[0]] == [("open", {"side": 3})]


NOTES = """
suite: toy
state: {notes: {}}
operations:
  write:
    args: {name: {type: string, minLength: 3, key: true}, n: {type: integer}}
    then: {"notes[args.name]": args.n}
  read: {args: {title: {type: string, minLength: 3, key: name}}, result: {}}
invariants: [{id: toy.apart, says: Notes stay apart., when: op == 'read', assert: result == notes.get(args.title)}]
scenarios: [{name: any, property: {write: 1, read: 1}}]
"""


@pytest.mark.parametrize("key", ["name", "name.lower()", "name.strip()", "name[:32]", "name.replace('/', '_')"])
def test_keys_are_reused_and_given_look_alikes(tmp_path, key):
    methods = f"""
    def start(self): self.notes = {{}}
    def write(self, name, n): self.notes[{key}] = n
    def read(self, title): return self.notes.get({key.replace("name", "title")})
    """
    results, _ = run(tmp_path, NOTES, methods, effort="normal", seed=1)
    assert results["apart"].status == ("passed" if key == "name" else "failed")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("paint: =stroke", "pain: =stroke", r"21: there is no operation or pattern 'pain'. Did you mean 'paint'"),
        ("paint: =stroke", "twice", r"21: twice uses twice, which leads round in a circle"),
        ("paint: =stroke", "paint: =result", r"21: 'result' cannot be used here: steps are made before they run"),
        ("row: {y: 0}", "row: {x: 0}", r"25: this pattern is used as `row: \{y: VALUE\}`"),
        ("weight: 9", "weight: many", r"25: a weight is a number above 0"),
        ("{stroke:", "{side:", r"20: 'side' already means a fact or the state"),
        ("  twice:", "  shut:", r"17: 'shut' is already an operation or a pattern"),
        ("draw: {x:", "draw: {z:", r"12: paint has no argument 'z'"),
        ('"between(-1, side)"', "args.y", r"12: args has no 'y'"),
        ("per_case: {", "per_case: {first: colour, ", r"3: 'colour' cannot be used here: it is drawn later"),
        ("error == null", "colour == null", r"26: 'colour' cannot be used here: a saved case does not hold it"),
        ("property: {whole: 1}", "property: {row: 1}", r"30: the pattern row has parameters"),
        ("a.side > 2", "chance(0.5)", r"31: chance\(\) cannot be used here"),
    ],
)
def test_a_mistake_gets_its_line_and_a_fix(old, new, message):
    with pytest.raises(UserError, match=f"0.yaml:{message}"):
        suite_of(BOARD.replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("colour: colour}", "colour: 5}", r"12: the arguments of paint are wrong"),
        ("draw('paint')", "draw('pain')", r"20: .* there is no operation 'pain'. Did you mean 'paint'"),
        ("paint: =stroke", "paint: =5", r"21: the arguments of paint must be a mapping"),
        ("repeat: 2", "repeat: 999999999", r"21: this makes a case of over 1,000,000 steps"),
    ],
)
def test_a_mistake_that_shows_only_in_drawing_gets_its_line(old, new, message):
    with pytest.raises(UserError, match=f"0.yaml:{message}"):
        cases_of(BOARD.replace(old, new, 1), "twice")

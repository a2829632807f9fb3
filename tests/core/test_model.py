"""State, guards, definitions and sentences."""

import jsonschema_rs
import msgspec
import pytest

from fe_conformance.engine.cases import Case, Played, load_case, save_case, states_of
from fe_conformance.engine.judge import Judge
from fe_conformance.engine.review import review
from fe_conformance.errors import UserError
from fe_conformance.observers.base import Kit
from fe_conformance.spec.schemas import shipped_schema
from fe_conformance.steps import Comparison, Reply, Step
from toy_suite import run, suite_of, target_of

SHELF = """
suite: toy
params: {most: {type: integer, default: 9}}
state:
  held: {}
  loads: {initial: 0, about: Loads that gave something.}
define:
  latest: held.get(args.slot)
  within(low, n): low <= n and n <= most
operations:
  put:
    args: {slot: &slot {type: integer, minimum: 0, maximum: 3}, n: {type: integer, minimum: 0, maximum: 9}}
    then: {"held[args.slot]": args.n}
    told_as: Slot {args.slot} gets {args.n}, so {plural(len(next.held), 'slot')} in use.
  get:
    args: {slot: *slot}
    result: {type: [integer, "null"]}
    requires: args.slot in held
    then: {when: result != null, set: {loads: loads + 1}}
invariants:
  - id: toy.kept
    says: A slot holds what was put in it.
    when: op == 'get'
    assert: latest == result
    fails_as: Slot {args.slot} gave {result} and not {latest}, at {{load}} {next.loads} of a shelf for {most:.1f}.
scenarios:
  - {name: any, property: {put: 1, get: 1}}
"""
CAPPED = """
def start(self): self.held = {}
def put(self, slot, n): self.held[slot] = min(n, 5)
def get(self, slot): return self.held[slot]
"""


def test_a_failure_keeps_to_the_guards_and_is_saved_with_its_state_and_sentences(tmp_path):
    _, cases = run(tmp_path, SHELF, CAPPED)
    save_case(cases["kept"], tmp_path / "case.json")
    jsonschema_rs.validate(shipped_schema("case"), msgspec.json.decode((tmp_path / "case.json").read_bytes()))
    case = load_case(tmp_path / "case.json")
    assert [it.step for it in case.steps] == [Step("put", {"slot": 0, "n": 6}), Step("get", {"slot": 0})]
    assert case.sentence == "Slot 0 gave 5 and not 6, at {load} 1 of a shelf for 9.0."
    assert case.comparison == Comparison(5, "==", 6, "result", "latest")
    assert case.steps[0].sentence == "Slot 0 gets 6, so 1 slot in use."
    assert states_of(case) == [{"held": {"0": 6}, "loads": 0}, {"held": {"0": 6}, "loads": 1}]

    bare = [msgspec.structs.replace(it, changes=[], sentence="") for it in case.steps]
    old = msgspec.structs.replace(case, format=1, sentence="", comparison=None, state={}, steps=bare)
    assert review(old, suite_of(SHELF)) == case


def test_a_correct_implementation_passes(tmp_path):
    results, _ = run(tmp_path, SHELF, CAPPED.replace("min(n, 5)", "n"))
    assert results["kept"].status == "passed"


def test_a_refusal_names_the_step_and_the_guard():
    target, put = target_of(SHELF), Step("put", {"slot": 1, "n": 0})
    assert target.legal([put, Step("get", {"slot": 1})])
    assert target.refusal([put, Step("get", {"slot": 2})]) == "step 2, get, requires `args.slot in held` (0.yaml:17)"


def judged(spec, *steps, extension=None):
    """The details of what each step breaks, and the judge."""
    target = target_of(spec, *[extension] if extension else [])
    judge = Judge(target.invariants, target.constants, "")
    found = [judge.step(Step(op, args), Reply(result=result), {}) for op, args, result in steps]
    return [judge.finding(it, 0).detail for each in found for it in each], judge


def with_check(check):
    return SHELF.replace("    when: op == 'get'\n    assert: latest == result\n", f"    checks: [{check}]\n")


PUTS = [("put", {"slot": 1, "n": 3}, None), ("put", {"slot": 2, "n": 12}, None)]


def test_a_check_is_made_for_each_value_and_explained_through_its_definitions():
    details, judge = judged(with_check('{for: {slot: next.held}, assert: "within(0, next.held[slot])"}'), *PUTS)
    assert details == ["n <= most: 12 <= 9 is false, in within with low = 0, n = 12, for slot = 2"]
    assert judge.counts == {"toy.kept": 3}


def test_a_definition_takes_the_place_of_a_function_of_its_name():
    spec = with_check('{assert: "scales(0, args.n)"}').replace("within(", "scales(")
    assert len(judged(spec, *PUTS)[0]) == 1


def test_a_check_that_holds_counts_only_where_it_should():
    details, judge = judged(with_check("{assert: args.n < 10, counts_when: args.n == 4}"), *PUTS)
    assert (len(details), judge.counts) == (1, {"toy.kept": 1})


def test_every_update_reads_the_state_before_the_step_and_copies_are_apart():
    spec = with_check('{assert: "next.before == held and next.before != next.held"}')
    assert judged(spec.replace("state:", "then: {before: held}\nstate:\n  before: null"), *PUTS)[0] == []


def test_an_extension_adds_state_and_its_params_keep_their_meaning():
    extension = """
    extends: toy
    params: {loads: {type: integer, default: 1}}
    state: {puts: 0}
    define: {busy: next.puts > loads}
    then: [{when: op == 'put', set: {puts: puts + 1}}]
    invariants: [{id: toy.calm, says: Few puts., assert: not busy}]
    """
    assert judged(SHELF, *PUTS, extension=extension)[0] == ["not busy: not true is false"]
    with pytest.raises(UserError, match=r"1.yaml:5: an extension cannot set the suite's held"):
        suite_of(SHELF, extension.replace("{puts: puts + 1}", "{held: 0}"))


def test_a_fact_that_has_gone_still_reads_by_its_old_name():
    spec = with_check("{assert: shelf.count < 1}").replace("define:", "define:\n  shelf.count: len(held)")
    assert judged(spec, *PUTS)[0] == ["shelf.count < 1: 1 < 1 is false"]


def test_what_must_never_happen_stands_in_the_way_of_a_pass(tmp_path):
    spec = SHELF.replace("    when:", "    pass_needs: [{never: result == 7, about: 'it gave {result}'}]\n    when:")
    results, _ = run(tmp_path, spec, CAPPED.replace("min(n, 5)", "n"))
    assert (results["kept"].status, results["kept"].note) == ("unsupported", "it gave 7")


def test_an_optional_operation_is_not_missed():
    target = target_of(SHELF.replace("    requires:", "    optional: most == 9\n    requires:"))
    target.setup.operations.remove("get")
    assert target.missing_operations == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("args.slot in held", "loads > 0", r"17: 'loads' cannot be used here: .*0.yaml:18 sets it from what"),
        ("args.slot in held", "result > 0", r"17: 'result' cannot be used here: steps are made before they run"),
        ("args.slot in held", "args.n > 0", r"17: args has no 'n'"),
        ("args.slot in held", "op == 'get' or 'put'", r"17: `'put'` is always true"),
        ("args.slot in held", "chance(0.5)", r"17: chance\(\) cannot be used here"),
        ("held.get(args.slot)", "latest + 1", r"7: a definition cannot use itself: latest uses latest"),
        ("held.get(args.slot)", "hold", r"7: 'hold' is no param or fact here. Did you mean 'held'"),
        ("held.get(args.slot)", "held.pop(1)", r"7: the method 'pop' is not allowed"),
        ("held.get(args.slot)", "within(1)", r"7: within is used as within\(low, n\)"),
        ("held.get(args.slot)", "{about: x}", r"7: write this as `latest: EXPRESSION`"),
        ("latest: held", "most: held", r"7: 'most' already means a param"),
        ("within(low, n)", "all(low, n)", r"8: 'all' is already a function"),
        ("within(low, n)", "within(low n)", r"8: 'within\(low n\)' cannot be a name"),
        ('"held[args.slot]"', '"hold[args.slot]"', r"12: 'hold' is not in `state`. Did you mean 'held'"),
        ('"held[args.slot]"', '"len(held)"', r"12: 'len\(held\)' cannot be set"),
        ("set: {loads: loads + 1}", "loads: loads + 1", r"18: `when` goes with `set`"),
        ("loads + 1", "next.loads", r"18: 'next' cannot be used here"),
        ("held: {}", "held: =latest", r"4: 'held', which `latest` uses, cannot be used here"),
        ("initial: 0", "inital: 0", r"5: write the initial value alone, or with the keys `initial` and `about`"),
        ("gave {result}", "gave {result", r"24: a \{ in this sentence has no partner"),
        ("gave {result}", "gave {reslut}", r"24: 'reslut' is no param or fact here. Did you mean 'result'"),
        ("most:.1f", "most:>9999999", r"24: '>9999999' is no format"),
        ("    when: op == 'get'", "    within: 5", r"22: 'within' does not go with 'assert'"),
        ("define:", "functions: {f: A function.}\ndefine:", r"6: only an observer gives functions"),
    ],
)
def test_a_mistake_gets_its_line_and_a_fix(old, new, message):
    with pytest.raises(UserError, match=f"0.yaml:{message}"):
        suite_of(SHELF.replace(old, new, 1))


def test_definitions_cannot_double_without_end():
    doubling = "".join(f"\n  d{n}: d{n + 1} + d{n + 1}" for n in range(25)) + "\n  d25: most"
    with pytest.raises(UserError, match="written out, this has over"):
        suite_of(SHELF.replace("define:", "define:" + doubling))


def test_state_cannot_double_without_end():
    spec = SHELF.replace('"held[args.slot]": args.n', '"held[len(held)]": held')
    with pytest.raises(UserError, match=r"0.yaml:12: .* it visits over"):
        judged(spec, *PUTS * 20)


def test_a_kit_lends_functions_refuses_steps_and_upgrades_old_ones(monkeypatch):
    kit = Kit(
        legal=lambda setup, steps: len(steps) < 2,
        functions={"spare": lambda setup, n: setup.params["most"] - n},
        upgrade=lambda step, seen: (Step("put", {"n": step.args["count"]}), seen),
    )
    monkeypatch.setattr("fe_conformance.engine.target._observers", lambda: _Installed(kit))
    spec = with_check("{assert: spare(args.n) >= 0}").replace("maximum: 3}", "maximum: 3, default: 2}")
    spec = spec.replace("state:", "observer: mine\nfunctions: {spare: What is left.}\nstate:")
    assert judged(spec, *PUTS)[0] == ["spare(args.n) >= 0: -3 >= 0 is false"]
    target, put = target_of(spec), Step("put", {"slot": 2, "n": 4})
    assert (target.legal([put]), target.legal([put, put])) == (True, False)
    old = Case(format=1, suite="toy", profile="default", invariant=None, steps=[Played("stock", {"count": 4})])
    assert [it.step for it in review(old, target.suite).steps] == [put]
    with pytest.raises(UserError, match=r"0.yaml:4: the observer's Kit has no function 'spar'. Did you mean 'spare'"):
        target_of(spec.replace("spare", "spar"))


class _Installed:
    names = ("mine",)

    def __init__(self, kit):
        self.load = lambda: kit

    def __getitem__(self, name):
        return self


def test_has_excuses_a_group_only_from_where_it_is_asked():
    spec = SHELF.replace("state:", "observer: fog\nfacts: {light: {on: Whether it is.}}\nstate:")
    checks = "{when: has(light), assert: light.on}, {when: light.on, assert: has(light)}"
    suite = suite_of(spec.replace("    when: op == 'get'\n    assert: latest == result\n", f"    checks: [{checks}]\n"))
    assert [check.facts for check in suite.invariants["toy.kept"].checks] == [set(), {"light"}]

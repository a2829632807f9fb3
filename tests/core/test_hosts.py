"""The process, clock and store hosts, and the rules over time, in suites that have no Python of their own."""

import pytest

from fe_conformance.errors import UserError
from support import program, write
from toy_suite import run, suite_of

DIARY = """
suite: toy
hosts: [store]
params: {flush_ms: {type: integer, default: 2000}}
state: {note: null}
operations:
  jot:
    args: {text: {enum: [a, b, c]}}
    then: {note: args.text}
  recall: {result: {type: [string, "null"]}}
  close: {by: driver}
then: [{when: op == 'restart' and not args.clean, set: {note: "store.values.get('note')"}}]
invariants:
  - {id: toy.kept, says: A note outlives a clean restart., when: op == 'recall', assert: result == note}
  - id: toy.soon
    says: A new note is stored in time.
    after: op == 'jot' and next.note != note
    within: flush_ms
    expect: store.wrote
    at: store.wrote_at
    fails_as: The note of {note} waited {waited} ms.
scenarios: [{name: any, property: {jot: 3, recall: 2, wait: 3, restart: 1}, cases: 300}]
"""
PYTHON = """
def start(self): self.note, self.timer = self.store.get("note"), None
def recall(self): return self.note
def jot(self, text):
    self.note = text
    self.timer = self.timer or self.clock.after(2000, self.flush)
def flush(self):
    self.timer = None
    self.store.set("note", self.note)
def close(self):
    if self.timer: self.flush()
"""
NODE = """
const { Adapter, serve } = await import(process.env.FE_CONFORMANCE_NODE_SDK);
serve(class extends Adapter {
  static suite = "toy";
  start() { this.note = this.store.get("note"); }
  recall() { return this.note; }
  jot({ text }) { this.note = text; this.timer ||= this.clock.after(2000, () => this.flush()); }
  flush() { this.timer = 0; this.store.set("note", this.note); }
  close() { if (this.timer) this.flush(); }
});
"""


def statuses(results):
    return {name: result.status for name, result in results.items()}


@pytest.mark.parametrize("language", ["python", "node"])
@pytest.mark.parametrize(("old", "new", "failing"), [("", "", None), ("2000", "2001", "soon")])
def test_a_deadline_is_exact_in_each_sdk(tmp_path, language, old, new, failing):
    if language == "node":
        command = [program("node"), str(write(tmp_path, "toy.mjs", NODE.replace(old, new)))]
        results, cases = run(tmp_path, DIARY, command=command)
    else:
        results, cases = run(tmp_path, DIARY, PYTHON.replace(old, new))
    assert statuses(results) == {"kept": "passed", "soon": "failed" if failing else "passed"}
    if failing:
        assert [(it.op, it.args) for it in cases["soon"].steps] == [("jot", {"text": "a"}), ("wait", {"ms": 2001})]
        assert cases["soon"].sentence == 'The note of "a" waited 2,001 ms.'


def test_only_a_clean_restart_closes(tmp_path):
    _, cases = run(tmp_path, DIARY, PYTHON.replace("if self.timer: self.flush()", "pass"))
    assert [it.op for it in cases["kept"].steps] == ["jot", "restart", "recall"]
    assert cases["kept"].steps[1].sentence == "It is closed, and starts again."


def example(spec, steps):
    return spec[: spec.index("scenarios:")] + f"scenarios: [{{name: one, example: {steps}}}]"


def test_a_deadline_that_a_wait_jumps_over_is_not_passed_on_a_guess(tmp_path):
    spec = example(DIARY.replace("    at: store.wrote_at\n", ""), "[jot: {text: a}, wait: {ms: 9000}, recall]")
    results, _ = run(tmp_path, spec, PYTHON.replace("2000", "8000"))
    assert results["soon"].status == "not-exercised"


def test_the_store_breaks_mends_and_is_tampered_with(tmp_path):
    steps = """[
      plant_store: {key: note, value: abcd}, {recall: {}, expect: {note: abcd}},
      damage_store: {at: 0.5}, kill, {recall: {}, expect: {note: ab}},
      break_store: {writes: true}, jot: {text: a}, {wait: {ms: 2000}, expect: {refused: [write], held: ab}},
      mend_store, jot: {text: b}, {wait: {ms: 2000}, expect: {refused: [], held: b}},
      restart: {new_process: true}, jot: {text: c}, {wait: {ms: 2500}, expect: {at: 6000}}]"""
    invariants = """invariants:
  - id: toy.as_written
    says: As written.
    checks:
      - assert: result == expect.note
      - assert: store.refused == expect.refused and store.values.note == expect.held
      - assert: store.wrote_at == expect.at and clock.now == 6500 and process.number == 2 and process.instance == 4
scenarios:"""
    spec = example(DIARY[: DIARY.index("invariants:")] + invariants, steps)
    careful = 'try: self.store.set("note", self.note)\n    except OSError: pass'
    results, _ = run(tmp_path, spec, PYTHON.replace('self.store.set("note", self.note)', careful))
    assert (results["as_written"].status, results["as_written"].checks) == ("passed", 5)


LOOT = """
suite: toy
hosts: [process]
operations:
  roll: {args: {seed: {type: integer, minimum: 0, maximum: 99, key: true}}, result: {type: string}}
patterns:
  again(new): {do: [let: {it: "draw('roll')"}, roll: =it, restart: {new_process: =new}, roll: =it]}
  here: {do: [restart: {new_process: false}, again: {new: false}]}
  elsewhere: {do: [again: {new: true}]}
invariants:
  - {id: toy.order, says: Any order., when: op == 'roll', same: result, across: [order]}
  - {id: toy.restart, says: Any instance., when: op == 'roll', same: result, across: [restart]}
  - id: toy.process
    says: Any process.
    when: op == 'roll'
    same: result
    across: [process]
    fails_as: Seed {args.seed} gave {result}, and {first} at step {first_step}.
scenarios:
  - {name: one-process, property: {roll: 5, here: 1}, steps: 20}
  - {name: two-processes, property: {elsewhere: 1}, cases: 10, steps: 4}
"""
CHEST = """
def roll(self, seed):
    import random
    return random.Random(seed).choice(sorted({"axe", "bow", "cap", "dart", "egg"}))
"""


@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ("", "", set()),
        ("sorted", "list", {"process"}),
        ("random.Random(seed)", "vars(self).setdefault('dice', random.Random(seed))", {"order", "restart"}),
    ],
)
def test_the_same_result_across_orders_restarts_and_processes(tmp_path, old, new, failing):
    results, cases = run(tmp_path, LOOT, CHEST.replace(old, new), seed=1)
    assert {name for name, it in results.items() if it.status != "passed"} == failing == set(cases)
    if "process" in failing:
        assert [it.op for it in cases["process"].steps] == ["roll", "restart", "roll"]
        assert cases["process"].confirmed
        assert cases["process"].sentence.endswith(" at step 1.")


SHARED = """
suite: toy
hosts: [process, clock]
directory: true
state: {total: 0}
operations:
  add: {result: {type: array}, then: {total: total + 1}}
invariants: [{id: toy.sum, says: No add is lost., when: op == 'add', assert: "result == [next.total, clock.now]"}]
scenarios:
  - name: turns
    example: [add, wait: {ms: 5}, switch_process, add, wait: {ms: 7}, switch_process, add, switch_process, restart, add]
"""
COUNTER = """
def start(self):
    import pathlib
    self.path = pathlib.Path(self.directory, "n")
    self.first = self.read()
def read(self): return int(self.path.read_text()) if self.path.exists() else 0
def add(self):
    self.first = self.read() + 1
    self.path.write_text(str(self.first))
    return [self.first, self.clock.now]
"""


def test_two_processes_take_turns_on_one_directory(tmp_path):
    assert run(tmp_path, SHARED, COUNTER)[0]["sum"].status == "passed"
    _, cases = run(tmp_path, SHARED, COUNTER.replace("self.read() + 1", "self.first + 1"))
    assert [it.op for it in cases["sum"].steps] == ["switch_process", "add", "switch_process", "add"]


def test_an_operation_may_have_a_hosts_name(tmp_path):
    spec = """
    suite: toy
    operations: {store: {result: {}}}
    invariants: [{id: toy.own, says: Its own., assert: result == 7}]
    scenarios: [{name: one, example: [store]}]
    """
    assert run(tmp_path, spec, "def store(self): return 7")[0]["own"].status == "passed"


@pytest.mark.parametrize(
    ("spec", "old", "new", "message"),
    [
        (DIARY, "[store]", "[stor]", r"2: there is no host 'stor'. Did you mean 'store'"),
        (DIARY, "    within: flush_ms\n", "", r"14: .*within"),
        (DIARY, "  close: {by: driver}", "  wait: {by: driver}", r"10: wait is a step of the clock host"),
        (
            LOOT,
            "when: op == 'roll', same: result, across: [order]",
            "after: result, within: 1, expect: error",
            r"10: this needs the clock",
        ),
        (LOOT, "across: [order]", "across: [orders]", r"10: 'across' cannot be \"orders\". Did you mean 'order'"),
        (LOOT, "same: result,", "same: result, assert: error,", r"10: an invariant has one of"),
    ],
    ids=range(6),
)
def test_a_mistake_gets_its_line_and_a_fix(spec, old, new, message):
    with pytest.raises(UserError, match=f"0.yaml:{message}"):
        suite_of(spec.replace(old, new, 1))

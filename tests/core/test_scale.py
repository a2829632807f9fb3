"""Faults that need many steps, a late clock, alike keys or a second try."""

import zlib
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.report.text import step_lines
from fe_conformance.spec.alike import alike_pairs
from fe_conformance.spec.functions import scales
from toy_suite import run

TABLE = """
suite: toy
state: {held: {}, puts: 0}
operations:
  put:
    args: {key: &key {type: string, key: true}, n: {type: integer, minimum: 1, maximum: 99}}
    then: {"held[args.key]": args.n, puts: puts + 1}
  get: {args: {key: *key}, result: {}}
  puts: {result: {}}
invariants:
  - {id: toy.kept, says: Nothing is lost., when: op == 'get', assert: result == held.get(args.key)}
  - {id: toy.counted, says: Each put is counted., when: op == 'puts', assert: result == puts}
scenarios: [{name: any, property: {put: 3, get: 3, puts: 1}, cases: 1, bursts: 600}]
"""
METHODS = """
def start(self): self.held, self.count = {}, 0
def put(self, key, n):
    self.held[key], self.count = n, self.count + 1
    if len(self.held) > 9999: del self.held[next(iter(self.held))]
def get(self, key): return self.held.get(key)
def puts(self): return self.count
"""


def test_a_narrow_counter_shrinks_to_a_count(tmp_path):
    _, cases = run(tmp_path, TABLE, METHODS.replace("return self.count", "return self.count % 256"), effort="normal")
    assert cases.keys() == {"counted"}
    assert step_lines(cases["counted"]) == ['  1. 256 times: put key="" n=1', "257. puts -> 0"]


def test_a_small_table_shrinks_to_a_count_of_different_keys(tmp_path):
    _, cases = run(tmp_path, TABLE, METHODS.replace("9999", "64"), effort="normal", seed=1)
    assert len(cases["kept"].steps) == 66
    assert len(step_lines(cases["kept"])) <= 3


def test_the_clock_crosses_32_bits(tmp_path):
    spec = """
    suite: toy
    hosts: [process, clock]
    operations: {stamp: {result: {}}}
    invariants: [{id: toy.now, says: It knows the time., when: op == 'stamp', assert: result == clock.now}]
    scenarios: [{name: late, start: [come_back], property: {wait: 1, stamp: 1}}]
    """
    assert run(tmp_path, spec, "def stamp(self): return self.clock.now")[0]["now"].status == "passed"
    _, cases = run(tmp_path, spec, "def stamp(self): return self.clock.now % 2**31", seed=1)
    assert cases["now"].comparison.expected >= 2**31


def test_a_pattern_comes_back_to_what_failed(tmp_path):
    spec = """
    suite: toy
    hosts: [store]
    operations: {fetch: {args: {n: {type: integer, minimum: 0}}, errors: {failed: The store threw.}}}
    patterns:
      recover: {do: [break_store: {reads: true}, fetch, mend_store, fetch: "=made('fetch')[-1]"]}
    invariants: [{id: toy.works, says: It recovers., when: op == 'fetch' and not store.broken, assert: not error}]
    scenarios: [{name: any, property: {recover: 1}, steps: 1}]
    """
    methods = """
    def fetch(self, n):
        try: self.store.get("x")
        except OSError: self.bad = n
        if getattr(self, "bad", None) == n: raise Rejected("failed")
    """
    _, cases = run(tmp_path, spec, methods)
    assert [it.op for it in cases["works"].steps] == ["break_store", "fetch", "mend_store", "fetch"]


def test_scales_cross_each_usual_limit():
    assert (scales(300), scales(5), scales(70_000)[-2:]) == ([17, 65, 257, 300], [5], [65537, 70_000])


def times(factor):
    return lambda text: reduce(lambda total, letter: total * factor + ord(letter), text, 0)


@pytest.mark.parametrize(
    "careless",
    [
        str.lower,
        times(31),
        times(33),
        times(1),
        lambda it: zlib.crc32(it.encode()),
        lambda it: it[:256],
        lambda it: it[-32:],
    ],
)
def test_some_alike_pair_of_texts_is_confused(careless):
    assert any(careless(one) == careless(other) for one, other in alike_pairs("crypt"))


@pytest.mark.parametrize(
    "careless",
    [
        lambda a, b, x, y: (f"{a}_{b}", x, y),
        lambda a, b, x, y: (a, b, f"{x}{y}"),
        lambda a, b, x, y: (a, b, x ^ y),
        lambda a, b, x, y: (a, b, 31 * x + y),
        lambda a, b, x, y: (a, b, x, y % 65536),
        lambda a, b, x, y: (a, float(b) if b.isdecimal() else b, x, y),
    ],
)
def test_some_alike_pair_of_keys_with_parts_is_confused(careless):
    key = {"a": "io", "b": "7", "x": 4, "y": 9}
    assert any(careless(**one) == careless(**other) for one, other in alike_pairs(key))


PARTS = st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.from_regex("[0-9]{1,3}", fullmatch=True)


@given(PARTS | st.lists(PARTS, max_size=3))
def test_the_halves_of_a_pair_differ_and_keep_their_shape(value):
    for one, other in alike_pairs(value):
        assert one != other
        assert type(one) is type(other) is type(value)

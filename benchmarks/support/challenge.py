"""Faults whose smallest input is known, after the problems of github.com/jlink/shrinking-challenge.

Each is given twice: as JSON Schemas for the harness, and as the strategies that a user of Hypothesis would write.
This file is also the adapter, so it imports Hypothesis only when asked.
"""

from collections.abc import Callable
from typing import NamedTuple

from fe_conformance.sdk import Adapter


class Problem(NamedTuple):
    args: dict
    strategies: Callable
    """From `hypothesis.strategies` to a strategy for each argument."""
    fails: Callable
    smallest: Callable


def array(items, **more):
    return {"type": "array", "items": items, **more}


def row(*items):
    return {"type": "array", "prefixItems": list(items), "minItems": len(items), "maxItems": len(items)}


def whole(low, high):
    return {"type": "integer", "minimum": low, "maximum": high}


def flat(lists):
    return [it for inner in lists for it in inner]


def sum16(numbers):
    return (sum(numbers) + 2**15) % 2**16 - 2**15


def divides_by_a_hidden_zero(term):
    def value(term):
        if isinstance(term, int):
            return term
        sign, left, right = term[0], value(term[1]), value(term[2])
        return left + right if sign == "+" else left // right

    def plain_zero(term):
        return not isinstance(term, int) and ((term[0], term[2]) == ("/", 0) or any(map(plain_zero, term[1:])))

    try:
        value(term)
    except ZeroDivisionError:
        return not plain_zero(term)
    return False


def terms(st):
    def branch(term):
        return st.tuples(st.sampled_from("+/"), term, term).map(list)

    return [st.recursive(st.integers(), branch)]


def keys_of(heap):
    return [heap[0], *keys_of(heap[1]), *keys_of(heap[2])] if heap else []


def is_heap(heap):
    return not heap or all(is_heap(it) and (not it or heap[0] <= it[0]) for it in heap[1:])


def drains_out_of_order(heap):
    """The drain merges the root's two branches, and then only walks the tree."""

    def merge(a, b):
        if not (a and b):
            return a or b
        low, high = (a, b) if a[0] <= b[0] else (b, a)
        return [low[0], merge(low[2], high), low[1]]

    def walk(heap):
        return [heap[0], *walk(heap[2]), *walk(heap[1])] if heap else []

    return bool(heap) and is_heap(heap) and [heap[0], *walk(merge(heap[1], heap[2]))] != sorted(keys_of(heap))


def heaps(st):
    return [st.recursive(st.none(), lambda heap: st.tuples(st.integers(0, 100), heap, heap).map(list))]


def point_at_each_other(items):
    return max(items, default=0) < len(items) and any(it != at and items[it] == at for at, it in enumerate(items))


def difference(wrong, smallest):
    positive = {"type": "integer", "minimum": 1}
    return Problem(
        {"x": positive, "y": positive},
        lambda st: [st.integers(min_value=1)] * 2,
        lambda x, y: x >= 10 and abs(x - y) in wrong,
        lambda x, y: (x, y) == smallest,
    )


INTEGER, SELF = {"type": "integer"}, {"$ref": "#"}

PROBLEMS = {
    "reverse": Problem(
        {"items": array(INTEGER)},
        lambda st: [st.lists(st.integers())],
        lambda items: items != items[::-1],
        lambda items: items == [0, 1],
    ),
    "distinct": Problem(
        {"items": array(INTEGER)},
        lambda st: [st.lists(st.integers())],
        lambda items: len(set(items)) >= 3,
        lambda items: items in ([0, 1, -1], [0, 1, 2]),
    ),
    "deletion": Problem(
        {"items": array(INTEGER), "at": whole(0, 10)},
        lambda st: [st.lists(st.integers()), st.integers(0, 10)],
        lambda items, at: at < len(items) and items.count(items[at]) > 1,
        lambda items, at: (items, at) == ([0, 0], 0),
    ),
    "length_list": Problem(
        {"items": array(whole(0, 1000), minItems=1, maxItems=100)},
        lambda st: [st.lists(st.integers(0, 1000), min_size=1, max_size=100)],
        lambda items: max(items) >= 900,
        lambda items: items == [900],
    ),
    "coupling": Problem(
        {"items": array(whole(0, 10))},
        lambda st: [st.lists(st.integers(0, 10))],
        point_at_each_other,
        lambda items: items == [1, 0],
    ),
    "nested_lists": Problem(
        {"lists": array(array(INTEGER))},
        lambda st: [st.lists(st.lists(st.integers()))],
        lambda lists: len(flat(lists)) > 10,
        lambda lists: lists == [[0] * 11],
    ),
    "large_union": Problem(
        {"lists": array(array(INTEGER))},
        lambda st: [st.lists(st.lists(st.integers()))],
        lambda lists: len(set(flat(lists))) > 4,
        lambda lists: lists == [[0, 1, -1, 2, -2]],
    ),
    "bound5": Problem(
        {"lists": row(*[array(whole(-(2**15), 2**15 - 1))] * 5)},
        lambda st: [st.tuples(*[st.lists(st.integers(-(2**15), 2**15 - 1))] * 5)],
        lambda lists: all(sum16(it) < 256 for it in lists) and sum16(flat(lists)) >= 5 * 256,
        lambda lists: sorted(flat(lists)) == [-(2**15), -1],
    ),
    "calculator": Problem(
        {"term": {"anyOf": [INTEGER, row({"enum": ["+", "/"]}, SELF, SELF)]}},
        terms,
        divides_by_a_hidden_zero,
        lambda term: term == ["/", 0, ["+", 0, 0]],
    ),
    "heap": Problem(
        {"heap": {"anyOf": [{"type": "null"}, row(whole(0, 100), SELF, SELF)]}},
        heaps,
        drains_out_of_order,
        lambda heap: sorted(keys_of(heap)) == [0, 0, 0, 1],
    ),
    "difference_zero": difference({0}, (10, 10)),
    "difference_small": difference({1, 2, 3, 4}, (10, 6)),
    "difference_one": difference({1}, (10, 9)),
}

SPEC = {
    "suite": "challenge",
    "about": "Faults whose smallest input is known.",
    "operations": {
        name: {"about": "Whether it works.", "args": it.args, "result": {"type": "boolean"}}
        for name, it in PROBLEMS.items()
    },
    "invariants": [{"id": "challenge.works", "says": "It works.", "assert": "result == true"}],
    "scenarios": [{"name": name.replace("_", "-"), "property": {name: 1}} for name in PROBLEMS],
}


class Challenge(Adapter):
    suite = "challenge"


for _name, _problem in PROBLEMS.items():
    setattr(Challenge, _name, lambda self, _fails=_problem.fails, **args: not _fails(**args))

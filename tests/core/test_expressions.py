import pytest
from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.errors import UserError
from fe_conformance.spec.explain import explain
from fe_conformance.spec.expressions import Expression
from fe_conformance.spec.pitfalls import pitfalls_in
from fe_conformance.spec.scope import Scope
from fe_conformance.spec.yaml_file import Node

SCOPE = Scope({"limit": None}, {"store": ["chars", "keys"], "a": None, "b": None})
FACTS = {"store": {"chars": 14408, "keys": [1, 5, 9]}, "a": 3, "b": -2}
PARAMS = {"limit": 2048}


def expression(text):
    return Expression(Node(text, "my.yaml", 7, {}), SCOPE)


def _combine(parts):
    operators = st.sampled_from(["+", "-", "*", "//", "%", "<", "<=", "==", "!=", ">", ">=", "and", "or"])
    return st.one_of(
        st.builds("({} {} {})".format, parts, operators, parts),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), parts, parts),
        st.builds("(-{} if {} else (not {}))".format, parts, parts, parts),
        st.builds("sum(a * {} for a in [{}, b] if a)".format, parts, parts),
    )


@given(st.recursive(st.sampled_from(["a", "b", "0", "7", "1.5", "limit"]), _combine, max_leaves=10))
def test_agrees_with_python(text):
    try:
        expected = eval(text, FACTS | PARAMS)
    except ZeroDivisionError:
        with pytest.raises(UserError, match=r"my.yaml:7: .* cannot be evaluated"):
            expression(text).evaluate(FACTS, PARAMS)
    else:
        assert expression(text).evaluate(FACTS, PARAMS) == expected


@pytest.mark.parametrize(
    ("text", "explanation"),
    [
        ("store.chars < limit", "store.chars < limit: 14408 < 2048 is false"),
        ("a > 0 and b > 0 and limit < 0", "b > 0: -2 > 0 is false"),
        ("a < 0 or b > 0", "a < 0: 3 < 0 is false, and b > 0: -2 > 0 is false"),
        ("all(k < a for k in store.keys)", "k < a: 5 < 3 is false, for k = 5"),
        ("not a", "not a: not 3 is false"),
        ("a < 0 < store.keys[9]", "a < 0 < store.keys[9]: 3 < 0 < store.keys[9] is false"),
    ],
)
def test_a_failure_shows_its_values(text, explanation):
    assert explain(expression(text), FACTS, PARAMS).detail == explanation


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("store.char", "Did you mean 'chars'"),
        ("limt", "Did you mean 'limit'"),
        ("a = 1", "no expression"),
        ("a is None", "Use == or !="),
        ("a.__class__", "private"),
        ("__import__('os')", "no function"),
        ("open('x')", "no function"),
        ("store.keys.pop()", "not allowed"),
        ("(lambda: 1)()", "not allowed"),
        ("9 ** 9 ** 9", "not allowed"),
        ("1 << 99999999", "not allowed"),
        ("f'{a}'", "not allowed"),
        ("[1 for a.b in store.keys]", "plain names"),
        ("-" * 500 + "1", "nested"),
        ("(" * 900 + "1" + ")" * 900, "no expression"),
        ("a + " * 900 + "a", "characters"),
    ],
)
def test_refused_at_load(text, message):
    with pytest.raises(UserError, match=f"my.yaml:7: .*{message}"):
        expression(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a > 0)  # this and that\nand b > 0  # why", "a comment hides `and b > 0"),
        ("a > 9, b > 9", "Join conditions with `and`"),
        ("a == 'x' or 'y'", "`'y'` is always true"),
        ("all(k == 'x' or 'y' for k in store.keys)", "`'y'` is always true"),
        ("(k > 9 for k in store.keys)", "Put it in all"),
        ("a and not [k > 9 for k in store.keys]", "Put it in all"),
    ],
)
def test_a_condition_that_ignores_its_comparisons_is_a_pitfall(text, message):
    (pitfall,) = pitfalls_in(expression(text))
    assert pitfall.startswith("my.yaml:7: ")
    assert message in pitfall


@pytest.mark.parametrize(
    "text",
    [
        "[k for k in store.keys if k > 5]",
        "(not a or 'é#') == 'é#'",
        "a in (1, 3)",
        "a > 0  # small and quick, 0 or 1",
        "a > 0 if b else 'not asked'",
        "sum(k > 1 for k in store.keys) == 2",
        "all(true for i in range(1000000))",
    ],
)
def test_sound_conditions_that_look_like_those_hold(text):
    assert expression(text).evaluate(FACTS, PARAMS)
    assert pitfalls_in(expression(text)) == []


def _nested(step, start, depth):
    for _ in range(depth):
        start = f"[{step} for v in {start}]"
    return start


@pytest.mark.parametrize(
    "text",
    [
        "'x' * 9999999999",
        "[0] * 9999999999",
        "'%9999999999d' % 1",
        "range(99999999999)",
        "sum(1 for i in range(9999) for j in range(9999))",
        "[i in r for r in [range(99999)] for i in r]",
        "[r for r in [range(99999)] for i in r]",
        "all(true for r in [range(99999)] for i in r for j in r)",
        "sum([store.keys], [])",
        "pow(9, 9999999999)",
        "repeated('x', 9999999999)",
        "repeated([range(9999)], 9999)",
        "repeated('x', 99999).replace('x', repeated('y', 99999))",
        "repeated('x', 99999).join(repeated(['y'], 99999))",
        "[r.count(1) for r in [range(99999)] for i in r]",
        _nested("{'a': v, 'b': v}", "[1]", 25),
        _nested("str([v])", "['\"']", 40),
        _nested("v * v", "[99]", 40),
        _nested("v + v", "['abcdefgh']", 45),
        _nested("[v, v]", "[1]", 45),
    ],
)
def test_cannot_run_away(text):
    with pytest.raises(UserError, match="cannot be evaluated"):
        expression(text).evaluate(FACTS, PARAMS)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{str(k): k + 1 for k in store.keys if k > 1} | {**{'x': [*store.keys][0]}}", {"5": 6, "9": 10, "x": 1}),
        ("[store.get('no', 4), store.keys()[0], store.values()[0], store.items()[0][0]]", [4, "chars", 14408, "chars"]),
        ("[{9, 1, 9}, {k % 4 for k in store.keys}, set([[2], [1], [2]])]", [[1, 9], [1], [[1], [2]]]),
        ("[union([3], [1, 3]), intersection([3, 1], [3]), difference([3, 1], [3])]", [[1, 3], [3], [1]]),
        ("[without({'a': 1, 'b': 2}, 'a'), without([1, 2, 1], 1)]", [{"b": 2}, [2]]),
        ("[zip([1], 'ab'), enumerate('a'), reversed([1, 2])]", [[[1, "a"]], [[0, "a"]], [2, 1]]),
        ("'-'.join(' A b '.strip().lower().replace('b', 'c').split(' '))", "a-c"),
        ("[pow(2, 64), pow(4, 0.5), xor(5, 1), utf8_len('é'), repeated('ab', 2)]", [2**64, 2, 4, 2, "abab"]),
        ("[str([1, {'b': null, 'a': 2}]), has(store)]", ['[1, {"a": 2, "b": null}]', True]),
        (
            "[plural(1, 'try', 'tries'), plural(1200, 'tile'), words(store.keys)]",
            ["1 try", "1,200 tiles", "1, 5 and 9"],
        ),
        ("[[a for a in [a + 1]] for a in [a]]", [[4]]),
    ],
)
def test_the_forms_that_models_need(text, value):
    assert expression(text).evaluate(FACTS, PARAMS) == value


@pytest.mark.parametrize("text", ["str(a < 5)", "len(store.keys)", "a > 0 and a + 1"])
def test_an_assert_that_is_never_true_or_false_is_a_pitfall(text):
    assert "never true or false" in pitfalls_in(expression(text), asserted=True)[0]

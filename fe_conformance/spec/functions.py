"""What a compiled expression may call. Each takes and gives plain JSON, and changes nothing."""

import json
import math
from collections.abc import Callable, Iterable
from typing import Any

from fe_conformance.spec.alike import alike_pairs, look_alikes
from fe_conformance.spec.budget import BUDGET, CHARACTERS_PER_ITEM

_MAX_BITS = 1024
_USUAL_LIMITS = (16, 64, 256, 1024, 65536)
_LONGEST_KEY = 1000
# Making text costs memory, so it is charged more than reading it: one evaluation can make 16 million characters.
_MADE_CHARACTERS_PER_ITEM = CHARACTERS_PER_ITEM // 16

_KINDS = {str: "text", list: "a list", dict: "a mapping", bool: "true or false", type(None): "null"}


class Words(str):
    """Text that a sentence shows with no quotes."""

    __slots__ = ()


def _need(kind: Any, wanted: str, *values: Any) -> None:
    for value in values:
        if not isinstance(value, kind):
            raise TypeError(f"this needs {wanted}, not {_KINDS.get(type(value), 'a number')}")


def _add(left: Any, right: Any) -> Any:
    return left + right if isinstance(left, int | float) else BUDGET.weigh(left) + BUDGET.weigh(right)


def _multiply(left: Any, right: Any) -> Any:
    _need(int | float, "a number", left, right)
    product = left * right
    if isinstance(product, int) and product.bit_length() > _MAX_BITS:
        raise OverflowError(f"a product has over {_MAX_BITS} bits")
    return product


def _modulo(left: Any, right: Any) -> Any:
    _need(int | float, "a number", left, right)
    return left % right


def _merge(left: Any, right: Any) -> Any:
    _need(dict, "a mapping on each side of |", left, right)
    return BUDGET.weigh(left | right)


def _pow(base: float, exponent: float) -> float:
    if not (isinstance(base, int) and isinstance(exponent, int) and exponent >= 0):
        return math.pow(base, exponent)
    if (abs(base).bit_length() - 1) * exponent > _MAX_BITS:
        raise OverflowError(f"a power has over {_MAX_BITS} bits")
    return int(base**exponent)


def _range(*bounds: int) -> list[int]:
    return list(BUDGET.walk(range(*bounds)))


def _round(value: float, digits: int | None = None) -> float:
    return round(value) if digits is None else round(value, max(-20, min(20, digits)))


def _str(value: Any) -> str:
    if isinstance(value, str | int | float):
        return str(value)
    return _made(json.dumps(BUDGET.weigh(value), ensure_ascii=False, sort_keys=True))


def _made(text: str) -> str:
    BUDGET.spend(len(text) // _MADE_CHARACTERS_PER_ITEM)
    return text


def _set(items: Iterable[Any] = ()) -> list[Any]:
    """Sorted, so that equal sets are equal lists, in any process."""
    ordered = sorted(BUDGET.walk(items))
    return [item for index, item in enumerate(ordered) if not index or item != ordered[index - 1]]


def _among(first: Any, second: Any, wanted: bool) -> list[Any]:
    others = {_str([item]) for item in BUDGET.walk(second)}
    return [item for item in _set(first) if (_str([item]) in others) == wanted]


def _without(whole: Any, unwanted: Any) -> Any:
    _need(dict | list, "a mapping or a list", whole)
    if isinstance(BUDGET.walk(whole), dict):
        return {key: value for key, value in whole.items() if key != unwanted}
    return [item for item in whole if item != unwanted]


def _repeated(part: Any, times: int) -> Any:
    _need(str | list, "text or a list", part)
    _need(int, "a whole number", times)
    if isinstance(part, str):
        BUDGET.spend(len(part) * max(times, 0) // _MADE_CHARACTERS_PER_ITEM)
        return part * times
    BUDGET.spend(len(part) * max(times, 0))
    return BUDGET.weigh(part * times)


def _join(between: str, parts: list[str]) -> str:
    BUDGET.spend(sum(len(between) + len(part) for part in BUDGET.walk(parts)) // _MADE_CHARACTERS_PER_ITEM)
    return between.join(parts)


def _replace(text: str, old: str, new: str) -> str:
    BUDGET.spend((len(text) + text.count(old) * len(new)) // _MADE_CHARACTERS_PER_ITEM)
    return text.replace(old, new)


def scales(most: int) -> list[int]:
    """The counts that just overflow the usual queues, tables and narrow fields, and `most` itself."""
    _need(int, "a whole number", most)
    return [*(limit + 1 for limit in _USUAL_LIMITS if limit + 1 < most), most]


def _alike(function: Callable[[Any], list[Any]]) -> Callable[[Any], list[Any]]:
    def metered(value: Any) -> Any:
        if len(_str(value)) > _LONGEST_KEY:
            raise ValueError(f"a key may have {_LONGEST_KEY:,} characters")
        return BUDGET.weigh(function(value))

    return metered


def _utf8_len(text: str) -> int:
    _need(str, "text", text)
    return len(text.encode())


def _plural(count: float, one: str, many: str = "") -> Words:
    _need(int | float, "a number", count)
    return Words(f"{count:,} {_str(one) if count == 1 else _str(many) or _str(one) + 's'}")


def _words(value: Any) -> Words:
    if not isinstance(value, list):
        return Words(_str(value))
    *most, last = [_str(item) for item in BUDGET.walk(value)] or ["none"]
    return Words(f"{_join(', ', most)} and {last}" if most else last)


def _method(kind: Any, wanted: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(owner: Any, *args: Any) -> Any:
        if not isinstance(owner, kind):
            _need(kind, wanted, owner)
        return function(owner, *args)

    return call


PLAIN_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "all": all,
    "any": any,
    "bool": bool,
    "ceil": math.ceil,
    "cos": math.cos,
    "float": float,
    "floor": math.floor,
    "int": int,
    "len": len,
    "log2": math.log2,
    "max": max,
    "min": min,
    "pow": _pow,
    "round": _round,
    "sin": math.sin,
    "sorted": sorted,
    "sqrt": math.sqrt,
    # With a start value, `sum` would join lists in quadratic time.
    "sum": lambda items: sum(items),
    "utf8_len": _utf8_len,
    "xor": lambda left, right: left ^ right,
}
"""These never draw on the budget, so an expression that calls no others need not refill it."""

FUNCTIONS: dict[str, Callable[..., Any]] = PLAIN_FUNCTIONS | {
    "alike_pairs": _alike(alike_pairs),
    "difference": lambda first, second: _among(first, second, False),
    "enumerate": lambda items: [list(pair) for pair in enumerate(BUDGET.walk(items))],
    "intersection": lambda first, second: _among(first, second, True),
    "look_alikes": _alike(look_alikes),
    "plural": _plural,
    "range": _range,
    "repeated": _repeated,
    "reversed": lambda items: list(reversed(BUDGET.walk(items))),
    "scales": scales,
    "set": _set,
    "str": _str,
    "union": lambda first, second: _set([*BUDGET.walk(first), *BUDGET.walk(second)]),
    "without": _without,
    "words": _words,
    "zip": lambda *lists: BUDGET.weigh([list(row) for row in zip(*map(BUDGET.walk, lists), strict=False)]),
}

METHODS: dict[str, Callable[..., Any]] = {
    "get": _method(dict, "a mapping", dict.get),
    "items": _method(dict, "a mapping", lambda owner: [list(pair) for pair in BUDGET.walk(owner).items()]),
    "keys": _method(dict, "a mapping", lambda owner: list(BUDGET.walk(owner))),
    "values": _method(dict, "a mapping", lambda owner: list(BUDGET.walk(owner).values())),
    "count": _method(str | list, "text or a list", lambda owner, part: owner.count(part)),
    "index": _method(str | list, "text or a list", lambda owner, part: owner.index(part)),
    "endswith": _method(str, "text", str.endswith),
    "join": _method(str, "text", _join),
    "lower": _method(str, "text", str.lower),
    "replace": _method(str, "text", _replace),
    "split": _method(str, "text", lambda text, *at: BUDGET.walk(text.split(*at))),
    "startswith": _method(str, "text", str.startswith),
    "strip": _method(str, "text", str.strip),
    "upper": _method(str, "text", str.upper),
}

NAMESPACE: dict[str, Any] = {
    **FUNCTIONS,
    **{f"_{name}_of": method for name, method in METHODS.items()},
    "_add": _add,
    "_multiply": _multiply,
    "_modulo": _modulo,
    "_merge": _merge,
    "_walk": BUDGET.walk,
    "_weigh": BUDGET.weigh,
    "_refill": BUDGET.refill,
    "__builtins__": {},
}
"""All the names that translated source can reach."""

"""The functions that a compiled expression may call, metered so that none runs away with time or memory."""

import math
from collections.abc import Callable
from typing import Any

MAX_ITEMS = 1_000_000
_MAX_BITS = 1024
_CHARACTERS_PER_ITEM = 256


class Budget:
    def __init__(self) -> None:
        self._left = MAX_ITEMS

    def refill(self) -> None:
        self._left = MAX_ITEMS

    def _spend(self, items: int) -> None:
        self._left -= items
        if self._left < 0:
            raise OverflowError(f"it visits over {MAX_ITEMS:,} items")

    def walk(self, items: Any) -> Any:
        self._spend(len(items))
        return items

    def weigh(self, value: Any) -> Any:
        """Charges for all that a value holds, since comparing or copying it may touch all of that."""
        if isinstance(value, str):
            self._spend(len(value) // _CHARACTERS_PER_ITEM)
        elif isinstance(value, list | dict):
            self._spend(len(value))
            for item in value.values() if isinstance(value, dict) else value:
                if isinstance(item, str | list | dict):
                    self.weigh(item)
        return value

    def add(self, left: Any, right: Any) -> Any:
        return left + right if isinstance(left, int | float) else self.weigh(left) + self.weigh(right)

    def range(self, *bounds: int) -> list[int]:
        span = range(*bounds)
        self._spend(len(span))
        return list(span)


def _numbers_only(*values: Any) -> None:
    for value in values:
        if not isinstance(value, int | float):
            raise TypeError(f"this needs a number, not a {type(value).__name__}")


def multiply(left: Any, right: Any) -> Any:
    _numbers_only(left, right)
    product = left * right
    if isinstance(product, int) and product.bit_length() > _MAX_BITS:
        raise OverflowError(f"a product has over {_MAX_BITS} bits")
    return product


def modulo(left: Any, right: Any) -> Any:
    _numbers_only(left, right)
    return left % right


def _round(value: float, digits: int | None = None) -> float:
    return round(value) if digits is None else round(value, max(-20, min(20, digits)))


def _str(value: Any) -> str:
    if not isinstance(value, str):
        _numbers_only(value)
    return str(value)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "all": all,
    "any": any,
    "ceil": math.ceil,
    "cos": math.cos,
    "floor": math.floor,
    "int": int,
    "len": len,
    "max": max,
    "min": min,
    "range": range,
    "round": _round,
    "sin": math.sin,
    "sorted": sorted,
    "str": _str,
    # With a start value, `sum` would join lists in quadratic time.
    "sum": lambda items: sum(items),
}

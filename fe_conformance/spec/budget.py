"""Meters an expression's work, so that none runs away with time or memory."""

from typing import Any

MAX_ITEMS = 1_000_000
CHARACTERS_PER_ITEM = 256
_WEIGHTLESS = frozenset({int, float, bool, type(None)})


class Budget:
    def __init__(self) -> None:
        self._left = MAX_ITEMS

    def refill(self) -> None:
        self._left = MAX_ITEMS

    def spend(self, items: int) -> None:
        self._left -= items
        if self._left < 0:
            raise OverflowError(f"it visits over {MAX_ITEMS:,} items")

    def walk(self, items: Any) -> Any:
        self.spend(len(items))
        return items

    def weigh(self, value: Any) -> Any:
        """Charges for all that a value holds, since comparing or copying it may touch all of that."""
        kind = type(value)
        if kind is list or kind is dict:
            self._left -= len(value)
            if self._left < 0:
                self.spend(0)
            for item in value.values() if kind is dict else value:
                if type(item) not in _WEIGHTLESS:
                    self.weigh(item)
        elif isinstance(value, str) and len(value) >= CHARACTERS_PER_ITEM:
            self.spend(len(value) // CHARACTERS_PER_ITEM)
        return value


BUDGET = Budget()
"""One serves all expressions: each refills it as it starts."""

"""Meters an expression's work, so that none runs away with time or memory."""

from typing import Any

MAX_ITEMS = 1_000_000
CHARACTERS_PER_ITEM = 256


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
        if isinstance(value, str):
            self.spend(len(value) // CHARACTERS_PER_ITEM)
        elif isinstance(value, list | dict):
            self.spend(len(value))
            for item in value.values() if isinstance(value, dict) else value:
                if isinstance(item, str | list | dict):
                    self.weigh(item)
        return value


BUDGET = Budget()
"""One serves all expressions: each refills it as it starts."""

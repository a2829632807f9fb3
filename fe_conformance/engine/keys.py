"""Draws arguments that name something: mostly a name that the case has used, or one that is easily taken for it."""

import re
import unicodedata
from collections.abc import Callable
from random import Random
from typing import Any
from urllib.parse import quote

# Some cases keep to two or three names, and others keep bringing new ones.
_REUSE = (0.6, 0.85, 0.95)
# Past the usual limits of a key and of a file's name.
_LONG = (40, 300)

_TEXTS: tuple[Callable[[str], str], ...] = (
    str.swapcase,
    lambda text: unicodedata.normalize("NFD" if unicodedata.is_normalized("NFC", text) else "NFC", text),
    lambda text: re.sub(r"[^A-Za-z0-9]", "_", text),
    lambda text: re.sub(r"[^A-Za-z0-9]", "", text),
    lambda text: quote(text, safe=""),
    lambda text: text[:-1] + ("1" if text.endswith("0") else "0"),
    lambda text: text[:-1],
    lambda text: f"./{text}",
)
_SEPARATORS = "//\\:. "
_ENDINGS = (" ", ".", "/", "0", "é", ".tmp", ".bak")


def look_alike(value: Any, random: Random) -> Any:
    """One that careless code makes equal to it: by folding case, cleaning a file name, or cutting bits or letters."""
    match value:
        case bool():
            return not value
        case int() | float():
            return random.choice((-value, value + 1, value + 2**8, value + 2**16, value + 2**32))
        case str() if len(value) >= _LONG[0] and random.random() < 0.5:
            return value + random.choice("01")
        case str():
            parted = value[:1] + random.choice(_SEPARATORS) + value[1:]
            longer = [value + random.choice(_ENDINGS), value.ljust(random.choice(_LONG), "x"), parted]
            return random.choice([*(it for change in _TEXTS if (it := change(value)) != value), *longer])
        case list() if value and random.random() < 0.7:
            at = random.randrange(len(value))
            return [*value[:at], look_alike(value[at], random), *value[at + 1 :]]
        case list():
            return value[::-1]
        case dict() if value:
            key = random.choice(list(value))
            return value | {key: look_alike(value[key], random)}
    return value


class Keys:
    """The names that one case has used, by kind."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._reuse = 0.0
        self._used: dict[str, list[Any]] = {}
        self._known: set[str] = set()

    def note(self, kind: str, value: Any) -> None:
        if (key := repr((kind, value))) not in self._known:
            self._known.add(key)
            self._used.setdefault(kind, []).append(value)

    def draw(self, kind: str, fresh: Callable[[], Any], fits: Callable[[Any], bool]) -> Any:
        if kind not in self._used:
            return fresh()
        random = self._random
        self._reuse = self._reuse or random.choice(_REUSE)
        # A fault needs two alike names written and then one read, so the latest two come up most.
        value = random.choice(self._used[kind][-2:] if random.random() < 0.5 else self._used[kind])
        if random.random() >= self._reuse:
            value = look_alike(value, random) if random.random() < 0.7 else fresh()
            # Cleaning a name for a file system is the commonest way to confuse two, so its cleaned form comes along.
            if isinstance(value, str) and fits(cleaned := re.sub(r"[/\\:]", "_", value)):
                self.note(kind, cleaned)
        return value if fits(value) else fresh()

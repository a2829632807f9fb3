"""Reads YAML into plain JSON values, remembering the line of each.

The values are built from the parser's events, so that depth and alias expansion are bounded as they grow. Scalars
follow YAML 1.2: `no`, `on` and `12:30` are text, and so is every key.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from fe_conformance.errors import UserError
from fe_conformance.spec.json_file import read_text

MAX_BYTES = 1_000_000
MAX_DEPTH = 40
MAX_VALUES = 200_000

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9](_?[0-9]){0,60}|0x[0-9a-fA-F]{1,60})")
_FLOAT = re.compile(r"[-+]?((0|[1-9][0-9]{0,60})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")


class Source(NamedTuple):
    """A file's name and text. It travels to workers on machines that lack the file."""

    name: str
    text: str


def read_source(path: Path) -> Source:
    return Source(str(path), read_text(path, MAX_BYTES))


@dataclass(frozen=True, slots=True)
class Node:
    """A value and where it stands."""

    value: Any
    file: str
    line: int
    lines: dict[tuple[int, str | int], int]

    def __getitem__(self, key: str | int) -> "Node":
        return Node(self.value[key], self.file, self.lines.get((id(self.value), key), self.line), self.lines)

    def get(self, key: str, default: Any = None) -> "Node":
        return self[key] if key in self.value else Node(default, self.file, self.line, self.lines)

    def without(self, key: str) -> "Node":
        rest = {name: value for name, value in self.value.items() if name != key}
        lines = {(id(rest), name): self[name].line for name in rest}
        return Node(rest, self.file, self.line, self.lines | lines)

    def items(self) -> list[tuple[str, "Node"]]:
        return [(key, self[key]) for key in self.value or ()]

    def each(self) -> list["Node"]:
        return [self[index] for index in range(len(self.value or ()))]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def error(self, message: str) -> UserError:
        return UserError(f"{self.place}: {message}")


def unplaced(value: Any, origin: str) -> Node:
    """A value that came from no file, such as a flag's."""
    return Node(value, origin, 0, {})


def parse_yaml(source: Source, *, as_text: bool = False) -> Node:
    """With `as_text`, each scalar but null is the text that was typed."""
    try:
        return _Builder(source, _as_typed if as_text else _plain_scalar).build()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        lines = source.text.split("\n")
        text = "".join(lines[line : line + 1])
        if "\t" in text:
            fix = "YAML allows no tab here. Indent with spaces."
        elif "\xa0" in "".join(lines[max(line - 1, 0) : line + 1]):
            fix = "This line or the one above has a no-break space, as text from a web page may. Type a plain one."
        elif text.startswith("```"):
            fix = "Remove the Markdown fence."
        elif "nesting" in str(error.problem):
            fix = f"Nothing may be nested over {MAX_DEPTH} levels deep."
        elif "escape" in str(error.problem) or "hexdecimal" in str(error.problem):
            fix = "Put text that has backslashes in single quotes."
        else:
            fix = "Check the indentation and brackets, and quote text that has a colon or starts with a symbol."
        raise UserError(f"{source.name}:{line + 1}: {error.problem}. {fix}") from None
    except yaml.reader.ReaderError as error:
        line = source.text.encode().count(b"\n", 0, error.position) + 1
        raise UserError(f"{source.name}:{line}: {error.reason}. Save the file as plain UTF-8 text.") from None


class _Built(NamedTuple):
    value: Any
    size: int
    height: int


class _Builder:
    def __init__(self, source: Source, read_plain: Callable[[str], Any]) -> None:
        self._file = source.name
        self._read_plain = read_plain
        self._events = yaml.parse(source.text, Loader=yaml.CSafeLoader)
        self._lines: dict[tuple[int, str | int], int] = {}
        self._anchors: dict[str, _Built] = {}
        self._values = 0
        # Lines are looked up by id(), which a merged mapping would give away if it were freed.
        self._alive: list[Any] = []

    def build(self) -> Node:
        documents: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), 0).value
                if value is not None and documents:
                    raise self._error(event, "a second document starts here. Give each its own file.")
                documents += [] if value is None else [value]
        return Node(documents[0] if documents else {}, self._file, 1, self._lines)

    def _error(self, event: Any, message: str) -> UserError:
        return UserError(f"{self._file}:{_line(event)}: {message}")

    def _value(self, event: Any, depth: int) -> _Built:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(event, f"no finished value above has the anchor &{event.anchor}.")
            built = self._anchors[event.anchor]
            self._count(event, built.size, depth + built.height)
            return built
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self._error(event, f"tags such as {event.tag} are not supported. Remove it, or quote the text.")
        before = self._values
        self._count(event, 1, depth)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value, height = event.value if event.style or event.tag else self._read_plain(event.value), 0
            # Long text counts for more, or a few aliases of it would fill memory when it is written out.
            self._count(event, len(event.value) // 100, depth)
        elif isinstance(event, yaml.SequenceStartEvent):
            value, height = self._sequence(depth + 1)
        else:
            value, height = self._mapping(depth + 1)
        built = _Built(value, self._values - before, height)
        if event.anchor:
            self._anchors[event.anchor] = built
        return built

    def _count(self, event: Any, values: int, depth: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise self._error(event, f"with its aliases expanded the file has over {MAX_VALUES:,} values.")
        if depth > MAX_DEPTH:
            raise self._error(event, f"this is nested over {MAX_DEPTH} levels deep.")

    def _sequence(self, depth: int) -> tuple[list[Any], int]:
        items: list[Any] = []
        height = 0
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            self._lines[id(items), len(items)] = _line(event)
            built = self._value(event, depth)
            items.append(built.value)
            height = max(height, built.height)
        return items, height + 1

    def _mapping(self, depth: int) -> tuple[dict[str, Any], int]:
        pairs: dict[str, Any] = {}
        written: set[str] = set()
        height = 0
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(event, "a key must be plain text. If this is a value in braces, quote it.")
            key = event.value
            if key in written:
                first = self._lines[id(pairs), key]
                raise self._error(event, f"{key!r} is repeated; it is first on line {first}. Keep one of them.")
            written.add(key)
            self._lines[id(pairs), key] = _line(event)
            built = self._value(next(self._events), depth)
            height = max(height, built.height)
            if key == "<<":
                self._merge(event, pairs, built.value)
            else:
                pairs[key] = built.value
        return pairs, height + 1

    def _merge(self, event: Any, pairs: dict[str, Any], merged: Any) -> None:
        self._alive.append(merged)
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                raise self._error(event, "<< merges only mappings.")
            for key in other:
                if key not in pairs:
                    pairs[key] = other[key]
                    self._lines[id(pairs), key] = self._lines[id(other), key]


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _as_typed(text: str) -> str | None:
    return None if _plain_scalar(text) is None else text


def _plain_scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text):
        number = float(text)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
    return text

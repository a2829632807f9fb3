"""Changes one top-level list of a YAML file, and leaves the rest as the user wrote it, comments included."""

import codecs
import contextlib
import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from fe_conformance.errors import UserError
from fe_conformance.spec.yaml_file import Source, parse_yaml, read_source
from fe_conformance.steps import Json


def edit_list(path: Path, key: str, dropped: Collection[int], added: Sequence[Json]) -> bytes:
    """The file's new content. It is read back first, so an edit that would change anything else is refused."""
    source = read_source(path)
    before = parse_yaml(source, as_text=True).value
    items = [it for index, it in enumerate(before.get(key) or []) if index not in dropped] + list(added)
    wanted = {name: value for name, value in (before | {key: items}).items() if name != key or items}
    for text in _edits(source.text.rstrip("\n") + "\n", key, dropped, added, items):
        with contextlib.suppress(UserError):
            if parse_yaml(Source(source.name, text), as_text=True).value == wanted:
                saved = path.read_bytes()
                text = text.replace("\n", "\r\n") if b"\r\n" in saved else text
                return text.encode("utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else "utf-8")
    raise UserError(f"{path}: `{key}` cannot be edited without harm. Write the file with one top-level key a line.")


def _edits(text: str, key: str, dropped: Collection[int], added: Sequence[Json], items: list[Json]) -> Iterator[str]:
    """The lightest edit first."""
    root = yaml.compose(text, yaml.SafeLoader)
    pairs: list[Any] = [pair for pair in (root.value if root else []) if pair[0].value == key]
    if not pairs:
        yield f"{text}{key}:\n{_written(added, 2)}"
        return
    name, value = pairs[0]
    if items and value.id == "sequence" and not value.flow_style:
        end = _end(text, value)
        edited = text[:end] + _written(added, value.start_mark.column) + text[end:]
        for item in (value.value[index] for index in sorted(dropped, reverse=True)):
            edited = _replaced(edited, edited.rfind("\n", 0, item.start_mark.index) + 1, _end(text, item), "", text)
        yield edited
    # Entries in brackets, or that borrow from a dropped one, are all written anew.
    start = text.rfind("\n", 0, name.start_mark.index) + 1
    yield _replaced(text, start, _end(text, value), f"{key}:\n{_written(items, 2)}" if items else "", text)


def _spans(text: str) -> list[range]:
    """Where each token stands. All that lies outside them is comment or blank."""
    tokens: Iterator[Any] = yaml.scan(text)
    return [range(token.start_mark.index, token.end_mark.index) for token in tokens]


def _end(text: str, node: Any) -> int:
    """Just past the node's last line. PyYAML's own mark lies beyond the comments that follow a block."""
    index: int = node.end_mark.index
    if node.id != "scalar" and not node.flow_style:
        index = [span.stop for span in _spans(text) if span and span.start < index][-1]
    return text.index("\n", index - 1) + 1


def _replaced(text: str, start: int, end: int, new: str, original: str) -> str:
    """Keeps the comments of the lines that go."""
    bare = list(original)
    for span in _spans(original):
        bare[span.start : span.stop] = [it if it == "\n" else " " for it in original[span.start : span.stop]]
    comments = [f"{line.strip()}\n" for line in "".join(bare[start:end]).splitlines() if line.strip()]
    return text[:start] + "".join(comments) + new + text[end:]


def _written(items: Sequence[Json], indent: int) -> str:
    """A line for each, with every value in quotes where it could be taken for anything but text."""

    def scalar(value: str) -> str:
        plain = value[:1].isalpha() and all(it.isalnum() or it in "._-/" for it in value)
        return value if plain and yaml.safe_load(value) == value else json.dumps(value, ensure_ascii=False)

    pairs = (", ".join(f"{name}: {scalar(value)}" for name, value in item.items()) for item in items)
    return "".join(f"{' ' * indent}- {{{it}}}\n" for it in pairs)

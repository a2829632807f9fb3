"""Every suite that a run can see: the shipped ones, and the user's files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from fe_conformance.errors import UserError, suggest
from fe_conformance.spec.build import build_suite
from fe_conformance.spec.find import CONFIG_NAME, files_under
from fe_conformance.spec.migrations import migrate_extension
from fe_conformance.spec.model import Invariant, Suite
from fe_conformance.spec.names import names_in
from fe_conformance.spec.schemas import SHIPPED, check_format
from fe_conformance.spec.yaml_file import Node, Source, parse_yaml, read_source

_EXTENSION_KEYS = ("format", "extends", "about", "params", "profiles", "invariants", "scenarios")
_MODEL_KEYS = ("define", "state", "then", "requires", "per_case", "patterns")


def read_specs(places: Iterable[str | Path]) -> list[Source]:
    """Each place is a spec, or a folder that holds some at any depth."""
    files: dict[Path, Path] = {}
    for place in map(Path, places):
        found = [place]
        if place.is_dir():
            found = [path for path in files_under(place, (".yaml", ".yml")) if path.name != CONFIG_NAME]
            if not found:
                raise UserError(f"{place}: this folder has no .yaml spec.")
        files |= {path.resolve(): path for path in found}
    return [read_source(path) for path in files.values()]


def _shipped(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def _named_in(node: Node, kind: str) -> dict[str, Node]:
    known = _shipped(SHIPPED / f"{kind}s")
    found: dict[str, Node] = {}
    for name in names_in(node, known, kind):
        file = parse_yaml(read_source(known[name]))
        # A host may rest on others, which come before it.
        found |= _named_in(file.get(f"{kind}s"), kind) | {name: file}
    return found


class Catalog:
    """The user's files are checked at once. A shipped suite is read when it is first asked for."""

    def __init__(self, sources: Sequence[Source] = ()) -> None:
        self._shipped = _shipped(SHIPPED)
        self._own: dict[str, Node] = {}
        self._extensions: dict[str, list[Node]] = {}
        self._built: dict[str, Suite] = {}
        files = [_parse(source) for source in sources]
        for file in files:
            if name := file.get("suite").value:
                if name in self.names:
                    raise file["suite"].error(f"the suite {name!r} exists. To add to it, write `extends: {name}`.")
                self._own[name] = file
        for file in files:
            if name := file.get("extends").value:
                if name not in self.names:
                    raise file["extends"].error(f"there is no suite {name!r}. {suggest(name, self.names)}")
                for key, node in file.items():
                    if key not in (allowed := _EXTENSION_KEYS + _MODEL_KEYS):
                        raise node.error(f"an extension cannot have {key!r}. {suggest(key, allowed)}")
                migrate_extension(file.value)
                self._extensions.setdefault(name, []).append(file)
        for name in (*self._own, *self._extensions):
            self.suite(name)

    @property
    def names(self) -> list[str]:
        return [*self._shipped, *self._own]

    def suite(self, name: str) -> Suite:
        if name not in self._built:
            if name not in self.names:
                raise UserError(f"There is no suite {name!r}. {suggest(name, self.names)}")
            base = self._own.get(name) or _parse(read_source(self._shipped[name]))
            hosts, parts = _named_in(base.get("hosts"), "host"), _named_in(base.get("include"), "part")
            self._built[name] = build_suite(base, hosts, list(parts.values()), self._extensions.get(name, []))
        return self._built[name]

    def suites(self, names: Sequence[str] = ()) -> list[Suite]:
        return [self.suite(name) for name in dict.fromkeys(names or self.names)]

    def invariant(self, id: str) -> tuple[Suite, Invariant]:
        name = id.partition(".")[0]
        suites = self.suites([name] if name in self.names else [])
        if id not in suites[0].invariants:
            known = [other for suite in suites for other in suite.invariants]
            raise UserError(f"There is no invariant {id!r}. {suggest(id, known)}")
        return suites[0], suites[0].invariants[id]


def _parse(source: Source) -> Node:
    node = parse_yaml(source)
    check_format(node, "spec")
    return node

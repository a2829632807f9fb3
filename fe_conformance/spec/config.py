"""The settings of a run, from `fe-conformance.yaml` and from flags."""

import contextlib
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from fe_conformance.errors import UserError
from fe_conformance.spec.find import CONFIG_NAME, find_config
from fe_conformance.spec.model import Effort
from fe_conformance.spec.schemas import check_format, check_value, shipped_schema
from fe_conformance.spec.yaml_file import Node, Source, parse_yaml, read_source, unplaced
from fe_conformance.steps import Json

_WAYS_TO_NAME = ("impl", "command", "page")
"""The keys and flags that name an implementation. Only one is given."""


def is_shipped(impl: str) -> bool:
    return impl == "reference" or impl.startswith(("reference:", "mutant:"))


class Build(Struct, frozen=True):
    command: list[str]
    sources: list[str] = []
    """With none, the command runs every time, and finds out for itself what has changed."""
    makes: str = ""
    stubs: dict[str, str] = {}
    """The file to generate, by suite."""


class AdapterSettings(Struct, frozen=True):
    impl: str = "reference"
    command: list[str] = []
    page: str = ""
    python: str = ""
    cwd: str = "."
    env: dict[str, str] = {}
    faketime: bool = False
    build: Build | None = None
    transport: Literal["stdio", "loopback"] = "stdio"

    @property
    def label(self) -> str:
        return " ".join(self.command) or self.page or self.impl

    @property
    def shipped(self) -> bool:
        """Whether this is the reference or one of its mutants, and so none of the user's code."""
        return not (self.command or self.page) and is_shipped(self.impl)


class Waiver(Struct, frozen=True):
    invariant: str
    reason: str
    profile: str | None = None


class NotApplicable(Struct, frozen=True, kw_only=True):
    invariant: str = ""
    operation: str = ""
    """`name` for every suite that has it, or `suite.name` for one."""
    reason: str
    profile: str | None = None


class KnownFailure(Struct, frozen=True):
    invariant: str
    profile: str
    scenario: str
    reason: str
    case: str


class Budget(Struct, frozen=True):
    workload: str
    microseconds: float
    size: int | None = None


class Settings(Struct, frozen=True):
    """Paths are relative to the working folder, so that they hold on another machine's copy of the project."""

    name: str = ""
    adapter: AdapterSettings = field(default_factory=AdapterSettings)
    adapters: dict[str, AdapterSettings] = {}
    mutants: dict[str, AdapterSettings] = {}
    suites: list[str] = []
    profiles: list[str] = []
    scenarios: list[str] = []
    invariants: list[str] = []
    fail_fast: bool = False
    set: Json = {}
    specs: list[str] = []
    seed: int = 0
    effort: Effort = "normal"
    jobs: int = 0
    workers: list[str] = []
    timeout: float = 20
    startup_timeout: float = 60
    line_limit: int = 256 << 20
    out: str = "conformance-results"
    wire_log: str = ""
    waivers: list[Waiver] = []
    not_applicable: list[NotApplicable] = []
    require: list[str] = []
    known_failures: list[KnownFailure] = []
    regressions: list[str] = []
    budgets: list[Budget] = []

    def adapter_for(self, suite: str) -> AdapterSettings:
        return self.adapters.get(suite, self.adapter)

    def left_out(self, kind: Literal["invariant", "operation"], suite: str, profile: str) -> dict[str, str]:
        """What `not_applicable` says does not apply here, each with the reason."""
        entries = [it for it in self.not_applicable if it.profile in (None, profile)]
        if kind == "invariant":
            return {it.invariant: it.reason for it in entries if it.invariant}
        return {name: it.reason for it in entries if (name := name_within(suite, it.operation))}


def name_within(suite: str, name: str) -> str:
    """`suite.name` and a bare `name` both give `name`. Another suite's gives ""."""
    owner, _, bare = name.rpartition(".")
    return bare if owner in ("", suite) else ""


class Config:
    """Settings that remember where each came from, for messages."""

    def __init__(self, path: Path | None = None, *, discover: bool = True, **flags: Any) -> None:
        """With no path, the nearest config is used if there is one. A flag that is None was not given."""
        self._named = path
        if path is not None or discover:
            path = _located(path, refuse_misnamed=not any(map(flags.get, _WAYS_TO_NAME)))
        self.path = path
        source = read_source(path) if path else Source("the config", "")
        self._file = parse_yaml(source)
        check_format(self._file, "config")
        self._flags = {key: value for key, value in flags.items() if value is not None and value not in ([], {})}
        schema = shipped_schema("config")
        for key, value in self._flags.items():
            check_value(unplaced({key: value}, _flag_name(key)), schema, key)
        folder = path.parent if path else Path()
        # An adapter gets its arguments and variables as they were typed: 8.0 must not become 8.
        typed = parse_yaml(source, as_text=True).value
        self.settings = msgspec.convert(self._merged(typed, folder), Settings)
        if self.settings.workers and self._named is None and folder != Path():
            raise UserError(f"Workers look for each file by its path from the project's folder. Run from {folder}.")

    def names_implementation(self, suite: str) -> bool:
        """Whether someone chose what answers for this suite. Otherwise it is the reference, by default."""
        return bool(self.settings.adapter_for(suite).label) and bool(self.path or self._named_by_flag)

    def require_implementation(self) -> None:
        """A project's config that names none must not be lent the reference's passes."""
        adapters = self.settings.adapters
        for suite, adapter in adapters.items() or [("", self.settings.adapter)]:
            if not adapter.label:
                node = self._file["adapters"][suite] if suite else self._file
                raise node.error(
                    f"this names no implementation{f' for {suite}' * bool(suite)}. "
                    "Add `impl: adapter.py`, `command: [program, argument]` or `page: adapter.mjs`."
                )

    @property
    def _named_by_flag(self) -> Json:
        return {key: self._flags[key] for key in _WAYS_TO_NAME if key in self._flags}

    def node(self, key: str) -> Node:
        if key in self._flags:
            return unplaced(self._flags[key], _flag_name(key))
        return self._file.get(key)

    def assignments(self) -> list[tuple[str, Node]]:
        return self._file.get("set").items() + unplaced(self._flags.get("set"), "--set").items()

    def replay_flags(self, join: Callable[[Sequence[str]], str]) -> list[str]:
        """The flags that lead `replay` to the same implementation and specs."""
        words = ["--config", str(self._named)] if self._named else []
        for key in ("impl", "page", "python", "timeout", "startup_timeout"):
            words += [_flag_name(key), str(self._flags[key])] if key in self._flags else []
        words += ["--faketime"] * bool(self._flags.get("faketime"))
        words += ["--command", join(self._flags["command"])] if "command" in self._flags else []
        return words + [word for path in self._flags.get("specs", []) for word in ("--specs", path)]

    def _merged(self, typed: Json, folder: Path) -> Json:
        values = _rebased(self._file.value, folder)
        # Only where there is no config at all does the reference answer unasked.
        shared = _adapter(values, typed, {"cwd": str(folder), "impl": "" if self.path else "reference"}, folder)
        adapters = {
            suite: _adapter(given, typed["adapters"][suite], shared, folder)
            for suite, given in values.get("adapters", {}).items()
        }
        for name, given in values.get("mutants", {}).items():
            # A mutant is its suite's adapter, but for what it sets itself.
            base = adapters.get(given["breaks"][0].partition(".")[0], shared)
            values["mutants"] = values["mutants"] | {name: _adapter(given, typed["mutants"][name], base, folder)}
        named = self._named_by_flag
        if adapters and not named and not any(map(shared.get, _WAYS_TO_NAME)):
            values["suites"] = values.get("suites") or list(adapters)
        if any(shared.get(key) != value for key, value in named.items()):
            shared, adapters = _adapter(named, named, shared, folder) | {"cwd": ".", "build": None}, {}
            values.pop("name", None)
            if is_shipped(named.get("impl", "")):
                # These describe the user's engine.
                values |= {key: [] for key in ("known_failures", "waivers", "not_applicable", "require", "budgets")}
                shared.pop("faketime", None)
        for adapter in (shared, *adapters.values()):
            adapter |= {key: self._flags[key] for key in ("python", "faketime") if key in self._flags}
        added = {
            "set": values.get("set", {}) | self._flags.get("set", {}),
            "specs": values["specs"] + self._flags.get("specs", []),
        }
        return values | self._flags | added | {"adapter": shared, "adapters": adapters}


def results_folder(named: Path | None) -> Path:
    """Where a run with this config keeps its results, even if the rest of the config is too broken to read."""
    path, out = None, Settings().out
    with contextlib.suppress(UserError):
        path = _located(named, refuse_misnamed=False)
        source = read_source(path) if path else Source("", "")
        line = re.search(r"""^["']?out["']? *:.*""", source.text, re.MULTILINE)
        values = parse_yaml(Source(source.name, line[0]) if line else source).value
        out = str(values.get("out", out)) if isinstance(values, dict) else out
    return path.parent / out if path else Path(out)


def _located(named: Path | None, refuse_misnamed: bool) -> Path | None:
    if named is None:
        return find_config(refuse_misnamed=refuse_misnamed)
    return named / CONFIG_NAME if named.is_dir() else named


def _rebased(file: Json, folder: Path) -> Json:
    """The file's values, with each path made relative to the working folder."""
    values = file | {key: [_under(folder, path) for path in file.get(key, [])] for key in ("specs", "regressions")}
    values["out"] = _under(folder, file.get("out", Settings().out))
    values["wire_log"] = file.get("wire_log", "") and _under(folder, file["wire_log"])
    values["known_failures"] = [it | {"case": _under(folder, it["case"])} for it in file.get("known_failures", [])]
    return values


def _adapter(values: Json, given: Json, inherited: Json, folder: Path) -> Json:
    """`given` holds the same `values` as they were typed."""
    if not given.keys().isdisjoint(_WAYS_TO_NAME):
        # Another command is most likely the same program with other arguments.
        dropped = (*_WAYS_TO_NAME, *(() if "command" in given else ("build", "transport")))
        inherited = {key: value for key, value in inherited.items() if key not in dropped} | {"impl": ""}
    own = {key: given[key] for key in (*_WAYS_TO_NAME, "python", "build", "transport") if key in given}
    own |= {"faketime": values["faketime"]} if "faketime" in values else {}
    cwd = _under(folder, given["cwd"]) if "cwd" in given else inherited["cwd"]
    return inherited | own | {"cwd": cwd, "env": inherited.get("env", {}) | given.get("env", {})}


def _under(folder: Path, path: str) -> str:
    return os.path.normpath(folder / path)


def _flag_name(key: str) -> str:
    repeatable = key in ("suites", "profiles", "scenarios", "invariants", "workers")
    return "--" + (key[:-1] if repeatable else key).replace("_", "-")

"""The settings of a run, from `fe-conformance.yaml` and from flags."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from fe_conformance.errors import UserError
from fe_conformance.spec.catalog import CONFIG_NAME
from fe_conformance.spec.model import Effort
from fe_conformance.spec.schemas import check_format, check_value, shipped_schema
from fe_conformance.spec.yaml_file import Node, Source, parse_yaml, read_source, unplaced
from fe_conformance.steps import Json


def is_shipped(impl: str) -> bool:
    return impl == "reference" or impl.startswith(("reference:", "mutant:"))


class AdapterSettings(Struct, frozen=True):
    impl: str = "reference"
    command: list[str] = []
    python: str = ""
    cwd: str = "."
    env: dict[str, str] = {}

    @property
    def label(self) -> str:
        return " ".join(self.command) or self.impl


class Waiver(Struct, frozen=True):
    invariant: str
    reason: str
    profile: str | None = None


class KnownFailure(Struct, frozen=True):
    invariant: str
    profile: str
    scenario: str
    reason: str
    case: str


class Settings(Struct, frozen=True):
    """Paths are relative to the working folder, so that they hold on another machine's copy of the project."""

    name: str = ""
    adapter: AdapterSettings = field(default_factory=AdapterSettings)
    adapters: dict[str, AdapterSettings] = {}
    suites: list[str] = []
    profiles: list[str] = []
    scenarios: list[str] = []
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
    known_failures: list[KnownFailure] = []
    regressions: list[str] = []

    def adapter_for(self, suite: str) -> AdapterSettings:
        return self.adapters.get(suite, self.adapter)


class Config:
    """Settings that remember where each came from, for messages."""

    def __init__(self, path: Path | None = None, *, discover: bool = True, **flags: Any) -> None:
        """With no path, the working folder's file is used if there is one. A flag that is None was not given."""
        self._named = path
        misnamed = Path(CONFIG_NAME).with_suffix(".yml")
        if path is None and discover and Path(CONFIG_NAME).exists():
            path = Path(CONFIG_NAME)
        elif path is None and discover and misnamed.exists() and not (flags.get("impl") or flags.get("command")):
            # Passing it over would check the reference in place of the user's engine, and say that it conforms.
            raise UserError(f"{misnamed} is not read. Rename it to {CONFIG_NAME}, or name it with --config.")
        if path is not None and path.is_dir():
            path /= CONFIG_NAME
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

    def node(self, key: str) -> Node:
        if key in self._flags:
            return unplaced(self._flags[key], _flag_name(key))
        return self._file.get(key)

    def assignments(self) -> list[tuple[str, Node]]:
        return self._file.get("set").items() + unplaced(self._flags.get("set"), "--set").items()

    def replay_flags(self, join: Callable[[Sequence[str]], str]) -> list[str]:
        """The flags that lead `replay` to the same implementation and specs."""
        words = ["--config", str(self._named)] if self._named else []
        for key in ("impl", "python", "timeout", "startup_timeout"):
            words += [_flag_name(key), str(self._flags[key])] if key in self._flags else []
        words += ["--command", join(self._flags["command"])] if "command" in self._flags else []
        return words + [word for path in self._flags.get("specs", []) for word in ("--specs", path)]

    def _merged(self, typed: Json, folder: Path) -> Json:
        values = _rebased(self._file.value, folder)
        shared = _adapter(typed, {"cwd": str(folder)}, folder)
        adapters = {suite: _adapter(given, shared, folder) for suite, given in typed.get("adapters", {}).items()}
        named: Json = {key: self._flags[key] for key in ("impl", "command") if key in self._flags}
        if adapters and not named and not {"impl", "command"} & shared.keys():
            # Otherwise the reference would answer for the other suites, and lend its passes to the user's engine.
            values.setdefault("suites", list(adapters))
            shared["impl"] = ""
        if any(shared.get(key) != value for key, value in named.items()):
            shared, adapters = _adapter(named, shared, folder) | {"cwd": "."}, {}
            values.pop("name", None)
            if is_shipped(named.get("impl", "")):
                # These describe the user's engine.
                values |= {"known_failures": [], "waivers": []}
        if "python" in self._flags:
            for adapter in (shared, *adapters.values()):
                adapter["python"] = self._flags["python"]
        added = {
            "set": values.get("set", {}) | self._flags.get("set", {}),
            "specs": values["specs"] + self._flags.get("specs", []),
        }
        return values | self._flags | added | {"adapter": shared, "adapters": adapters}


def _rebased(file: Json, folder: Path) -> Json:
    """The file's values, with each path made relative to the working folder."""
    values = file | {key: [_under(folder, path) for path in file.get(key, [])] for key in ("specs", "regressions")}
    values["out"] = _under(folder, file.get("out", Settings().out))
    values["wire_log"] = file.get("wire_log", "") and _under(folder, file["wire_log"])
    values["known_failures"] = [it | {"case": _under(folder, it["case"])} for it in file.get("known_failures", [])]
    return values


def _adapter(given: Json, inherited: Json, folder: Path) -> Json:
    if "impl" in given or "command" in given:
        inherited = {key: value for key, value in inherited.items() if key not in ("impl", "command")}
    own = {key: given[key] for key in ("impl", "command", "python") if key in given}
    cwd = _under(folder, given["cwd"]) if "cwd" in given else inherited["cwd"]
    return inherited | own | {"cwd": cwd, "env": inherited.get("env", {}) | given.get("env", {})}


def _under(folder: Path, path: str) -> str:
    return os.path.normpath(folder / path)


def _flag_name(key: str) -> str:
    singular = {"suites": "suite", "profiles": "profile", "scenarios": "scenario", "workers": "worker"}
    return "--" + singular.get(key, key).replace("_", "-")

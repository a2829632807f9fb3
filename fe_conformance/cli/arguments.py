"""The command line: every command, its flags and their help."""

import glob
import os
from argparse import SUPPRESS, Action, ArgumentParser
from pathlib import Path
from typing import Any

from fe_conformance.errors import suggest

Argument = tuple[str, dict[str, Any]]

_ABOUT = "Checks that a game engine keeps its promises, and shows the shortest steps that break one."


def _value(name: str, metavar: str, help: str, **more: Any) -> Argument:
    return name, {"metavar": metavar, "help": help, **more}


def _values(name: str, metavar: str, help: str, dest: str) -> Argument:
    return _value(name, metavar, f"{help} Repeatable.", action="append", dest=dest)


def _switch(name: str, help: str, **more: Any) -> Argument:
    return name, {"action": "store_true", "help": help, **more}


_CONFIG = _value("--config", "FILE", "The settings. Default: fe-conformance.yaml, here or above.", type=Path)
_SPECS = _values("--specs", "DIR", "A folder of your own specs, or one.", "specs")
_SUITE = _values("--suite", "NAME", "Only this suite.", "suites")
_PROFILE = _values("--profile", "NAME", "Only this profile.", "profiles")
_SET = _values("--set", "PARAM=VALUE", "Change a param, or suite.param.", "set")
_STARTUP = _value("--startup-timeout", "SECONDS", "The time limit of a start. Default: 60.", type=float)
_WIRE_LOG = _value("--wire-log", "FILE", "Append every line of the protocol to this file.")
_JSON = _switch("--json", "Print JSON.", dest="as_json")
_ADAPTER = (
    _value("--impl", "IMPL", "reference (default), reference:scroll, mutant:NAME, module:object or file.py."),
    _value("--command", "TEXT", 'An adapter in any language: "node adapter.mjs".'),
    _value("--page", "FILE", "The adapter of a game that runs in a browser."),
    _switch("--faketime", "Move the system's clock with libfaketime, for an engine that reads it (Linux)."),
    _value("--python", "PATH", "The interpreter that runs --impl. Default: this one."),
    _value("--timeout", "SECONDS", "The time limit of a step. Default: 20.", type=float),
    _SPECS,
    _CONFIG,
)
_SEARCH = (
    _value("--seed", "N", "The same seed gives the same cases. Default: 0.", type=int),
    _value("--effort", "LEVEL", "quick, normal (default) or deep."),
    _value("--jobs", "N", "Adapters to run at once. Default: one a core, up to 8.", type=int),
)


class Command:
    def __init__(self, handler: str, summary: str, *arguments: Argument, more: str = "") -> None:
        """`handler` is a function of this package, as module:name. It takes the flags given and may return a code."""
        self.handler, self.summary, self.arguments, self.more = handler, summary, arguments, more


COMMANDS = {
    "run": Command(
        "run:run",
        "Check an implementation. With no arguments: the reference, on every suite and profile.",
        *_ADAPTER,
        _SUITE,
        _PROFILE,
        _values("--scenario", "NAME", "Only this scenario.", "scenarios"),
        _values("--invariant", "ID", "Only this invariant.", "invariants"),
        _switch("--last-failed", "Only the cases that failed last time. If none did, everything."),
        _switch("--fail-fast", "Stop at the first failure."),
        _switch("--watch", "Run again whenever a source file is saved, starting with what failed."),
        _value("--for", "TIME", "Search on with new seeds and longer cases: 90s, 10m or 8h.", dest="duration"),
        _switch("--table", "Show each invariant's status under each profile."),
        _SET,
        *_SEARCH,
        _values("--worker", "SPEC", "A pytest-xdist worker, in place of --jobs.", "workers"),
        _value("--out", "DIR", "Where results go. Default: conformance-results."),
        _STARTUP,
        _WIRE_LOG,
        more="Exit codes: 0 conforms; 1 an invariant is broken, or a known failure is out of date; 2 wrong call, spec, "
        "config or case; 3 the adapter crashed, hung or broke the protocol, or something went unchecked.",
    ),
    "replay": Command(
        "replay:replay",
        "Run saved cases again, under the params that they were saved with.",
        _value("places", "CASE", "Cases, folders of them, or a results folder.", nargs="+", type=Path),
        _switch("--pdb", "Stop a Python implementation in the failing step."),
        _switch("--headed", "Show a browser game in a window, with the developer tools."),
        *_ADAPTER,
        _SET,
        _STARTUP,
        _WIRE_LOG,
    ),
    "accept": Command(
        "accept:accept",
        "List the last run's failures in the config as known, and drop the entries that are out of date.",
        _value("--reason", "TEXT", "Why they are accepted. It is shown in every report."),
        _CONFIG,
        _value("--out", "DIR", "The results of the run. Default: the config's."),
    ),
    "view": Command(
        "view:view",
        "See why a case fails, step by step. It needs no implementation.",
        _value("case", "CASE", "A case, or a results folder. Default: the last run's.", nargs="?", default=None),
        _value("--png", "FILE", "Write a picture, and open no window.", type=Path),
        _value("--gif", "FILE", "Write the steps up to the failure.", type=Path),
        _value("--step", "N", "This step, from 1, in place of the failure.", type=int),
        *_ADAPTER,
        more="In the window, R runs the case again on what --impl, --command or the config names.",
    ),
    "list": Command(
        "browse:list_invariants", "List the suites, profiles and invariants.", _SUITE, _SPECS, _CONFIG, _JSON
    ),
    "explain": Command(
        "browse:explain",
        "Show one invariant in full, or a suite's reference page.",
        _value("id", "ID", "An invariant, such as fog.size, or a whole suite."),
        _SPECS,
        _CONFIG,
    ),
    "mutants": Command(
        "mutants:mutants",
        "Show which invariants catch which mutants.",
        _SUITE,
        _values("--mutant", "NAME", "Only this mutant.", "names"),
        _SPECS,
        _CONFIG,
        *_SEARCH,
        _value("--out", "DIR", "Save each shrunk case as DIR/MUTANT/ID.json.", type=Path),
        _JSON,
        more="It runs those under `mutants` in the config, or else the shipped ones. It fails if a mutant survives or "
        "an invariant catches none.",
    ),
    "init": Command(
        "init:init",
        "Write an adapter, an engine and a config that run at once.",
        _value(
            "folder", "DIR", "Default: the suite's name. No file is overwritten.", type=Path, nargs="?", default=None
        ),
        _value("--suite", "NAME", "The suite to plug in to."),
        _value("--new-suite", "NAME", "Start a suite of your own, with its spec and mutants."),
        _value("--lang", "NAME", "The adapter's language: python (default), node, browser, csharp or rust."),
        _SPECS,
    ),
    "doctor": Command(
        "doctor:doctor",
        "Check an adapter's plumbing, and say what to fix.",
        *_ADAPTER,
        _SUITE,
        _PROFILE,
        _STARTUP,
        _WIRE_LOG,
    ),
    "compare": Command(
        "compare:compare",
        "Show runs side by side and, for two, what changed.",
        _value("paths", "REPORT", "report.json files, or results folders.", nargs="+", type=Path),
        _switch("--summary", "Only one row for each run."),
        _switch("--markdown", "Print Markdown tables."),
        _switch("--fail-on-regression", "Exit with 1 if the second run is worse than the first in anything."),
    ),
    "bench": Command(
        "bench:bench",
        "Time an implementation at several sizes.",
        *_ADAPTER,
        _SUITE,
        _PROFILE,
        _SET,
        _STARTUP,
        more="It uses each suite's first claimed profile, or those named. A time over its budget exits with 1.",
    ),
    "capacity": Command(
        "capacity:capacity",
        "Count the slots and the memory that a cache of isometric chunks needs.",
        _value("--map", "WxH", "The map, in tiles. Default: 120x90.", dest="map_size"),
        _value("--viewport", "WxH", "The screen, in pixels. Default: 390x844."),
        _value("--chunk", "N", "A chunk's side, in tiles. Default: 16.", type=int),
        _value("--elevation", "PIXELS", "How far tall tiles rise. Default: 0.", type=int),
        _value("--slots", "N", "Also say where this many slots thrash.", type=int),
        _JSON,
    ),
}


def parse(words: list[str]) -> tuple[str, dict[str, Any]]:
    """The command's handler, and the flags that were given."""
    top = ArgumentParser("fe-conformance", description=_ABOUT, allow_abbrev=False)
    top.add_argument("--version", action=_Version, nargs=0, help="Show the release.")
    choices = top.add_subparsers(title="commands", metavar="COMMAND", dest="name", required=True)
    for name, command in COMMANDS.items():
        choices.add_parser(name, help=command.summary)
    if not words:
        top.exit(2, top.format_help())
    name = top.parse_args(words[:1]).name
    command, rest = COMMANDS[name], words[1:]
    # A parser of its own, as only one that has no subparsers lets flags stand between the files that it is given.
    parser = ArgumentParser(
        f"fe-conformance {name}",
        description=command.summary,
        epilog=command.more,
        argument_default=SUPPRESS,
        allow_abbrev=False,
    )
    for argument, settings in command.arguments:
        parser.add_argument(argument, **settings)
    if os.name == "nt":
        # Its shells leave patterns to the program.
        rest = [found for word in rest for found in sorted(glob.glob(word)) or [word]]
    flags, unknown = parser.parse_known_intermixed_args(rest)
    if unknown:
        known = [argument for argument, _ in command.arguments if argument.startswith("--")]
        parser.error(f"it does not take {unknown[0]!r}. {suggest(unknown[0].partition('=')[0], known)}")
    return command.handler, vars(flags)


def results_flags(words: list[str]) -> tuple[str | None, str | None]:
    """The --config and --out of a `run`, however wrong the rest of it is."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    for name in ("--config", "--out"):
        parser.add_argument(name, nargs="?")
    flags, _ = parser.parse_known_args(words)
    return flags.config, flags.out


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(version("fe-conformance"))
        parser.exit()

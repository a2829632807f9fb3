"""Turns `--impl` or `--command` into the process to start."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from fe_conformance.adapter import system_clock
from fe_conformance.errors import UserError
from fe_conformance.spec.config import AdapterSettings, Settings

SDK = Path(__file__).parent.parent / "sdk"


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    cwd: Path
    env: dict[str, str]
    movable: bool
    """Whether the command holds no relative path, so that it can start in another folder."""
    timeout: float
    startup_timeout: float
    line_limit: int
    wire_log: str = ""
    debug: bool = False
    own_command: bool = False
    """Whether the user wrote `argv`, so that `{scratch}` in it is to be filled in."""
    faketime: bool = False
    watched: bool = False
    """Whether its file calls are to be watched. Only a suite with a directory pays for that."""


def plan_launch(adapter: AdapterSettings, settings: Settings, *, debug: bool = False) -> Launch:
    cwd = Path(adapter.cwd).resolve()
    if not cwd.is_dir():
        raise UserError(f"The adapter's working folder, {cwd}, does not exist.")
    env = adapter.env | {"FE_CONFORMANCE_NODE_SDK": (SDK / "node" / "index.mjs").as_uri()}
    env |= {"FE_CONFORMANCE_GODOT_SDK": str(SDK / "godot")}
    env |= system_clock.variables(env) if adapter.faketime else {}
    # Someone at a debugger's prompt takes as long as they like.
    timeout, startup = (float("inf"),) * 2 if debug else (settings.timeout, settings.startup_timeout)
    if adapter.command:
        argv = [find_program(adapter.command[0], cwd, env), *adapter.command[1:]]
    elif adapter.page:
        if not (cwd / adapter.page).is_file():
            raise UserError(f"The page {cwd / adapter.page} does not exist.")
        argv = [sys.executable, "-P", "-m", "fe_conformance.browser", adapter.page, *["--headed"] * debug]
        argv += ["--timeout", str(timeout), "--startup-timeout", str(startup)]
    elif adapter.shipped:
        argv = [sys.executable, "-P", "-m", "fe_reference", adapter.impl.removeprefix("reference").lstrip(":")]
    else:
        python = find_program(adapter.python, cwd, env) if adapter.python else sys.executable
        argv = [python, str(SDK / "launcher.py"), _python_target(adapter.impl, cwd), str(cwd)]
    if adapter.transport == "loopback":
        if not adapter.command:
            raise UserError("`transport: loopback` is for an adapter that is started with `command`.")
        argv = [sys.executable, "-I", "-S", str(Path(__file__).with_name("loopback.py")), *argv]
    # Only the reference moves: a user's Python code may open its assets by relative paths, as it does in the game.
    limits = timeout, startup, settings.line_limit
    return Launch(
        argv, cwd, env, adapter.shipped, *limits, settings.wire_log, debug, bool(adapter.command), adapter.faketime
    )


def _python_target(impl: str, cwd: Path) -> str:
    if not impl:
        raise UserError("The config names no implementation for this suite. Add it under `adapters`.")
    file, colon, name = (impl, "", "") if impl.endswith(".py") else impl.rpartition(":")
    if file.endswith(".py"):
        if not (cwd / file).is_file():
            raise UserError(f"The implementation {cwd / file} does not exist.")
        return f"{cwd / file}{colon}{name}"
    if not colon or not all(part.isidentifier() for part in (*file.split("."), name)):
        raise UserError(
            f"{impl!r} is no implementation. Give reference, reference:scroll, mutant:NAME, module:object or file.py, "
            "or use --command for another language."
        )
    return impl


def find_program(name: str, cwd: Path, env: dict[str, str]) -> str:
    # Not resolved: a virtual environment's interpreter is a link, and works only under its own name.
    found = shutil.which(cwd / name if os.path.dirname(name) else name, path=env.get("PATH"))
    if found is None:
        raise UserError(f"The program {name!r} was not found, or cannot be run. Check the command and PATH.")
    return os.path.abspath(found)

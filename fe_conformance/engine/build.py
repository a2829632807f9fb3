"""Brings a compiled adapter up to date before it is run: first its stubs, then its program."""

import contextlib
import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from fe_conformance.adapter.launch import find_program
from fe_conformance.adapter.platform import join_command
from fe_conformance.errors import UserError, suggest
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import AdapterSettings, Build
from fe_conformance.spec.json_file import write_atomically
from fe_conformance.stubs import WRITERS

_SHOWN_LINES = 60


def build_adapters(adapters: Iterable[AdapterSettings], catalog: Catalog) -> None:
    """Raises UserError with the compiler's own words, so that an old program is never run in place of a broken one."""
    done: list[tuple[Build, str]] = []
    for adapter in adapters:
        if adapter.build and (adapter.build, adapter.cwd) not in done:
            done.append((adapter.build, adapter.cwd))
            _write_stubs(adapter.build, Path(adapter.cwd), catalog)
            _compile(adapter.build, Path(adapter.cwd).resolve(), adapter.env)


def _write_stubs(build: Build, folder: Path, catalog: Catalog) -> None:
    for suite, name in build.stubs.items():
        if suite not in catalog.names:
            raise UserError(f"The config wants stubs for {suite!r}, which is no suite. {suggest(suite, catalog.names)}")
        path = folder / name
        text = WRITERS[path.suffix](catalog.suite(suite)).encode()
        old = path.read_bytes() if path.is_file() else text[:40]
        if b"Generated from the spec" not in old[:40]:
            raise UserError(f"{path} was not generated, so it is not overwritten. Name another file under `stubs`.")
        if old != text:
            write_atomically(path, text)


def _compile(build: Build, folder: Path, env: dict[str, str]) -> None:
    if not folder.is_dir():
        raise UserError(f"The adapter's working folder, {folder}, does not exist.")
    made = folder / build.makes
    stamp = made.with_name(f".{made.name}.built")
    sources = _digest(build, folder, env) if build.sources else ""
    with contextlib.suppress(OSError):
        if sources and stamp.read_text(encoding="utf-8") == f"{sources} {made.stat().st_mtime_ns}":
            return
    argv = [find_program(build.command[0], folder, env), *build.command[1:]]
    # A build that has nothing to do says nothing, but a first one may take a minute.
    if sys.stderr and sys.stderr.isatty():
        print("Building...", end="\r", file=sys.stderr, flush=True)
    ran = subprocess.run(
        argv,
        cwd=folder,
        env=os.environ | env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if ran.returncode:
        lines = ran.stdout.decode(errors="replace").strip().splitlines() or ["It printed nothing."]
        # A compiler's first error is the one to mend, and a build tool's summary comes last.
        shown = lines if len(lines) <= _SHOWN_LINES else [*lines[: _SHOWN_LINES - 10], "...", *lines[-9:]]
        told = f"The build failed, so nothing was checked. `{join_command(build.command)}` said:"
        raise UserError("\n  ".join([told, *(line[:300] for line in shown)]))
    if sources:
        if not made.exists():
            raise UserError(f"The build did not make {made}. Correct `makes` in the config.")
        write_atomically(stamp, f"{sources} {made.stat().st_mtime_ns}".encode())


def _digest(build: Build, folder: Path, env: dict[str, str]) -> str:
    """By content: a file that was removed, or checked out with an older time, is a change too."""
    digest = hashlib.sha256(repr((build.command, env)).encode())
    for pattern in build.sources:
        try:
            files = sorted(path for path in folder.glob(pattern) if path.is_file())
        except (ValueError, NotImplementedError):
            files = []
        if not files:
            raise UserError(f"No file matches {pattern!r}, under the build's `sources`. Write it as in `src/**/*.cs`.")
        for path in files:
            digest.update(os.fsencode(path.relative_to(folder)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()

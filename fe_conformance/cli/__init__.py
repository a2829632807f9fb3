"""The `fe-conformance` command. Each command imports what it needs when it runs, which keeps `--help` quick."""

import gc
import io
import signal
import sys
from typing import Annotated

import typer

from fe_conformance.cli import bench, browse, capacity, compare, doctor, init, mutants, replay, run, view
from fe_conformance.errors import AdapterFault, HarnessFailure, UserError

app = typer.Typer(
    help="Checks that a game engine keeps its promises, and shows the shortest steps that break one.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("fe-conformance"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the release.")
    ] = False,
) -> None:
    pass


app.command()(run.run)
app.command()(replay.replay)
app.command()(view.view)
app.command("list")(browse.list_invariants)
app.command()(browse.explain)
app.command()(mutants.mutants)
app.command()(init.init)
app.command()(doctor.doctor)
app.command()(compare.compare)
app.command()(bench.bench)
app.command()(capacity.capacity)


def main() -> None:
    # Imports, specs and replies make many objects and few cycles, so collecting at the usual rate is a waste.
    gc.set_threshold(50_000)
    # A CI job that is cancelled must clean up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except UserError as error:
        _fail(f"Error: {error}", 2)
    except AdapterFault as fault:
        _fail(f"Adapter fault: {fault}", 3)
    except HarnessFailure as failure:
        _fail(f"No verdict: the harness or one of its workers failed.\n{failure}", 3)


def _fail(message: str, code: int) -> None:
    from fe_conformance.report.text import printable

    print(printable(message), file=sys.stderr)
    sys.exit(code)

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fe_conformance.cli import options
from fe_conformance.cli.replay import conclude, run_again

if TYPE_CHECKING:
    from fe_conformance.engine.cases import Case
    from fe_conformance.spec.config import Config
    from fe_viewer.window.rerun import Verdict

_CASE_HELP = "A case file, or a results folder to choose from. Default: the last run's folder."


def view(
    case: Annotated[Path | None, typer.Argument(metavar="CASE", help=_CASE_HELP, show_default=False)] = None,
    *,
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a picture, and open no window.")] = None,
    gif: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the steps up to the failure.")] = None,
    step: Annotated[int | None, typer.Option(metavar="N", help="This step, from 1, in place of the failure.")] = None,
    impl: Annotated[str | None, typer.Option("--impl", metavar="IMPL", help="What R runs the case on.")] = None,
    command: options.Command = None,
    python: options.Python = None,
    specs: options.Specs = None,
    timeout: options.Timeout = None,
    config: options.ConfigFile = None,
) -> None:
    """See why a case fails, step by step. It needs no implementation."""
    loaded = options.load_config(impl=impl, command=command, python=python, specs=specs, timeout=timeout, config=config)

    from fe_conformance.report.text import printable
    from fe_viewer import opening

    def rerun(saved: "Case", path: Path) -> "Verdict":
        return _try_again(saved, path, loaded, named=impl is not None)

    for line in opening.view(case or Path(loaded.settings.out), png=png, gif=gif, step=step, rerun=rerun):
        print(printable(line))


def _try_again(saved: "Case", path: Path, config: "Config", *, named: bool) -> "Verdict":
    from fe_viewer.window.rerun import State, Verdict

    adapter = config.settings.adapter_for(saved.suite)
    # The reference passes every case, so running it unasked would call any fault fixed.
    if not named and adapter.label in ("", "reference"):
        return Verdict("not run", "Start the viewer with --impl or --command, or name your code in the config.")
    outcome = run_again(saved, path, config)
    code, verdict = conclude(saved, outcome)
    failure = outcome.failures.get(saved.invariant or "") or next(iter(outcome.failures.values()), None)
    shown = next(iter(outcome.faults), failure or outcome.passed)
    state: State = "fixed" if code == 0 else "still broken" if shown else "not run"
    return Verdict(state, f"On {adapter.label}, {verdict}.", shown)

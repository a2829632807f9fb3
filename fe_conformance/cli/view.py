from functools import partial
from pathlib import Path
from typing import Any

from fe_conformance.cli.settings import load_config
from fe_conformance.engine.cases import Case
from fe_conformance.report.text import printable
from fe_conformance.spec.config import Config
from fe_viewer import opening
from fe_viewer.window.rerun import State, Verdict


def view(
    case: str | None, *, png: Path | None = None, gif: Path | None = None, step: int | None = None, **flags: Any
) -> None:
    loaded = load_config(runs=False, **flags)
    rerun = partial(_try_again, config=loaded)
    for line in opening.view(Path(case or loaded.settings.out), png=png, gif=gif, step=step, rerun=rerun):
        print(printable(line))


def _try_again(saved: Case, path: Path, config: Config) -> Verdict:
    # The window opens sooner without the engine, which only R needs.
    from fe_conformance.cli.replay import conclude, run_again

    adapter = config.settings.adapter_for(saved.suite)
    # The reference passes every case, so running it unasked would call any fault fixed.
    if not config.names_implementation(saved.suite):
        return Verdict("not run", "Start the viewer with --impl or --command, or name your code in the config.")
    outcome = run_again(saved, path, config)
    code, verdict = conclude(saved, outcome)
    failure = outcome.failures.get(saved.invariant or "") or next(iter(outcome.failures.values()), None)
    shown = next(iter(outcome.faults), failure or outcome.passed)
    state: State = "fixed" if code == 0 else "still broken" if shown else "not run"
    return Verdict(state, f"On {adapter.label}, {verdict}.", shown)

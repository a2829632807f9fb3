import typer

from fe_conformance.cli import options

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


def doctor(
    *,
    impl: options.Impl = None,
    command: options.Command = None,
    python: options.Python = None,
    suites: options.Suites = None,
    profiles: options.Profiles = None,
    specs: options.Specs = None,
    timeout: options.Timeout = None,
    startup_timeout: options.Startup = None,
    wire_log: options.WireLog = None,
    config: options.ConfigFile = None,
) -> None:
    """Check an adapter's plumbing, and say what to fix."""
    loaded = options.load_config(**locals())

    from fe_conformance.engine.doctor import examine
    from fe_conformance.engine.job import plan_job
    from fe_conformance.engine.runner import open_runner
    from fe_conformance.report.terminal import plain, show
    from fe_conformance.report.text import log_lines

    problems = 0
    with open_runner(*plan_job(loaded)) as runner:
        for note in examine(runner):
            problems += note.level == "problem"
            show([plain(f"{note.level:8}", _STYLES[note.level]) + plain(note.text)])
            show(plain(f"        | {line}", "dim") for line in log_lines(note.log))
    if problems:
        show([plain("Fix the problems above. --wire-log FILE records every line that passes.", "bold red")])
        raise typer.Exit(3)
    show([plain("The plumbing is sound. Next: fe-conformance run", "bold green")])

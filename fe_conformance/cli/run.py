from pathlib import Path

import typer

from fe_conformance.cli import options


def run(
    *,
    impl: options.Impl = None,
    command: options.Command = None,
    python: options.Python = None,
    suites: options.Suites = None,
    profiles: options.Profiles = None,
    scenarios: options.Scenarios = None,
    set: options.Assignments = None,
    specs: options.Specs = None,
    seed: options.Seed = None,
    effort: options.Effort = None,
    jobs: options.Jobs = None,
    workers: options.Workers = None,
    timeout: options.Timeout = None,
    startup_timeout: options.Startup = None,
    out: options.Out = None,
    wire_log: options.WireLog = None,
    config: options.ConfigFile = None,
) -> None:
    """Check an implementation. With no arguments: the reference, on every suite and profile.

    Exit codes: 0 conforms; 1 an invariant is broken, or a known failure is out of date; 2 wrong call, spec, config
    or case; 3 the adapter crashed, hung or broke the protocol, or something went unchecked.
    """
    loaded = options.load_config(**locals())

    from fe_conformance.cli.progress import run_with_progress
    from fe_conformance.engine.job import plan_job
    from fe_conformance.report.files import prepare_folder, write_reports
    from fe_conformance.report.terminal import show, summary

    job, catalog = plan_job(loaded)
    prepare_folder(Path(job.settings.out))
    verdict = run_with_progress(job, catalog).verdict()
    write_reports(verdict, Path(job.settings.out))
    show(summary(verdict, loaded))
    raise typer.Exit(verdict.report.exit_code)

"""The pytest plugin. Every pytest run on the machine imports this module, so it only declares options."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("fe-conformance")
    group.addoption("--fe-conformance", action="store_true", help="Add each conformance scenario as a test item.")
    group.addoption("--fe-only", action="store_true", help="The same, and collect no other tests.")
    for name in ("config", "impl", "command", "python", "effort", "out"):
        group.addoption(f"--fe-{name}", help=f"As --{name} of `fe-conformance run`.")
    for name in ("suite", "profile", "scenario", "set", "specs"):
        group.addoption(f"--fe-{name}", action="append", help=f"As --{name} of `fe-conformance run`.")
    group.addoption("--fe-seed", type=int, help="As --seed of `fe-conformance run`.")
    group.addoption("--fe-timeout", type=float, help="As --timeout of `fe-conformance run`.")


def pytest_configure(config: pytest.Config) -> None:
    given = (value for name, value in vars(config.option).items() if name.startswith("fe_"))
    if any(value is not None and value is not False for value in given):
        from fe_conformance.plugin.hooks import install

        install(config)

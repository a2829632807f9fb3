"""The pytest plugin. Every pytest run on the machine imports this module, so it only declares options."""

from typing import Any

import pytest

from fe_conformance.garbage import collect_rarely

# Each `--fe-NAME` that stands for a flag of `run`, with how it is read. Its `dest` is `fe_` and the setting's name.
_FLAGS: dict[str, dict[str, Any]] = {
    **{name: {"dest": f"fe_{name}"} for name in ("config", "impl", "command", "page", "python", "effort", "out")},
    **{name: {"dest": f"fe_{name}s", "action": "append"} for name in ("suite", "profile", "scenario")},
    **{name: {"dest": f"fe_{name}", "action": "append"} for name in ("set", "specs")},
    "seed": {"dest": "fe_seed", "type": int},
    "timeout": {"dest": "fe_timeout", "type": float},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("fe-conformance")
    group.addoption("--fe-conformance", action="store_true", help="Add each conformance scenario as a test item.")
    group.addoption("--fe-only", action="store_true", help="The same, and collect no other tests.")
    for name, settings in _FLAGS.items():
        group.addoption(f"--fe-{name}", help=f"As --{name} of `fe-conformance run`.", **settings)


def pytest_configure(config: pytest.Config) -> None:
    flags = {it["dest"].removeprefix("fe_"): config.getoption(it["dest"]) for it in _FLAGS.values()}
    if config.option.fe_only:
        collect_rarely()
    if config.option.fe_conformance or config.option.fe_only or any(value is not None for value in flags.values()):
        from fe_conformance.plugin.hooks import install

        install(config, flags)

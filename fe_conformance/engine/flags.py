"""Reads the flags that the commands and the pytest plugin share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fe_conformance.adapter.platform import split_command
from fe_conformance.errors import UserError
from fe_conformance.spec.config import Config
from fe_conformance.spec.yaml_file import Source, parse_yaml


def config_from_flags(
    *,
    config: str | Path | None = None,
    command: str | None = None,
    set: Sequence[str] | None = None,
    python: str | None = None,
    **flags: Any,
) -> Config:
    if [command, flags.get("impl"), flags.get("page")].count(None) < 2:
        raise UserError("Give only one of --impl, --command and --page.")
    return Config(
        Path(config) if config else None,
        command=None if command is None else _words(command),
        set=dict(map(_assignment, set or ())),
        python=os.path.abspath(python) if python and os.path.dirname(python) else python,
        **flags,
    )


def _words(command: str) -> list[str]:
    try:
        words = split_command(command)
    except ValueError as error:
        raise UserError(f"--command: {str(error).lower()}.") from None
    if not words:
        raise UserError("--command: it is empty.")
    return words


def _assignment(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals or not value.strip():
        raise UserError(f"--set: write PARAM=VALUE, not {text!r}.")
    return name.strip(), parse_yaml(Source(f"--set {name}", value)).value

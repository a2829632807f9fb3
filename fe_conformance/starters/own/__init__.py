"""The files that `init --new-suite` writes: a small suite that runs at once, to be made over into one's own."""

import re
from pathlib import Path

from fe_conformance.errors import UserError
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.schemas import shipped_schema

_HERE = Path(__file__).parent
_PLACEHOLDER = "$SUITE"


def own_suite(name: str, lang: str) -> dict[str, str]:
    """Text by relative path."""
    rule = shipped_schema("spec")["$defs"]["name"]
    if not re.fullmatch(rule["pattern"], name):
        raise UserError(f"A suite cannot be called {name!r}. {rule['$comment']}")
    if name in Catalog().names:
        raise UserError(f"{name} is a shipped suite. Plug in to it with --suite {name}, or choose another name.")
    if not (_HERE / lang).is_dir():
        raise UserError(f"--new-suite has no starter for {lang}. Give --lang python or --lang node.")
    files = {f"specs/{name}.yaml": _HERE / "spec.yaml.in"} | {it.stem: it for it in sorted((_HERE / lang).iterdir())}
    return {path: it.read_text(encoding="utf-8").replace(_PLACEHOLDER, name) for path, it in files.items()}

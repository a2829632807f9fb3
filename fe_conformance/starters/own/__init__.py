"""The files that `init --new-suite` writes: a small suite that runs at once, to be made over into one's own."""

import re
from pathlib import Path

from fe_conformance.errors import UserError
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.find import CONFIG_NAME
from fe_conformance.spec.schemas import shipped_schema
from fe_conformance.spec.yaml_file import Source
from fe_conformance.starters.compiled import COMPILED
from fe_conformance.stubs.csharp import base_class

_HERE = Path(__file__).parent
_PLACEHOLDER = "$SUITE"
_MUTANTS = """specs: [specs]

# Engines with one deliberate fault each. `fe-conformance mutants` shows that the invariants catch them.
mutants:
  no-limit: {{command: [{command}, NoLimit], breaks: [{suite}.balance]}}
  keeps-last-coin: {{command: [{command}, KeepsLastCoin], breaks: [{suite}.no_debt]}}
"""


def own_suite(name: str, lang: str) -> dict[str, str]:
    """Text by relative path."""
    rule = shipped_schema("spec")["$defs"]["name"]
    if not re.fullmatch(rule["pattern"], name):
        raise UserError(f"A suite cannot be called {name!r}. {rule['$comment']}")
    if name in Catalog().names:
        raise UserError(f"{name} is a shipped suite. Plug in to it with --suite {name}, or choose another name.")
    if not (_HERE / lang).is_dir():
        raise UserError(f"--new-suite has no starter for {lang}. Choose from: csharp, node, python, rust.")
    files = {f"specs/{name}.yaml": _HERE / "spec.yaml.in"} | {it.stem: it for it in sorted((_HERE / lang).iterdir())}
    texts = {path: it.read_text(encoding="utf-8").replace(_PLACEHOLDER, name) for path, it in files.items()}
    return _compiled(name, lang, texts) if lang in COMPILED else texts


def _compiled(name: str, lang: str, texts: dict[str, str]) -> dict[str, str]:
    suite = Catalog([Source("the starter", texts[f"specs/{name}.yaml"])]).suite(name)
    files = COMPILED[lang](suite)
    for path, text in texts.items():
        files[f"src/{path}" if path.endswith(".rs") else path] = text.replace("$BASE", base_class(suite))
    command = files[CONFIG_NAME].partition("command: [")[2].partition("]")[0]
    files[CONFIG_NAME] += _MUTANTS.format(command=command, suite=name)
    return files

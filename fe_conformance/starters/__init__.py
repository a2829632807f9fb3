"""The files that `init` writes: an adapter, a conforming engine to replace with one's own, and a config."""

import ast
import re
from collections.abc import Callable
from pathlib import Path

import fe_reference
from fe_conformance.errors import UserError
from fe_conformance.spec.find import CONFIG_NAME

Files = dict[str, str]
"""Text by relative path."""

_REFERENCE = Path(fe_reference.__file__).parent
_CONFIG = """\
# The settings of fe-conformance. Every key is described in docs/config.md.
{adapter}
suites: [{suite}]
# Your own map sizes and budgets go under `set`. `fe-conformance explain {suite}` lists the params.
"""
_PYTHON_ADAPTER = '''\
"""Plugs an engine into the `{suite}` suite.

`engine/` is a copy of the reference, so that this runs at once. Call your own engine instead, and claim only the
capabilities that it has. `fe-conformance explain {suite}` describes each operation.
"""'''


def _python(suite: str) -> Files:
    """The reference is the Python starter, so there is no second implementation to keep in step."""
    adapter = _REFERENCE / suite / "adapter.py"
    files = {"engine/__init__.py": ""}
    for path in _imported_by(adapter):
        text = re.sub(r"\bfe_reference\.", "engine.", path.read_text(encoding="utf-8"))
        if path == adapter:
            text = _PYTHON_ADAPTER.format(suite=suite) + text.split('"""', 2)[2] + 'ADAPTERS = VARIANTS[""]\n'
        files["adapter.py" if path == adapter else f"engine/{path.relative_to(_REFERENCE).as_posix()}"] = text
    return files | {CONFIG_NAME: _CONFIG.format(adapter="impl: adapter.py", suite=suite)}


def _imported_by(start: Path) -> list[Path]:
    found = [start]
    for path in found:
        wanted = [path.with_name("__init__.py")]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("fe_reference."):
                place = _REFERENCE.joinpath(*node.module.split(".")[1:])
                wanted += [place.with_suffix(".py"), place / "__init__.py"]
                wanted += [place / f"{alias.name}.py" for alias in node.names if alias.name.islower()]
        found += [it for it in dict.fromkeys(wanted) if it.is_file() and it not in found and it.parent != _REFERENCE]
    return found


def _copied(language: str, suite: str) -> Files:
    folder = Path(__file__).parent / language / suite
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.iterdir())}


def _node(suite: str) -> Files:
    return _copied("node", suite) | {CONFIG_NAME: _CONFIG.format(adapter="command: [node, adapter.mjs]", suite=suite)}


def _browser(suite: str) -> Files:
    if suite not in ("fog", "chunks"):
        raise UserError(f"Only fog and chunks run in a browser. For {suite} in JavaScript, give --lang node.")
    # The page brings its own engine only where Node's cannot run in it.
    files = {"engine.mjs": _copied("node", suite)["engine.mjs"]} | _copied("browser", suite)
    return files | {CONFIG_NAME: _CONFIG.format(adapter="page: adapter.mjs", suite=suite)}


LANGUAGES: dict[str, Callable[[str], Files]] = {"python": _python, "node": _node, "browser": _browser}

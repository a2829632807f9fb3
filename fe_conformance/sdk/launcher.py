"""Serves `--impl file.py` or `--impl module:object`: `python launcher.py TARGET FOLDER`.

It runs as a script under any interpreter. It makes the SDK importable and nothing else of the harness's
environment, so the user's own packages keep their versions.
"""

import importlib
import importlib.util
import os
import sys
from types import ModuleType
from typing import Any

_SDK = os.path.dirname(os.path.abspath(__file__))
_LOADED_AT_START = frozenset(sys.modules)


def _load(name: str, file: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec
    assert spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _add_to_path(folders: list[str]) -> None:
    """A game may have a random.py of its own. The game then gets that, and the SDK still gets Python's."""
    names = {name.removesuffix(".py") for folder in folders for name in os.listdir(folder)}
    if shadowed := (names & sys.stdlib_module_names) - _LOADED_AT_START:
        importlib.import_module("traceback")
        for file in os.listdir(_SDK):
            if file.endswith(".py") and file not in ("__init__.py", "launcher.py"):
                importlib.import_module(f"fe_conformance.sdk.{file[:-3]}")
        # The loop imports traceback only when it needs it, so that one has to stay.
        for name in shadowed - {"traceback"}:
            if any(os.path.isfile(os.path.join(it, name + end)) for it in folders for end in (".py", "/__init__.py")):
                sys.modules.pop(name, None)
    sys.path[:0] = folders


def _adapters(target: str, folder: str) -> list[Any]:
    where, _, name = (target, "", "") if target.endswith(".py") else target.rpartition(":")
    _add_to_path([os.path.dirname(where), folder] if where.endswith(".py") else [folder])
    if where.endswith(".py"):
        stem = os.path.basename(where)[:-3]
        module = _load(f"{stem}_adapter" if stem in sys.modules or stem in sys.stdlib_module_names else stem, where)
    else:
        module = importlib.import_module(where)
    if name and not hasattr(module, name):
        sys.exit(f"{where} has no {name!r}.")
    chosen = getattr(module, name) if name else getattr(module, "ADAPTERS", module)
    if isinstance(chosen, ModuleType):
        found = _adapters_in(chosen)
    else:
        found = list(chosen) if isinstance(chosen, list | tuple) else [chosen]
    hint = "Subclass one, such as fe_conformance.sdk.fog.FogAdapter."
    if not found:
        sys.exit(f"{target} has no adapter. {hint}")
    for kind in found:
        if not _is_adapter(kind):
            sys.exit(f"{target} gives {kind!r}, which is no adapter class. {hint}")
    return list(dict.fromkeys(found))


def _is_adapter(value: Any) -> bool:
    from fe_conformance.sdk import Adapter

    return isinstance(value, type) and issubclass(value, Adapter) and hasattr(value, "suite")


def _adapters_in(module: ModuleType) -> list[Any]:
    public = [value for name, value in vars(module).items() if not name.startswith("_") and _is_adapter(value)]
    own = [kind for kind in public if not kind.__module__.startswith("fe_conformance.")]
    return [kind for kind in own if not any(_replaces(other, kind) for other in own)]


def _replaces(child: Any, parent: Any) -> bool:
    """A class that is only there to be extended must not answer for the same profile as its subclass."""
    if child is parent or not issubclass(child, parent) or child.suite != parent.suite:
        return False
    return child.profiles is None or parent.profiles is None or not set(child.profiles).isdisjoint(parent.profiles)


def main() -> None:
    # This folder's modules are named for the suites, and would shadow a user's own fog.py or cache.py.
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(_SDK)]
    # A cached .pyc is trusted if its source has the same size and second, as it can after a quick fix.
    sys.dont_write_bytecode = True
    _load("fe_conformance", os.path.join(os.path.dirname(_SDK), "__init__.py"))
    from fe_conformance.sdk.loop import Loop

    loop = Loop()
    adapters = _adapters(*sys.argv[1:])
    loop.run(lambda _suites: adapters, "")


if __name__ == "__main__":
    main()

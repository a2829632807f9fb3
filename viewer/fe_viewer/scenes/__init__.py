"""One scene for each shipped suite, and the generic one."""

import importlib
import pkgutil
from typing import Any

from fe_viewer.scene import Scene


def scene_for(suite: str) -> type[Scene[Any, Any]]:
    """Only this package's own modules are candidates, so a case cannot choose what is imported."""
    shipped = {module.name for module in pkgutil.iter_modules(__path__)}
    module = importlib.import_module(f"{__name__}.{suite if suite in shipped else 'generic'}")
    scene: type[Scene[Any, Any]] = module.SCENE
    return scene

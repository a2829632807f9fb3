"""The `cache` suite's observer."""

from typing import Any

from fe_conformance.observers.base import Kit
from fe_conformance.observers.cache.driver import CacheDriver
from fe_conformance.observers.cache.inspection import folded
from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.steps import Step


def _upgrade(step: Step, seen: Any) -> tuple[Step, Any]:
    """Format 1 could not always tell whether a full disk had refused a write, and took it that one had."""
    return step, seen | {"struck": True} if seen and step.args.get("fault") == "disk-full" else seen


KIT = Kit(observer=CacheObserver, driver=CacheDriver, functions={"folded": folded}, upgrade=_upgrade)

"""Which steps a correct cache must cope with."""

import re
from collections.abc import Sequence

from fe_conformance.observers import disk
from fe_conformance.steps import Setup, Step

_ON_FILES = frozenset({"restart", "kill", "delete", "damage", "inspect"})
_ABSOLUTE = re.compile(r"[/\\~]|.:", re.DOTALL)
# One less than the levels between the case's directory and its enclosure.
_MAX_CLIMBS = 3
_MAX_SEED = 2**64 - 1
# Each firing is a sweep, and a wait has a time limit like any step.
_MAX_TIMER_FIRINGS = 1000


def faults_of(setup: Setup) -> list[str]:
    """The values that a step's `fault` can have."""
    faults = ["none"]
    if setup.params["persistent"]:
        faults += [] if disk.lacks() else ["disk-full"]
        faults += ["io-error", "kill"] if "host-files" in setup.capabilities else []
    return faults


def legal(setup: Setup, steps: Sequence[Step]) -> bool:
    faults = faults_of(setup)
    longest_wait = _MAX_TIMER_FIRINGS * setup.params["sweep_every_s"]
    return all(
        (setup.params["persistent"] or step.op not in _ON_FILES)
        and step.args.get("fault", "none") in faults
        and _stays_enclosed(step.args.get("body", ""))
        and int(step.args.get("seed", 0)) <= _MAX_SEED
        and (step.op != "wait" or step.args["seconds"] <= longest_wait)
        for step in steps
    )


def _stays_enclosed(body: str) -> bool:
    return not _ABSOLUTE.match(body) and body.count("..") <= _MAX_CLIMBS

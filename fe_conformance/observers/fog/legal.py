"""Which steps a correct fog must cope with."""

from collections.abc import Sequence

from fe_conformance.observers.fog.observer import RESTARTS
from fe_conformance.steps import Setup, Step

_IN_ZONE = ("move", "set_radius", "reset", "leave", "read", "present")


def legal(setup: Setup, steps: Sequence[Step]) -> bool:
    params, inputs = setup.params, setup.inputs
    size: tuple[int, int] | None = None
    for step in steps:
        args = step.args
        if size is None and step.op in _IN_ZONE:
            return False
        if inputs["fixed_radius"] and args.get("radius", params["radius"]) != params["radius"]:
            return False
        if (
            "width" in args
            and inputs["fixed_size"]
            and (args["width"], args["height"]) != (params["width"], params["height"])
        ):
            return False
        if "seed" in args and int(args["seed"]) >= 2**64:
            return False
        if size and any(x >= size[0] or y >= size[1] for x, y in args.get("tiles", ())):
            return False
        if step.op == "enter":
            size = args["width"], args["height"]
        elif step.op == "leave" or step.op in RESTARTS:
            size = None
    return True

"""Which steps a correct implementation must cope with."""

from collections.abc import Sequence

from fe_conformance.observers.terrain.surveys import SURVEYS, Seam
from fe_conformance.observers.terrain.windows import Ladder, Window
from fe_conformance.steps import Json, Setup, Step


def legal(setup: Setup, steps: Sequence[Step]) -> bool:
    ladder = Ladder(setup)
    return all(_declared(setup, ladder, step.args) and _placed(ladder, step) for step in steps)


def _declared(setup: Setup, ladder: Ladder, args: Json) -> bool:
    return (
        int(args.get("seed", 0)) >> ladder.seed_bits == 0
        and args.get("body_id", ladder.bodies[0]) in ladder.bodies
        and args.get("min_wl_m", ladder.cutoffs[0]) in ladder.cutoffs
        and (args.get("workers", 1) == 1 or "workers" in setup.capabilities)
    )


def _placed(ladder: Ladder, step: Step) -> bool:
    args = step.args
    if step.op == "derive":
        return _has_one_answer(ladder, args)
    if step.op not in SURVEYS:
        return True
    index = args["step_index"]
    if index >= len(ladder.spacings):
        return False
    if step.op == "cross":
        return bool(abs(args["at"] // ladder.spacings[index]) + Seam.arm(ladder, index) <= ladder.reach(index))
    if args.get("what") == "seed":
        return bool(args["which"] < ladder.seed_bits)
    if args.get("what") == "body":
        return bool(args["which"] < len(ladder.bodies) and ladder.bodies[args["which"]] != args["body_id"])
    return True


def _has_one_answer(ladder: Ladder, request: Json) -> bool:
    """A window that straddles the edge of the range may be served or rejected, so it is never asked for."""
    if ladder.flaw(request) not in (None, "off_grid"):
        return True
    step = request["step_index"]
    return ladder.holds(step, Window.of(request, ladder.spacings[step]))

"""The preconditions of the `pak` suite's steps."""

from collections.abc import Sequence

from fe_conformance.observers.pak.writing import WRITER_OPS
from fe_conformance.steps import Json, Setup, Step

# What one request may carry, which keeps it well inside what any JSON parser takes as a line.
_MOST_PAYLOAD_BYTES = 100_000_000

_WRITER_STATES = {
    ("none", "open_writer"): "empty",
    ("empty", "add_alias"): "empty",
    ("empty", "add_blob"): "open",
    ("open", "add_blob"): "open",
    ("open", "add_alias"): "open",
    ("open", "finish"): "finished",
    ("finished", "add_alias"): "finished",
}


def legal(setup: Setup, steps: Sequence[Step]) -> bool:
    writer: str | None = "none"
    for step in steps:
        if step.op in WRITER_OPS:
            writer = _WRITER_STATES.get((writer or "", step.op))
            if writer is None:
                return False
        elif writer != "none":
            # Other steps may restart the process or empty the directory.
            writer = "dropped"
        if not _allowed(setup, step):
            return False
    return True


def interruptions(setup: Setup) -> list[str]:
    """The values of an `interrupt` step's `how` that apply to this implementation."""
    return [
        *("fail", "cancel", "kill"),
        *(() if setup.inputs["serial_bakes"] else ("rival",)),
        *(("full", "spoil") if "host-files" in setup.capabilities else ()),
    ]


def _allowed(setup: Setup, step: Step) -> bool:
    args = step.args
    if step.op == "bake":
        files = [cell["file"] for cell in args["cells"]]
        sound = len(set(files)) == len(files) and len(files) + args["crowd"] > 0 and _fits(args)
        return sound and (not args["host_ids"] or "host-identity" in setup.capabilities)
    if step.op in ("interrupt", "starve"):
        return _fits(args) and (step.op == "starve" or args["how"] in interruptions(setup))
    return not (step.op == "open_stale" and args["what"] == "version" and setup.inputs["fixed_version"])


def _fits(args: Json) -> bool:
    blobs = len(args.get("cells", ())) + min(args["crowd"], args["shapes"]) + args["assets"]
    return bool(blobs * args["size"] <= _MOST_PAYLOAD_BYTES)

"""Carries out the steps of the `pak` suite. Most need the disk, so only ids are pipelined."""

import time
from typing import Any

from fe_conformance.errors import AdapterFault
from fe_conformance.observers import disk
from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.pak import baking
from fe_conformance.observers.pak.catalogue import VERSION, Catalogue, Contents, Key, encode, other_types, payload
from fe_conformance.observers.pak.damage import Damage
from fe_conformance.observers.pak.engine import Engine, error_type
from fe_conformance.observers.pak.observer import PakObserver
from fe_conformance.observers.pak.reading import Reading
from fe_conformance.observers.pak.trials import Trials
from fe_conformance.observers.pak.tuples import Shape, asked_about
from fe_conformance.steps import Json, Reply, Setup, Step

# Only an engine that extracts one at a time waits this long, and no verdict on a correct engine depends on it.
_STALL_MS = 300
# The coarsest time stamp in common use is ZIP's.
_STAMP_SECONDS = 2

_WRITER_OPS = ("open_writer", "add_blob", "add_alias", "finish")
_WRITER_FILES = (1, 2, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0, 0x10000, 0x01BC0105)


class PakDriver(Driver[PakObserver]):
    def __init__(self, setup: Setup, observer: PakObserver) -> None:
        super().__init__(setup, observer)
        self._last: Catalogue | None = None
        """That of the pak at the destination, if it read back whole. Steps that need one do nothing without."""
        self._baked_at = 0.0
        self._written = Contents("written.pak", iteration=1)
        """What the writer's accepted calls describe."""
        self._finished = False
        self._second: Link | None = None

    def drives(self, step: Step) -> bool:
        return step.op not in ("identity", "legacy_identity")

    def expand(self, step: Step) -> Json:
        return {"tuples": [shape for _, shape in asked_about(Shape.of(step.args))]}

    def probe(self, link: Link) -> None:
        if "bake" not in self.setup.operations:
            return
        engine = Engine(link, self.setup)
        catalogue = Catalogue(self.setup, {"crowd": 1, "shapes": 1, "assets": 0, "size": 64})
        reply = engine.bake(catalogue.request(1))
        if engine.file(catalogue.contents.name) is None:
            outcome = f"failed ({reply.error.message})" if reply.error else "wrote no file there"
            raise AdapterFault(f"a bake of one cell to the case's directory {outcome}", "Bake to `name` inside it.")
        link.disk.lay(engine.folders())

    def perform(self, step: Step, link: Link) -> tuple[Reply, Any]:
        engine = Engine(link, self.setup)
        reply = Reply()
        seen: Json = {}
        if step.op in _WRITER_OPS:
            reply, seen = self._write(engine, step)
        elif step.op == "bake":
            reply, seen = self._bake(engine, step.args)
        elif step.op == "interrupt":
            seen = self._try_faults(engine, step)
        elif step.op == "restart":
            engine.restart()
        elif self._last is not None:
            seen = self._revisit(engine, step, self._last)
        return Reply(error=engine.crash, effects=reply.effects) if engine.crash else reply, seen

    def _bake(self, engine: Engine, args: Json) -> tuple[Reply, Json]:
        searches = args["search"] and "identity" in self.setup.operations
        found = baking.birthday_search(engine, args["search"]) if searches else []
        catalogue = Catalogue(self.setup, args, found)
        reply, seen = baking.bake(engine, catalogue, args, baked_before=self._last is not None)
        if reply.error is None or not seen["baked"]["kept"]:
            self._last, self._baked_at = catalogue if seen.get("whole") else None, time.time()
        return reply, seen | {"searched": args["search"] if searches else 0}

    def _revisit(self, engine: Engine, step: Step, catalogue: Catalogue) -> Json:
        contents = catalogue.contents
        if step.op == "rebake":
            return self._rebake(engine, catalogue, step.args)
        if step.op == "open_stale":
            own = {"version": VERSION, "iteration": contents.iteration}
            asked = _another_stamp(VERSION, contents.iteration, step.args["what"], 1 << step.args["bit"])
            opened = engine.read(contents, list(contents.blob_of)[:8], **asked)
            answers = (
                [opened.error] if opened.error else sorted({it.error or "served" for it in opened.answers.values()})
            )
            return {"stale": {"answers": answers, "own": own, "asked": asked}}
        damage = Damage(engine, contents)
        seen: Json = getattr(damage, step.op.removeprefix("damage_"))(**step.args)
        return seen

    def _rebake(self, engine: Engine, catalogue: Catalogue, args: Json) -> Json:
        name = catalogue.contents.name
        before = engine.file(name) or b""
        # Or an engine that skips an up-to-date pak would be compared with itself.
        disk.delete(engine.link.directory / name)
        if args["new_process"]:
            engine.restart()
        if args["later"]:
            time.sleep(max(0, (self._baked_at // _STAMP_SECONDS + 1) * _STAMP_SECONDS - time.time()))
        stall_ms = _STALL_MS if args["stall"] and args["workers"] > 1 else 0
        reply = engine.bake(catalogue.request(args["workers"], args["order"], stall_ms))
        after = engine.file(name) or b""
        difference = None if after == before else _common_length(before, after)
        seen: Json = {"again": {"error": error_type(reply), "first_difference": difference}}
        if difference is not None:
            self._last = None
            if after:
                seen["rebaked"] = Reading(engine, catalogue.contents).facts()
        return seen

    def _try_faults(self, engine: Engine, step: Step) -> Json:
        def second_process() -> Link:
            if self._second is None:
                self._second = engine.link.another()
                self._second.begin()
            return self._second

        self._last = None
        return Trials(engine, step.args, second_process).run()

    def _write(self, engine: Engine, step: Step) -> tuple[Reply, Json]:
        contents = self._written
        args: Json = {name: self._key(slot) for name, slot in step.args.items()}
        if step.op == "open_writer":
            args = {"name": contents.name, "version": VERSION, "iteration": contents.iteration}
        elif step.op == "add_blob":
            contents.payloads.append(payload(len(contents.payloads), 64))
            args["payload"] = encode(contents.payloads[-1])
        reply = engine.call(step.op, args)
        if "key" in args and not reply.error:
            contents.blob_of[args["key"]] = contents.blob_of.get(args.get("source", ()), len(contents.payloads) - 1)
        self._finished |= step.op == "finish"
        if not (self._finished and contents.blob_of and not engine.crash and "read" in self.setup.operations):
            return reply, {}
        reading = Reading(engine, contents)
        rejected = (it for number, it in enumerate(contents.payloads) if number not in contents.blob_of.values())
        return reply, {
            "pak": reading.facts(),
            "written": {"stray_payloads": sum(it in reading.data for it in rejected)},
        }

    def _key(self, slot: int) -> Key:
        file = _WRITER_FILES[slot // 2] if slot < 2 * len(_WRITER_FILES) else slot << 17
        return (self.setup.inputs["cell_type"], other_types(self.setup)[-1])[slot % 2], file


def _another_stamp(version: int, iteration: int, what: str, bit: int) -> dict[str, int]:
    version, iteration = {
        "iteration": (version, iteration ^ bit),
        "version": (version ^ bit, iteration),
        "same_xor": (version ^ bit, iteration ^ bit),
        "same_sum": (version + bit, (iteration - bit) % 2**32),
        "swapped": (iteration, version),
    }[what]
    return {"version": version, "iteration": iteration}


def _common_length(one: bytes, other: bytes) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))

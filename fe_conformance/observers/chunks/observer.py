"""Turns each step's effects into facts about the picture, the memory and the work."""

from typing import Any

from fe_conformance.observers.base import Observer
from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH, Offset, allowed_offsets
from fe_conformance.observers.chunks.host import SCREEN, Effect, Host, Work
from fe_conformance.observers.chunks.picture import compare
from fe_conformance.observers.chunks.proof import Proof
from fe_conformance.observers.chunks.reuse import Reuse
from fe_conformance.observers.chunks.tile_map import TileMap, rise_by_type
from fe_conformance.steps import Facts, Json, Reply, Setup, Step


class ChunksObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.viewport: list[int] = list(setup.params["viewports"][0])
        self.host = Host(self.viewport[0], self.viewport[1], rise_by_type(setup.params))
        self.map: TileMap | None = None
        self.camera: Json | None = None
        self.offset: Offset = (0, 0)
        """The one at which the last frame was judged."""
        slots = setup.capabilities.get("slots")
        self._reuse = Reuse(int(slots["size"])) if slots else None
        self._proof: Proof | None = None
        self._start_up = Work()
        self._frames_held = 0
        self._edits: list[Json] = []
        self._repeat: tuple[list[Effect], Json] | None = None
        """Effects that would draw the last frame again from unchanged surfaces, and the facts about such a frame."""
        self._frames = self._wrong_frames = self._blits = self._tiles = 0

    def begin(self, reply: Reply) -> None:
        self._start_up = self.host.play(reply.effects)

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        if reply.error is not None:
            return {}
        if step.op == "frame":
            return self._frame(step.args, reply.effects)
        map_bytes = self._map_bytes()
        if step.op == "resize":
            self.viewport = [step.args["width"], step.args["height"]]
            self.host.screen.resize(*self.viewport)
        work = self.host.play(reply.effects)
        if step.op == "edit" and self.map:
            in_view = self._shows(self.map, **step.args)
            self._edits.append({"held": self._frames_held, "tiles": work.tiles, "in_view": in_view})
            self._change_map(self.map.edited(**step.args), (step.args["x"], step.args["y"]))
        else:
            self._edits.clear()
            if step.op == "load":
                self._change_map(TileMap.load(step.args, self.setup.params), None)
            elif self._reuse:
                self._reuse.forget()
        if self._reuse:
            self._reuse.used_unseen(self.host.step, work.baked_batches)
        self._frames_held, self._repeat = 0, None
        self._charge_start_up(work)
        facts: Facts = {"surfaces": {"misuse": work.misuse}} if reply.effects or work.misuse else {}
        if work.peak_bytes or step.op == "load":
            # An engine may free surfaces to make room for a larger map, so that counts only once the step is over.
            facts["memory"] = self._memory(work, min(map_bytes, self._map_bytes()))
        return facts

    def finish(self) -> Facts:
        if not self._frames:
            return {}
        frames = self._frames
        means = {"mean_blits": self._blits / frames, "mean_tiles": self._tiles / frames}
        return {"run": {"frames": frames, "wrong_frames": self._wrong_frames, **means}}

    def _shows(self, tile_map: TileMap, x: int, y: int, tile: int) -> bool:
        across, down = (x - y) * HALF_WIDTH + self.offset[0], (x + y) * HALF_HEIGHT + self.offset[1]
        return 0 <= across < self.viewport[0] and 0 <= down < self.viewport[1] and tile_map.types.item(y, x) != tile

    def _map_bytes(self) -> int:
        return self.map.types.size if self.map else 0

    def _memory(self, work: Work, map_bytes: int) -> Json:
        peak, surfaces = max(
            (work.peak_bytes + map_bytes, work.peak_surfaces),
            (self.host.bytes + self._map_bytes(), len(self.host.surfaces) - 1),
        )
        return {"peak_bytes": peak, "surfaces": surfaces}

    def _charge_start_up(self, work: Work) -> None:
        """Start-up is no step, so what went wrong in it shows in the first one."""
        earlier, self._start_up = self._start_up, Work()
        work.misuse = earlier.misuse or work.misuse
        if earlier.peak_bytes > work.peak_bytes:
            work.peak_bytes, work.peak_surfaces = earlier.peak_bytes, earlier.peak_surfaces

    def _change_map(self, tile_map: TileMap, edit: tuple[int, int] | None) -> None:
        self.map, self._proof = tile_map, None
        if self._reuse:
            self._reuse.map_changed(tile_map, edit)

    def _frame(self, camera: Json, effects: list[Effect]) -> Facts:
        if self.map is None:
            return {}
        still = camera == self.camera
        if not still:
            self.camera, self._frames_held = camera, 0
        if still and self._repeat and effects == self._repeat[0]:
            facts: Facts = {"frame": {**self._repeat[1], "held": self._frames_held}}
            if effects:
                facts["surfaces"] = {"misuse": None}
        else:
            facts = self._draw(self.map, camera, effects)
        frame = facts["frame"]
        if self._edits:
            if still and len(self._edits) == 1:
                facts["edit"] = self._edits[0] | {"tiles": self._edits[0]["tiles"] + frame["tiles"]}
            self._edits.clear()
        self._frames_held += 1
        self._frames += 1
        self._wrong_frames += bool(frame["wrong_pixel"] or "unknown" in facts)
        self._blits += frame["blits"]
        self._tiles += frame["tiles"]
        return facts

    def _draw(self, tile_map: TileMap, camera: Json, effects: list[Effect]) -> Facts:
        host, screen = self.host, self.host.screen
        screen.pieces, screen.painted = [], None
        work = host.play(effects)
        proof = self._proof = self._proof or Proof(tile_map)
        offsets = allowed_offsets(camera["x"], camera["y"], *self.viewport)
        self.offset, wrong_pixel = (offsets[0], None) if screen.painted else compare(proof, screen, offsets)
        right = not (wrong_pixel or screen.painted)
        frame = {
            "viewport": self.viewport,
            "held": self._frames_held,
            "wrong_pixel": wrong_pixel,
            "bakes": work.bakes,
            "creates": work.creates,
            "blits": work.blits,
            "direct_tiles": work.direct_tiles,
            "tiles": work.tiles,
        }
        facts: Facts = {"frame": frame}
        if effects:
            facts["surfaces"] = {"misuse": work.misuse}
        if work.peak_bytes:
            facts["memory"] = self._memory(work, self._map_bytes())
        if screen.painted:
            facts["unknown"] = {"call": screen.painted}
        self._repeat = None if work.misuse or screen.painted else _repeat_of(effects, work, frame)
        if self._reuse is None:
            if right:
                host.simplify(tile_map, self.offset)
        elif not right:
            self._reuse.forget()
        elif reuse := self._reuse.frame(host.step, work, tile_map, proof, self.offset):
            facts["reuse"] = reuse
        return facts


def _repeat_of(effects: list[Effect], work: Work, frame: Json) -> tuple[list[Effect], Json] | None:
    on_screen = [effect for effect in effects if effect[1] == SCREEN]
    if len(on_screen) == len(effects):
        return effects, frame
    # A blit that missed the screen is not in `shown`, and its source may since have grown or gone.
    if len(work.shown) < work.blits or any(blit.source.changes != blit.changes for blit in work.shown):
        return None
    return on_screen, {**frame, "bakes": 0, "creates": 0, "tiles": work.direct_tiles}

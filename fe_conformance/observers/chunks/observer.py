"""Turns each step's effects into facts about the picture, the memory and the work."""

from typing import Any

from fe_conformance.observers.base import Observer
from fe_conformance.observers.chunks.assets import Projection
from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH, Offset, allowed_offsets
from fe_conformance.observers.chunks.host import SCREEN, Effect, Host, Work
from fe_conformance.observers.chunks.picture import compare
from fe_conformance.observers.chunks.proof import Proof
from fe_conformance.observers.chunks.reuse import Reuse
from fe_conformance.observers.chunks.screenshot import Expected, decode
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.observers.chunks.world import World, digest
from fe_conformance.steps import Facts, Json, Reply, Setup, Step


class ChunksObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        params, self._projection = setup.params, Projection.of(setup.params)
        geometry = *self._projection[:3], params["zoom"], params["pixel_ratio"]
        described = geometry == ("isometric", 2 * HALF_WIDTH, 2 * HALF_HEIGHT, 1, 1)
        self.by_effects = described and setup.capabilities.keys().isdisjoint(("pixels", "own-map"))
        self.viewport: list[int] = list(params["viewports"][0])
        self.host = Host(self.viewport[0], self.viewport[1], self._projection.rise, only_counts=not self.by_effects)
        self.world: World | None = None
        self.map: TileMap | None = None
        """As it should look."""
        self.camera: Json | None = None
        self.offset: Offset = (0, 0)
        """The one at which the last frame was judged."""
        slots = setup.capabilities.get("slots")
        self._reuse = Reuse(int(slots["size"])) if slots and self.by_effects else None
        self._proof: Proof | None = None
        self._start_up = Work()
        self._frames_held = 0
        self._frames_since_loss: int | None = None
        self._changes: list[tuple[str, Json]] = []
        """The steps that changed the map's look since the last frame, each with the facts about it."""
        self._repeat: tuple[list[Effect], Json] | None = None
        """Effects that would draw the last frame again from unchanged surfaces, and the facts about such a frame."""
        self._frames = self._wrong_frames = self._blits = self._tiles = 0

    def begin(self, reply: Reply) -> None:
        self._start_up = self.host.play(reply.effects)

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        if reply.error is not None:
            return {}
        if step.op == "frame" or step.op == "snapshot":
            return self._frame(step, reply)
        map_bytes = self._map_bytes()
        if step.op == "resize":
            self.viewport = [step.args["width"], step.args["height"]]
            self.host.screen.resize(*self.viewport)
        elif step.op == "lose_context":
            self.host.lose_context()
            self._frames_since_loss = 0
        work = self.host.play(reply.effects)
        if self.world and step.op in ("edit", "animate", "fog"):
            change = {"held": self._frames_held, "tiles": work.tiles}
            self._changes.append(
                (step.op, change | ({"in_view": self._shows(**step.args)} if step.op == "edit" else {}))
            )
            self._change(self.world.after(step, self.setup.params), step)
        else:
            self._changes.clear()
            if step.op == "load":
                self._change(World(TileMap.load(step.args, self.setup.params)), step)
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
        if work.painted and not self.by_effects:
            facts["unknown"] = {"call": work.painted, "on_screen": False}
        return facts

    def finish(self) -> Facts:
        if not self._frames:
            return {}
        frames = self._frames
        means = {"mean_blits": self._blits / frames, "mean_tiles": self._tiles / frames}
        return {"run": {"frames": frames, "wrong_frames": self._wrong_frames, **means}}

    def _shows(self, x: int, y: int, tile: int) -> bool:
        if self.map is None or self.camera is None or self.map.types.item(y, x) == tile:
            return False
        away = self._projection.centre(x - self.camera["x"], y - self.camera["y"])
        return all(abs(it) * self.setup.params["zoom"] < side / 2 for it, side in zip(away, self.viewport, strict=True))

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

    def _change(self, world: World, step: Step) -> None:
        self.world, self.map, self._proof = world, world.shown(), None
        if self._reuse:
            self._reuse.map_changed(self.map, (step.args["x"], step.args["y"]) if step.op == "edit" else None)

    def _frame(self, step: Step, reply: Reply) -> Facts:
        camera, effects = step.args, reply.effects
        if self.world is None or self.map is None:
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
        if step.op == "snapshot":
            self._snapshot(self.world, camera, reply.result, facts)
        frame = facts["frame"]
        if self._changes:
            if still and len(self._changes) == 1:
                op, change = self._changes[0]
                facts[op] = change | {"tiles": change["tiles"] + frame["tiles"]}
            self._changes.clear()
        if self._frames_since_loss is not None:
            self._frames_since_loss += 1
            facts["recovery"] = {"frames": self._frames_since_loss}
        self._frames_held += 1
        self._frames += 1
        self._wrong_frames += bool(frame["wrong_pixel"] or (self.by_effects and "unknown" in facts))
        self._blits += frame["blits"]
        self._tiles += frame["tiles"]
        return facts

    def _snapshot(self, world: World, camera: Json, png: Any, facts: Facts) -> None:
        actual, params = decode(png), self.setup.params
        size = actual.shape[1], actual.shape[0]
        plain = bool((actual == actual[0, 0]).all())
        facts["snapshot"] = {"size": list(size), "pixels": digest(actual), "plain": plain, "map": world.digest()}
        if "own-map" not in self.setup.capabilities:
            wrong_pixel = Expected(params, world.shown(), world.light, camera, size).wrong_pixel(actual)
            facts["frame"] = facts["frame"] | {"compared": "pixels", "wrong_pixel": wrong_pixel}
        facts["tally"] = {"frames_judged_by_their_real_pixels": 1}

    def _draw(self, tile_map: TileMap, camera: Json, effects: list[Effect]) -> Facts:
        host, screen = self.host, self.host.screen
        screen.pieces, screen.painted = [], None
        work = host.play(effects)
        frame: Json = {
            "viewport": self.viewport,
            "held": self._frames_held,
            "compared": None,
            "wrong_pixel": None,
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
        if painted := screen.painted or (not self.by_effects and work.painted):
            facts["unknown"] = {"call": painted, "on_screen": bool(screen.painted)}
        elif self.by_effects:
            proof = self._proof = self._proof or Proof(tile_map)
            self.offset, wrong = compare(proof, screen, allowed_offsets(camera["x"], camera["y"], *self.viewport))
            frame["compared"], frame["wrong_pixel"] = "effects", wrong
            if not (wrong or self._reuse):
                host.simplify(tile_map, self.offset)
            elif (
                self._reuse
                and not wrong
                and (reuse := self._reuse.frame(host.step, work, tile_map, proof, self.offset))
            ):
                facts["reuse"] = reuse
        if self._reuse and (painted or frame["wrong_pixel"]):
            self._reuse.forget()
        self._repeat = None if work.misuse or painted else _repeat_of(effects, work, frame)
        return facts


def _repeat_of(effects: list[Effect], work: Work, frame: Json) -> tuple[list[Effect], Json] | None:
    on_screen = [effect for effect in effects if effect[1] == SCREEN]
    if len(on_screen) == len(effects):
        return effects, frame
    # A blit that missed the screen is not in `shown`, and its source may since have grown or gone.
    if len(work.shown) < work.blits or any(blit.source.changes != blit.changes for blit in work.shown):
        return None
    return on_screen, {**frame, "bakes": 0, "creates": 0, "tiles": work.direct_tiles}

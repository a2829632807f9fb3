"""Faults of a tile renderer's cache."""

from collections import Counter, deque

from fe_conformance.sdk.chunks import Surface
from fe_reference.chunks.adapter import LargeChunks, LeanScroll, Pages, SmallChunks
from fe_reference.chunks.chunk_renderer import Chunk, ChunkRenderer
from fe_reference.chunks.page_renderer import PAGE, Key, Page, PageRenderer
from fe_reference.chunks.scroll_renderer import ScrollRenderer
from fe_reference.chunks.tile_map import HALF_HEIGHT, HALF_WIDTH, Area, Block, TileMap
from fe_reference.mutants import mutant


class Flat(LargeChunks):
    profiles = ["ram-16"]


class Elevated(LargeChunks):
    profiles = ["elevated"]


class NoOverflow(ChunkRenderer):
    def overflow(self, visible: list[Chunk], view: Area) -> set[Chunk]:
        return set()


@mutant("chunks.four-slots", "chunks.static_rebake")
class FourSlots(Flat):
    """Has four slots for 16x16 chunks, though a phone's screen shows up to eight."""

    capabilities = {"slots": {"size": 16, "count": 4}}
    renderer_class = NoOverflow

    @property
    def surface_bytes(self) -> int:
        return super().surface_bytes // 2


@mutant("chunks.sixteen-slots", "chunks.static_rebake", "chunks.blits_peak")
class SixteenSlots(SmallChunks):
    """Has 16 slots for 8x8 chunks and no plan for a 17th, which only cameras between tiles show."""

    renderer_class = NoOverflow


@mutant("chunks.box-culling", "chunks.blits_mean")
class BoxCulling(Flat):
    """Blits every chunk whose bounding box is in view, even if only an empty corner is."""

    class Renderer(ChunkRenderer):
        def visible(self, view: Area) -> list[Chunk]:
            width, height = self.slot_size
            near = super().visible(Area(view.left - width // 2, view.top, view.right + width // 2, view.bottom))
            corners = zip(near, map(self.corner, near), strict=True)
            return [
                chunk
                for chunk, (left, top) in corners
                if view.left - width < left < view.right and view.top - height < top < view.bottom
            ]

    renderer_class = Renderer


@mutant("chunks.short-margin", "chunks.picture")
class ShortMargin(Elevated):
    """Culls with a margin of 16 pixels for tall tiles, which rise 18."""

    class Renderer(ChunkRenderer):
        def visible(self, view: Area) -> list[Chunk]:
            return super().visible(view._replace(bottom=view.bottom - self.map.elevation + HALF_HEIGHT))

    renderer_class = Renderer


@mutant("chunks.no-headroom", "chunks.picture")
class NoHeadroom(Elevated):
    """Cuts off the tall tiles at the top of each chunk."""

    class Renderer(ChunkRenderer):
        def bake(self, chunk: Chunk, surface: Surface) -> None:
            super().bake(chunk, surface)
            surface.clear((0, 0, surface.width, self.map.elevation))

    renderer_class = Renderer


@mutant("chunks.wrong-order", "chunks.picture")
class WrongOrder(Elevated):
    """Blits the chunks front to back, so that ground covers the tall tiles along their borders."""

    class Renderer(ChunkRenderer):
        def visible(self, view: Area) -> list[Chunk]:
            return super().visible(view)[::-1]

    renderer_class = Renderer


@mutant("chunks.drops-overflow", "chunks.picture")
class DropsOverflow(Flat):
    """Leaves out the chunks for which it has no slot."""

    class Renderer(ChunkRenderer):
        def draw_directly(self, chunk: Chunk, view: Area) -> None:
            pass

    renderer_class = Renderer


@mutant("chunks.draws-nothing", "chunks.picture")
class DrawsNothing(Flat):
    """Stays within every budget by drawing nothing."""

    def frame(self, x: float, y: float) -> None:
        pass


@mutant("chunks.no-cache", "chunks.cached", "chunks.pan_work")
class NoCache(LeanScroll):
    """Draws every tile straight to the screen."""

    @property
    def surface_bytes(self) -> int:
        return 0


@mutant("chunks.rebakes-on-move", "chunks.pan_work", "chunks.lru")
class RebakesOnMove(Flat):
    """Bakes everything again whenever the camera has moved."""

    class Renderer(ChunkRenderer):
        camera = (0.0, 0.0)

        def draw(self, camera_x: float, camera_y: float) -> None:
            if (camera_x, camera_y) != self.camera:
                self.camera = (camera_x, camera_y)
                self.stale.update(self.baked)
            super().draw(camera_x, camera_y)

    renderer_class = Renderer


@mutant("chunks.evicts-newest", "chunks.lru")
class EvictsNewest(Flat):
    """Evicts the chunk that has only just left the view, and keeps those that left long ago."""

    class Renderer(ChunkRenderer):
        def visible(self, view: Area) -> list[Chunk]:
            self.in_view = super().visible(view)
            return self.in_view

        def free_surface(self) -> Surface:
            spare = [chunk for chunk in self.baked if chunk not in self.in_view]
            if spare:
                self.baked.move_to_end(spare[-1], last=False)
            return super().free_surface()

    renderer_class = Renderer


@mutant("chunks.leaks-surfaces", "chunks.ram")
class LeaksSurfaces(Flat):
    """Makes a new surface for each chunk, and never releases the one that it evicts."""

    class Renderer(ChunkRenderer):
        def free_surface(self) -> Surface:
            if len(self.baked) >= self.slots:
                self.baked.popitem(last=False)
            return super().free_surface()

    renderer_class = Renderer


@mutant("chunks.uses-released", "chunks.surface_use")
class UsesReleased(Flat):
    """Releases its surfaces for a new map, but keeps them in its slots."""

    class Renderer(ChunkRenderer):
        def load(self, width: int, height: int, tiles: bytearray) -> None:
            baked = self.baked.copy()
            super().load(width, height, tiles)
            self.baked = baked
            self.stale.update(baked)

    renderer_class = Renderer


@mutant("chunks.ignores-edits", "chunks.picture")
class IgnoresEdits(Flat):
    """Changes the map on an edit, but not the chunk that is baked from it."""

    class Renderer(ChunkRenderer):
        def edit(self, x: int, y: int, tile: int) -> None:
            super().edit(x, y, tile)
            self.stale.clear()

    renderer_class = Renderer


@mutant("chunks.forgets-unseen-edits", "chunks.picture")
class ForgetsUnseenEdits(Flat):
    """Forgets after each frame which chunks were edited, though some were out of view and are still cached."""

    class Renderer(ChunkRenderer):
        def draw(self, camera_x: float, camera_y: float) -> None:
            super().draw(camera_x, camera_y)
            self.stale.clear()

    renderer_class = Renderer


@mutant("chunks.edit-rebakes-all", "chunks.edit_local")
class EditRebakesAll(Flat):
    """Bakes everything again after an edit."""

    class Renderer(ChunkRenderer):
        def edit(self, x: int, y: int, tile: int) -> None:
            super().edit(x, y, tile)
            self.stale.update(self.baked)

    renderer_class = Renderer


@mutant("chunks.keeps-old-map", "chunks.picture")
class KeepsOldMap(Flat):
    """Keeps its chunks when the new map has the old one's size."""

    class Renderer(ChunkRenderer):
        def load(self, width: int, height: int, tiles: bytearray) -> None:
            if (width, height) == (self.map.width, self.map.height):
                self.map = TileMap(width, height, tiles, self.map.elevation)
            else:
                super().load(width, height, tiles)

    renderer_class = Renderer


@mutant("chunks.seams", "chunks.picture")
class Seams(Flat):
    """Rounds each chunk's position toward zero, which parts those on either side of the screen's edge by a pixel."""

    class Renderer(ChunkRenderer):
        def draw(self, camera_x: float, camera_y: float) -> None:
            screen = self.host.screen
            self.across = screen.width / 2 - (camera_x - camera_y) * HALF_WIDTH
            self.down = screen.height / 2 - (camera_x + camera_y) * HALF_HEIGHT
            super().draw(camera_x, camera_y)

        def blit(self, chunk: Chunk, view: Area) -> None:
            left, top = self.corner(chunk)
            self.host.screen.blit(self.surface_of(chunk), int(left + self.across), int(top + self.down))

    renderer_class = Renderer


@mutant("chunks.flat-repaint", "chunks.picture")
class FlatRepaint(LeanScroll):
    """Repaints only an edited tile's diamond in its scroll buffer, and not the part that rises above it."""

    profiles = ["elevated"]

    class Renderer(ScrollRenderer):
        def edit(self, x: int, y: int, tile: int) -> None:
            super().edit(x, y, tile)
            area = self.map.area_of(Block(x, y, x, y))
            self.stale[-1] = area._replace(top=area.top + self.map.elevation)

    renderer_class = Renderer


@mutant("chunks.short-edit-queue", "chunks.picture")
class ShortEditQueue(Flat):
    """Keeps only the last 16 edits that came between two frames."""

    def start(self) -> None:
        super().start()
        self.queue: deque[tuple[int, int, int]] = deque(maxlen=16)

    def load(self, width: int, height: int, tiles: bytearray) -> None:
        self.queue.clear()
        super().load(width, height, tiles)

    def edit(self, x: int, y: int, tile: int) -> None:
        self.queue.append((x, y, tile))

    def frame(self, x: float, y: float) -> None:
        while self.queue:
            super().edit(*self.queue.popleft())
        super().frame(x, y)


@mutant("chunks.byte-versions", "chunks.picture")
class ByteVersions(Flat):
    """Counts each chunk's edits in a byte, and bakes it again if that differs from the count at its last bake."""

    class Renderer(ChunkRenderer):
        def load(self, width: int, height: int, tiles: bytearray) -> None:
            self.edits: Counter[Chunk] = Counter()
            super().load(width, height, tiles)

        def edit(self, x: int, y: int, tile: int) -> None:
            super().edit(x, y, tile)
            self.edits[chunk := (x // self.size, y // self.size)] += 1
            if self.edits[chunk] % 256 == 0:
                self.stale.discard(chunk)

        def bake(self, chunk: Chunk, surface: Surface) -> None:
            self.edits[chunk] = 0
            super().bake(chunk, surface)

    renderer_class = Renderer


@mutant("chunks.byte-coordinates", "chunks.picture")
class ByteCoordinates(Flat):
    """Keeps the place of an edit in two bytes."""

    def edit(self, x: int, y: int, tile: int) -> None:
        super().edit(x % 256, y % 256, tile)


@mutant("chunks.trusts-lost-surfaces", "chunks.context_loss")
class TrustsLostSurfaces(Flat):
    """After a lost context, bakes again only the chunks of the next frame."""

    lost = False

    def lose_context(self) -> None:
        super().lose_context()
        self.lost = True

    def frame(self, x: float, y: float) -> None:
        super().frame(x, y)
        if self.lost and isinstance(self.renderer, ChunkRenderer):
            self.renderer.stale.clear()
        self.lost = False


@mutant("chunks.frozen-animation", "chunks.animation")
class FrozenAnimation(Flat):
    """An animated tile keeps the look with which it was baked."""

    def animate(self, tile: int) -> None:
        self.art = tile


@mutant("chunks.animation-rebakes-all", "chunks.animation")
class AnimationRebakesAll(Flat):
    """Bakes everything again at each step of an animation."""

    def animate(self, tile: int) -> None:
        super().animate(tile)
        self.lose_context()


@mutant("chunks.page-seam", "chunks.picture")
class PageSeam(Pages):
    """Leaves the last column of pixels of each page empty."""

    class Renderer(PageRenderer):
        def bake(self, key: Key, surface: Surface) -> Page:
            page = super().bake(key, surface)
            page.pixels[:, PAGE - 1] = 0
            return page

    renderer_class = Renderer


@mutant("chunks.drifts", "chunks.path_free")
class Drifts(Pages):
    """Rounds the camera down after a move to the right, and up after a move to the left."""

    last = 0.0

    def frame(self, x: float, y: float) -> None:
        leftward, self.last = x < self.last, x
        super().frame(x + leftward / self.params["tile_size"][0], y)


@mutant("chunks.fog-too-light", "chunks.overlay")
class FogTooLight(Pages):
    """Lets through the share of the colour that the fog should hold back."""

    def fog(self, x: int, y: int, width: int, height: int, state: str) -> None:
        alpha = self.params["fog_alphas"][state]
        self.renderer.cover(x, y, width, height, 1 - alpha if state == "seen" else alpha)


@mutant("chunks.fog-rebakes", "chunks.overlay")
class FogRebakes(Pages):
    """Bakes the terrain again when the fog changes."""

    def fog(self, x: int, y: int, width: int, height: int, state: str) -> None:
        super().fog(x, y, width, height, state)
        self.lose_context()

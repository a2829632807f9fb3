"""Draws the map from baked square chunks, and keeps those that were used last."""

from collections import OrderedDict

from fe_conformance.sdk.chunks import Host, Surface
from fe_reference.chunks.tile_map import BYTES_PER_PIXEL, HALF_HEIGHT, HALF_WIDTH, Area, Block, TileMap, view_of

Chunk = tuple[int, int]
"""Column and row."""


class ChunkRenderer:
    def __init__(self, host: Host, *, size: int, elevation: int, surface_bytes: int, max_blits: int) -> None:
        self.host = host
        self.size = size
        self.slot_size = (2 * HALF_WIDTH * size, 2 * HALF_HEIGHT * size + elevation)
        self.slots = surface_bytes // (self.slot_size[0] * self.slot_size[1] * BYTES_PER_PIXEL)
        self.max_blits = max_blits
        self.map = TileMap(0, 0, bytearray(), elevation)
        self.baked: OrderedDict[Chunk, Surface] = OrderedDict()
        """The least recently used first."""
        self.stale: set[Chunk] = set()

    def load(self, width: int, height: int, tiles: bytearray) -> None:
        self.map = TileMap(width, height, tiles, self.map.elevation)
        for surface in self.baked.values():
            surface.release()
        self.baked.clear()
        self.stale.clear()

    def edit(self, x: int, y: int, tile: int) -> None:
        self.map.tiles[y * self.map.width + x] = tile
        self.stale.add((x // self.size, y // self.size))

    def lose_context(self) -> None:
        self.stale.update(self.baked)

    def draw(self, camera_x: float, camera_y: float) -> None:
        screen = self.host.screen
        view = view_of(camera_x, camera_y, screen.width, screen.height)
        visible = self.visible(view)
        overflow = self.overflow(visible, view)
        # Marking the whole frame's chunks first means that none of them is evicted to make room for another.
        for chunk in visible:
            if chunk in self.baked and chunk not in overflow:
                self.baked.move_to_end(chunk)
        for chunk in visible:
            if chunk in overflow:
                self.draw_directly(chunk, view)
            else:
                self.blit(chunk, view)

    def visible(self, view: Area) -> list[Chunk]:
        """The chunks whose diamonds touch the view, back to front. Half of a bounding box is empty corners."""
        size, last_x, last_y = self.size, self.map.width - 1, self.map.height - 1
        block, first_column, last_column, first_depth, last_depth = self.map.reach(view)
        if block.first_x > block.last_x or block.first_y > block.last_y:
            return []
        chunks = []
        for row in range(block.first_y // size, block.last_y // size + 1):
            top = row * size
            bottom = min(top + size - 1, last_y)
            start = max(block.first_x, first_column + top, first_depth - bottom)
            end = min(block.last_x, last_column + bottom, last_depth - top)
            if start <= last_x:
                chunks += [(column, row) for column in range(start // size, end // size + 1)]
        return chunks

    def overflow(self, visible: list[Chunk], view: Area) -> set[Chunk]:
        """The chunks for which there is no slot or no blit: those that show the fewest tiles."""
        excess = len(visible) - min(self.slots, self.max_blits)
        if excess <= 0:
            return set()
        return set(sorted(visible, key=lambda chunk: len(self.map.sprites(view, 0, 0, self.block(chunk))))[:excess])

    def draw_directly(self, chunk: Chunk, view: Area) -> None:
        self.host.screen.draw_tiles(self.map.sprites(view, view.left, view.top, self.block(chunk)))

    def blit(self, chunk: Chunk, view: Area) -> None:
        left, top = self.corner(chunk)
        self.host.screen.blit(self.surface_of(chunk), left - view.left, top - view.top)

    def surface_of(self, chunk: Chunk) -> Surface:
        surface = self.baked.get(chunk)
        if surface is None:
            surface = self.baked[chunk] = self.free_surface()
            self.bake(chunk, surface)
        elif chunk in self.stale:
            self.bake(chunk, surface)
        return surface

    def free_surface(self) -> Surface:
        if len(self.baked) < self.slots:
            return self.host.create_surface(*self.slot_size)
        return self.baked.popitem(last=False)[1]

    def bake(self, chunk: Chunk, surface: Surface) -> None:
        block = self.block(chunk)
        surface.clear()
        surface.draw_tiles(self.map.sprites(self.map.area_of(block), *self.corner(chunk), block))
        self.stale.discard(chunk)

    def block(self, chunk: Chunk) -> Block:
        x, y = chunk[0] * self.size, chunk[1] * self.size
        return Block(x, y, x + self.size - 1, y + self.size - 1)

    def corner(self, chunk: Chunk) -> tuple[int, int]:
        """The top left of the chunk's surface, in map pixels."""
        column, row = chunk
        top = ((column + row) * self.size - 1) * HALF_HEIGHT - self.map.elevation
        return (column - row - 1) * self.size * HALF_WIDTH, top

"""Draws the map from one buffer of the screen's size, in which map pixels wrap around at the edges.

A move repaints only the strips that come into view, and a frame is at most four blits.
"""

from fe_conformance.sdk.chunks import Host, Surface
from fe_reference.chunks.tile_map import BYTES_PER_PIXEL, Area, Block, TileMap, view_of

_NOWHERE = Area(0, 0, 0, 0)


class ScrollRenderer:
    def __init__(self, host: Host, *, elevation: int, surface_bytes: int) -> None:
        self.host = host
        self.surface_bytes = surface_bytes
        self.map = TileMap(0, 0, bytearray(), elevation)
        self.buffer: Surface | None = None
        self.held = _NOWHERE
        """The part of the map that the buffer shows."""
        self.stale: list[Area] = []

    def load(self, width: int, height: int, tiles: bytearray) -> None:
        self.map = TileMap(width, height, tiles, self.map.elevation)
        self.held = _NOWHERE

    def edit(self, x: int, y: int, tile: int) -> None:
        self.map.tiles[y * self.map.width + x] = tile
        self.stale.append(self.map.area_of(Block(x, y, x, y)))

    def lose_context(self) -> None:
        self.held = _NOWHERE

    def draw(self, camera_x: float, camera_y: float) -> None:
        screen = self.host.screen
        view = view_of(camera_x, camera_y, screen.width, screen.height)
        buffer = self.fitted_buffer(screen.width, screen.height)
        stale, self.stale = self.stale, []
        if buffer is None:
            screen.draw_tiles(self.map.sprites(view, view.left, view.top))
            return
        if view != self.held:
            stale += self.exposed(view)
            self.held = view
        for area in stale:
            self.repaint(buffer, _overlap(area, view))
        for left, top, rect in _wrapped(view, buffer):
            screen.blit(buffer, left - view.left, top - view.top, rect)

    def fitted_buffer(self, width: int, height: int) -> Surface | None:
        """None when a buffer of this size is over the budget."""
        if self.buffer and (self.buffer.width, self.buffer.height) != (width, height):
            self.buffer.release()
            self.buffer = None
        if self.buffer is None and width * height * BYTES_PER_PIXEL <= self.surface_bytes:
            self.buffer = self.host.create_surface(width, height)
            self.held = _NOWHERE
        return self.buffer

    def exposed(self, view: Area) -> list[Area]:
        """The parts of the view that the buffer does not hold."""
        kept = _overlap(view, self.held)
        if _is_empty(kept):
            return [view]
        strips = [
            Area(view.left, view.top, view.right, kept.top),
            Area(view.left, kept.bottom, view.right, view.bottom),
            Area(view.left, kept.top, kept.left, kept.bottom),
            Area(kept.right, kept.top, view.right, kept.bottom),
        ]
        return [strip for strip in strips if not _is_empty(strip)]

    def repaint(self, buffer: Surface, area: Area) -> None:
        if _is_empty(area):
            return
        for left, top, rect in _wrapped(area, buffer):
            x, y, width, height = rect
            buffer.clear(rect)
            buffer.draw_tiles(self.map.sprites(Area(left, top, left + width, top + height), left - x, top - y), rect)


def _overlap(a: Area, b: Area) -> Area:
    return Area(max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom))


def _is_empty(area: Area) -> bool:
    return area.left >= area.right or area.top >= area.bottom


def _wrapped(area: Area, buffer: Surface) -> list[tuple[int, int, tuple[int, int, int, int]]]:
    """Cuts an area where it wraps. Each part is its corner in map pixels, and its rectangle in the buffer."""
    columns = _spans(area.left, area.right, buffer.width)
    rows = _spans(area.top, area.bottom, buffer.height)
    return [(left, top, (x, y, width, height)) for top, y, height in rows for left, x, width in columns]


def _spans(start: int, end: int, period: int) -> list[tuple[int, int, int]]:
    position = start % period
    room = period - position
    if end - start <= room:
        return [(start, position, end - start)]
    return [(start, position, room), (start + room, 0, end - start - room)]

"""The map around the viewport, coloured by where each part of the frame came from."""

import numpy as np
from numpy.typing import NDArray

from fe_conformance.observers.chunks.geometry import HALF_HEIGHT, HALF_WIDTH, moved
from fe_conformance.observers.chunks.pieces import BACKDROP, Batch, Piece
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_viewer.scenes.chunks.notes import Note
from fe_viewer.toolkit import Box, Canvas, Colour, Point, legend, paint, panel, ring
from fe_viewer.toolkit.palette import FAULT, GREY, INK, MUTED, ORANGE, PURPLE, SKY, WHITE, mix, tint

_HOLE, _UNUSED, _CACHED, _BAKED, _DIRECT, _BORDER = range(6)
# Room on each side of the viewport for most of a 16x16 chunk.
_MARGIN = (640, 330)
_MOST_LABELS = 24

Indexes = NDArray[np.intp]


def draw_overview(
    canvas: Canvas, box: Box, note: Note, title: str, *, blame: str, edited: tuple[int, int] | None
) -> None:
    """`blame` is "baked", "direct" or "blits", for the kind of work that is at fault, or else empty."""
    room = panel(canvas, box, title)
    if note.map is None:
        canvas.label(room, "No map is loaded yet.", MUTED, align="centre")
        return
    key, room = room.cut_bottom(16, gap=4)
    plot = _Plot(room, note, note.map)
    colours: list[Colour] = [
        WHITE,
        tint(GREY, 0.65),
        tint(SKY, 0.35),
        tint(FAULT, 0.25) if blame == "baked" else tint(ORANGE, 0.35),
        tint(FAULT, 0.25) if blame == "direct" else PURPLE,
    ]
    sources, labels = plot.sources(note)
    shaded = [*colours, INK, *(mix(colour, WHITE, 0.22) for colour in colours), INK]
    canvas.image(room, paint(sources + (_BORDER + 1) * ((plot.x + plot.y) & 1), shaded))
    with canvas.clipped(room):
        left, top = plot.point(-note.offset[0], -note.offset[1])
        screen = Box(left, top, note.view[2] / plot.zoom, note.view[3] / plot.zoom)
        canvas.rect(screen.inset(-2), outline=WHITE, width=5)
        canvas.rect(screen.inset(-1), outline=INK, width=3)
        _tag(canvas, (screen.centre[0], screen.y - 12), f"screen {note.view[2]}x{note.view[3]}", INK, WHITE)
        for at, count, number, baked in labels if len(note.blits) <= _MOST_LABELS else ():
            text = f"blit {count}" if blame == "blits" else f"#{number}" + " baked" * baked
            _tag(canvas, at, text, WHITE, INK)
        if edited:
            at = plot.point((edited[0] - edited[1]) * HALF_WIDTH, (edited[0] + edited[1]) * HALF_HEIGHT)
            ring(canvas, Box(*at, 0, 0).inset(-2), INK)
            _tag(canvas, (at[0], at[1] - 18), "edit", INK, WHITE)
    canvas.hover(room, plot.describe)
    names = ["map", "from the cache", "baked in this frame", "drawn directly"]
    legend(canvas, key, list(zip(colours[1:], names, strict=True)))


def _tag(canvas: Canvas, at: Point, text: str, fill: Colour, ink: Colour) -> None:
    box = Box(*at, 0, 0).inset(-canvas.measure(text, size=11, style="bold") / 2 - 4, -8)
    canvas.rect(box, fill, INK)
    canvas.label(box, text, ink, size=11, style="bold", align="centre")


class _Plot:
    """The tile under each point of the panel."""

    def __init__(self, room: Box, note: Note, tile_map: TileMap) -> None:
        self.room, self.map = room, tile_map
        _, _, width, height = note.view
        self.zoom = max((width + 2 * _MARGIN[0]) / room.w, (height + 2 * _MARGIN[1]) / room.h)
        self.left = width / 2 - note.offset[0] - room.w / 2 * self.zoom
        self.top = height / 2 - note.offset[1] - room.h / 2 * self.zoom
        across = (self.left + np.arange(int(room.w))[None, :] * self.zoom).astype(np.intp)
        down = (self.top + np.arange(int(room.h))[:, None] * self.zoom).astype(np.intp)
        self.x, self.y = _tile_at(across, down)
        self.cells = self._cells(self.x, self.y)

    def point(self, across: float, down: float) -> Point:
        return self.room.x + (across - self.left) / self.zoom, self.room.y + (down - self.top) / self.zoom

    def describe(self, x: float, y: float) -> str | None:
        at = min(int(y - self.room.y), self.x.shape[0] - 1), min(int(x - self.room.x), self.x.shape[1] - 1)
        tile_x, tile_y = int(self.x[at]), int(self.y[at])
        if 0 <= tile_x < self.map.width and 0 <= tile_y < self.map.height:
            return f"tile ({tile_x}, {tile_y}): type {self.map.types[tile_y, tile_x]}"
        return None

    def sources(self, note: Note) -> tuple[NDArray[np.uint8], list[tuple[Point, int, int, bool]]]:
        """Each point's colour, and for each blit a place for its label, its count, its surface and if it was baked."""
        kinds = np.pad(self.map.types != 0, 1).astype(np.uint8).ravel()
        owners = np.zeros(kinds.size, np.uint8)
        blitted = {id(piece): index for index, blit in enumerate(note.blits) for piece in blit.pieces}
        regions = []
        centres: dict[int, Point] = {}
        for piece in note.screen or ():
            index, art = blitted.get(id(piece)), piece[4]
            if isinstance(art, Batch):
                cells = self._cells_of(art, piece, note)
                kinds[cells] = _DIRECT if index is None else _BAKED if piece[7] == note.stamp else _CACHED
                owners[cells] = 0 if index is None else index % 255 + 1
            elif art is not BACKDROP:
                regions.append(moved(piece[:4], -note.offset[0], -note.offset[1]))
            if index is not None and index not in centres:
                left, top, right, bottom = moved(art.bounds, *piece[5:7]) if isinstance(art, Batch) else piece[:4]
                x, y = self.point((left + right) / 2 - note.offset[0], (top + bottom) / 2 - note.offset[1])
                inner = self.room.inset(36, 10)
                centres[index] = min(max(x, inner.x), inner.right), min(max(y, inner.y), inner.bottom)
        sources, owner = kinds.take(self.cells), owners.take(self.cells)
        for left, top, right, bottom in regions:
            (x0, y0), (x1, y1) = (self.point(*corner) for corner in ((left, top), (right, bottom)))
            part = sources[int(y0 - self.room.y) : int(y1 - self.room.y), int(x0 - self.room.x) : int(x1 - self.room.x)]
            part[part == _UNUSED] = _CACHED
        sources[1:][(owner[1:] != owner[:-1]) & (sources[1:] != _HOLE) & (sources[:-1] != _HOLE)] = _BORDER
        return sources, [
            (
                at,
                index + 1,
                note.blits[index].source.number,
                any(it[7] == note.stamp for it in note.blits[index].pieces),
            )
            for index, at in centres.items()
        ]

    def _cells(self, x: Indexes, y: Indexes) -> Indexes:
        """Indexes into the map with a border of one tile, on which all that is off the map falls."""
        width, height = self.map.width, self.map.height
        cells: Indexes = (y.clip(-1, height) + 1) * (width + 2) + x.clip(-1, width) + 1
        return cells

    def _cells_of(self, batch: Batch, piece: Piece, note: Note) -> Indexes:
        tiles = batch.tiles.T
        x, y = _tile_at(tiles[:, 1] + piece[5] - note.offset[0], tiles[:, 2] + piece[6] - note.offset[1])
        drawn = (tiles[:, 0] != 0) & (x >= 0) & (x < self.map.width) & (y >= 0) & (y < self.map.height)
        return self._cells(x[drawn], y[drawn])


def _tile_at(across: Indexes, down: Indexes) -> tuple[Indexes, Indexes]:
    return (2 * down + (across + HALF_WIDTH)) >> 6, (2 * down - (across - HALF_WIDTH)) >> 6

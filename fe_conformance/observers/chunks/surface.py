"""One surface, as rebuilt from the effects on it."""

from fe_conformance.errors import AdapterFault
from fe_conformance.observers.chunks.compositor import composite
from fe_conformance.observers.chunks.geometry import Box, area
from fe_conformance.observers.chunks.pieces import BACKDROP, Bitmap, Piece, inside, outside
from fe_conformance.observers.chunks.tile_map import TileMap

BYTES_PER_PIXEL = 4

# With more pieces than this, a surface is quicker to handle as pixels.
MAX_PIECES = 256
# A surface with more pixels than this stays in pieces, so that a wild size cannot exhaust the harness's memory.
_MAX_BITMAP = 1 << 26
_MAX_PIECES_OF_A_GIANT = 20_000


class Surface:
    __slots__ = ("box", "changes", "number", "painted", "pieces", "rise")

    def __init__(self, number: int, rise: tuple[int, ...]) -> None:
        self.number = number
        self.rise = rise
        self.box: Box = (0, 0, 0, 0)
        self.pieces: list[Piece] = []
        self.painted: str | None = None
        """The call that left its pixels unknown, if one has."""
        self.changes = 0
        """Grows whenever its pixels may have changed."""

    @property
    def bytes(self) -> int:
        return area(self.box) * BYTES_PER_PIXEL

    def resize(self, width: int, height: int) -> None:
        self.box = (0, 0, width, height) if width > 0 and height > 0 else (0, 0, 0, 0)
        self.pieces, self.painted = [], None
        self.changes += 1

    def clear(self, box: Box) -> None:
        self.pieces = outside(self.pieces, box)
        self.changes += 1
        if box == self.box:
            self.painted = None

    def paint(self, call: str) -> None:
        self.painted = self.painted or call
        self.changes += 1

    def draw(self, pieces: list[Piece]) -> None:
        """The pieces must lie within the surface."""
        for piece in pieces:
            if piece[4] is BACKDROP:
                # Dropping what is hidden keeps the pieces few, and the backdrops apart for `simplify`.
                self.pieces = outside(self.pieces, piece[:4])
            self.pieces.append(piece)
        self.changes += 1
        if len(self.pieces) > MAX_PIECES:
            self._flatten()

    def simplify(self, box: Box, tile_map: TileMap, x: int, y: int) -> None:
        """Takes in that the box looks just like the map with tile (0, 0) at (x, y). No pixel changes.

        A scroll buffer gains a strip with each frame, and this puts one piece in place of them all.
        """
        backdrop = 0
        for piece in inside(self.pieces, box):
            if piece[4] is BACKDROP:
                backdrop += area(piece[:4])
            elif isinstance(piece[4], Bitmap) and piece[4].has_backdrop:
                return
        # Looks do not tell a transparent hole from an opaque one, so the box must have only one kind.
        if backdrop in (0, area(box)):
            self.pieces = outside(self.pieces, box)
            if backdrop:
                self.pieces.append((*box, BACKDROP, 0, 0, 0))
            self.pieces.append((*box, tile_map, x, y, 0))

    def _flatten(self) -> None:
        if area(self.box) <= _MAX_BITMAP:
            self.pieces = [(*self.box, Bitmap(composite(self.pieces, self.box, self.rise)), 0, 0, 0)]
        elif len(self.pieces) > _MAX_PIECES_OF_A_GIANT:
            raise AdapterFault(
                f"Surface {self.number} is {self.box[2]}x{self.box[3]} pixels and holds over "
                f"{_MAX_PIECES_OF_A_GIANT:,} separate drawings, which is more than the harness can follow"
            )

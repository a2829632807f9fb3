"""Correct renderers that are built unlike the reference, and then some that do too little."""

import io
import math
from collections import OrderedDict

import numpy as np
from PIL import Image

from fe_conformance.sdk.chunks import ChunksAdapter
from fe_reference.chunks.adapter import Pages as ReferencePages


class Base(ChunksAdapter):
    def load(self, width, height, tiles):
        self.width, self.height, self.tiles = width, height, tiles
        self.forget()

    def edit(self, x, y, tile):
        self.tiles[y * self.width + x] = tile
        across, down = (x - y) * 32, (x + y) * 16
        self.spoil(x, y, (across - 32, down - 16 - self.params["elevation"], across + 32, down + 16))

    def offset(self, x, y):
        screen = self.host.screen
        return screen.width / 2 - (x - y) * 32, screen.height / 2 - (x + y) * 16

    def near(self, left, top, right, bottom):
        """Back to front, with a few tiles too many."""
        for depth in range(max(0, top // 16), (bottom + self.params["elevation"] + 15) // 16 + 1):
            for column in range(left // 32, (right + 31) // 32 + 1):
                x, y = (depth + column) // 2, (depth - column) // 2
                if (depth + column) % 2 == 0 and 0 <= x < self.width and 0 <= y < self.height:
                    yield self.tiles[y * self.width + x], column * 32, depth * 16

    def paint(self, surface, box, dx, dy, clip=None):
        for tile, x, y in self.near(*box):
            if tile:
                surface.draw_tile(tile, x + dx, y + dy, clip)

    def fits(self, pixels):
        return pixels * 4 + self.params["width"] * self.params["height"] <= self.params["ram_bytes"]


class SelfCopy(Base):
    """One buffer that is scrolled by copying it onto itself, rounds the camera up, and repairs edits at once."""

    buffers = 1

    def start(self):
        self.buffer = self.host.create_surface(0, 0)
        self.corner = None

    def forget(self):
        self.corner = None

    def spoil(self, x, y, box):
        if self.corner:
            self.repaint(*box)

    def repaint(self, left, top, right, bottom):
        if left < right and top < bottom:
            rect = (left - self.corner[0], top - self.corner[1], right - left, bottom - top)
            self.wipe(rect)
            self.paint(self.buffer, (left, top, right, bottom), -self.corner[0], -self.corner[1], rect)

    def wipe(self, rect):
        self.buffer.clear(rect)

    def scroll(self, dx, dy):
        self.buffer.copy(self.buffer, dx, dy)

    def fit(self, width, height):
        self.buffer.resize(width, height)

    def frame(self, x, y):
        screen = self.host.screen
        width, height = screen.width, screen.height
        left, top = (-math.ceil(value) for value in self.offset(x, y))
        if not self.fits(width * height * self.buffers):
            self.paint(screen, (left, top, left + width, top + height), -left, -top)
            return
        if (self.buffer.width, self.buffer.height) != (width, height):
            self.fit(width, height)
            self.corner = None
        old, self.corner = self.corner, (left, top)
        if old is None or abs(old[0] - left) >= width or abs(old[1] - top) >= height:
            self.repaint(left, top, left + width, top + height)
        elif old != self.corner:
            self.scroll(old[0] - left, old[1] - top)
            self.repaint(left, top, old[0], top + height)
            self.repaint(old[0] + width, top, left + width, top + height)
            self.repaint(left, top, left + width, old[1])
            self.repaint(left, old[1] + height, left + width, top + height)
        screen.fill()
        screen.blit(self.buffer, 0, 0)


class OpaqueSelfBlit(SelfCopy):
    """Paints the backdrop under its tiles, so that an ordinary blit can scroll it."""

    def wipe(self, rect):
        self.buffer.fill(rect)

    def scroll(self, dx, dy):
        self.buffer.blit(self.buffer, dx, dy)


class PingPong(SelfCopy):
    """Scrolls by blitting one buffer onto another."""

    profiles = ["ram-16", "ram-8", "elevated"]
    buffers = 2

    def start(self):
        super().start()
        self.spare = self.host.create_surface(0, 0)

    def fit(self, width, height):
        self.spare.resize(0, 0)
        self.buffer.resize(width, height)
        self.spare.resize(width, height)

    def scroll(self, dx, dy):
        self.spare.clear()
        self.spare.blit(self.buffer, dx, dy)
        self.buffer, self.spare = self.spare, self.buffer


class Pages(Base):
    """Square pages in one surface that is made at start-up. Tiles straddle pages, and blits have fractions."""

    profiles = ["ram-16", "elevated"]
    side, count = 512, 12

    def start(self):
        self.atlas = self.host.create_surface(self.side * self.count, self.side)

    def forget(self):
        self.pages = OrderedDict()
        self.stale = set()

    def covering(self, left, top, right, bottom):
        rows = range(top // self.side, (bottom - 1) // self.side + 1)
        return [(column, row) for row in rows for column in range(left // self.side, (right - 1) // self.side + 1)]

    def spoil(self, x, y, box):
        self.stale.update(self.covering(*box))

    def frame(self, x, y):
        screen, side = self.host.screen, self.side
        across, down = self.offset(x, y)
        left, top = -math.floor(across + 0.5), -math.floor(down + 0.5)
        for page in self.covering(left, top, left + screen.width, top + screen.height):
            if page not in self.pages:
                self.pages[page] = len(self.pages) if len(self.pages) < self.count else self.pages.popitem(False)[1]
                self.stale.add(page)
            self.pages.move_to_end(page)
            slot, page_x, page_y = (self.pages[page] * side, 0, side, side), page[0] * side, page[1] * side
            if page in self.stale:
                self.stale.remove(page)
                self.atlas.clear(slot)
                self.paint(self.atlas, (page_x, page_y, page_x + side, page_y + side), slot[0] - page_x, -page_y, slot)
            screen.blit(self.atlas, page_x + across, page_y + down, slot)


class PlainLru(Base):
    """Chunks of 15 tiles, evicted as the frame goes, each on a new surface, and culled by their tiles."""

    profiles = ["ram-16", "elevated"]
    capabilities = {"slots": {"size": 15, "count": 9}}
    size, count = 15, 9

    def start(self):
        self.chunks = OrderedDict()

    def forget(self):
        while self.chunks:
            self.chunks.popitem()[1].release()

    def spoil(self, x, y, box):
        if surface := self.chunks.pop((x // self.size, y // self.size), None):
            surface.release()

    def frame(self, x, y):
        screen, size, elevation = self.host.screen, self.size, self.params["elevation"]
        across, down = (math.floor(value) for value in self.offset(x, y))
        near = self.near(-across, -down, screen.width - across, screen.height - down)
        for chunk in sorted({((2 * b + a) // 64 // size, (2 * b - a) // 64 // size) for _, a, b in near}):
            first_x, first_y = chunk[0] * size, chunk[1] * size
            left, top = (first_x - first_y - size) * 32, (first_x + first_y - 1) * 16 - elevation
            if chunk not in self.chunks:
                if len(self.chunks) == self.count:
                    self.chunks.popitem(False)[1].release()
                surface = self.chunks[chunk] = self.host.create_surface(size * 64, size * 32 + elevation)
                for i in range(first_x, min(first_x + size, self.width)):
                    for j in range(first_y, min(first_y + size, self.height)):
                        surface.draw_tile(self.tiles[j * self.width + i], (i - j) * 32 - left, (i + j) * 16 - top)
            self.chunks.move_to_end(chunk)
            screen.blit(self.chunks[chunk], left + across, top + down)


class BlitsABlank(ChunksAdapter):
    """Right wherever the camera is off the map."""

    capabilities = {"slots": {"size": 16, "count": 8}}
    blits = 1

    def start(self):
        self.blank = self.host.create_surface(64, 64)

    def load(self, width, height, tiles):
        pass

    def edit(self, x, y, tile):
        pass

    def frame(self, x, y):
        for _ in range(self.blits):
            self.host.screen.blit(self.blank, 0, 0)


class Captioned(SelfCopy):
    """Writes over the map in a few frames."""

    def frame(self, x, y):
        super().frame(x, y)
        if x < 0:
            self.host.screen.paint("fillText")


class BlitsManyBlanks(BlitsABlank):
    """Over the limit only in frames that are wrong."""

    def frame(self, x, y):
        self.blits = 9 if x > 0 else 1
        super().frame(x, y)


class Unreported(ReferencePages):
    capabilities = {"pixels": {}}


class ReportsNothing(ReferencePages):
    """Claims that its draws are counted."""

    capabilities = {"pixels": {"effects": "counted"}}

    def frame(self, x, y):
        super().frame(x, y)
        self.session.effects.clear()


class OwnMap(ReferencePages):
    capabilities = {"pixels": {"effects": "counted"}, "own-map": {}}

    def start(self):
        super().start()
        random = np.random.default_rng(0)
        Image.fromarray(random.integers(1, 256, (32, 96, 4), np.uint8)).save(art := io.BytesIO(), "PNG")
        tiled = {"width": 48, "height": 36, "tilewidth": 32, "tileheight": 32, "orientation": "orthogonal"}
        tiled |= {"layers": [{"data": random.integers(1, 4, 48 * 36)}], "tilesets": [{"columns": 3}]}
        self.load_assets(tiled, art.getvalue())


class OwnMapBlank(OwnMap):
    def screenshot(self):
        self.renderer.shown.clear()
        return super().screenshot()


class IgnoresRatio(Unreported):
    def start(self):
        super().start()
        self.renderer.pixel_ratio = 1

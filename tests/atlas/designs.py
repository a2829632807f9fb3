"""Clients that are correct and unlike the reference, and then some that do too little."""

import math
from itertools import pairwise

import numpy as np

from fe_conformance.sdk.atlas import AtlasAdapter


class Plain(AtlasAdapter):
    """Colours on arrival into one surface, asks at every `go`, and sets a timer for each "Pending"."""

    capabilities = ["resize"]

    def start(self):
        self.viewport = self.params["viewport"]
        self.field = self.params["first_field"]
        self.view = self.shown = self.surface = None

    def resize(self, width, height):
        self.viewport = width, height

    def go(self, body, step, x, y):
        spacing = self.params["spacings"][step]
        self.spot = x, y
        self.view = body, step, (int(x // spacing * spacing), int(y // spacing * spacing))
        self.moved()

    def moved(self):
        self.ask(self.view)

    def ask(self, view):
        self.network.request(*view, self.extent(view[1]))

    def ratio(self, step):
        return {0: 5, len(self.params["spacings"]) - 1: 10}.get(step, 1)

    def extent(self, step, spare=0):
        largest = self.params["max_width"], self.params["max_height"]
        return [min(math.ceil(self.viewport[axis] / self.ratio(step)) + spare, largest[axis]) for axis in (0, 1)]

    def show(self, field):
        self.field = field
        if self.shown:
            self.swap(*self.shown)

    def receive(self, body_id, step_index, center, status, canvas):
        self.take((body_id, step_index, center), status, canvas)

    def take(self, view, status, canvas):
        if view == self.view and status == "Pending":
            self.pending(view)
        elif view == self.view and canvas:
            self.swap(view, canvas)

    def pending(self, view):
        self.clock.after(50, lambda: view == self.view and self.ask(view))

    def pixels(self, canvas):
        palette = self.params["palettes"][self.field]
        colours = np.array([list(bytes.fromhex(colour[1:] + "ff")) for colour in palette["colors"]], np.uint8)
        numbers = (np.array(canvas["fields"][self.field], np.int64) - palette["low"]) // palette["band"]
        return colours[numbers.clip(0, len(colours) - 1)].reshape(canvas["height"], canvas["width"], 4)

    def swap(self, view, canvas):
        self.shown = view, canvas
        self.discard(self.surface)
        self.surface = self.display.surface(canvas["width"], canvas["height"])
        self.surface.upload(self.pixels(canvas).tobytes())

    def discard(self, surface):
        if surface:
            surface.free()

    def placement(self):
        """The top left corner, and the pixels per cell."""
        view, canvas = self.shown
        ratio = self.ratio(view[1])
        return (
            (self.viewport[0] - canvas["width"] * ratio) / 2,
            (self.viewport[1] - canvas["height"] * ratio) / 2,
            ratio,
        )

    def frame(self):
        if self.shown:
            self.draw(*self.placement())
            self.annotate(*self.placement())

    def draw(self, x, y, ratio):
        self.display.blit(self.surface, (x, y, self.surface.width * ratio, self.surface.height * ratio))

    def annotate(self, x, y, ratio):
        """Through the corners of the cells."""
        (_, step, center), canvas = self.shown
        scale = ratio / self.params["spacings"][step]
        x, y = x + canvas["width"] // 2 * ratio, y + canvas["height"] // 2 * ratio
        for kind in ("course", "cliff"):
            for line in canvas[f"{kind}s"]:
                self.line(kind, [(x + (a - center[0]) * scale, y + (b - center[1]) * scale) for a, b in line["points"]])

    def line(self, kind, points):
        self.display.polyline(kind, points)


class Polling(Plain):
    """Has no timers and does everything in frames. It waits for the player to stop, with one request in flight."""

    def start(self):
        super().start()
        self.inbox, self.asked, self.flying, self.pause, self.due = [], None, False, None, None

    def moved(self):
        self.pause, self.due = 300, None

    def receive(self, body_id, step_index, center, status, canvas):
        self.inbox.append(((body_id, step_index, center), status, canvas))

    def frame(self):
        for view, status, canvas in self.inbox:
            self.flying = False
            if view == self.asked and canvas:
                self.swap(view, canvas)
            elif status == "Pending" and self.pause is None and self.due is None:
                self.pause = 5000
        self.inbox.clear()
        if self.pause is not None:
            self.pause, self.due = None, self.clock.now + self.pause
        if self.due is not None and self.clock.now >= self.due and not self.flying:
            self.due, self.flying, self.asked = None, True, self.view
            self.ask(self.view)
        super().frame()


class Hoarding(Plain):
    """Keeps every canvas, stale ones too, fetches a neighbour ahead, and never asks for what is on its way."""

    def start(self):
        super().start()
        self.kept, self.flying = {}, set()

    def moved(self):
        body, step, (x, y) = self.view
        self.ask((body, step, (x + self.params["spacings"][step], y)))
        self.ask(self.view)
        if self.view in self.kept:
            self.swap(self.view, self.kept[self.view])

    def ask(self, view):
        if view not in self.kept and view not in self.flying:
            self.flying.add(view)
            super().ask(view)

    def take(self, view, status, canvas):
        self.flying.discard(view)
        if canvas:
            self.kept[view] = canvas
        super().take(view, status, canvas)


class Tiled(Plain):
    """Uploads a quarter a frame into tiles, and swaps when all are there. Its lines come two frames late, in pieces."""

    def start(self):
        super().start()
        self.coming, self.age, self.made, self.tiles = None, 0, [], []

    def show(self, field):
        self.field = field
        if self.coming or self.shown:
            self.swap(*(self.coming or self.shown))

    def swap(self, view, canvas):
        for _, _, tile in self.made if self.coming else ():
            tile.free()
        self.coming, self.made, pixels = (view, canvas), [], self.pixels(canvas)
        rows, columns = canvas["height"] // 2, canvas["width"] // 2
        self.to_make = [
            (left, top, pixels[top:bottom, left:right])
            for top, bottom in pairwise((0, rows, None))
            for left, right in pairwise((0, columns, None))
        ]

    def frame(self):
        if self.coming:
            left, top, pixels = self.to_make.pop()
            surface = self.display.surface(pixels.shape[1], pixels.shape[0])
            surface.upload(pixels.tobytes())
            self.made.append((left, top, surface))
            if not self.to_make:
                self.age *= self.shown is not None and self.shown[0] == self.coming[0]
                for _, _, tile in self.tiles:
                    tile.free()
                self.shown, self.coming, self.tiles = self.coming, None, self.made
        super().frame()

    def draw(self, x, y, ratio):
        for left, top, tile in self.tiles:
            self.display.blit(tile, (x + left * ratio, y + top * ratio, tile.width * ratio, tile.height * ratio))

    def annotate(self, x, y, ratio):
        self.age += 1
        if self.age > 2:
            super().annotate(x, y, ratio)

    def line(self, kind, points):
        for piece in pairwise(reversed(points)):
            self.display.polyline(kind, piece)


class Rounded(Tiled):
    """Draws at a ratio that is not whole, with the tiles' edges rounded to pixels."""

    def ratio(self, step):
        return {5: 3.7, 10: 8.3, 1: 1}[super().ratio(step)]

    def extent(self, step):
        return super().extent(step, spare=1)

    def draw(self, x, y, ratio):
        for left, top, tile in self.tiles:
            x0, x1 = (round(x + cells * ratio + 0.01) for cells in (left, left + tile.width))
            y0, y1 = (round(y + cells * ratio + 0.01) for cells in (top, top + tile.height))
            self.display.blit(tile, (x0, y0, x1 - x0, y1 - y0))


class Gliding(Plain):
    """Asks for a margin, pans by parts of a cell, magnifies the old canvas while it waits, and reuses one surface."""

    def extent(self, step):
        return super().extent(step, spare=5)

    def swap(self, view, canvas):
        self.shown = view, canvas
        self.surface = self.surface or self.display.surface(self.viewport[0] + 9, self.viewport[1] + 9)
        self.surface.upload(self.pixels(canvas).tobytes(), (2, 1, canvas["width"], canvas["height"]))

    def placement(self):
        (view, canvas), (x, y, ratio) = self.shown, super().placement()
        if view != self.view:
            return x - canvas["width"] * ratio, y - canvas["height"] * ratio, 3 * ratio
        scale = ratio / self.params["spacings"][view[1]]
        return x - (self.spot[0] - view[2][0]) * scale, y - (self.spot[1] - view[2][1]) * scale, ratio

    def draw(self, x, y, ratio):
        """Only the cells that reach the screen."""
        left, top = max(0, int(-x / ratio)), max(0, int(-y / ratio))
        width = min(self.shown[1]["width"], math.ceil((self.viewport[0] - x) / ratio)) - left
        height = min(self.shown[1]["height"], math.ceil((self.viewport[1] - y) / ratio)) - top
        to = x + left * ratio, y + top * ratio, width * ratio, height * ratio
        self.display.blit(self.surface, to, (2 + left, 1 + top, width, height))


class Stacking(Plain):
    """Always asks for the largest extent, and leaves the canvas before under the new one."""

    capabilities = []
    under = None

    def extent(self, step):
        return self.params["max_width"], self.params["max_height"]

    def swap(self, view, canvas):
        super().discard(self.under and self.under[0])
        self.under = self.shown and (self.surface, self.placement())
        super().swap(view, canvas)

    def discard(self, surface):
        pass

    def draw(self, x, y, ratio):
        if self.under:
            surface, (left, top, old) = self.under
            self.display.blit(surface, (left, top, surface.width * old, surface.height * old))
        super().draw(x, y, ratio)


class NeverAsks(Plain):
    def moved(self):
        pass


class NeverDraws(Plain):
    def frame(self):
        pass


class NeverRepeats(Plain):
    def pending(self, view):
        pass


class KeepsTheFirst(Plain):
    def take(self, view, status, canvas):
        if not (self.shown and canvas):
            super().take(view, status, canvas)


class AllGrey(Plain):
    def pixels(self, canvas):
        return np.full((canvas["height"], canvas["width"], 4), (90, 90, 90, 255), np.uint8)


class OneWrongCell(Plain):
    def pixels(self, canvas):
        pixels = super().pixels(canvas)
        pixels[3, 3, 0] ^= 1
        return pixels


class UpsideDown(Plain):
    def pixels(self, canvas):
        return super().pixels(canvas)[::-1]


class MissingTile(Tiled):
    def draw(self, x, y, ratio):
        whole, self.tiles = self.tiles, self.tiles[:3]
        super().draw(x, y, ratio)
        self.tiles = whole


class OverwritesInPlace(Plain):
    """Half of the surface that is on the screen, in the frame before the rest."""

    rest = None

    def swap(self, view, canvas):
        if not self.surface or (self.surface.width, self.surface.height) != (canvas["width"], canvas["height"]):
            self.rest = None
            return super().swap(view, canvas)
        self.shown, pixels, rows = (view, canvas), self.pixels(canvas), canvas["height"] // 2
        self.surface.upload(pixels[:rows].tobytes(), (0, 0, canvas["width"], rows))
        self.rest = pixels[rows:].tobytes(), (0, rows, canvas["width"], canvas["height"] - rows)
        return None

    def frame(self):
        super().frame()
        if self.rest:
            self.surface.upload(*self.rest)
            self.rest = None


class OffCentre(Plain):
    def placement(self):
        x, y, ratio = super().placement()
        return x + 30, y, ratio


class LateLines(Tiled):
    def annotate(self, x, y, ratio):
        self.age += 1
        if self.age > 3:
            Plain.annotate(self, x, y, ratio)


class FloodsAfterAPause(Plain):
    since = None

    def pending(self, view):
        self.since = self.clock.now

    def frame(self):
        if self.since is not None and self.clock.now >= self.since + 50:
            self.ask(self.view)
        super().frame()


class Hasty(Plain):
    """Waits for the player to stop, and then pauses for only 20 ms after "Pending"."""

    timer = None

    def moved(self):
        self.clock.cancel(self.timer)
        self.timer = self.clock.after(500, super().moved)

    def pending(self, view):
        self.clock.after(20, lambda: view == self.view and self.ask(view))


class SinglePrecision(Plain):
    def go(self, body, step, x, y):
        super().go(body, step, float(np.float32(x)), float(np.float32(y)))


class AnyErrorEndsTheWait(Plain):
    """An error is not checked against the current request."""

    def moved(self):
        self.failed = False
        super().moved()

    def take(self, view, status, canvas):
        self.failed |= status == "Error"
        if not (self.failed and canvas):
            super().take(view, status, canvas)


class TimerOutlivesItsView(Plain):
    def pending(self, view):
        self.clock.after(200, lambda: self.ask(self.view))


class AnyReplyStopsTheRepeat(Plain):
    timer = None

    def take(self, view, status, canvas):
        self.clock.cancel(self.timer)
        super().take(view, status, canvas)

    def pending(self, view):
        self.timer = self.clock.after(50, lambda: view == self.view and self.ask(view))


class Idle(NeverAsks, NeverDraws):
    pass


class NoShow(Plain):
    show = AtlasAdapter.show


class IgnoresShow(Plain):
    def show(self, field):
        pass


class OneViewport(Plain):
    capabilities = []

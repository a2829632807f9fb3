"""Draws real pixels from a Tiled map and its tile set, in either projection, through square pages of the map."""

import io
from collections import OrderedDict
from math import floor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fe_conformance.sdk.chunks import Host, Surface

Pixels = NDArray[np.uint8]
Key = tuple[int, int]

PAGE = 256


class Page(NamedTuple):
    surface: Surface
    """Stands for it in the host, which counts the memory and the draws."""
    pixels: Pixels


class PageRenderer:
    def __init__(self, host: Host, *, zoom: float, pixel_ratio: float, surface_bytes: int) -> None:
        self.host, self.zoom, self.pixel_ratio = host, zoom, pixel_ratio
        self.slots = max(surface_bytes // (4 * PAGE * PAGE), 1)
        self.pages: OrderedDict[Key, Page] = OrderedDict()
        """The least recently used first."""
        self.stale: set[Key] = set()
        self.shown: list[tuple[Key, Pixels]] = []
        self.corner = 0, 0

    def load(self, tiled: dict[str, Any], tileset: bytes) -> None:
        self.width, self.height = tiled["tilewidth"], tiled["tileheight"]
        self.isometric = tiled["orientation"] == "isometric"
        self.types = np.array(tiled["layers"][0]["data"], np.uint8).reshape(tiled["height"], tiled["width"])
        self.art = np.hsplit(np.asarray(Image.open(io.BytesIO(tileset))), tiled["tilesets"][0]["columns"])
        self.covers = [art[..., 3:] > 0 for art in self.art]
        ys, xs = np.indices(self.types.shape)
        across, down = self.centre(xs, ys)
        self.lefts, self.tops = across - self.width // 2, down + self.height // 2 - len(self.art[0])
        self.fog = np.zeros(self.types.shape)
        """How much of each tile is darkened."""
        self.lose_context()

    def centre(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Map pixels start at the first tile's corner, so that square tiles do not straddle pages."""
        if self.isometric:
            return (x - y) * (self.width // 2), (x + y) * (self.height // 2)
        return x * self.width + self.width // 2, y * self.height + self.height // 2

    def edit(self, x: int, y: int, tile: int) -> None:
        self.types[y, x] = tile
        self.stale.update(_covering(self.lefts[y, x], self.tops[y, x], self.width, len(self.art[0])))

    def cover(self, x: int, y: int, width: int, height: int, alpha: float) -> None:
        self.fog[y : y + height, x : x + width] = alpha

    def lose_context(self) -> None:
        self.stale = set(self.pages)

    def draw(self, camera_x: float, camera_y: float) -> None:
        screen, (across, down) = self.host.screen, self.centre(camera_x, camera_y)
        width, height = screen.width / self.zoom, screen.height / self.zoom
        self.corner = floor(across - width / 2), floor(down - height / 2)
        self.shown = []
        keys = _covering(*self.corner, width, height)
        for key in self.pages.keys() & keys:
            self.pages.move_to_end(key)
        for key in keys:
            page = self.page(key)
            screen.blit(page.surface, 0, 0)
            self.shown.append((key, page.pixels))
        if self.fog.any():
            screen.paint("the fog")

    def page(self, key: Key) -> Page:
        if key not in self.pages:
            full = len(self.pages) >= self.slots
            surface = self.pages.popitem(last=False)[1].surface if full else self.host.create_surface(PAGE, PAGE)
            self.pages[key] = self.bake(key, surface)
        elif key in self.stale:
            self.pages[key] = self.bake(key, self.pages[key].surface)
        return self.pages[key]

    def bake(self, key: Key, surface: Surface) -> Page:
        self.stale.discard(key)
        surface.clear()
        pixels = np.zeros((PAGE, PAGE, 4), np.uint8)
        for x, y, on_page, of_art in self.tiles_in(key[0] * PAGE, key[1] * PAGE, PAGE, PAGE):
            art = self.types.item(y, x) - 1
            np.copyto(pixels[on_page], self.art[art][of_art], where=self.covers[art][of_art])
            surface.draw_tile(art + 1, 0, 0)
        return Page(surface, pixels)

    def tiles_in(self, left: int, top: int, width: int, height: int) -> list[tuple[int, int, Any, Any]]:
        """Back to front, each with the part of this rectangle that it reaches, and that part of its art."""
        tall = len(self.art[0])
        near = (self.lefts < left + width) & (self.lefts > left - self.width) & (self.types > 0)
        tiles = []
        for y, x in sorted(np.argwhere(near & (self.tops < top + height) & (self.tops > top - tall)).tolist(), key=sum):
            i, j = self.lefts.item(y, x) - left, self.tops.item(y, x) - top
            of_art = np.s_[max(-j, 0) : height - j, max(-i, 0) : width - i]
            tiles.append((x, y, np.s_[max(j, 0) : j + tall, max(i, 0) : i + self.width], of_art))
        return tiles

    def screen(self) -> Pixels:
        """The last frame. It is put together only when it is asked for, as most frames are never looked at."""
        screen, (left, top), scale = self.host.screen, self.corner, self.zoom * self.pixel_ratio
        columns, rows = (
            ((np.arange(round(side * self.pixel_ratio)) + 0.5) / scale).astype(np.intp)
            for side in (screen.width, screen.height)
        )
        view = np.zeros((rows[-1] + 1, columns[-1] + 1, 3), np.uint8)
        for (column, row), pixels in self.shown:
            i, j = column * PAGE - left, row * PAGE - top
            part = view[max(j, 0) : j + PAGE, max(i, 0) : i + PAGE]
            part[:] = pixels[max(-j, 0) :, max(-i, 0) :, :3][: part.shape[0], : part.shape[1]]
        for x, y, in_view, of_art in self.tiles_in(left, top, *view.shape[1::-1]) if self.fog.any() else ():
            darker = (view[in_view] * (1 - self.fog[y, x])).astype(np.uint8)
            np.copyto(view[in_view], darker, where=self.covers[self.types.item(y, x) - 1][of_art])
        return view if scale == 1 else view[rows][:, columns]


def _covering(left: int, top: int, width: float, height: float) -> list[Key]:
    columns = range(left // PAGE, int(-(-(left + width) // PAGE)))
    return [(column, row) for row in range(top // PAGE, int(-(-(top + height) // PAGE))) for column in columns]

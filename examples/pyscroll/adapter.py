import io
from pathlib import Path

from watched import new_screen

# isort: split
import pygame
import pyscroll
import pytmx

from fe_conformance.sdk.chunks import PixelsAdapter

MAP = pytmx.load_pygame(str(Path(__file__).with_name("island.tmx")))


class Pyscroll(PixelsAdapter):
    capabilities = {"pixels": {"effects": "counted"}, "own-map": {}}
    inputs = {"fixed_viewports": True}

    def start(self):
        self.screen = new_screen(self.host)
        self.renderer = pyscroll.BufferedRenderer(pyscroll.TiledMapData(MAP), self.screen.size, clamp_camera=True)

    def resize(self, width, height):
        self.screen = new_screen(self.host)
        self.renderer.set_size((width, height))

    def frame(self, x, y):
        self.screen.fill("black")
        self.renderer.center(((x + 0.5) * MAP.tilewidth, (y + 0.5) * MAP.tileheight))
        self.renderer.draw(self.screen, self.screen.get_rect())

    def screenshot(self):
        pygame.image.save(self.screen, file := io.BytesIO(), "png")
        return file.getvalue()

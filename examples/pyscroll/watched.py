"""Makes pygame's surfaces report to the harness. Import it before any library that draws."""

import os
import weakref

import pygame


class Surface(pygame.Surface):
    """What is made with pygame.Surface is cache. What is loaded from a file is art, and does not count."""

    host = None

    def __init__(self, size, *args, twin=None, **options):
        super().__init__(size, *args, **options)
        self.twin = twin or self.host.create_surface(*self.size)
        if not twin:
            weakref.finalize(self, self.twin.release)

    def blit(self, source, *args, **options):
        if hasattr(source, "twin"):
            self.twin.blit(source.twin, 0, 0)
        else:
            self.twin.draw_tile(1, 0, 0)
        return super().blit(source, *args, **options)

    def blits(self, sequence, doreturn=True):
        return [self.blit(*it) for it in sequence]

    def fill(self, *args, **options):
        self.twin.clear()
        return super().fill(*args, **options)

    def scroll(self, *args):
        self.twin.copy(self.twin, 0, 0)
        super().scroll(*args)


def new_screen(host):
    Surface.host = host
    return Surface((host.screen.width, host.screen.height), twin=host.screen)


os.environ["SDL_VIDEODRIVER"] = "dummy"
pygame.display.init()
pygame.display.set_mode((1, 1))
pygame.Surface = Surface

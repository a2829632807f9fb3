"""The pyglet window: it passes events to a screen, and shows the picture that the screen draws."""

import gc
from typing import Any

import pyglet
from PIL import Image

from fe_conformance.errors import UserError
from fe_viewer.toolkit import Canvas, Point
from fe_viewer.window.screen import Screen, draw_tip

SIZE = (1340, 760)
# In a window smaller than this, everything shrinks so that nothing is cut off.
_ROOMY = (1100, 600)
_TICK = 1 / 60
_REPEATS = {"LEFT", "RIGHT", "UP", "DOWN", "PAGEUP", "PAGEDOWN"}
_REPEAT_AFTER, _REPEAT_EVERY = 0.4, 0.04


class Shell:
    def __init__(self, screen: Screen) -> None:
        # A full collection walks every reply of a long case, which stalls a step for 70 ms. This makes them rare.
        gc.set_threshold(2000, 10, 1000)
        self.screen = screen
        self.window = _open_window()
        self.window.push_handlers(self)
        self._stale = True
        self._scale = 1.0
        self._pointer: Point | None = None
        self._texture: Any = None
        self._buffer = pyglet.image.buffer.Framebuffer()
        self._held: tuple[str, bool] | None = None
        self._until_repeat = 0.0

    def run(self) -> None:
        pyglet.clock.schedule_interval(self.tick, _TICK)
        pyglet.app.run(None)

    def tick(self, seconds: float) -> None:
        """Draws only when something has changed, and once however many events have come."""
        self._until_repeat -= min(seconds, _REPEAT_EVERY)
        if self._held and self._until_repeat <= 0:
            self._until_repeat = _REPEAT_EVERY
            self._key(*self._held)
        if self.screen.tick(seconds) or self._stale:
            self._stale = False
            self.window.switch_to()
            self.on_draw()
            self.window.flip()
            title = "".join(filter(str.isprintable, self.screen.title[:200])) + " - fe-conformance"
            if title != self.window.caption:
                self.window.set_caption(title)

    def on_draw(self) -> None:
        width, height = (max(64, side) for side in self.window.get_size())
        self._scale = min(self.window.scale, width / _ROOMY[0], height / _ROOMY[1])
        canvas = Canvas(width / self._scale, height / self._scale, scale=self._scale)
        self.screen.draw(canvas)
        if self._pointer:
            x, y = self._pointer
            if tip := canvas.tip_at((x * self._scale, y * self._scale)):
                draw_tip(canvas, self._pointer, tip)
        self._present(canvas.picture)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        keys = pyglet.window.key
        name, shift = keys.symbol_string(symbol), bool(modifiers & keys.MOD_SHIFT)
        self._held, self._until_repeat = (name, shift) if name in _REPEATS else None, _REPEAT_AFTER
        if not modifiers & (keys.MOD_CTRL | keys.MOD_ALT | keys.MOD_COMMAND):
            self._key(name, shift)
        return True  # Or pyglet would close the window on Escape.

    def on_text(self, text: str) -> None:
        # Where these are on the keyboard depends on its layout.
        if text in ("+", "=", "-", "0"):
            self._key(text, False)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held = None

    def on_deactivate(self) -> None:
        self._held = None

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.screen.press(self._place(x, y))
        self._changed()

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self._pointer = None
        self.screen.drag(self._place(x, y), (dx / self._scale, -dy / self._scale))
        self._changed()

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.screen.scroll(self._place(x, y), scroll_y)
        self._changed()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._pointer, self._stale = self._place(x, y), True

    def on_mouse_leave(self, x: int, y: int) -> None:
        self._pointer, self._stale = None, True

    def on_resize(self, width: int, height: int) -> None:
        self._stale = True

    def on_expose(self) -> None:
        self._stale = True

    def on_close(self) -> None:
        pyglet.clock.unschedule(self.tick)

    def _present(self, picture: Image.Image) -> None:
        """In the window's own pixel format this is a plain copy, where a quad costs a software renderer 17 ms."""
        gl, (width, height) = pyglet.gl, picture.size
        if self._texture is None or (self._texture.width, self._texture.height) != picture.size:
            self._texture = pyglet.image.Texture.create(width, height, internalformat=gl.GL_RGBA, fmt=gl.GL_BGRA)
            self._buffer.attach_texture(self._texture)
        rows = picture.tobytes("raw", "BGRX")
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture.id)
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, width, height, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, rows)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._buffer.id)
        # The target is upside down, as OpenGL's rows run upward.
        gl.glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def _key(self, name: str, shift: bool) -> None:
        self.screen.key(name, shift=shift)
        self._changed()

    def _changed(self) -> None:
        self._stale = True
        following, self.screen.next = self.screen.next, self.screen
        if following is None:
            self.window.dispatch_event("on_close")
        else:
            self.screen = following

    def _place(self, x: int, y: int) -> Point:
        return x / self._scale, (self.window.height - y) / self._scale


def _open_window() -> Any:
    instead = "Use --png FILE or --gif FILE, which need neither a display nor OpenGL."
    pyglet.options.shadow_window = pyglet.options.debug_gl = False
    # What pyglet raises here differs by platform and by driver, and has no common base.
    try:
        monitor = pyglet.display.get_display().get_default_screen()
    except Exception as error:
        raise UserError(f"There is no display to open a window on ({_reason(error)}). {instead}") from None
    try:
        width, height = min(SIZE[0], monitor.width), min(SIZE[1], monitor.height - 60)
        return pyglet.window.Window(width, height, "fe-conformance", resizable=True, vsync=False)
    except Exception as error:
        raise UserError(f"The window needs OpenGL 3.3, which is not available ({_reason(error)}). {instead}") from None


def _reason(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__

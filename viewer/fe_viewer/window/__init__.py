"""The window. Only `shell` needs pyglet: the screens take plain events and draw on a canvas."""

"""Two cached renderers of an isometric tile map: one with chunks, one with a scroll buffer."""

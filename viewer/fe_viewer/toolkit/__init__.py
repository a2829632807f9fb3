"""What scenes draw with: Pillow and numpy only, so that a picture needs no display."""

from fe_viewer.toolkit import palette, words
from fe_viewer.toolkit.box import Box, Point
from fe_viewer.toolkit.canvas import Canvas
from fe_viewer.toolkit.file_calls import file_calls
from fe_viewer.toolkit.grids import Grid, bounds, compare, difference, grid, paint, ring
from fe_viewer.toolkit.palette import Colour
from fe_viewer.toolkit.panels import around, headline, legend, meter, panel, table
from fe_viewer.toolkit.timelines import Timeline, bars, marker

__all__ = [
    "Box",
    "Canvas",
    "Colour",
    "Grid",
    "Point",
    "Timeline",
    "around",
    "bars",
    "bounds",
    "compare",
    "difference",
    "file_calls",
    "grid",
    "headline",
    "legend",
    "marker",
    "meter",
    "paint",
    "palette",
    "panel",
    "ring",
    "table",
    "words",
]

"""Fog of war with a compact, debounced save."""

from fe_reference.fog.grid import EXPLORED, UNEXPLORED, VISIBLE, Grid
from fe_reference.fog.saver import Saver
from fe_reference.fog.war_fog import WarFog

__all__ = ["EXPLORED", "UNEXPLORED", "VISIBLE", "Grid", "Saver", "WarFog"]

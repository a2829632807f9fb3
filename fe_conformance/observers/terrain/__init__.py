"""The `terrain` suite. No oracle knows what a world should look like, so each canvas is held to the others."""

from fe_conformance.observers.base import Kit
from fe_conformance.observers.terrain.driver import TerrainDriver
from fe_conformance.observers.terrain.observer import TerrainObserver

KIT = Kit(observer=TerrainObserver, driver=TerrainDriver)

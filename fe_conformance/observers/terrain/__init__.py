"""The `terrain` suite. No oracle knows what a world should look like, so each canvas is held to the others."""

from fe_conformance.observers.base import Kit
from fe_conformance.observers.terrain.driver import TerrainDriver
from fe_conformance.observers.terrain.generator import TerrainGenerator
from fe_conformance.observers.terrain.legal import legal
from fe_conformance.observers.terrain.observer import TerrainObserver

KIT = Kit(observer=TerrainObserver, generator=TerrainGenerator, driver=TerrainDriver, legal=legal)

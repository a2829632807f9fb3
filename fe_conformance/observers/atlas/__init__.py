"""The `atlas` suite: the harness plays the server, and reads each frame's pixels back into cells."""

from fe_conformance.observers.atlas.driver import AtlasDriver
from fe_conformance.observers.atlas.observer import AtlasObserver
from fe_conformance.observers.base import Kit

KIT = Kit(observer=AtlasObserver, driver=AtlasDriver)

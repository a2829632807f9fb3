"""The `chunks` suite: an isometric tile renderer's cache."""

from fe_conformance.observers.base import Kit
from fe_conformance.observers.chunks.driver import ChunksDriver
from fe_conformance.observers.chunks.observer import ChunksObserver

KIT = Kit(observer=ChunksObserver, driver=ChunksDriver)

"""The `chunks` suite: an isometric tile renderer's cache."""

from fe_conformance.observers.base import Kit
from fe_conformance.observers.chunks.driver import ChunksDriver, legal
from fe_conformance.observers.chunks.generator import ChunksGenerator
from fe_conformance.observers.chunks.observer import ChunksObserver

KIT = Kit(observer=ChunksObserver, generator=ChunksGenerator, driver=ChunksDriver, legal=legal)

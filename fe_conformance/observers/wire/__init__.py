"""The `wire` suite: the harness builds every frame, and takes every reply apart."""

from fe_conformance.observers.base import Kit
from fe_conformance.observers.wire.driver import WireDriver
from fe_conformance.observers.wire.observer import WireObserver

KIT = Kit(observer=WireObserver, driver=WireDriver)

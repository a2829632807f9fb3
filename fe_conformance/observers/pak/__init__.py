"""The `pak` suite."""

from fe_conformance.observers import disk
from fe_conformance.observers.base import Kit
from fe_conformance.observers.pak.driver import PakDriver
from fe_conformance.observers.pak.generator import PakGenerator
from fe_conformance.observers.pak.legal import legal
from fe_conformance.observers.pak.observer import PakObserver

KIT = Kit(observer=PakObserver, generator=PakGenerator, driver=PakDriver, legal=legal, lacks=disk.lacks)

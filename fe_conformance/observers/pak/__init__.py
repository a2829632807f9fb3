"""The `pak` suite."""

from fe_conformance.observers.base import Kit
from fe_conformance.observers.pak.driver import PakDriver
from fe_conformance.observers.pak.observer import FUNCTIONS, PakObserver
from fe_conformance.observers.pak.upgrade import upgrade

KIT = Kit(observer=PakObserver, driver=PakDriver, functions=FUNCTIONS, upgrade=upgrade)

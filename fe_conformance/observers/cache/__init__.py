"""The `cache` suite's observer."""

from fe_conformance.observers import disk
from fe_conformance.observers.base import Kit
from fe_conformance.observers.cache.driver import CacheDriver
from fe_conformance.observers.cache.generator import CacheGenerator
from fe_conformance.observers.cache.legal import legal
from fe_conformance.observers.cache.observer import CacheObserver

KIT = Kit(observer=CacheObserver, generator=CacheGenerator, driver=CacheDriver, legal=legal, lacks=disk.lacks)

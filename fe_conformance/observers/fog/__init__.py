"""The `fog` suite: fog of war and its save."""

from fe_conformance.observers.base import Kit
from fe_conformance.observers.fog.driver import FogDriver
from fe_conformance.observers.fog.observer import FogObserver

KIT = Kit(observer=FogObserver, driver=FogDriver)

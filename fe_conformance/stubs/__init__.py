"""Typed stubs, generated from a spec: a base class or a trait with a method for each operation."""

from collections.abc import Callable

from fe_conformance.spec.model import Suite
from fe_conformance.stubs import csharp, rust

WRITERS: dict[str, Callable[[Suite], str]] = {".cs": csharp.stubs, ".rs": rust.stubs}
"""By the ending of the file's name."""

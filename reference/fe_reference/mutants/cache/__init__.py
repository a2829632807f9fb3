"""The mutants of the `cache` suite."""

from fe_reference.mutants.cache import eviction, files, serving

__all__ = ["eviction", "files", "serving"]

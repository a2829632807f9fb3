"""The mutants of the `pak` suite."""

from fe_reference.mutants.pak import files, publishing, sharing

__all__ = ["files", "publishing", "sharing"]

"""What a suite's driver can do to the files in a case's directory. Faults in file calls come from `link.disk`."""

from fe_conformance.disk.damage import damage, delete, flip, listing, pick, position, swap, truncate
from fe_conformance.disk.tree import walk

__all__ = ["damage", "delete", "flip", "listing", "pick", "position", "swap", "truncate", "walk"]

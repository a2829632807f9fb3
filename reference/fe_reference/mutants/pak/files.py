"""Faults in the writer and the reader."""

from fe_reference.mutants import mutant
from fe_reference.pak.adapter import Reference
from fe_reference.pak.errors import Corrupt, Missing
from fe_reference.pak.layout import ROW, Header, Receipt, Stamp
from fe_reference.pak.reader import PakReader
from fe_reference.pak.writer import PakWriter


@mutant("pak.skips-crc", "pak.corruption")
class SkipsCrc(Reference):
    """Reads a blob without checking its CRC."""

    class reader(PakReader):
        def read(self, key: int) -> bytes:
            return self._bytes(*self.receipt(key)[:2])


@mutant("pak.corrupt-as-missing", "pak.corruption")
class CorruptAsMissing(Reference):
    """Says that a damaged blob's key is not there."""

    class reader(PakReader):
        def read(self, key: int) -> bytes:
            try:
                return super().read(key)
            except Corrupt as error:
                raise Missing(str(error)) from error


@mutant("pak.unchecked-table", "pak.table_corruption")
class UncheckedTable(Reference):
    """Checks each blob's CRC, but not the table's."""

    class reader(PakReader):
        def _load_table(self, header: Header) -> bytes:
            table = self._bytes(header.table_offset, header.rows * ROW.size)
            if len(table) != header.rows * ROW.size:
                raise Corrupt("the table is cut short")
            return table


@mutant("pak.ignores-iteration", "pak.stale")
class IgnoresIteration(Reference):
    """Checks the tool version, but not the source iteration."""

    class reader(PakReader):
        def _check_stamp(self, found: Stamp, wanted: Stamp) -> None:
            super()._check_stamp(found._replace(source_iteration=wanted.source_iteration), wanted)


@mutant("pak.stamps-added", "pak.stale")
class StampsAdded(Reference):
    """Compares the sum of the tool version and the source iteration."""

    class reader(PakReader):
        def _check_stamp(self, found: Stamp, wanted: Stamp) -> None:
            if sum(found) != sum(wanted):
                super()._check_stamp(found, wanted)


@mutant("pak.alias-overwrites", "pak.alias_rules")
class AliasOverwrites(Reference):
    """Lets an alias replace a key that is taken."""

    class writer(PakWriter):
        def add_alias(self, key: int, source: int) -> Receipt:
            if source in self._receipts and source != key:
                self._receipts.pop(key, None)
            return super().add_alias(key, source)


@mutant("pak.rejects-too-late", "pak.alias_rules")
class RejectsTooLate(Reference):
    """Writes a duplicate's bytes before it rejects the key."""

    class writer(PakWriter):
        def add_blob(self, key: int, blob: bytes) -> Receipt:
            if key in self._receipts:
                self._end += self._file.write(blob)
            return super().add_blob(key, blob)

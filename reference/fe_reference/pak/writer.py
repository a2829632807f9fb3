"""Streams blobs into a pak. Only the table is held in memory."""

import zlib
from typing import BinaryIO

from fe_reference.pak.errors import Refused
from fe_reference.pak.layout import HEADER_SIZE, ROW, Header, Receipt, Stamp

_ROWS_PER_WRITE = 4096


class PakWriter:
    """Takes an empty, buffered, seekable file, which the caller closes. After an OSError, discard both."""

    def __init__(self, file: BinaryIO, stamp: Stamp) -> None:
        self._file = file
        self._stamp = stamp
        self._receipts: dict[int, Receipt] = {}
        self._end = HEADER_SIZE
        self._finished = False
        # The header is written last, so an unfinished file never opens.
        file.seek(HEADER_SIZE)

    def add_blob(self, key: int, blob: bytes) -> Receipt:
        self._admit(key)
        receipt = Receipt(self._end, len(blob), zlib.crc32(blob))
        self._file.write(blob)
        self._end += len(blob)
        self._receipts[key] = receipt
        return receipt

    def add_alias(self, key: int, source: int) -> Receipt:
        """Gives `key` the bytes of `source`, which may be an alias itself."""
        self._admit(key)
        if source not in self._receipts:
            raise Refused(f"there is no key {source:#x} to alias")
        receipt = self._receipts[key] = self._receipts[source]
        return receipt

    def finish(self) -> int:
        """Writes the table and the header, and gives the file's size."""
        self._require_unfinished()
        self._finished = True
        keys, crc = self._table_order(), 0
        for start in range(0, len(keys), _ROWS_PER_WRITE):
            rows = b"".join(ROW.pack(key, *self._receipts[key]) for key in keys[start : start + _ROWS_PER_WRITE])
            crc = zlib.crc32(rows, crc)
            self._file.write(rows)
        self._file.seek(0)
        self._file.write(Header(self._stamp, self._end, len(keys), crc).encode())
        self._file.flush()
        return self._end + len(keys) * ROW.size

    def _table_order(self) -> list[int]:
        return sorted(self._receipts)

    def _admit(self, key: int) -> None:
        self._require_unfinished()
        if not 0 <= key < 1 << 64:
            raise Refused(f"key {key:#x} does not fit 64 unsigned bits")
        if key in self._receipts:
            raise Refused(f"key {key:#x} is already in the pak")

    def _require_unfinished(self) -> None:
        if self._finished:
            raise Refused("the pak is finished")

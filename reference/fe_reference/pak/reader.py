"""Reads and validates a pak."""

import os
import threading
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from typing import Self

from fe_reference.pak.errors import Corrupt, Missing, Stale
from fe_reference.pak.layout import HEADER_SIZE, ROW, Header, Receipt, Stamp, decode_header


class PakReader:
    """Checks the header and the table on opening, and a blob at each read. Threads may share one."""

    def __init__(self, path: str | os.PathLike[str], stamp: Stamp) -> None:
        self._file = open(path, "rb")  # noqa: SIM115
        self._lock = threading.Lock()
        try:
            self._header = decode_header(self._file.read(HEADER_SIZE))
            self._check_stamp(self._header.stamp, stamp)
            self._table = self._load_table(self._header)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._header.rows

    def __iter__(self) -> Iterator[int]:
        """The keys, in the table's order."""
        return (row[0] for row in ROW.iter_unpack(self._table))

    def close(self) -> None:
        self._file.close()

    def receipt(self, key: int) -> Receipt:
        index = bisect_left(range(len(self)), key, key=self._key_at)
        if index == len(self) or self._key_at(index) != key:
            raise Missing(f"the pak has no key {key:#x}")
        return Receipt(*ROW.unpack_from(self._table, index * ROW.size)[1:])

    def read(self, key: int) -> bytes:
        return self._blob(self.receipt(key))

    def validate(self) -> None:
        """Raises Corrupt unless the keys ascend, the blobs fill their space exactly, and each matches its CRC."""
        previous, receipts = -1, set()
        for row in ROW.iter_unpack(self._table):
            if row[0] <= previous:
                raise Corrupt(f"key {row[0]:#x} is out of order")
            previous = row[0]
            receipts.add(row[1:])
        end = HEADER_SIZE
        for receipt in map(Receipt._make, sorted(receipts)):
            if receipt.offset != end:
                raise Corrupt(f"the blobs overlap or leave a gap at offset {end}")
            end += len(self._blob(receipt))
        if end != self._header.table_offset:
            raise Corrupt(f"no key owns the bytes at offset {end}")

    def _check_stamp(self, found: Stamp, wanted: Stamp) -> None:
        if found != wanted:
            raise Stale(f"the pak has {found}, and {wanted} is wanted: bake it again")

    def _load_table(self, header: Header) -> bytes:
        if header.table_offset + header.rows * ROW.size != os.fstat(self._file.fileno()).st_size:
            raise Corrupt("the file's size is not what its header says")
        table = self._bytes(header.table_offset, header.rows * ROW.size)
        if zlib.crc32(table) != header.table_crc:
            raise Corrupt("the table fails its checksum")
        return table

    def _key_at(self, index: int) -> int:
        key: int = ROW.unpack_from(self._table, index * ROW.size)[0]
        return key

    def _blob(self, receipt: Receipt) -> bytes:
        if receipt.offset + receipt.length > self._header.table_offset:
            raise Corrupt(f"the blob at offset {receipt.offset} runs into the table")
        blob = self._bytes(receipt.offset, receipt.length)
        if zlib.crc32(blob) != receipt.crc:
            raise Corrupt(f"the blob at offset {receipt.offset} fails its checksum")
        return blob

    def _bytes(self, offset: int, length: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            return self._file.read(length)

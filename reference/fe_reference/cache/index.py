"""The format of `index.dat`: a journal of checksummed lines, in which a key's last good line counts."""

import json
import zlib

from fe_reference.cache.entry import Key, Record

FORMAT = 1

Checks = dict[str, tuple[int, int]]
"""Each field's length and CRC-32, in the order of its files."""

_encode = json.JSONEncoder(separators=(",", ":")).encode


def key_text(key: Key) -> str:
    # The seed is text because many languages read a JSON number as a double.
    return _encode([key.version, str(key.seed), *key[2:]])


def format_line(record: Record, checks: Checks) -> bytes:
    fields = _encode([[name, *check] for name, check in checks.items()])
    times = f"{float(record.read_at)},{float(record.written_at_sim)}"
    text = f"[{FORMAT},{key_text(record.key)},{times},{fields}]".encode()
    # The break comes first, so that a line torn by a crash does not take the next one with it.
    return b"\n%08x %s" % (zlib.crc32(text), text)


def parse_line(line: bytes) -> tuple[Record, Checks] | None:
    """None for a line that is damaged or in another format."""
    checksum, _, text = line.partition(b" ")
    if checksum != b"%08x" % zlib.crc32(text) or not text.startswith(b"[%d," % FORMAT):
        return None
    values = json.loads(text.decode())
    _, (version, seed, body, step, centre, extent, cutoff, sim), read_at, written_at_sim, fields = values
    key = Key(version, int(seed), body, step, tuple(centre), tuple(extent), cutoff, sim)
    checks = {name: (length, crc) for name, length, crc in fields}
    return Record(key, sum(length for length, _ in checks.values()), read_at, written_at_sim), checks

"""Damages a sound pak, reads it, and mends it."""

from fe_conformance.observers import disk
from fe_conformance.observers.pak.catalogue import Contents
from fe_conformance.observers.pak.engine import Engine
from fe_conformance.observers.pak.reading import Reading
from fe_conformance.steps import Json

# A layout may split a payload, as pages and deflate's stored blocks do, so it is looked for a piece at a time.
_PIECE = 16
_WORD = 8


class Damage:
    def __init__(self, engine: Engine, contents: Contents) -> None:
        self._engine = engine
        self._contents = contents
        self._path = engine.link.directory / contents.name
        self._sound = Reading(engine, contents)

    def blob(self, k: int, at: float, mask: int, swap: bool) -> Json:
        """Gives nothing if the blob cannot be found, or is in the file more than once."""
        blobs = sorted({blob for key, blob in self._contents.blob_of.items() if key in self._sound.answers})
        if not blobs or (offset := self._offset_in(blob := blobs[k % len(blobs)], at)) is None:
            return {}
        offsets, data = [offset], self._sound.data
        if swap:
            # A whole word apart, so that a sum or an XOR of words is as blind to it as one of bytes.
            offsets = [offset, offset + _WORD] if at < 0.5 else [offset - _WORD, offset]
            between = data[offsets[0] : offsets[1] + 1]
            if len(between) <= _WORD or between not in self._contents.payloads[blob] or between[0] == between[-1]:
                return {}
            mask = between[0] ^ between[-1]
        return {"damaged": {"blob": blob, "offset": offset, "pak": self._flipped(offsets, mask).facts()}}

    def table(self, first: int, count: int, mask: int) -> Json:
        """Keeps only the readings in which some key gives an answer that it has not given before."""
        offsets = self._outside_payloads()
        offsets = offsets[first % len(offsets) :] if offsets else []
        count = min(count, len(offsets))
        readings: list[Json] = []
        met: set[object] = set()
        for offset in (offsets[index * len(offsets) // count] for index in range(count)):
            after = self._flipped([offset], mask)
            if not met >= (outcomes := {after.error, *after.answers.items()}):
                met |= outcomes
                readings.append(self._reading(offset, after))
            if self._engine.crash:
                break
        return {"table": {"readings": readings}}

    def cut(self, at: float) -> Json:
        if not disk.truncate(self._path, length := disk.position(len(self._sound.data), at)):
            return {}
        after = Reading(self._engine, self._contents)
        self._path.write_bytes(self._sound.data)
        return {"table": {"readings": [self._reading(length, after)]}}

    def _reading(self, offset: int, after: Reading) -> Json:
        pak = after.facts()
        for row in (it for it in pak["rows"] if "id" in it):
            row["sound_id"] = self._sound.answers.get(tuple(row["key"]), after.answers[tuple(row["key"])]).id
        return {"offset": offset, "pak": pak}

    def _flipped(self, offsets: list[int], mask: int) -> Reading:
        for offset in offsets:
            disk.flip(self._path, offset, mask)
        after = Reading(self._engine, self._contents)
        # The same XOR mends the byte, which is much cheaper than writing the file again.
        for offset in offsets:
            disk.flip(self._path, offset, mask)
        return after

    def _offset_in(self, blob: int, at: float) -> int | None:
        data, payload = self._sound.data, self._contents.payloads[blob]
        aim = disk.position(len(payload), at)
        for start in (min(aim, len(payload) - _PIECE), max(aim - _PIECE + 1, 0)):
            piece = payload[start : start + _PIECE]
            if data.count(piece) == 1:
                return data.find(piece) + aim - start
        receipts = {it.receipt for key, it in self._sound.answers.items() if self._contents.blob_of.get(key) == blob}
        if len(receipts) == 1 and (receipt := receipts.pop()) and 0 <= receipt[0] <= len(data) - max(receipt[1], 1):
            # The payload is stored in another form. The middle of it is data, while its ends may be only framing.
            return receipt[0] + receipt[1] // 2
        return None

    def _outside_payloads(self) -> list[int]:
        spans = {self._sound.data.find(it): len(it) for it in self._contents.payloads}
        spans.pop(-1, None)
        offsets: list[int] = []
        end = 0
        for start, length in [*sorted(spans.items()), (len(self._sound.data), 0)]:
            offsets += range(end, start)
            end = start + length
        return offsets

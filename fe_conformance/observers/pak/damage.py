"""Damages a sound pak, reads it, and mends it."""

from collections.abc import Iterator
from contextlib import contextmanager

from fe_conformance.observers import disk
from fe_conformance.observers.pak.catalogue import Contents
from fe_conformance.observers.pak.engine import Engine
from fe_conformance.observers.pak.reading import Reading
from fe_conformance.steps import UNCAUGHT, Json

# A layout may split a payload, as pages and deflate's stored blocks do, so it is looked for a piece at a time.
_PIECE = 16
_MOST_PHANTOMS = 64


class Damage:
    def __init__(self, engine: Engine, contents: Contents) -> None:
        self._engine = engine
        self._contents = contents
        self._path = engine.link.directory / contents.name
        self._sound = Reading(engine, contents)

    def blob(self, k: int, at: float, mask: int) -> Json:
        """Gives nothing if the blob cannot be found, or is in the file more than once."""
        blobs = sorted(self._sound.by_blob)
        blob = blobs[k % len(blobs)] if blobs else None
        offset = None if blob is None else self._offset_in(blob, at)
        if offset is None:
            return {}
        with self._mending():
            disk.flip(self._path, offset, mask)
            after = Reading(self._engine, self._contents)
        others = [key for key in after.answers if self._contents.blob_of[key] != blob]
        hurt = {
            "error": after.error,
            "answers": sorted({it.kind for place, group in after.by_blob.items() if place == blob for it in group}),
            "keys": len(after.answers) - len(others),
            "other_keys": len(others),
            "bystanders": sum(not after.is_right(key) for key in others),
            "absent_answers": after.absent_answers,
        }
        return {"hurt": hurt, "blob": blob, "offset": offset, "picture": after.picture()}

    def table(self, first: int, count: int, mask: int) -> Json:
        offsets = self._outside_payloads()
        offsets = offsets[first % len(offsets) :] if offsets else []
        count = min(count, len(offsets))
        seen = _nothing_yet()
        for offset in (offsets[index * len(offsets) // count] for index in range(count)):
            # The same XOR mends the byte, which is much cheaper than writing the file again.
            disk.flip(self._path, offset, mask)
            self._read_damaged(offset, seen)
            disk.flip(self._path, offset, mask)
            if self._engine.crash:
                break
        return seen

    def cut(self, at: float) -> Json:
        length, seen = disk.position(len(self._sound.data), at), _nothing_yet()
        with self._mending():
            if disk.truncate(self._path, length):
                self._read_damaged(length, seen)
        return seen

    def _read_damaged(self, offset: int, seen: Json) -> None:
        after = Reading(self._engine, self._contents)
        phantoms = [key for key in after.listed if key not in self._contents.blob_of][:_MOST_PHANTOMS]
        if phantoms:
            after.absent |= self._engine.read(self._contents, phantoms).answers
        misread = any(it.error is None for it in after.absent.values()) or any(
            it.error is None and (it.payload, it.id) != (sound.payload, sound.id)
            for it, sound in zip(after.answers.values(), self._sound.answers.values(), strict=False)
        )
        table = seen["table"]
        if not table["tried"] or (misread and not table["misread"]) or after.error == UNCAUGHT:
            seen |= {"offset": offset, "picture": after.picture()}
        table["tried"] += 1
        table["misread"] += [offset] * misread
        table["crashed"] += [offset] * (self._engine.crash is not None)

    def _offset_in(self, blob: int, at: float) -> int | None:
        data, payload = self._sound.data, self._contents.payloads[blob]
        aim = disk.position(len(payload), at)
        for start in (min(aim, len(payload) - _PIECE), max(aim - _PIECE + 1, 0)):
            piece = payload[start : start + _PIECE]
            if data.count(piece) == 1:
                return data.find(piece) + aim - start
        receipts = {it.receipt for it in self._sound.by_blob[blob]}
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

    @contextmanager
    def _mending(self) -> Iterator[None]:
        yield
        self._path.write_bytes(self._sound.data)


def _nothing_yet() -> Json:
    return {"table": {"tried": 0, "misread": [], "crashed": []}}

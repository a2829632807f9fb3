"""Reads a pak back and holds it against what it should contain."""

import zlib
from collections import defaultdict
from collections.abc import Collection
from itertools import count, pairwise

from fe_conformance.observers.pak.catalogue import Contents, Key
from fe_conformance.observers.pak.engine import Answer, Engine
from fe_conformance.observers.pak.tuples import U32, fnv
from fe_conformance.steps import Json

_MOST_READ = 4000
_ROWS_KEPT = 16


def absent_keys(present: Collection[Key]) -> list[Key]:
    """At least one. They lie next to real keys, where a careless binary search lands on one."""
    lowest, highest = min(present), max(present)
    near = [(kind, (file + step) & U32) for kind, file in (lowest, highest) for step in (-1, 1)]
    absent = [key for key in dict.fromkeys([*near, (lowest[0], highest[1])]) if key not in present]
    return absent or [next((lowest[0], file) for file in count() if (lowest[0], file) not in present)]


class Reading:
    def __init__(self, engine: Engine, contents: Contents) -> None:
        self.contents = contents
        self.data = engine.file(contents.name) or b""
        keys = sorted(contents.blob_of)
        if len(keys) > _MOST_READ:
            keys = sorted({*keys[:: len(keys) // _MOST_READ + 1], keys[-1], *contents.notable})
        opened = engine.read(contents, [*keys, *absent_keys(contents.blob_of)])
        self.error, self.listed = opened.error, opened.listed
        self.answers = {key: answer for key, answer in opened.answers.items() if key in contents.blob_of}
        self.absent = {key: answer for key, answer in opened.answers.items() if key not in contents.blob_of}
        self.by_blob: dict[int, list[Answer]] = defaultdict(list)
        for key, answer in self.answers.items():
            self.by_blob[contents.blob_of[key]].append(answer)

    def is_right(self, key: Key) -> bool:
        return self.answers[key].payload == self.contents.payloads[self.contents.blob_of[key]]

    @property
    def whole(self) -> bool:
        """Whether this is a complete pak of those contents."""
        exact = self.error is None and sorted(self.listed) == sorted(self.contents.blob_of)
        return exact and all(map(self.is_right, self.answers))

    @property
    def absent_answers(self) -> list[str]:
        return sorted({it.kind for it in self.absent.values()})

    def facts(self, with_ids: bool) -> Json:
        blob_of, payloads = self.contents.blob_of, set(self.contents.payloads)
        listed = len(blob_of.keys() & self.listed)
        wrong = [it.payload for key, it in self.answers.items() if it.error is None and not self.is_right(key)]
        shared = [group for group in self.by_blob.values() if len(group) > 1]
        return {
            "error": self.error,
            "whole": self.whole,
            "unlisted": len(blob_of) - listed,
            "extra": len(self.listed) - listed,
            "failed": sum(it.error is not None for it in self.answers.values()),
            "wrong": len(wrong),
            "crossed": sum(it in payloads for it in wrong),
            "absent_answers": self.absent_answers,
            "shared": len(shared),
            "unequal": sum(len({(it.error, it.payload) for it in group}) > 1 for group in shared),
            "wrong_ids": self._wrong_ids() if with_ids else 0,
        }

    def _wrong_ids(self) -> int:
        shapes = self.contents.shapes
        ids = {blob: fnv(shapes[blob]) for blob in self.by_blob if blob < len(shapes)}
        return sum(it.error is None and (it.id or "").upper() != ids[blob] for blob in ids for it in self.by_blob[blob])

    def receipt_facts(self) -> Json:
        served = [it for it in self.answers.values() if it.error is None]
        lengths = {it.receipt: len(it.payload or b"") for it in served if it.receipt}
        ranges = sorted({(offset, offset + length) for offset, length, _ in lengths})
        return {
            "lacking": sum(it.receipt is None for it in served),
            "apart": sum(len({it.receipt for it in group if it.receipt}) > 1 for group in self.by_blob.values()),
            "untrue": sum(not self._is_true(receipt, least) for receipt, least in lengths.items()),
            "overlapping": sum(start < end for (_, end), (start, _) in pairwise(ranges)),
            "keys_ascend": all(one < other for one, other in pairwise(self.listed)),
            "both_signs": any(a[0] == b[0] and (a[1] ^ b[1]) >> 31 for a, b in pairwise(sorted(self.listed))),
            "blobs_ascend": all(one < other for one, other in pairwise(self._offsets_by_lowest_key())),
        }

    def _is_true(self, receipt: tuple[int, ...], least: int) -> bool:
        offset, length, crc = receipt
        inside = offset >= 0 and length >= least and offset + length <= len(self.data)
        return inside and zlib.crc32(self.data[offset : offset + length]) == crc & U32

    def _offsets_by_lowest_key(self) -> list[int]:
        blob_of = self.contents.blob_of
        blobs = dict.fromkeys(blob_of[key] for key in sorted(blob_of))
        receipts = (self.by_blob[blob][0].receipt for blob in blobs if blob in self.by_blob)
        return list(dict.fromkeys(receipt[0] for receipt in receipts if receipt))

    def span(self, answer: Answer) -> tuple[int, int] | None:
        """Where in the file an answer's bytes lie: by its receipt, or else by looking for them."""
        if answer.receipt:
            return answer.receipt[0], answer.receipt[1]
        start = self.data.find(answer.payload) if answer.payload else -1
        return None if start < 0 else (start, len(answer.payload or b""))

    def picture(self) -> Json:
        """A few keys, the faulty ones first, for the viewer. `got` is a payload's place, "other" or an error."""
        blob_of, notable = self.contents.blob_of, set(self.contents.notable)
        places = {payload: index for index, payload in enumerate(self.contents.payloads)}
        wrong = [key for key in self.answers if not self.is_right(key)][: _ROWS_KEPT // 2]
        involved = {blob_of[key] for key in wrong} | {places.get(self.answers[key].payload or b"") for key in wrong}
        right = sorted(
            filter(self.is_right, self.answers), key=lambda key: (blob_of[key] not in involved, key not in notable)
        )
        chosen = (wrong + right)[:_ROWS_KEPT]
        answers = {key: self.answers[key] for key in chosen}
        answers |= {key: it for key, it in self.absent.items() if it.error != "missing"}
        order = {key: index for index, key in enumerate(self.listed) if key in answers}
        rows = [
            {
                "key": list(key),
                "want": blob_of.get(key),
                "got": it.error or places.get(it.payload or b"", "other"),
                "listed": key in order,
                "span": (span := self.span(it)) and list(span),
                "id": it.id,
            }
            for key, it in sorted(answers.items(), key=lambda item: (order.get(item[0], len(self.listed)), item[0]))
        ]
        shapes = self.contents.shapes
        tuples = {str(blob_of[key]): str(shapes[blob_of[key]]) for key in chosen if blob_of[key] < len(shapes)}
        return {"error": self.error, "bytes": len(self.data), "keys": len(blob_of), "rows": rows, "tuples": tuples}

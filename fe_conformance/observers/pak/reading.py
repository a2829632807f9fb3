"""Reads a pak back, and sets what each key gave beside what it was given."""

import zlib
from collections import Counter
from collections.abc import Collection
from itertools import count, pairwise

from fe_conformance.observers.pak.catalogue import Contents, Key
from fe_conformance.observers.pak.engine import Answer, Engine
from fe_conformance.observers.pak.tuples import U32, fnv
from fe_conformance.steps import Json

_MOST_READ = 4000
_MOST_ROWS = 500
_MOST_ADDED = 64


def absent_keys(present: Collection[Key]) -> list[Key]:
    """At least one. They lie next to real keys, where a careless binary search lands on one."""
    lowest, highest = min(present), max(present)
    near = [(kind, (file + step) & U32) for kind, file in (lowest, highest) for step in (-1, 1)]
    absent = [key for key in dict.fromkeys([*near, (lowest[0], highest[1])]) if key not in present]
    return absent or [next((lowest[0], file) for file in count() if (lowest[0], file) not in present)]


class Reading:
    def __init__(self, engine: Engine, contents: Contents) -> None:
        self.contents, self._claims = contents, engine.setup.capabilities
        self.data = engine.file(contents.name) or b""
        every = keys = self._keys = sorted(contents.blob_of)
        if len(keys) > _MOST_READ:
            keys = sorted({*keys[:: len(keys) // _MOST_READ + 1], keys[-1], *contents.notable})
        self.error, listed, self.answers = engine.read(contents, [*keys, *absent_keys(contents.blob_of)])
        self._listed = Counter(listed)
        self._added: list[Key] = []
        if self.error is None and listed != every:
            # A sample must not hide what the whole listing shows.
            surprises = [key for key in (*every, *listed) if self._listed[key] != (key in contents.blob_of)]
            descents = [key for pair in pairwise(listed) if pair[0] > pair[1] for key in pair]
            self._added = surprises[:_MOST_ADDED] + descents[:2]
            if unread := [key for key in self._added if key not in self.answers]:
                self.answers |= engine.read(contents, unread).answers

    @property
    def whole(self) -> bool:
        """Whether this is a complete pak of those contents."""
        exact = self.error is None and dict.fromkeys(self.contents.blob_of, 1) == self._listed
        return exact and not self._astray()

    def _astray(self) -> list[Key]:
        blob_of, payloads = self.contents.blob_of, self.contents.payloads
        return [key for key, it in self.answers.items() if key in blob_of and it.payload != payloads[blob_of[key]]]

    def _shown(self) -> set[Key]:
        """Of many keys a sample, and some of each kind that differs from the rest."""
        read = list(self.answers)
        absent = [key for key in read if key not in self.contents.blob_of]
        special = self._astray()[:_MOST_ADDED] + self.contents.notable[:_MOST_ADDED] + self._added + absent
        return self.answers.keys() & {*read[:: len(read) // _MOST_ROWS + 1], *special}

    def facts(self) -> Json:
        """The rows are in the order of the listing, and those of unlisted keys come last."""
        blob_of, shapes = self.contents.blob_of, self.contents.shapes
        numbers = {payload: number for number, payload in enumerate(self.contents.payloads)}
        lowest = {blob_of[key]: key for key in reversed(self._keys)} if "receipts" in self._claims else {}
        rows, shown = [], self._shown()
        for key in dict.fromkeys(filter(shown.__contains__, [*self._listed, *self.answers])):
            answer, want = self.answers[key], blob_of.get(key)
            got = answer.error or numbers.get(answer.payload or b"", "other")
            row: Json = {"key": list(key), "want": want, "got": got, "listed": self._listed[key]}
            if answer.payload is not None:
                row |= {"crc": zlib.crc32(answer.payload), "length": len(answer.payload), **self._place(answer)}
            if want in lowest:
                row["lowest_key"] = list(lowest[want])
            if "fnv" in self._claims and want is not None and want < len(shapes):
                row |= {"id": answer.id, "fnv": fnv(shapes[want])}
            rows.append(row)
        wanted = {it["want"] for it in rows} | {it["got"] for it in rows}
        tuples = {str(number): str(shape) for number, shape in enumerate(shapes) if number in wanted}
        return {"error": self.error, "bytes": len(self.data), "keys": len(blob_of), "rows": rows, "tuples": tuples}

    def _place(self, answer: Answer) -> Json:
        """Where in the file an answer's bytes lie: by its receipt, or else by looking for them in a small pak."""
        if answer.receipt:
            offset, length, crc = answer.receipt
            inside = 0 <= offset <= offset + length <= len(self.data)
            found = zlib.crc32(self.data[offset : offset + length]) if inside else None
            return {"span": [offset, length], "receipt": [offset, length, crc & U32], "span_crc": found}
        start = self.data.find(answer.payload) if answer.payload and len(self.answers) < _MOST_ADDED else -1
        return {} if start < 0 else {"span": [start, len(answer.payload or b"")]}

"""The host and the adapter base of the `pak` suite."""

import errno
import os
import threading
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from fe_conformance.sdk.adapter import Adapter, Rejected, Session, unimplemented

Geometry = tuple[int, int, tuple[int, ...]]
"""A cell's tuple: environment, structure and the ordered surfaces."""

Key = tuple[int, int]
"""Asset type and file id."""


class Mesh(NamedTuple):
    """What `read` gives under the `fnv` capability."""

    payload: bytes
    geometry_id: int


def collision(first: int, second: int) -> Rejected:
    """The error to raise when the cells with these file ids have different tuples and one id."""
    return Rejected("collision", f"cells {first:#010x} and {second:#010x} have one id", {"cells": [first, second]})


def _geometry(sent: Sequence[Any]) -> Geometry:
    return sent[0], sent[1], tuple(sent[2])


class _CancelledByFile(threading.Event):
    """While a bake is held at a file call, the harness can reach it only through the disk."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path

    def is_set(self) -> bool:
        with suppress(FileNotFoundError):
            os.remove(self._path)
            self.set()
        return super().is_set()


class Source:
    """The game's data for one bake. Any thread may call its methods, and each may raise OSError."""

    def __init__(self, sent: Mapping[str, Any], plan: Mapping[str, Any], session: Session) -> None:
        self.iteration: int = sent["iteration"]
        self.cell_type: int = sent["cell_type"]
        self.cells: list[int] = list(sent["cells"])
        """File ids, in no particular order."""
        self.assets: list[Key] = [(kind, file_id) for kind, file_id, _ in sent["assets"]]
        self.cancelled = _CancelledByFile(plan["cancel_file"]) if "cancel_file" in plan else threading.Event()
        self._geometries = [_geometry(it) for it in sent["tuples"]]
        self.identity: Callable[[Geometry], int] | None = None
        """Under `host-identity`: when this is set, the bake must use it in place of its own hash."""
        if sent["ids"] is not None:
            self._ids = dict(zip(self._geometries, sent["ids"], strict=True))
            self.identity = self._identity
        self._ids_unread = self.identity is not None
        self._tuple_of = dict(zip(sent["cells"], sent["cell_tuples"], strict=True))
        self._meshes = dict(zip(self._geometries, sent["payloads"], strict=True))
        self._assets = {(kind, file_id): payload for kind, file_id, payload in sent["assets"]}
        self._session = session
        self._pause_at = plan.get("at")
        self._calls = 0
        self._stall_ms: int = sent["stall_ms"]
        self._extracted = 0
        self._progress = threading.Condition()
        self._asked: dict[str, list[Any]] = {"header": [], "extract": [], "asset": []}
        self._late = 0
        self._failing: tuple[str, Any] | None = None

    def header(self, file_id: int) -> Geometry:
        self._call("header", file_id)
        geometry: Geometry = self._geometries[self._tuple_of[file_id]]
        return geometry

    def extract(self, geometry: Geometry) -> bytes:
        geometry = _geometry(geometry)
        self._call("extract", geometry)
        self._let_others_overtake()
        return a2b_base64(self._meshes[geometry])

    def extract_asset(self, key: Key) -> bytes:
        key = key[0], key[1]
        self._call("asset", key)
        return a2b_base64(self._assets[key])

    def effects(self) -> list[tuple[Any, ...]]:
        headers, extractions = self._asked["header"], self._asked["extract"] + self._asked["asset"]
        calls = "source", len(headers), len(set(headers)), len(extractions), len(set(extractions)), self._late
        return [calls, ("ids_unread",)] if self._ids_unread else [calls]

    def _identity(self, geometry: Geometry) -> int:
        self._ids_unread = False
        return int(self._ids[geometry])

    def _call(self, kind: str, subject: Any) -> None:
        # Held through a pause too, so that other workers wait at their next call.
        with self._progress:
            self._asked[kind].append(subject)
            self._late += self.cancelled.is_set()
            self._calls += 1
            if self._calls == self._pause_at:
                answer = self._session.pause({"call": self._calls, "kind": kind})
                if answer.get("cancel"):
                    self.cancelled.set()
                if answer.get("do") == "fail":
                    self._session.effects.append(("fault", self._calls, kind, ""))
                    self._failing = kind, subject
        # Bad data stays bad, so that an engine which retries still has to report it.
        if self._failing == (kind, subject):
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    def _let_others_overtake(self) -> None:
        with self._progress:
            stall_ms, self._stall_ms = self._stall_ms, 0
            if stall_ms:
                others = min(2, len(self._meshes) - 1)
                self._progress.wait_for(lambda: self._extracted >= others, stall_ms / 1000)
            self._extracted += 1
            self._progress.notify_all()


class PakAdapter(Adapter):
    """Subclass this."""

    suite = "pak"

    @unimplemented
    def identity(self, geometry: Geometry) -> int | str:
        """The id by which the bake shares this geometry."""
        raise NotImplementedError

    @unimplemented
    def legacy_identity(self, geometry: Geometry) -> int | str:
        """Capability `fnv`."""
        raise NotImplementedError

    @unimplemented
    def bake(self, path: str, source: Source, version: int, workers: int) -> Mapping[str, Any] | None:
        """Bake to `path`, and give the report if there is one.

        Raise `collision(...)`, `Rejected("cancelled")` or `Rejected("failed")`. An OSError counts as the last.
        """

    def open(self, path: str, version: int, iteration: int) -> None:
        """Open this pak for `keys`, `read` and `receipt`, or raise `Rejected("stale")` or `Rejected("corrupt")`."""
        raise NotImplementedError

    def keys(self) -> Iterable[Key]:
        """The open pak's keys, in its table's order."""
        raise NotImplementedError

    @unimplemented
    def read(self, key: Key) -> bytes | Mesh:
        """The payload, or raise `Rejected("missing")` or `Rejected("corrupt")`."""
        raise NotImplementedError

    def receipt(self, key: Key) -> tuple[int, int, int]:
        """Capability `receipts`: the offset, length and CRC-32 of the key's bytes in the file."""
        raise NotImplementedError

    def close(self) -> None:
        """Let go of the open pak."""

    @unimplemented
    def open_writer(self, path: str, version: int, iteration: int) -> None:
        """Capability `writer`, as are the next three. Those raise `Rejected("rejected")` to turn a call down."""

    @unimplemented
    def add_blob(self, key: Key, payload: bytes) -> None:
        """Store the payload under this key."""

    @unimplemented
    def add_alias(self, key: Key, source: Key) -> None:
        """Give `key` the bytes of `source`."""

    @unimplemented
    def finish(self) -> None:
        """Complete the file, so that it can be opened."""

    def serve_identity(self, tuples: list[list[Any]]) -> list[str]:
        return _as_text(self.identity(_geometry(it)) for it in tuples)

    def serve_legacy_identity(self, tuples: list[list[Any]]) -> list[str]:
        return _as_text(self.legacy_identity(_geometry(it)) for it in tuples)

    def serve_bake(self, name: str, version: int, workers: int, source: dict[str, Any], plan: Any) -> Any:
        host = Source(source, plan or {}, self.session)
        try:
            report = self.bake(self._path(name), host, version, workers)
            return None if report is None else dict(report)
        except OSError as error:
            raise Rejected("failed", str(error)) from error
        finally:
            self.session.effects.extend(host.effects())

    def serve_read(self, name: str, version: int, iteration: int, keys: list[list[int]]) -> dict[str, Any]:
        self.open(self._path(name), version, iteration)
        try:
            return {"keys": list(self.keys()), "reads": [self._read_one((key[0], key[1])) for key in keys]}
        finally:
            self.close()

    def serve_open_writer(self, name: str, version: int, iteration: int) -> None:
        self.open_writer(self._path(name), version, iteration)

    def serve_add_blob(self, key: list[int], payload: str) -> None:
        self.add_blob((key[0], key[1]), a2b_base64(payload))

    def serve_add_alias(self, key: list[int], source: list[int]) -> None:
        self.add_alias((key[0], key[1]), (source[0], source[1]))

    def _read_one(self, key: Key) -> dict[str, Any]:
        answer: dict[str, Any] = {}
        try:
            found = self.read(key)
            if isinstance(found, Mesh):
                answer["id"] = f"{found.geometry_id:016X}"
                found = found.payload
            if "receipts" in self.capabilities:
                answer["receipt"] = list(self.receipt(key))
        except Rejected as rejection:
            return {"error": rejection.type}
        return {**answer, "payload": b2a_base64(found, newline=False).decode()}

    def _path(self, name: str) -> str:
        return os.path.join(self.session.directory, name)


def _as_text(ids: Iterable[int | str]) -> list[str]:
    return [it if isinstance(it, str) else f"{it:016X}" for it in ids]

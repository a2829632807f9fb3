"""The adapter under test and its directory, as the driver's steps use them."""

from base64 import b64decode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from fe_conformance.errors import AdapterFault
from fe_conformance.observers import disk
from fe_conformance.observers.base import Link
from fe_conformance.observers.pak.catalogue import VERSION, Contents, Key
from fe_conformance.observers.pak.tuples import Fields
from fe_conformance.steps import UNCAUGHT, Error, Json, Reply

_IDS_PER_CALL = 20_000


@dataclass(frozen=True)
class Answer:
    """What a read of one key gave."""

    error: str | None
    payload: bytes | None = None
    id: str | None = None
    receipt: tuple[int, ...] | None = None

    @property
    def kind(self) -> str:
        return self.error or "served"


@dataclass(frozen=True)
class Opened:
    error: str | None
    listed: list[Key]
    answers: dict[Key, Answer]


def error_type(reply: Reply) -> str | None:
    return reply.error.type if reply.error else None


def one_each(op: str, asked: int, answers: list[Any]) -> list[Any]:
    if len(answers) != asked:
        raise AdapterFault(
            f"`{op}` was asked about {asked} things and answered {len(answers)}", "Answer each in order."
        )
    return answers


class Engine:
    """Made for one step."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.crash: Error | None = None
        """The first exception that escaped the implementation."""

    def note(self, reply: Reply) -> Reply:
        if error_type(reply) == UNCAUGHT:
            self.crash = self.crash or reply.error
        return reply

    def call(self, op: str, args: Json) -> Reply:
        return self.note(self.link.call(op, args))

    def bake(self, request: Json) -> Reply:
        return _ended(self.call("bake", request))

    def resume(self, args: Json) -> Reply:
        return _ended(self.note(self.link.resume(args)))

    def restart(self, env: dict[str, str] | None = None) -> None:
        self.link.kill()
        self.note(self.link.begin(env=env))

    def ids(self, tuples: Iterable[Fields]) -> list[str]:
        """Each tuple's id, or none at all after a crash."""
        ids: list[str] = []
        rest = iter(tuples)
        while batch := list(islice(rest, _IDS_PER_CALL)):
            reply = self.call("identity", {"tuples": batch})
            if reply.error:
                return []
            ids += one_each("identity", len(batch), reply.result)
        return ids

    def read(self, contents: Contents, keys: Sequence[Key], **stamp: int) -> Opened:
        args = {"name": contents.name, "version": VERSION, "iteration": contents.iteration, **stamp, "keys": keys}
        reply = self.call("read", args)
        if reply.error:
            return Opened(reply.error.type, [], {})
        answers = map(_answer, one_each("read", len(keys), reply.result["reads"]))
        listed = [(int(kind), int(file)) for kind, file in reply.result["keys"]]
        return Opened(None, listed, dict(zip(keys, answers, strict=True)))

    def file(self, name: str) -> bytes | None:
        path = self.link.directory / name
        return path.read_bytes() if path.is_file() else None

    def listing(self) -> dict[str, int]:
        return disk.listing(self.link.directory)

    def snapshot(self) -> dict[str, bytes]:
        return {name: (self.link.directory / name).read_bytes() for name in self.listing()}

    def restore(self, files: dict[str, bytes]) -> None:
        """Leaves these files and no others. Folders stay, since the engine may count on one that it made."""
        for name in self.listing():
            disk.delete(self.link.directory / name)
        for name, data in files.items():
            path = self.link.directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def _ended(reply: Reply) -> Reply:
    if reply.paused is not None:
        raise AdapterFault("a bake paused where its plan has no pause")
    if error_type(reply) != UNCAUGHT and not any(effect[0] == "source" for effect in reply.effects):
        raise AdapterFault("a bake ended without the `source` effect", "The host adds it however the bake ends.")
    return reply


def _answer(read: Json) -> Answer:
    if "error" in read:
        return Answer(read["error"])
    try:
        payload = b64decode(read["payload"], validate=True)
    except ValueError as error:
        raise AdapterFault("`read` gave a payload that is not Base64", "Use the standard, padded alphabet.") from error
    receipt = tuple(map(int, read["receipt"])) if "receipt" in read else None
    return Answer(None, payload, read.get("id"), receipt)

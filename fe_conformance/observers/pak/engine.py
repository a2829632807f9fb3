"""The adapter under test and its directory, as the driver's steps use them."""

from base64 import b64decode
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from fe_conformance.disk import Files
from fe_conformance.errors import AdapterFault
from fe_conformance.observers.base import Link
from fe_conformance.observers.pak.catalogue import VERSION, Contents, Key
from fe_conformance.observers.pak.tuples import Fields
from fe_conformance.steps import UNCAUGHT, Error, Json, Reply, Setup

_IDS_PER_CALL = 20_000


class Answer(NamedTuple):
    """What a read of one key gave."""

    error: str | None
    payload: bytes | None = None
    id: str | None = None
    receipt: tuple[int, ...] | None = None


class Opened(NamedTuple):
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

    def __init__(self, link: Link, setup: Setup) -> None:
        self.link, self.setup = link, setup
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

    def restart(self) -> None:
        self.link.kill()
        self.note(self.link.begin())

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

    def folders(self) -> Files:
        """What is left of the directory when it is emptied, since the engine may count on a folder that it made."""
        return {name: None for name, content in self.link.disk.files().items() if content is None}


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

"""The base of every Python adapter."""

from binascii import b2a_base64
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from fe_conformance.sdk.clock import Clock
from fe_conformance.sdk.store import Store

MethodT = TypeVar("MethodT", bound=Callable[..., Any])


class Rejected(Exception):
    """A typed error, one of those that the operation's spec lists. Any other exception is a crash."""

    def __init__(self, type: str, message: str = "", details: Any = None) -> None:
        super().__init__(message or type)
        self.type = type
        self.details = details


class Plain(str):
    """ASCII text in which JSON has nothing to escape, such as digits or Base64. It is sent without a look at it."""

    __slots__ = ()


def in_base64(data: Any) -> Plain:
    return Plain(b2a_base64(data, newline=False), "ascii")


class Session:
    """One life of one instance of the implementation."""

    def __init__(self, begin: Mapping[str, Any], pause: Callable[[Any], dict[str, Any]]) -> None:
        self.profile: str = begin["profile"]
        self.params: dict[str, Any] = begin["params"]
        self.directory: str = begin.get("directory", "")
        self.kept: Any = begin.get("kept")
        """What the harness carried over a restart, such as a store's contents."""
        self.effects: list[Any] = []
        """The host appends `(name, field, ...)` here. It is sent, and emptied in place, with each reply."""
        self.pause = pause
        """Tells the harness where this step stands, and blocks until it answers."""


def unimplemented(method: MethodT) -> MethodT:
    """Marks a method that a suite's base class only describes. Its operation is claimed once it is overridden."""
    method.__dict__["unimplemented"] = True
    return method


class Adapter:
    """Binds an implementation to one suite. A new one is made for every case and every restart.

    An operation is the method of that name, called with the step's arguments as keywords. Where a suite's base
    class has `serve_<operation>`, that is called instead, and converts to and from the protocol's values.
    """

    suite: ClassVar[str]
    profiles: ClassVar[Collection[str] | None] = None
    """The profiles claimed. None claims all."""
    capabilities: ClassVar[Collection[str] | Mapping[str, Mapping[str, Any]]] = ()
    """Names, or a mapping from each name to the values that it declares."""
    inputs: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, session: Session) -> None:
        self.session = session
        self.params = session.params

    # Each host is made at its first use, and gives way to a subclass's own method or attribute of that name.

    @cached_property
    def directory(self) -> str:
        """The case's folder, if the spec has one. It is empty at first, and outlives restarts."""
        return self.session.directory

    @cached_property
    def clock(self) -> Clock:
        return Clock((self.session.kept or {}).get("now", 0))

    @cached_property
    def store(self) -> Store:
        return Store((self.session.kept or {}).get("store", {}), self.clock, self.session.effects)

    def wait(self, ms: int) -> None:
        self.clock.advance(ms)

    def break_store(self, reads: bool, writes: bool) -> None:
        self.store.reads_fail, self.store.writes_fail = reads, writes

    def start(self) -> None:
        """Build the implementation here: the host is ready."""

    def stop(self) -> None:
        """Let go of threads and open files. This stands for a power cut, so it must save nothing."""

    @classmethod
    def claim(cls, operations: Iterable[str]) -> dict[str, Any]:
        declared = cls.capabilities if isinstance(cls.capabilities, Mapping) else {}
        methods = {name: getattr(cls, name, None) for name in operations}
        return {
            "suite": cls.suite,
            "profiles": None if cls.profiles is None else list(cls.profiles),
            "operations": [name for name, it in methods.items() if callable(it) and not hasattr(it, "unimplemented")],
            "capabilities": {name: dict(declared.get(name, {})) for name in cls.capabilities},
            "inputs": dict(cls.inputs),
        }

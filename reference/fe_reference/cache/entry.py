"""What names an entry, and what a cache knows about one."""

from typing import NamedTuple

Fields = dict[str, bytes]
"""An entry's value, which is cached whole or not at all."""


class Key(NamedTuple):
    version: int
    seed: int
    body: str
    step: int
    centre: tuple[int, int]
    extent: tuple[int, int]
    cutoff: float = 0
    sim: bool = False

    @property
    def tier(self) -> str:
        if self.sim:
            return "sim"
        return "geometry" if self.step else "global"


class Record:
    """All that eviction needs, so that a sweep reads no value."""

    __slots__ = ("fields", "key", "read_at", "size", "written_at_sim")

    def __init__(self, key: Key, size: int, read_at: float, written_at_sim: float) -> None:
        self.key = key
        self.size = size
        self.read_at = read_at
        self.written_at_sim = written_at_sim
        self.fields: Fields | None = None
        """The value, in a cache that keeps it nowhere else."""


def size_of(fields: Fields) -> int:
    return sum(map(len, fields.values()))

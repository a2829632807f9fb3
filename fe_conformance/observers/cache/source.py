"""Keys, and the source, which never gives the same bytes twice."""

from binascii import b2a_base64
from hashlib import shake_128
from typing import NamedTuple

from fe_conformance.steps import Json

REQUESTS = ("get", "refresh")

_GEOMETRY_FIELDS = ("elevation", "moisture", "rivers")
_SIM_FIELDS = ("frozen", "flooded", "burning")


class Key(NamedTuple):
    body: str = "luna"
    step: int = 1
    x: int = 0
    y: int = 0
    width: int = 1
    height: int = 1
    cutoff: int = 0
    seed: str = "0"
    version: int = 0
    sim: bool = False

    @classmethod
    def of(cls, args: Json) -> "Key":
        return cls._make([args[part] for part in cls._fields])

    @property
    def tier(self) -> str:
        if self.sim:
            return "sim"
        return "geometry" if self.step else "global"

    def sent(self) -> Json:
        return {
            "version": self.version,
            "seed": self.seed,
            "body": self.body,
            "step": self.step,
            "centre": [self.x, self.y],
            "extent": [self.width, self.height],
            "cutoff": self.cutoff,
            "tier": self.tier,
        }


def offer(nonce: int, key: Key, args: Json) -> dict[str, bytes]:
    """What the source gives at a case's request number `nonce`. Like a PNG, it does not compress."""
    size, count = args["size"], args["fields"]
    data = shake_128(ascii((nonce, *key)).encode()).digest(size)
    # Halves, because a swap of two files of one length is the hardest to notice.
    parts = [data] if count == 1 else [data[: size // 2], data[size // 2 :], b""][:count]
    return dict(zip(_SIM_FIELDS if key.sim else _GEOMETRY_FIELDS, parts, strict=False))


def in_base64(fields: dict[str, bytes]) -> dict[str, str]:
    return {name: b2a_base64(data, newline=False).decode() for name, data in fields.items()}

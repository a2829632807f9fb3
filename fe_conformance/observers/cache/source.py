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


class Offer(NamedTuple):
    """What the source gives at one request."""

    key: Key
    fields: dict[str, bytes]
    in_base64: dict[str, str]


def make_offer(nonce: int, args: Json) -> Offer:
    """For a case's request number `nonce`. Like a PNG, it does not compress."""
    key, size, count = Key.of(args), args["size"], args["fields"]
    data = shake_128(ascii((nonce, *key)).encode()).digest(size)
    # Halves, because a swap of two files of one length is the hardest to notice.
    parts = [data] if count == 1 else [data[: size // 2], data[size // 2 :], b""][:count]
    fields = dict(zip(_SIM_FIELDS if key.sim else _GEOMETRY_FIELDS, parts, strict=False))
    return Offer(key, fields, {name: b2a_base64(part, newline=False).decode() for name, part in fields.items()})

"""Keys, and the source, which gives the same bytes twice only for a `seeded` request."""

from binascii import b2a_base64
from hashlib import shake_128
from typing import NamedTuple

from fe_conformance.steps import Json

REQUESTS = ("get", "refresh")
NO_PLAN = {"plan": None}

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


class Offer(NamedTuple):
    """What the source gives at one request."""

    key: Key
    fields: dict[str, bytes]
    in_base64: dict[str, str]

    @property
    def request(self) -> Json:
        key = self.key
        parts = {"version": key.version, "seed": key.seed, "body": key.body, "step": key.step, "cutoff": key.cutoff}
        parts |= {"centre": [key.x, key.y], "extent": [key.width, key.height], "tier": key.tier}
        return {"key": parts, "source": self.in_base64, **NO_PLAN}


def make_offer(nonce: int, args: Json) -> Offer:
    """For a case's request number `nonce`. Like a PNG, it does not compress."""
    key, size, count = Key.of(args), args["size"], args["fields"]
    data = shake_128(ascii(("seeded" if args.get("seeded") else nonce, *key)).encode()).digest(size)
    # Halves, because a swap of two files of one length is the hardest to notice.
    parts = [data] if count == 1 else [data[: size // 2], data[size // 2 :], b""][:count]
    fields = dict(zip(_SIM_FIELDS if key.sim else _GEOMETRY_FIELDS, parts, strict=False))
    return Offer(key, fields, {name: b2a_base64(part, newline=False).decode() for name, part in fields.items()})


def race_offers(number: int, args: Json) -> list[Offer]:
    """For each of the two processes, in a case's race of this number."""
    sides = [(0, args["size"]), (args["x"], args["second_size"])]
    return [
        make_offer(-2 * number - side, Key(x=x)._asdict() | {"size": size, "fields": args["fields"]})
        for side, (x, size) in enumerate(sides)
    ]

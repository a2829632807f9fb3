"""A cell's tuple, the oracle's two hashes of it, and its near misses."""

from typing import NamedTuple

from fe_conformance.steps import Json

U16, U32 = 0xFFFF, 0xFFFFFFFF

Fields = tuple[int, int, tuple[int, ...]]
"""A `Shape` as a plain tuple, which is far cheaper to make."""


class Shape(NamedTuple):
    """The tuple. It encodes as the protocol's [environment, structure, [surfaces]]."""

    environment: int
    structure: int
    surfaces: tuple[int, ...]

    @classmethod
    def of(cls, args: Json) -> "Shape":
        return cls(args["environment"], args["structure"], tuple(args["surfaces"]))

    def args(self) -> Json:
        return {"environment": self.environment, "structure": self.structure, "surfaces": list(self.surfaces)}

    def __str__(self) -> str:
        return f"{self.environment:X}, {self.structure:X}, [{', '.join(f'{it:X}' for it in self.surfaces)}]"


def fnv(shape: Shape) -> str:
    fields = [(shape.environment, 4), (shape.structure, 2), (len(shape.surfaces), 4)]
    fields += [(surface, 2) for surface in shape.surfaces]
    value = 14695981039346656037
    for number, width in fields:
        for byte in number.to_bytes(width, "little"):
            value = (value ^ byte) * 1099511628211 % 2**64
    return f"{value & 0x0FFFFFFDFFFFFFFF | 0xE000000200000000:016X}"


def legacy(shape: Shape) -> str:
    digits = [17, shape.environment, shape.structure, *shape.surfaces]
    value = sum(digit * 31**place for place, digit in enumerate(reversed(digits)))
    return f"{value % 2**64 | 2**33:016X}"


def neighbours(shape: Shape) -> dict[str, Shape]:
    """Each tuple that is one change away, by the name of the change."""
    environment, structure, surfaces = shape
    near = {f"environment bit {bit}": shape._replace(environment=environment ^ 1 << bit) for bit in (0, 8, 16, 31)}
    near |= {f"structure bit {bit}": shape._replace(structure=structure ^ 1 << bit) for bit in (0, 15)}
    lists = {
        "a 0 appended": (*surfaces, 0),
        "the last surface repeated": (*surfaces, *surfaces[-1:]),
        "the last surface dropped": surfaces[:-1],
        "the first two surfaces swapped": (*surfaces[1:2], *surfaces[:1], *surfaces[2:]),
    }
    for index in sorted({0, len(surfaces) // 2, len(surfaces) - 1}) if surfaces else ():
        for bit in (0, 15):
            lists[f"surface {index} bit {bit}"] = (
                *surfaces[:index],
                surfaces[index] ^ 1 << bit,
                *surfaces[index + 1 :],
            )
    near |= {change: shape._replace(surfaces=changed) for change, changed in lists.items()}
    return {change: other for change, other in near.items() if other != shape}


def asked_about(shape: Shape) -> list[tuple[str, Shape]]:
    """What an `identity` step sends: the tuple, its neighbours, and the tuple again."""
    return [("none", shape), *neighbours(shape).items(), ("none", shape)]

import json
import re

from fe_conformance.errors import UserError
from fe_conformance.observers.chunks.capacity import Layout, summarise
from fe_conformance.steps import Json


def capacity(
    *,
    map_size: str = "120x90",
    viewport: str = "390x844",
    chunk: int = 16,
    elevation: int = 0,
    slots: int | None = None,
    as_json: bool = False,
) -> None:
    layout = Layout(
        *_size("--map", map_size, 2048),
        viewport=_size("--viewport", viewport, 8192),
        chunk=_within("--chunk", chunk, 2, 64),
        elevation=_within("--elevation", elevation, 0, 1024),
    )
    summary = summarise(layout, None if slots is None else _within("--slots", slots, 1, 1_000_000))
    print(json.dumps(summary, indent=2) if as_json else "\n".join(_lines(layout, summary)))


def _within(flag: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise UserError(f"{flag} must be from {least:,} to {most:,}, not {value:,}.")
    return value


def _size(flag: str, text: str, most: int) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})[xX]([0-9]{1,9})", text)
    if not match:
        raise UserError(f"{flag} takes a width and a height, such as 120x90, not {text!r}.")
    width, height = (_within(f"Each side of {flag}", int(side), 1, most) for side in match.groups())
    return width, height


def _lines(layout: Layout, summary: Json) -> list[str]:
    def needs(count: int, camera: list[float], memory: int) -> str:
        return f"{count:,} slots, as at camera ({camera[0]:.12g}, {camera[1]:.12g}): {_memory(memory)}"

    cameras = left = layout.width * layout.height
    lines = [
        f"A {layout.width}x{layout.height} map in a {layout.viewport[0]}x{layout.viewport[1]} viewport. "
        f"A chunk of {layout.chunk}x{layout.chunk} tiles takes {layout.slot_size[0]}x{layout.slot_size[1]} pixels.",
        "",
        "Chunks in view    Cameras    That many slots thrash on",
    ]
    for chunks, times in summary["histogram"].items():
        left -= times
        lines.append(f"{int(chunks):>14,}  {times:>9,}    {left / cameras:>6.1%} of the map")
    any_pixel = needs(summary["max_any_pixel"], summary["worst_camera_any_pixel"], summary["memory_bytes_any_pixel"])
    lines += [
        "",
        f"A whole-tile camera shows {summary['mean']:.2f} chunks on average.",
        f"Whole-tile cameras need {needs(summary['max'], summary['worst_camera'], summary['memory_bytes'])}.",
        f"Any pixel of an unbounded map needs {any_pixel}.",
    ]
    if given := summary.get("slots"):
        lines.append(
            f"With {given['count']:,} slots, {_memory(given['memory_bytes'])}, the cache thrashes on "
            f"{given['thrash_share']:.1%} of the map and at {given['thrash_share_any_pixel']:.1%} of pixel offsets."
        )
    return lines


def _memory(size: int) -> str:
    return f"{size:,} bytes ({size / 2**20:.2f} MiB)"

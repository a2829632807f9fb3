"""A plain bake: what went in, and what can be read back."""

from fe_conformance.observers.base import Observer
from fe_conformance.steps import Json
from fe_viewer.scene import Moment
from fe_viewer.scenes.pak import ranges
from fe_viewer.toolkit import Box, Canvas, meter, panel, table, words


def draw(canvas: Canvas, room: Box, moment: Moment[Observer], named: Json) -> None:
    facts, seen = moment.facts, moment.played.seen
    refused = facts.get("refusal", {}).get("cells")
    if cells := refused or seen["twins"]:
        strip, room = room.cut_top(92)
        title = "The cells that the bake names" if refused else "Two different tuples with one id"
        rows = [(f"{it['file']:08X}", it["tuple"], it["id"]) for it in cells]
        inside = panel(canvas, strip, title, fault=moment.blames("refusal.cells"))
        table(canvas, inside, rows, (1, 4, 2), header=("cell", "environment, structure, surfaces", "id"))
    if error := moment.reply.error:
        said, inside = panel(canvas, room, "What the bake said, and the directory afterwards").cut_top(40)
        canvas.paragraph(said, f"{error.type}: {error.message}")
        files = [(name, words.size(size)) for name, size in seen["files"].items()]
        table(canvas, inside, files or [("no files", "")], (3, 1), header=("file", "size"))
        return
    side, room = room.cut_right(310)
    if "pak" in facts:
        ranges.draw(canvas, room, facts["pak"], "Keys and the bytes that they read", named, fault=moment.blames("pak"))
    costs, side = side.cut_top(150)
    _costs(canvas, panel(canvas, costs, "Cost"), moment)
    if report := facts.get("report"):
        figures = [(name, words.brief(it and round(it, 2))) for name, it in report["given"].items()]
        inside = panel(canvas, side, "The bake's report", fault=moment.blames("report"))
        table(canvas, inside, figures + [("a path", it) for it in report["paths"]], (1, 1))


def _costs(canvas: Canvas, box: Box, moment: Moment[Observer]) -> None:
    baked = moment.facts["baked"]
    size, unique = words.size(baked["bytes"]), words.size(baked["unique_bytes"])
    headers, extractions = words.count(baked["headers"], "header read"), words.count(baked["extractions"], "extraction")
    meters = [
        ("bytes", "unique_bytes", f"{size} for {unique} of payloads", "baked.keys"),
        ("headers", "cells", f"{headers} for {words.count(baked['cells'], 'cell')}", "baked.repeated_headers"),
        ("extractions", "blobs", f"{extractions} for {baked['blobs']:,} unique", "baked.repeated_extractions"),
    ]
    for row, (used, least, text, fact) in zip(box.rows(1, 1, 1), meters, strict=True):
        # A file's table is no excess, so a bar goes past its mark only where the spec blames it.
        limit = baked[least] if moment.blames(fact) else max(baked[least], baked[used])
        meter(canvas, row, baked[used], limit, text)

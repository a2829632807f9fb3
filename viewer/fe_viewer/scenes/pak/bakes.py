"""A plain bake: what went in, and what can be read back."""

from fe_conformance.engine.cases import Played
from fe_conformance.steps import Json
from fe_viewer.scenes.pak import ranges
from fe_viewer.toolkit import Box, Canvas, headline, meter, palette, panel, table, words


def draw(canvas: Canvas, played: Played, params: Json, broken: str | None) -> None:
    seen, baked = played.seen, played.facts["baked"]
    room = headline(canvas, _fault(played, broken) if broken else _summary(baked), fault=bool(broken))
    if twins := seen["twins"]:
        strip, room = room.cut_top(92)
        inside = panel(canvas, strip, "Two different tuples with one id", fault=bool(broken))
        rows = [(f"{it['file']:08X}", it["tuple"], it["id"]) for it in twins]
        table(canvas, inside, rows, (1, 4, 2), header=("cell", "environment, structure, surfaces", "id"))
    side, room = room.cut_right(310)
    if "picture" in seen:
        ranges.draw(canvas, room, seen["picture"], "Keys and the bytes that they read")
    else:
        _outcome(canvas, room, played)
    costs, report = side.cut_top(170)
    _costs(canvas, costs, baked, params, broken)
    _report(canvas, report, played.facts.get("report"), baked, broken == "pak.report")


def _summary(baked: Json) -> str:
    job = f"{words.count(baked['cells'], 'cell')} with {words.count(baked['tuples'], 'different tuple')}"
    if baked["error"]:
        return f"The bake of {job} ends with the error “{baked['error']}”."
    return f"{job} baked into {words.size(baked['bytes'])}."


def _fault(played: Played, broken: str) -> str:
    facts, baked = played.facts, played.facts["baked"]
    wrong = next(filter(ranges.is_wrong, played.seen.get("picture", {}).get("rows", ())), None)
    if refusal := facts.get("refusal"):
        problems = {
            "does not name two cells with different tuples": not refusal["named"],
            "the two cells that it names have different ids": not refusal["ids_equal"],
            "it has changed the old file": not baked["kept"],
            "it leaves a temporary file": refusal["litter"],
        }
        problem = next((text for text, shows in problems.items() if shows), "there is none")
        return f"The bake reports a collision, but {problem}."
    if broken == "pak.one_blob":
        return (
            f"The file takes {words.size(baked['bytes'])} for {words.size(baked['unique_bytes'])} of different meshes."
        )
    if broken == "pak.extract_once":
        repeats = words.count(baked["repeated_extractions"], "extraction")
        return f"The bake repeats {repeats} and {words.count(baked['repeated_headers'], 'header read')}."
    if broken == "pak.report":
        return "The bake's report is not true, or gives a path away."
    if broken == "pak.sorted":
        return (
            "The keys are out of order." if not facts["receipts"]["keys_ascend"] else "The blobs are not in key order."
        )
    if broken == "pak.alias_receipt":
        apart = facts["receipts"]["apart"]
        return (
            "Keys of one mesh point to different bytes." if apart else "A receipt does not describe the file's bytes."
        )
    if wrong:
        reads, wanted = ranges.mesh_name(wrong["got"]), ranges.mesh_name(wrong["want"])
        return (
            f"Key {ranges.key_name(wrong['key'])} should give {wanted}, and gives {reads}. The bake reported success."
        )
    if broken == "pak.fnv" and not baked["error"]:
        if baked["collisions"]:
            return "Two meshes have one id, and the bake went on. A game that caches by id will mix them up."
        return "A mesh does not carry the FNV id of its tuple."
    return _summary(baked)


def _outcome(canvas: Canvas, box: Box, played: Played) -> None:
    inside = panel(canvas, box, "What the bake said, and the directory afterwards")
    said, inside = inside.cut_top(40)
    error = played.reply.error if played.reply else None
    canvas.paragraph(said, f"{error.type}: {error.message}" if error else "Success.")
    named = [(f"{it['file']:08X}", it["tuple"], it["id"]) for it in played.seen.get("named", ())]
    if named:
        cells, inside = inside.cut_top(60)
        table(canvas, cells, named, (1, 3, 2), header=("cell", "environment, structure, surfaces", "id"))
    files = [(name, words.size(size)) for name, size in played.seen["files"].items()]
    table(canvas, inside, files or [("no files", "")], (3, 1), header=("file", "size"))


def _costs(canvas: Canvas, box: Box, baked: Json, params: Json, broken: str | None) -> None:
    inside = panel(canvas, box, "Cost", fault=broken in ("pak.one_blob", "pak.extract_once"))
    if baked["error"]:
        canvas.label(inside, "Nothing was baked.", palette.MUTED, align="centre")
        return
    allowed = (
        params["size_factor"] * baked["unique_bytes"] + params["key_bytes"] * baked["keys"] + params["slack_bytes"]
    )
    headers, extractions = baked["headers"], baked["extractions"]
    meters = [
        (baked["bytes"], allowed, f"{words.size(baked['bytes'])} of {words.size(allowed)} allowed"),
        (headers, baked["cells"], f"{words.count(headers, 'header read')} for {words.count(baked['cells'], 'cell')}"),
        (extractions, baked["blobs"], f"{words.count(extractions, 'extraction')} for {baked['blobs']:,} unique"),
    ]
    for row, (value, limit, text) in zip(inside.rows(1, 1, 1), meters, strict=True):
        meter(canvas, row, value, limit, text)


def _report(canvas: Canvas, box: Box, report: Json | None, baked: Json, fault: bool) -> None:
    if report is None:
        return
    cells, tuples = baked["cells"], baked["tuples"]
    truth = {"cells": cells, "aliases": cells - tuples, "unique_geometries": tuples, "ratio": round(cells / tuples, 2)}
    truth |= {"blobs": baked["blobs"], "failures": 0, "bytes": baked["bytes"]}
    given = {name: None if it is None else round(it, 2) for name, it in report["given"].items()}
    rows = [(name, words.brief(it), str(truth.get(name, ""))) for name, it in given.items()]
    faults = {index for index, (name, it) in enumerate(given.items()) if it is None or it != truth.get(name, it)}
    faults |= set(range(len(rows), len(rows) + len(report["paths"])))
    rows += [("a path", path, "none") for path in report["paths"]]
    inside = panel(canvas, box, "The bake's report", fault=fault)
    table(canvas, inside, rows, (1.9, 1.2, 0.8), header=("", "says", "true"), faults=faults if fault else ())

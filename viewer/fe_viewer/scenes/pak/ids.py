"""A tuple, its near misses, and their ids."""

from fe_conformance.engine.cases import Played
from fe_conformance.observers.pak.tuples import Shape, fnv, legacy, neighbours
from fe_viewer.toolkit import Canvas, headline, panel, table


def draw(canvas: Canvas, played: Played, first_ids: dict[Shape, str], broken: str | None) -> None:
    shape = Shape.of(played.args)
    changes = {"none": shape, **neighbours(shape)}
    ids = played.reply.result if played.reply else []
    oracle = fnv if played.op == "identity" else legacy
    rows = []
    for (change, other), id_ in zip(changes.items(), ids, strict=False):
        if broken in ("pak.fnv", "pak.legacy"):
            problem = "" if id_.upper() == oracle(other) else f"should be {oracle(other)}"
        elif played.op == "identity" and first_ids[other] != id_:
            problem = f"earlier {first_ids[other]}"
        else:
            problem = "the same as the first row's" if other != shape and id_ == ids[0] else ""
        rows.append((change, str(other), id_, problem))
    text = f"The ids of the tuple {shape} and of its near misses."
    if broken == "pak.identity":
        same = played.facts["ids"]["unchanged_by"]
        text = f"With {same[0]}, the id stays the same." if same else "The same tuple had another id earlier."
    elif broken:
        text = "The ids are not those that the hash defines."
    inside = panel(canvas, headline(canvas, text, fault=bool(broken)), "Tuples and their ids", "hexadecimal")
    header = ("change", "environment, structure, surfaces", "id", "")
    table(canvas, inside, rows, (2.2, 3, 1.8, 2.4), header=header, faults={at for at, row in enumerate(rows) if row[3]})

"""What is kept of the observer at each step."""

from typing import NamedTuple

from fe_conformance.engine.cases import Played
from fe_conformance.observers.chunks import geometry
from fe_conformance.observers.chunks.host import SCREEN, Blit
from fe_conformance.observers.chunks.observer import ChunksObserver
from fe_conformance.observers.chunks.pieces import Piece
from fe_conformance.observers.chunks.tile_map import TileMap
from fe_conformance.observers.chunks.world import World


class Live(NamedTuple):
    number: int
    box: geometry.Box
    pieces: tuple[Piece, ...]


class Note(NamedTuple):
    world: World | None
    map: TileMap | None
    view: geometry.Box
    offset: geometry.Offset
    screen: tuple[Piece, ...] | None
    """None in a step that is no frame."""
    blits: list[Blit]
    stamp: int | None
    """What the pieces that were drawn in this step carry."""
    surfaces: list[Live]
    bytes: int


def take_note(observer: ChunksObserver, played: Played, before: Note | None) -> Note:
    host, frame = observer.host, played.facts.get("frame")
    effects = played.reply.effects if played.reply else []
    if before and all(effect[1] == SCREEN for effect in effects):
        surfaces = before.surfaces
    else:
        surfaces = [Live(it.number, it.box, tuple(it.pieces)) for it in host.surfaces.values() if it is not host.screen]
    offset = observer.offset
    if frame is None:
        camera = observer.camera or {"x": 0, "y": 0}
        offset = geometry.allowed_offsets(camera["x"], camera["y"], *observer.viewport)[0]
    return Note(
        observer.world,
        observer.map,
        host.screen.box,
        offset,
        tuple(host.screen.pieces) if frame else None,
        host.work.shown if frame else [],
        host.step if frame and frame["bakes"] else None,
        surfaces,
        host.bytes + (observer.map.types.size if observer.map else 0),
    )

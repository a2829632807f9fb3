"""The fog scene's headline."""

from collections.abc import Iterator

from fe_conformance.engine.cases import Case
from fe_conformance.observers.fog.observer import FogObserver
from fe_conformance.steps import Facts
from fe_viewer.scene import Moment
from fe_viewer.scenes.fog.clock import Lapse
from fe_viewer.scenes.fog.notes import STATES, Note
from fe_viewer.toolkit.words import count

_LAPSES = {
    "gap": "Two saves came {:,} ms apart. They must be at least {:,} ms apart.",
    "still": "The player stood still for {:,} ms with new ground unsaved. The limit is {:,} ms.",
    "age": "The player kept moving, and new ground went unsaved for {:,} ms. The limit is {:,} ms.",
}
_ACTIONS = {
    "enter": 'The player enters "{zone}", seed {seed}, at ({x}, {y}) and sees {radius} tiles far.',
    "move": "The player moves to ({x}, {y}).",
    "set_radius": "The player now sees {radius} tiles far.",
    "wait": "{ms:,} ms pass.",
    "reset": "The zone's fog is reset.",
    "leave": "The player leaves the zone.",
    "read": "The grid is read.",
    "present": "The fog and the monsters are drawn.",
    "damage": "The game crashes, and every save is damaged.",
    "plant": 'The game restarts with a ready-made save for "{zone}", seed {seed}.',
}
_GRID_FAULTS = {
    "illegal": "The engine gives {} a state that is not 0, 1 or 2.",
    "wrongly_visible": "The engine shows {} that the player cannot see.",
    "wrongly_hidden": "The engine hides {} that the player can see.",
    "forgotten": "The engine forgot {} that the player has seen.",
    "invented": "The engine calls {} explored that the player never saw.",
}


def unflushed(case: Case, facts: Facts) -> bool:
    return case.invariant == "fog.flush" and not facts.get("flush", {}).get("wrote", True)


def tell(case: Case, moment: Moment[FogObserver], note: Note, lapse: Lapse | None) -> str:
    if lapse:
        mended: bool = moment.facts.get("unsaved", {}).get("resumed", False)
        return "The store failed, and works again. " * mended + _LAPSES[lapse.kind].format(lapse.length, lapse.limit)
    if moment.failing and (fault := next(_faults(case, moment, note), None)):
        return fault
    op, args = moment.played.op, moment.played.args
    if op == "restart":
        return "The game closes and starts again." if args["clean"] else "The game crashes and starts again."
    if op == "break_store":
        return f"From now on the store {note.outage or 'works'}."
    return _ACTIONS[op].format(**args) + " The store is written." * ("store" in moment.facts)


def _faults(case: Case, moment: Moment[FogObserver], note: Note) -> Iterator[str]:
    """What is wrong at this step, with what bears on the case's invariant first."""
    facts, invariant, expect = moment.facts, case.invariant, moment.played.expect or {}
    if error := moment.reply.error:
        cause = f"The store {note.outage}, and the engine" if note.outage else "The engine"
        yield f"{cause} raised {error.message}"
    if invariant == "fog.size":
        limit = case.params["save_chars"] * facts["store"]["zones"]
        yield f"The store holds {facts['store']['chars']:,} bytes. It must stay under {limit:,}."
    if invariant == "fog.key":
        wanted = f"{case.params['key_prefix']}<zone>_<seed>"
        yield f'The save went under "{facts["save"]["stray_keys"][0]}", which is not {wanted}.'
    if invariant == "fog.format" and (save := facts.get("save")):
        if save["problem"]:
            yield f"The save is not in the format: {save['problem']}."
        if save["wrong_tiles"] or expect.get("save", save["text"]) != save["text"]:
            yield "Read by the format's rules, the save is not the ground that was explored."
    if unflushed(case, facts):
        yield "The visit ended with new ground unsaved, and nothing was written to the store."
    if survivors := invariant == "fog.reset" and facts.get("wipe", {}).get("survivors"):
        yield f"The reset left {count(survivors, 'tile')} explored."
    if "look" in facts:
        yield from _look_faults(case, moment)
    if (load := facts.get("load")) and invariant not in ("fog.states", "fog.reveal", "fog.explored"):
        zone = note.ground.name if note.ground else "the zone"
        source = "A save that is damaged or for another size" if load["bad"] else f"Entering {zone}"
        if load["foreign"]:
            since = " since its reset" * load["was_reset"]
            yield f"{source} brought back {count(load['foreign'], 'tile')} never explored there{since}."
        if load["lost"]:
            yield f"{source} lost {count(load['lost'], 'tile')} that the player had explored."
    if grid := facts.get("grid"):
        if grid["size"] != grid["expected_size"]:
            yield f"The grid has {count(grid['size'], 'tile')}, and the map has {grid['expected_size']:,}."
        names = sorted(_GRID_FAULTS, key=lambda name: f"grid.{name}" not in case.detail)
        yield from (_GRID_FAULTS[name].format(count(grid[name], "tile")) for name in names if grid[name])


def _look_faults(case: Case, moment: Moment[FogObserver]) -> Iterator[str]:
    look = moment.facts["look"]
    if look["answered"] != look["asked"]:
        yield f"Asked about {count(look['asked'], 'tile')}, the engine answered for {look['answered']:,}."
    for state, alpha in look["alphas"] if case.invariant == "fog.shade" else []:
        if abs(alpha - (wanted := case.params["alphas"][state])) > case.params["alpha_tolerance"]:
            yield f"The fog over {STATES[state]} ground has alpha {alpha}. It should be {wanted}."
    for state, shown in look["entities"]:
        if shown != (state == 2):
            yield f"A monster on {STATES[state]} ground is {'shown, and should be hidden' if shown else 'not shown'}."

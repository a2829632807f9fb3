"""What happened in a step, in a sentence."""

from fe_conformance.engine.cases import Case, Played
from fe_viewer.scenes.chunks.colours import name_of
from fe_viewer.scenes.chunks.notes import Note
from fe_viewer.toolkit.words import count, size


def tell_step(played: Played) -> str:
    args = played.args
    if played.op == "load":
        return f"A new map of {args['width']}x{args['height']} tiles is loaded."
    if played.op == "resize":
        return f"The screen is now {args['width']}x{args['height']} pixels."
    if played.op == "edit":
        return f"Tile ({args['x']}, {args['y']}) becomes {name_of(args['tile']) if args['tile'] else 'a hole'}."
    frame = played.facts.get("frame")
    if frame is None:
        return "The frame was not finished."
    camera = "The camera stays still" if frame["held"] else f"A frame at ({args['x']:.6g}, {args['y']:.6g})"
    baked = count(frame["tiles"] - frame["direct_tiles"], "tile")
    return f"{camera}: {baked} baked, {count(frame['blits'], 'blit')}, {frame['direct_tiles']:,} drawn directly."


def tell_fault(case: Case, played: Played, note: Note) -> str:
    params, facts = case.params, played.facts
    frame = facts.get("frame", {})
    match case.invariant:
        case "chunks.picture":
            pixel = frame["wrong_pixel"]
            return (
                f"The picture is wrong: pixel ({pixel['x']}, {pixel['y']}) shows {name_of(pixel['actual'])}, "
                f"where it should show {name_of(pixel['expected'])}."
            )
        case "chunks.ram":
            memory = facts["memory"]
            return (
                f"With {count(memory['surfaces'], 'surface')} live, memory is {size(memory['peak_bytes'])}: "
                f"{size(memory['peak_bytes'] - params['ram_bytes'])} over the budget."
            )
        case "chunks.static_rebake":
            work = f"baked {count(frame['tiles'], 'tile')} again" if frame["tiles"] else "changed its surfaces again"
            text = f"Nothing moved or changed, yet this frame {work}."
            if frame["blits"] > len(note.surfaces) > 1:
                text += f" Its {frame['blits']} blits share {len(note.surfaces)} surfaces."
            return text
        case "chunks.cached":
            tiles = count(frame["direct_tiles"], "tile")
            return f"{tiles} went straight to the screen, past the cache. The limit is {params['direct_tiles']:,}."
        case "chunks.blits_peak":
            return f"This frame took {count(frame['blits'], 'blit')}. The limit is {params['blits_peak']:,}."
        case "chunks.blits_mean":
            return (
                f"The average frame took {facts['run']['mean_blits']:.2f} blits. The limit is {params['blits_mean']:g}."
            )
        case "chunks.pan_work":
            tiles = f"{facts['run']['mean_tiles']:,.0f} tiles"
            return f"During a smooth pan the average frame drew {tiles}. The limit is {params['pan_tiles']:g}."
        case "chunks.edit_local":
            tiles = count(facts["edit"]["tiles"], "tile")
            return f"One tile was edited, and {tiles} were drawn to show it. The limit is {params['edit_tiles']:,}."
        case "chunks.surface_use":
            return f"A surface that is not live was used: {facts['surfaces']['misuse']}."
        case "chunks.lru":
            column, row, others = min(facts["reuse"]["rebaked"], key=lambda rebaked: int(rebaked[2]))
            return (
                f"Chunk ({column}, {row}) was baked again, though the cache has {case.capabilities['slots']['count']} "
                f"slots and only {count(others, 'other chunk')} had been used since."
            )
    return tell_step(played)

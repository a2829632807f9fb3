import pytest

from fe_conformance.disk import Call, Crash, Recording
from fe_conformance.disk.tree import Tree
from fe_viewer.toolkit import Canvas, file_calls


def unsynced_replacement(writes):
    calls = [Call("create", "world.pak.tmp", 2)]
    calls += [Call("write", "world.pak.tmp", 2, 600 * n, 600, bytes(600)) for n in range(writes)]
    calls += [Call("rename", "world.pak.tmp", target="world.pak"), Call("sync", ".")]
    recording = Recording(Tree({}, {}), calls, {"world.pak": bytes(600 * writes)})
    return recording.json(Crash({"world.pak": bytes(600)}, writes + 2, {2: "lost"}, ended=False))


@pytest.mark.parametrize(("writes", "height"), [(3, 400), (500, 400), (500, 240)])
def test_the_crash_and_what_it_lost_are_shown_however_long_the_trace(monkeypatch, writes, height):
    canvas, drawn = Canvas(900, height), []
    monkeypatch.setattr(canvas, "text", lambda at, text, *_, **__: drawn.append((text, at[1])) or 0)
    file_calls(canvas, canvas.box, unsynced_replacement(writes), fault=True)
    down = dict(drawn)
    assert down["lost"] < down["The power is cut"] < down["What to do"]
    assert {"world.pak", "Sync world.pak.tmp before renaming it to world.pak."} <= down.keys()

import pytest
from PIL import Image

CLOSE, HIDE = ("close", {}), ("hide", {})


def act(code):
    return "act", {"code": code}


def wait(ms):
    return "wait", {"ms": ms}


def test_classic_scripts_share_a_scope_that_no_case_inherits(fog):
    fog.write("a.js", "\ufeffconst counts = []; var old = 1; Array.prototype.marks = ([].marks ?? 0) + 1;")
    fog.write(
        "b.js", "var from = document.currentScript.src; const count = () => [counts.push(0), old, [].marks, from];"
    )
    for _ in range(2):
        said = fog("count()", "count()", start='page.script("a.js", "b.js")')
        assert said.results == [[n, 1, 1, "http://localhost/b.js"] for n in (1, 2)]


def test_modules_load_with_their_imports_and_no_case_inherits_them(fog):
    main = """
        import { next } from "./deep/counter";
        import data from "/game/data.json" with { type: "json" };
        import { mapped } from "kit";
        export const step = 10;
        const late = await import("./late.js");
        export const look = () => [next(), data.a, mapped, late.name];
    """
    fog.write("game/main.js", main)
    fog.write(
        "game/deep/counter.js", 'import { step } from "../main.js"; let n = 0; export const next = () => n += step'
    )
    fog.write("game/data.json", '{"a": 1}')
    fog.write("game/late.js", 'export const name = import.meta.url.split("/").pop();')
    fog.write("node_modules/kit/kit.js", "export const mapped = typeof process;")
    start = 'page.imports.kit = "node_modules/kit/kit.js"; this.game = await page.import("game/main.js")'
    for _ in range(2):
        said = fog(*[act("return this.game.look()")] * 2, start=start)
        assert said.results == [[n, 1, "undefined", "late.js"] for n in (10, 20)]


def test_a_games_own_page_is_watched_from_its_first_line_and_is_otherwise_itself(fog):
    page = """
        <!-- built -->
        <!DOCTYPE html><html lang="de"><head><script>localStorage.first = Date.now(); alert("no one answers")</script>
        <link rel="stylesheet" href="/assets/look.css"><script defer src="/assets/main.js"></script></head>
        <body><p id="hud">ä</p>
    """
    fog.write("dist/index.html", page)
    fog.write("dist/assets/look.css", "#hud { width: 50% }")
    fog.write("dist/assets/main.js", "var seen = [hud.textContent, hud.offsetWidth, early, document.scripts.length];")
    start = 'page.root = "dist"; page.prepare.push((window) => (window.early = 1)); await page.open("index.html")'
    said = fog("[...seen, document.compatMode, document.documentElement.lang]", start=start)
    assert said.results == [["ä", 187, 1, 2, "CSS1Compat", "de"]]
    assert said.effects == [["write", 0, "first", "1700000000000"]]


def test_the_browser_is_its_own(fog):
    code = """
        const canvas = document.createElement("canvas");
        [typeof Storage, localStorage instanceof Storage, canvas instanceof HTMLCanvasElement,
          document.getElementById("absent"), !!canvas.getContext("webgl2")]
    """
    assert fog(code).results == [["function", True, True, None, True]]


def test_a_worker_runs_and_a_service_worker_is_not_offered(fog):
    fog.write("worker.js", 'fetch("worker.js").then((response) => postMessage(response.status))')
    code = "new Promise((onmessage) => Object.assign(new Worker('worker.js'), { onmessage })).then((it) => it.data)"
    assert fog(code, "'serviceWorker' in navigator").results == [200, False]


THROWS = "\n\nfunction boom() { missing; }\n"


@pytest.mark.parametrize(
    ("file", "source", "start", "step"),
    [
        ("top.js", THROWS + "boom()", "page.script(FILE)", "0"),
        ("called.js", THROWS, "page.script(FILE)", "boom()"),
        ("timer.js", THROWS + "setTimeout(boom, 5)", "page.script(FILE)", wait(9)),
        ("listener.js", THROWS + "onpagehide = boom", "page.script(FILE)", CLOSE),
        ("forgotten.js", THROWS, "page.script(FILE)", "void Promise.resolve().then(boom)"),
        ("native.js", "\n\nconst boom = () => JSON.parse('{')", "page.script(FILE)", "boom()"),
        ("syntax.js", "\n\nconst = 1;", "page.script(FILE)", "0"),
        ("module.js", THROWS + "boom()", "await page.import(FILE)", "0"),
        ("module-syntax.js", "\n\nexport const = 1;", "await page.import(FILE)", "0"),
        ("inline.html", f"<!doctype html><script>{THROWS} boom()</script>", "await page.open(FILE)", "0"),
    ],
)
def test_an_exception_names_the_games_file_and_line(fog, file, source, start, step):
    (fog.folder / "src").mkdir(exist_ok=True)
    (fog.folder / "src" / file).write_text(source)
    said = fog(step, "1", start=start.replace("FILE", f'"src/{file}"'))
    assert said.error["type"] == "uncaught"
    assert said.error["message"].endswith(f", at src/{file}:3")
    assert sum("error" in reply for reply in said) == 1


@pytest.mark.parametrize(
    "load", ["page.script('gone.js')", "await page.open('gone.js')", "await page.import('gone.js')"]
)
def test_a_missing_file_is_named(fog, load):
    assert "gone.js" in fog(start=load).error["message"]


def test_the_page_reaches_no_file_outside_the_project(fog):
    (fog.folder.parent / "outside.txt").write_text("private")
    (fog.folder / "link.txt").symlink_to(fog.folder.parent / "outside.txt")
    paths = ["/link.txt", "/..%2Foutside.txt", "/.fe/project/..%2Foutside.txt", "/.fe/sdk/..%2Ferrors.py", "/%00"]
    said = fog(f"Promise.all({[*paths, '/adapter.mjs']}.map(async (path) => (await fetch(path)).status))")
    assert said.results == [[404] * len(paths) + [200]]
    assert "no folder inside" in fog(start="page.root = '..'").error["message"]


@pytest.mark.parametrize(
    ("number", "source"),
    [
        *enumerate(
            [
                "function paint(x) { return 0; }\nexport const go = () => paint(1);",
                "export async function paint(x) { await 0; return 0; }\nexport const go = () => paint(1);",
                "const paint = async function paint(x) { return 0; };\nexport const go = () => paint(1);",
                "export const paint = (x) => 0, go = () => paint(1);",
                "export const go = (() => { function paint(x) { return 0; } return () => paint(1); })();",
            ]
        )
    ],
)
def test_a_function_is_redirected_however_it_is_declared_and_only_in_its_page(fog, number, source):
    fog.write(f"paint{number}.js", source)
    go = act(f'return (await page.import("paint{number}.js")).go()')
    assert fog(go, start=f'page.redirect("paint{number}.js", "paint", (x) => x + 1)').results == [2]
    assert fog(go).results == [0]


def test_a_redirect_that_would_do_nothing_is_an_error(fog):
    fog.write("painter.js", "function painter() {}")
    assert "declares no function paint " in fog(start='page.redirect("painter.js", "paint")').error["message"]
    late = 'page.script("painter.js"); page.redirect("painter.js", "painter")'
    assert "before the file is loaded" in fog(start=late).error["message"]


def test_both_clocks_and_every_timer_follow_the_host(fog):
    arm = """
        var seen = [], born = Date.now(), began = performance.now();
        const note = (name) => seen.push([name, performance.now() - began, Date.now() - born, new Date() - born]);
        setTimeout(note, 40.9, "timeout");
        const ticks = setInterval(() => { note("interval"); clearInterval(ticks); }, "25");
        requestAnimationFrame((time) => note(`frame ${time - began}`));
        cancelAnimationFrame(requestAnimationFrame(note));
        [born, began > 0, new Date(5).getTime(), new Date() instanceof Date]
    """
    assert fog(arm, wait(99), "seen", kept={"now": 1600, "store": {}}).results == [
        [1_700_000_001_600, True, 5, True],
        [["frame 16", 16, 16, 16], ["interval", 25, 25, 25], ["timeout", 40, 40, 40]],
    ]


def test_a_timer_that_sets_itself_again_at_once_is_slowed_as_in_a_browser(fog):
    (spins,) = fog("var n = 0; (function spin() { n++; setTimeout(spin); })();", wait(400), "n").results
    assert 100 <= spins <= 110


def test_the_frames_that_a_game_needs_to_start_do_not_move_the_harnesss_time(fog):
    start = 'page.evaluate("setTimeout(() => (window.up = 1), 500)"); await page.until(() => page.window.up)'
    said = fog("void setTimeout(() => (localStorage.a = 1), 30)", wait(99), start=start)
    assert said.effects == [["write", 30, "a", "1"]]


def test_time_waits_for_what_the_browser_loads(fog):
    Image.new("RGBA", (30, 20)).save(fog.folder / "art.png")
    fog.write("level.json", "[4]")
    code = """void setTimeout(async () => {
        const level = await (await fetch("level.json")).json();
        const { target } = await new Promise((onload) => Object.assign(new Image(), { src: "art.png", onload }));
        localStorage.a = [level, target.width];
    }, 10)"""
    assert fog(code, wait(99)).effects == [["write", 10, "a", "4,30"]]


@pytest.mark.parametrize(
    ("end", "events"),
    [
        (CLOSE, ["beforeunload visible", "pagehide visible", "visibilitychange hidden"]),
        (HIDE, ["visibilitychange hidden"]),
    ],
)
@pytest.mark.parametrize("start", ["page.script('events.js')", "await page.open('events.html')"])
def test_the_page_hears_of_its_opening_and_its_end(fog, start, end, events):
    listen = """
        const note = (event) => localStorage.setItem(event.type, document.visibilityState);
        for (const type of ["DOMContentLoaded", "visibilitychange"]) document.addEventListener(type, note);
        for (const type of ["load", "pagehide", "beforeunload"]) addEventListener(type, note);
    """
    fog.write("events.js", listen)
    fog.write("events.html", '<!doctype html><script src="events.js"></script>')
    seen = [f"{key} {value}" for _, _, key, value in fog(end, start=start).effects]
    assert seen == ["DOMContentLoaded visible", "load visible", *events]


def test_a_page_that_is_killed_saves_nothing_and_raises_nothing(fog):
    fog("onpagehide = () => { localStorage.a = sessionStorage.a = document.cookie = 'a=1'; missing; }; 0")
    said = fog("[localStorage.length, sessionStorage.length, document.cookie]")
    assert (said.results, said.effects) == ([[0, 0, ""]], [])


def test_printing_goes_to_the_log(fog):
    fog("console.warn('the fog', { lifts: 1 })")
    assert 'the fog {"lifts":1}\n' in fog.log

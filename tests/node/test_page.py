import pytest
from PIL import Image

from support import write

EVALUATE = "run({ code }) { return this.page.evaluate(code); }"


def run(code):
    return "run", {"code": code}


def wait(ms):
    return "wait", {"ms": ms}


def test_classic_scripts_share_a_scope_that_no_case_inherits(talk, tmp_path):
    write(tmp_path, "a.js", "\ufeffconst counts = []; var old = 1; Array.prototype.marks = ([].marks ?? 0) + 1;")
    write(tmp_path, "b.js", "function count() { return [counts.push(0), window.old, [].marks, this === self]; }")
    body = 'start() { this.page.script("a.js", "b.js"); }' + EVALUATE
    said = talk("FogAdapter", body, run("count()"), run("count()"), "begin", run("count()"))
    assert said.results == [[1, 1, 1, True], [2, 1, 1, True], [1, 1, 1, True]]


def test_a_script_imports_into_the_page_that_runs_it(talk, tmp_path):
    write(tmp_path, "a.js", 'const count = async () => (await import("./b.js")).next();')
    write(tmp_path, "b.js", "let n = 0; export const next = () => ++n;")
    body = 'start() { this.page.script("a.js"); }' + EVALUATE
    assert talk("FogAdapter", body, run("count()"), run("count()"), "begin", run("count()")).results == [1, 2, 1]


def test_a_redirect_ends_with_its_page(talk, tmp_path):
    write(tmp_path, "a.js", "function paint() { return 0; }")
    body = """run({ to }) {
        if (to) this.page.redirect("a.js", "paint", () => to);
        this.page.script("a.js");
        return this.page.window.paint();
    }"""
    steps = [step for to in (0, 1, 2, 0) for step in ("begin", ("run", {"to": to}))]
    assert talk("FogAdapter", body, *steps).results == [0, 1, 2, 0]


def test_modules_load_with_their_imports_and_no_case_inherits_them(talk, tmp_path):
    main = """
        import { next } from "./deep/counter";
        import data from "/game/data.json" with { type: "json" };
        import { fromPackage } from "kit";
        import { mapped } from "alias";
        export const step = 10;
        const [late] = await Promise.all([import("./late.js"), import("./late.js?v=2")]);
        export const look = () => [next(), data.a, fromPackage, mapped, late.name];
    """
    write(tmp_path, "game/main.js", main)
    counter = 'import { step } from "../main.js"; let n = 0; export const next = () => (n += step);'
    write(tmp_path, "game/deep/counter.js", counter)
    write(tmp_path, "game/data.json", '{"a": 1}')
    write(tmp_path, "game/late.js", 'export const name = import.meta.url.split("/").pop();')
    write(tmp_path, "game/other.js", "export const mapped = devicePixelRatio;")
    write(tmp_path, "node_modules/kit/package.json", '{"exports": {"import": "./kit.js"}}')
    write(tmp_path, "node_modules/kit/kit.js", "export const fromPackage = typeof document;")
    body = """
        async start() { this.page.imports.alias = "game/other.js"; this.game = await this.page.import("game/main.js"); }
        run() { return this.game.look(); }
    """
    said = talk("FogAdapter", body, "run", "run", "begin", "run")
    assert said.results == [[n, 1, "object", 1, "late.js"] for n in (10, 20, 10)]
    assert said.log == ""


@pytest.mark.parametrize(
    ("source", "named"),
    [("export const = 1;", "game.js"), ('import "./gone.js";', "gone.js"), ('import "node:fs";', "page.imports")],
)
def test_a_file_that_cannot_load_is_named(talk, tmp_path, source, named):
    write(tmp_path, "game.js", source)
    assert named in talk("FogAdapter", 'async start() { await this.page.import("game.js"); }').error["message"]


@pytest.mark.parametrize(
    "source",
    [
        "function paint(x) { return 0; }\nexport const go = () => paint(1);",
        "export function paint(x) { return 0; }\nexport const go = () => paint(1);",
        "export async function paint(x) { await 0; }\nexport const go = () => paint(1);",
        "const paint = async function paint(x) { await 0; };\nexport const go = () => paint(1);",
        "export const paint = (x) => 0, go = () => paint(1);",
        "const paint = function paint(x) { return 0; };\nexport const go = () => paint(1);",
        "export const go = (() => { function paint(x) { return 0; } return () => paint(1); })();",
    ],
)
def test_a_function_is_redirected_however_it_is_declared(talk, tmp_path, source):
    write(tmp_path, "game.js", source)
    body = """async run() {
        this.page.redirect("game.js", "paint", (x) => x + 1);
        return (await this.page.import("game.js")).go();
    }"""
    assert talk("FogAdapter", body, "run").results == [2]


@pytest.mark.parametrize(
    ("calls", "message"),
    [("REDIRECT; LOAD", "declares no function paint"), ("LOAD; REDIRECT", "before the file is loaded")],
)
def test_a_redirect_that_would_do_nothing_is_an_error(talk, tmp_path, calls, message):
    write(tmp_path, "game.js", "function painter() {}")
    calls = calls.replace("REDIRECT", 'this.page.redirect("game.js", "paint", () => {})')
    calls = calls.replace("LOAD", 'this.page.script("game.js")')
    assert message in talk("FogAdapter", f"start() {{ {calls}; }}").error["message"]


def test_both_clocks_and_every_timer_follow_the_host(talk):
    arm = """
        var seen = [], born = Date.now();
        const note = (name) => seen.push([name, performance.now(), Date.now() - born, new Date() - born]);
        setTimeout(note, 40.9, "timeout");
        const ticks = setInterval(() => { note("interval"); clearInterval(ticks); }, "25");
        requestAnimationFrame((time) => note(`frame ${time}`));
        cancelAnimationFrame(requestAnimationFrame(note));
        [born, new Date(5).getTime(), new Date() instanceof Date]
    """
    said = talk(
        "FogAdapter", EVALUATE, ("begin", {"kept": {"now": 1600, "store": {}}}), run(arm), wait(99), run("seen")
    )
    assert said.results == [
        [1_700_000_001_600, 5, True],
        [["frame 16", 16, 16, 16], ["interval", 25, 25, 25], ["timeout", 40, 40, 40]],
    ]


def test_a_timer_that_sets_itself_again_at_once_is_slowed_as_in_a_browser(talk):
    code = "var n = 0; (function spin() { n++; setTimeout(spin); })();"
    (spins,) = talk("FogAdapter", EVALUATE, run(code), wait(400), run("n")).results
    assert 100 <= spins <= 700


def test_the_page_announces_its_opening_and_closing(talk, tmp_path):
    listen = """
        var seen = [];
        const note = (event) => seen.push(`${event.type} ${document.visibilityState}`);
        for (const type of ["DOMContentLoaded", "visibilitychange"]) document.addEventListener(type, note);
        for (const type of ["load", "pagehide", "unload"]) addEventListener(type, note);
        removeEventListener("unload", note);
        window.onbeforeunload = note;
    """
    write(tmp_path, "game.js", listen)
    said = talk("FogAdapter", 'start() { this.page.script("game.js"); }' + EVALUATE, "close", run("seen"))
    assert said.results == [
        [
            "DOMContentLoaded visible",
            "load visible",
            "beforeunload visible",
            "visibilitychange hidden",
            "pagehide hidden",
        ]
    ]


def test_a_listener_that_throws_fails_the_step_and_the_next_still_runs(talk):
    code = 'addEventListener("pagehide", () => missing); onpagehide = () => localStorage.setItem("a", 1); 0'
    said = talk("FogAdapter", EVALUATE, run(code), "close")
    assert said.error["message"] == "ReferenceError: missing is not defined"
    assert said.effects == [["write", 0, "a", "1"]]


def test_local_storage_is_the_hosts_store(talk):
    use = """
        localStorage.b = 2; localStorage.setItem("__proto__", null); delete localStorage.a;
        [Object.keys(localStorage), localStorage.length, localStorage.key(0), localStorage.b, localStorage.getItem("a")]
    """
    said = talk("FogAdapter", EVALUATE, ("begin", {"kept": {"now": 7, "store": {"a": "1"}}}), run(use))
    assert said.results == [[["b", "__proto__"], 2, "b", "2", None]]
    assert said.effects == [["write", 7, "b", "2"], ["write", 7, "__proto__", "null"], ["remove", 7, "a"]]


def test_a_broken_store_throws_what_a_browser_throws(talk):
    code = """[() => localStorage.a, () => localStorage.setItem("a", "")].map((use) => {
        try { use(); } catch (error) { return error instanceof DOMException && error.name; }
    })"""
    said = talk("FogAdapter", EVALUATE, ("break_store", {"reads": True, "writes": True}), run(code))
    assert said.results == [["SecurityError", "QuotaExceededError"]]
    assert said.effects == [["refuse", 0, "read"], ["refuse", 0, "write"]]


def test_any_utf_16_survives_a_restart(talk):
    text = r'"\udc00a\ud800\ud83d\ude00\udbff\udfff\udbff"'
    ((_, _, _, sent),) = talk("FogAdapter", EVALUATE, run(f"localStorage.a = {text}; 0")).effects
    kept = {"now": 0, "store": {"a": sent.encode().decode()}}
    assert talk("FogAdapter", EVALUATE, ("begin", {"kept": kept}), run(f"localStorage.a === {text}")).results == [True]


def test_a_games_interface_code_runs_on_inert_elements(talk, tmp_path):
    Image.new("RGBA", (30, 20)).save(tmp_path / "art.png")
    write(tmp_path, "level.json", "[4]")
    code = """(async () => {
        const hud = document.body.appendChild(document.getElementById("hud"));
        hud.style.width = "1px"; hud.classList.add("on"); hud.addEventListener("click", () => {});
        const context = document.querySelector("canvas").getContext("2d");
        context.arc(0, 0, 1, 0, 1); context.putImageData(context.createImageData(2, 2), 0, 0);
        const load = (src) => new Promise((onload) => Object.assign(new Image(), { src, onload }));
        const images = await Promise.all(["art.png", "absent.png"].map(load));
        const level = await (await fetch("level.json")).json();
        const widths = images.map(({ target }) => target.width);
        return [widths, level, hud === document.querySelector("#hud"), typeof process];
    })()"""
    assert talk("FogAdapter", EVALUATE, run(code)).results == [[[30, 0], [4], True, "undefined"]]


@pytest.mark.parametrize("cases", [100, pytest.param(3000, marks=pytest.mark.slow)])
def test_memory_stays_flat_over_many_cases(talk, tmp_path, cases):
    ballast = "globalThis.ballast = new Array(50_000).fill(0); setInterval(() => ballast, 5); import('./part.js');"
    write(tmp_path, "script.js", ballast)
    write(tmp_path, "module.js", f'import "./part.js"; {ballast}')
    write(tmp_path, "part.js", "export const canvas = document.createElement('canvas');")
    body = """
        async start() { this.page.script("script.js"); await this.page.import("module.js"); }
        run() { collect(); collect(); return process.memoryUsage().heapUsed; }
    """
    head = """import v8 from "v8"; import vm from "vm";
        v8.setFlagsFromString("--expose-gc"); const collect = vm.runInNewContext("gc");"""
    early, late = talk("FogAdapter", body, *["begin"] * 20, "run", *["begin"] * cases, "run", head=head).results
    # One page that is held on to weighs about 1 MB.
    assert late - early < 4_000_000


@pytest.mark.parametrize(
    ("grid", "digits"),
    [
        ("({ length: 3, 0: 2, 1: 0, 2: 1 })", "201"),
        ("Uint8Array.of(0, 1, 2, 7, 1)", "01271"),
        ("Uint8Array.of(0, 1, 2, 3, 4, 5).subarray(1, 4)", "123"),
        ("Uint8Array.of(0, 8, 9, 10, 48, 255)", "089???"),
        ("Int8Array.of(1, -1)", "1?"),
        ("Uint16Array.of(1, 257)", "1?"),
        ("Float32Array.of(2, 1.5, NaN)", "2??"),
        ("[1, '1', true, 0.5, 256, , null, 2]", "1??????2"),
        ("[Uint8Array.of(2, 2, 2, 2, 2), [1, 0], Uint8Array.of(0)]", "22222100"),
        ("new Uint8Array()", ""),
    ],
)
def test_a_grid_travels_as_digits_and_no_other_value_passes_for_one(talk, grid, digits):
    body = f"read() {{ return this.page.evaluate(`{grid}`); }}"
    assert talk("FogAdapter", body, "read", "read").results == [digits] * 2

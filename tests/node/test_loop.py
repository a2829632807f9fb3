import pytest


def test_it_claims_the_operations_that_have_a_method(talk):
    body = 'static profiles = ["default"]; static capabilities = ["format"]; run() {} setRadius() {}'
    (claim,) = talk("FogAdapter", body).handshake["claims"]
    assert claim == {
        "suite": "fog",
        "profiles": ["default"],
        "operations": ["run", "set_radius"],
        "capabilities": {"format": {}},
        "inputs": {},
    }


def test_a_class_that_names_the_profile_wins_over_one_that_claims_all(talk):
    # The body ends the first class, and starts a second.
    second = 'class extends sdk.TerrainAdapter { static profiles = ["default"]; run() { return 1; }'
    body = 'run() { return "all"; } }, ' + second
    assert talk("TerrainAdapter", body, "run").results == [1]
    assert talk("TerrainAdapter", body, ("begin", {"profile": "other"}), "run").results == ["all"]


def test_printing_goes_to_the_log(talk):
    body = 'run() { console.log("one"); process.stdout.write("two"); console.info("three"); return 1; }'
    said = talk("TerrainAdapter", body, "run")
    assert said.log == "one\ntwothree\n"
    assert len(said.output) == len(said.replies)


def test_a_write_straight_to_the_descriptor_spoils_no_reply(talk):
    said = talk("TerrainAdapter", 'run() { fs.writeSync(1, "{raw"); return 1; }', "run", head='import fs from "fs";')
    assert said.handshake["prefix"] == "@fe@"
    assert said.results == [1]


def test_async_handlers_answer_in_order(talk):
    body = "async run({ ms }) { await new Promise((done) => setTimeout(done, ms)); return ms; }"
    assert talk("TerrainAdapter", body, ("run", {"ms": 5}), ("run", {"ms": 0})).results == [5, 0]


def test_text_is_escaped_where_it_needs_to_be(talk):
    texts = ["", "012", 'a"b', "a\\b", "a\n", "€" * 87_370, "€" * 87_390]
    steps = [("run", {"text": text}) for text in texts]
    assert talk("TerrainAdapter", "run({ text }) { return text; }", *steps).results == texts


def test_a_typed_error_keeps_its_details(talk):
    said = talk("TerrainAdapter", 'async run() { throw new sdk.Rejected("odd", "why", [1]); }', "run")
    assert said.error == {"type": "odd", "message": "why", "details": [1]}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('throw new RangeError("far")', "RangeError: far"),
        ("throw undefined", "undefined"),
        ('throw new Error("\\ud800")', "Error: \ufffd"),
        ('Promise.reject(new Error("forgotten"))', "Error: forgotten"),
        ('queueMicrotask(() => { throw new Error("aside"); })', "Error: aside"),
        ("return 1n", "BigInt"),
        ("return new Promise(() => {})", "nothing will settle"),
    ],
)
def test_an_exception_belongs_to_its_own_step_and_keeps_the_effects(talk, code, message):
    body = f'run({{ bad }}) {{ this.session.effects.push(["seen"]); if (bad) {{ {code}; }} }}'
    _, first, bad, last = talk("TerrainAdapter", body, "run", ("run", {"bad": True}), "run").replies
    assert (bad["error"]["type"], bad["effects"]) == ("uncaught", [["seen"]])
    assert message in bad["error"]["message"]
    assert "error" not in first | last


def test_a_pause_waits_for_its_answer(talk):
    said = talk("TerrainAdapter", "run() { return this.session.pause({ call: 1 }); }", "run", ("resume", {"go": 2}))
    assert said.replies[1:] == [{"id": 2, "paused": {"call": 1}}, {"id": 2, "result": {"go": 2}}]


def test_long_lines_pass_when_node_has_made_the_pipes_non_blocking(talk):
    text = "é\u2028😀" * 300_000
    requests = [("run", {"text": text})] * 2
    said = talk("TerrainAdapter", "run({ text }) { return text; }", *requests, head="process.stdin; process.stdout;")
    assert said.results == [text, text]


def test_it_leaves_when_its_input_ends_whatever_is_still_running(talk):
    said = talk("FogAdapter", 'start() { setInterval(() => {}, 1000); } stop() { console.log("stopped"); }')
    assert (said.code, said.log) == (0, "stopped\n")


def test_serving_something_else_says_what_to_serve(talk):
    assert "serve takes classes" in talk("Adapter", "").log


def test_the_clock_fires_in_order_and_runs_promises_between_timers(talk):
    body = """
        async run() {
          const { clock } = this, seen = [];
          const note = (name) => () => seen.push(`${name}@${clock.now}`);
          clock.after(20, note("late"));
          clock.every(10, note("tick"));
          clock.after(10, async () => { await 0; await 0; clock.after(5, note("chained")); });
          clock.cancel(clock.after(1, note("cancelled")));
          await clock.advance(20);
          return seen;
        }
    """
    assert talk("FogAdapter", body, "run").results == [["tick@10", "chained@15", "late@20", "tick@20"]]


@pytest.mark.parametrize("base", ["FogAdapter", "ChunksAdapter"])
def test_an_adapter_for_a_page_is_told_how_to_reach_the_browser(talk, base):
    said = talk(base, 'start() { this.page.script("a.js"); }', params={"viewports": [[1, 1]]})
    assert "`page: adapter.mjs`" in said.error["message"]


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
    body = f"read() {{ return {grid}; }}"
    assert talk("FogAdapter", body, "read", "read").results == [digits] * 2

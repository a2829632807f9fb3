import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from fe_conformance.engine.job import plan_job
from fe_conformance.errors import UserError
from fe_conformance.spec.catalog import Catalog
from fe_conformance.spec.config import Config
from fe_conformance.spec.yaml_file import Source, parse_yaml
from support import ROOT, write

EXTENSION = """\
extends: fog
profiles:
  big: {params: {width: 200}}
invariants:
  - id: fog.tiny
    says: Saves are tiny.
    assert: store.chars < 100
scenarios:
  - name: stroll
    example: [enter, move: {x: 1, y: 2}]
"""

texts = st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(" \n\t"))
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**70), 2**70) | texts,
    lambda inner: st.lists(inner) | st.dictionaries(texts.filter(lambda key: key != "<<"), inner),
    max_leaves=12,
)


@given(json_values)
def test_yaml_reads_back_what_was_written(value):
    text = json.dumps({"value": value}, indent=1, ensure_ascii=False)
    assert parse_yaml(Source("x", text)).value == {"value": value}


@given(st.text(alphabet="ab1:-[]{},&*!|>'\"#%@?<\n\t \x00é"))
def test_any_text_gives_a_value_or_a_message(text):
    try:
        json.dumps(parse_yaml(Source("x.yaml", text)).value)
    except UserError as error:
        assert str(error).startswith("x.yaml:")  # noqa: PT017


def test_words_that_older_yaml_misreads_stay_text():
    assert parse_yaml(Source("x", "[no, on, 12:30, 2027-01-04, 010, 1e3]")).value == [
        *("no", "on", "12:30", "2027-01-04", "010"),
        1000,
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: ("# mine\n---\n" + text.replace("\n", "  # note\n")).encode(),
        lambda text: text.replace("{params: {width: 200}}", "{params: {<<: &wide {width: 200}}}").encode(),
        lambda text: json.dumps(yaml.safe_load(text)).encode(),
    ],
)
def test_a_spec_means_the_same_however_it_was_saved(saved, tmp_path):
    (tmp_path / "my.yaml").write_bytes(saved(EXTENSION))
    (tmp_path / "config.yml").write_bytes(saved("specs: [my.yaml]\nsuites: [fog]\nset: {height: 50}\n"))
    job, catalog = plan_job(Config(tmp_path / "config.yml"))
    assert (job.params["fog"]["big"]["width"], job.params["fog"]["big"]["height"]) == (200, 50)
    assert catalog.suite("fog").invariants["fog.tiny"].checks[0].holds.text == "store.chars < 100"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("extends: fog", "extends: fgo", ":1: .*Did you mean 'fog'"),
        ("extends: fog", "about: x", ":1: .*`suite: NAME` or `extends: NAME`"),
        ("extends: fog", "extends: fog\nformat: 2", ":2: .*Upgrade"),
        ("extends: fog", "extends: fog\noperations: {}", ":2: an extension cannot have"),
        ("big:", "default:", ":3: 'default' is already in profiles"),
        ("width: 200", "widht: 200", ":3: .*Did you mean 'width'"),
        ("width: 200", "width: wide", ":3: width must be a whole number"),
        ("width: 200", "width: 0", ":3: .*minimum"),
        ("invariants", "invariant", ":4: .*Did you mean 'invariants'"),
        ("id: fog.tiny", "id: 1.10", ":5: .*put it in quotes"),
        ("id: fog.tiny", "id: fog.size", ":5: 'fog.size' is already in invariants"),
        ("id: fog.tiny", "id: my.tiny", ":5: an id starts with its suite"),
        ("    says", "\tsays", ":6: .*no tab"),
        ("    says: Saves are tiny.", "    says: a\n    says: b", ":7: 'says' is repeated; it is first on line 6"),
        ("assert:", "asert:", ":7: .*Did you mean 'assert'"),
        ("store.chars", "store.bytes", ":7: store has no 'bytes'"),
        ("store.chars < 100", "width < 100", ":7: this names no fact"),
        ("store.chars < 100", "!!python/name:os.system x", ":7: tags"),
        ("move:", "mvoe:", ":10: .*Did you mean 'move'"),
        ("y: 2", "z: 2", ":10: move has no argument 'z'"),
        ("y: 2", "y: =hieght", ":10: .*Did you mean 'height'"),
        ("[enter, ", "[wait, ", ":10: wait needs the argument 'ms'"),
    ],
)
def test_a_mistake_in_a_spec_names_its_line_and_the_fix(old, new, message):
    with pytest.raises(UserError, match=f"^my.yaml{message}"):
        Catalog([Source("my.yaml", EXTENSION.replace(old, new))])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#\nsuits: [fog]", ":2: .*Did you mean 'suites'"),
        ("suites: [fgo]", ":1: .*Did you mean 'fog'"),
        ("command: node adapter.mjs", ":1: 'command' must be a list"),
        ("impl: a.py\ncommand: [b]", ":1: give only one"),
        ("adapters:\n  fog: {env: {A=B: 1}}", ":2: .*has no = in it"),
        ("effort: fast", ":1: .*Choose from: deep, normal, quick"),
        ("set:\n  save_char: 5", ":2: .*Did you mean 'save_chars'"),
        ("waivers:\n  - {invariant: fog.rest, reason: x}", ":2: .*Did you mean 'fog.reset'"),
        ("waivers:\n  - {invariant: fog.reset}", ":2: .*needs the key 'reason'"),
        ('seed: "3"', ":1: .*no quotes"),
        ("name:\xa0mine\nseed: 3", ":2: .*no-break space"),
        ("```yaml\nseed: 3\n```", ":1: .*Markdown fence"),
        ("- a list", ":1: the config must be a mapping"),
        ("a: 1\n---\nb: 2", ":2: a second document"),
        ("a: &a [*a]", ":1: no finished value"),
        ("a: " + "[" * 5000, ":1: .*nested over 40"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)), ":7: .*aliases"),
        ("# " + "x" * 1_000_000, ":1: the file has 1,000,002 bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_in_a_config_names_its_line_and_the_fix(text, message, tmp_path):
    with pytest.raises(UserError, match=f"config.yaml{message}"):
        plan_job(Config(write(tmp_path, "config.yaml", text)))


def test_utf16_is_named(tmp_path):
    (tmp_path / "config.yaml").write_text("seed: 1", encoding="utf-16")
    with pytest.raises(UserError, match="Save the file as UTF-8"):
        Config(tmp_path / "config.yaml")


def test_a_schema_cannot_reach_a_file(tmp_path):
    secret = write(tmp_path, "schema.json", '{"type": "integer"}')
    text = (ROOT / "tests/core/echo.yaml").read_text().replace("{type: integer}", f'{{$ref: "{secret.as_uri()}"}}')
    with pytest.raises(UserError, match="cannot leave its schema"):
        Catalog([Source("my.yaml", text)])


def own_suite(operation, more=""):
    rest = "invariants: [{id: my.any, says: Any., assert: not error}]\nscenarios: []"
    return Catalog([Source("my.yaml", f"suite: my\noperations: {{put: {operation}}}\n{more}\n{rest}")]).suite("my")


def test_an_arguments_schema_can_refer_to_its_own_definitions():
    put = own_suite('{args: {n: {$defs: {small: {maximum: 3}}, $ref: "#/$defs/small"}}}').operations["put"]
    assert [put.args_validator.is_valid({"n": n}) for n in (3, 4)] == [True, False]


def test_what_a_capability_declares_is_checked_at_load():
    with pytest.raises(UserError, match=r"my.yaml:3: .*Did you mean 'integer'"):
        own_suite("{}", "capabilities: {big: {about: Big., declares: {n: {type: intger}}}}")


def test_an_adapter_gets_its_words_as_they_were_typed(tmp_path):
    path = write(tmp_path, "config.yaml", "command: [game, 8.0, 1.10, 0x10, 1_000]\nenv: {GODOT: 4.0, FAST: true}\n---")
    adapter = Config(path).settings.adapter
    assert adapter.command == ["game", "8.0", "1.10", "0x10", "1_000"]
    assert adapter.env == {"GODOT": "4.0", "FAST": "true"}


def test_the_python_flag_wins_in_every_suite(tmp_path):
    path = write(tmp_path, "config.yaml", "adapters: {fog: {impl: my_fog.py, python: old}}")
    assert Config(path, python="new").settings.adapter_for("fog").python == "new"


def test_a_misnamed_config_does_not_lend_the_references_pass(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write(tmp_path, "fe-conformance.yml", "impl: my_fog.py")
    with pytest.raises(UserError, match="Rename it"):
        Config()
    assert (Config(path).settings.adapter.impl, Config(impl="x.py").settings.adapter.impl) == ("my_fog.py", "x.py")


def test_an_engines_known_failures_are_not_held_against_the_reference(tmp_path):
    entry = "{invariant: fog.size, profile: default, scenario: wander, reason: Large., case: gone.json}"
    path = write(tmp_path, "config.yaml", f"impl: my_fog.py\nknown_failures: [{entry}]")
    assert plan_job(Config(path, impl="reference"))[0].settings.known_failures == []
    assert len(Config(path, impl="other.py").settings.known_failures) == 1


def test_a_config_for_some_suites_does_not_lend_the_reference_to_the_others(tmp_path):
    path = write(tmp_path, "config.yaml", "adapters: {fog: {impl: my_fog.py, env: {LEVEL: 3}}}")
    settings = Config(path).settings
    assert settings.suites == ["fog"]
    assert (settings.adapter_for("fog").cwd, settings.adapter_for("fog").env) == (str(tmp_path), {"LEVEL": "3"})
    assert Config(path, impl="reference").settings.adapter_for("fog").impl == "reference"

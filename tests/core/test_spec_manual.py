"""The pages on writing specs build a suite that works, and leave nothing out."""

import re

import pytest
import yaml

from fe_conformance.report.describe import invariant_in_full
from fe_conformance.report.pages import suite_page
from fe_conformance.spec.functions import FUNCTIONS, METHODS
from fe_conformance.spec.schemas import shipped_schema
from fe_conformance.spec.scope import CHANCE_FUNCTIONS
from support import ROOT
from toy_suite import run, suite_of

PAGES = [(ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("specs", "scenarios", "hosts", "expressions")]
CHEST = """
def start(self): self.held, self.timer = __import__("json").loads(self.store.get("chest") or "{}"), None
def count(self, slot): return self.held.get(slot, 0)
def put(self, slot, gold):
    if self.count(slot) + gold > self.params["most"]: raise Rejected("full")
    self.held[slot] = self.count(slot) + gold
    self.changed()
def empty(self, slot):
    self.held.pop(slot, None)
    self.changed()
def changed(self): self.timer = self.timer or self.clock.after(2000, self.close)
def close(self):
    self.clock.cancel(self.timer)
    self.timer = None
    self.store.set("chest", __import__("json").dumps(self.held))
def loot(self, seed): return __import__("random").Random(seed).choice(sorted({"axe", "bow", "cap", "dart"}))
"""


def merged(old, new):
    if isinstance(old, dict):
        return old | {key: merged(old[key], value) if key in old else value for key, value in new.items()}
    return old + new


@pytest.fixture(scope="module")
def spec():
    whole = {}
    for block in re.findall(r"^```yaml\n(.*?)^```", "".join(PAGES), re.MULTILINE | re.DOTALL):
        whole = merged(whole, yaml.safe_load(block))
    return yaml.safe_dump(whole, sort_keys=False).replace("chest.", "toy.").replace("suite: chest", "suite: toy")


def test_a_correct_chest_passes_every_invariant(spec, tmp_path):
    results, _ = run(tmp_path, spec, CHEST, profiles=["wooden"])
    assert [it.status for it in results.values()] == ["passed"] * 5


def test_explain_and_the_page_show_definitions_state_and_guards(spec):
    suite = suite_of(spec)
    explained = "\n".join(invariant_in_full(suite, suite.invariants["toy.capacity"]))
    page = "\n".join(suite_page(suite))
    for part in (
        "fits(gold)",
        "in_slot + gold <= most",
        "put, when not error: held[args.slot] = ",
        "args.slot in named",
    ):
        assert part in explained
        assert part in page


def test_every_key_and_function_is_described():
    schema = shipped_schema("spec")
    rules = [schema, *(schema["$defs"][it] for it in ("invariant", "scenario"))]
    rules += [schema["properties"][it]["additionalProperties"] for it in ("operations", "patterns", "profiles")]
    text = "".join(PAGES)
    assert {key for it in rules for key in it["properties"] if not re.search(rf"`{key}`|\b{key}:", text)} == set()
    assert {it for it in (*FUNCTIONS, *METHODS, *CHANCE_FUNCTIONS) if not re.search(rf"`\.?{it}\b", PAGES[-1])} == set()

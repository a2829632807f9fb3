"""What an adapter lacks is named and earns no pass, until the config says that it does not apply."""

import pytest

from fe_conformance.errors import UserError
from fe_conformance.report.html import html_page
from fe_conformance.report.junit import junit_xml
from fe_conformance.report.terminal import as_text, summary
from fe_conformance.spec.config import Config
from support import check, write

SPEC = """
suite: lamp
profiles: {desk: {}, floor: {}}
capabilities: {dims: {about: It dims.}}
operations: {press: {}, look: {}, unplug: {}, dim: {needs: [dims]}}
invariants:
  - {id: lamp.lit, says: It is on or off., when: op == 'look', assert: "result in [true, false]"}
  - {id: lamp.safe, says: Unplugging is safe., uses: [unplug], assert: error == null}
  - {id: lamp.dims, says: Dimming is safe., uses: [dim], assert: error == null}
  - id: lamp.bright
    says: It can light up.
    pass_needs: [{when: op == 'look' and result, about: a lamp that was on}]
    when: op == 'look'
    assert: error == null
scenarios:
  - {name: any, property: {press: 1, look: 1, unplug: 1, dim: 1}}
"""
ADAPTER = """
from fe_conformance.sdk import Adapter

class Lamp(Adapter):
    suite = "lamp"
    capabilities = ["dims"]
    on = False
    def press(self): self.on = not self.on
    def look(self): return self.on
    def unplug(self): pass
    def dim(self): pass
"""
NO_UNPLUG = {"adapter": ("def unplug", "def pull")}
NO_DIMS = {"adapter": ('["dims"]', "[]")}


@pytest.fixture
def run(tmp_path):
    def run(adapter=("", ""), spec=("", ""), **settings):
        specs = [str(write(tmp_path, "lamp.yaml", SPEC.replace(*spec)))]
        impl = str(write(tmp_path, "lamp.py", ADAPTER.replace(*adapter)))
        return check(specs=specs, suites=["lamp"], impl=impl, **settings)

    return run


def outcome(verdict):
    others = {it.invariant: it.status for it in verdict.report.results if it.status != "passed"}
    return verdict.report.exit_code, others


def every_report(verdict):
    terminal = as_text(summary(verdict, Config(discover=False)))
    return terminal, html_page(verdict), junit_xml(verdict).decode(), " ".join(verdict.report.notes)


def test_a_whole_adapter_passes(run):
    assert outcome(run(require=["dims", "lamp.dims"])) == (0, {})


def test_a_missing_operation_is_named_and_gives_no_verdict(run):
    verdict = run(**NO_UNPLUG)
    assert outcome(verdict) == (3, {"lamp.safe": "not-exercised"})
    assert all("lacks the operation unplug" in text for text in every_report(verdict))


def test_so_does_one_that_no_invariant_names(run):
    assert run(("def press", "def push")).report.exit_code == 3


@pytest.mark.parametrize("entry", [{"operation": "unplug"}, {"operation": "lamp.unplug"}, {"invariant": "lamp.safe"}])
def test_what_does_not_apply_is_shown_with_its_reason(run, entry):
    verdict = run(**NO_UNPLUG, not_applicable=[entry | {"reason": "It runs on batteries."}])
    assert outcome(verdict) == (0, {"lamp.safe": "unsupported"})
    assert all("It runs on batteries." in text for text in every_report(verdict))


def test_an_excuse_for_one_profile_covers_no_other(run):
    entry = {"operation": "unplug", "profile": "desk", "reason": "Batteries."}
    assert run(**NO_UNPLUG, not_applicable=[entry]).report.exit_code == 3
    assert run(**NO_UNPLUG, not_applicable=[entry], profiles=["desk"]).report.exit_code == 0


def test_an_operation_that_does_not_apply_is_never_sent(run):
    raises = ("def unplug(self): pass", "def unplug(self): 1 / 0")
    assert outcome(run(raises, not_applicable=[{"operation": "unplug", "reason": "No."}])) == (
        0,
        {"lamp.safe": "unsupported"},
    )


def test_leaving_everything_out_is_no_pass(run):
    entries = [{"invariant": f"lamp.{it}", "reason": "No."} for it in ("lit", "safe", "dims", "bright")]
    assert run(not_applicable=entries).report.exit_code == 3


def test_waiving_all_that_rests_on_an_operation_excuses_it(run):
    verdict = run(**NO_UNPLUG, waivers=[{"invariant": "lamp.safe", "reason": "Batteries."}])
    assert (verdict.report.exit_code, verdict.report.notes) == (0, [])


def test_a_waiver_that_excuses_nothing_is_reported(run):
    verdict = run(waivers=[{"invariant": "lamp.safe", "reason": "Batteries."}])
    assert all("The waiver of lamp.safe excuses nothing" in text for text in every_report(verdict))


def test_a_required_capability_must_be_claimed(run):
    assert outcome(run(**NO_DIMS)) == (0, {"lamp.dims": "unsupported"})
    verdict = run(**NO_DIMS, require=["dims"])
    assert verdict.report.exit_code == 3
    assert all("The config requires dims" in text for text in every_report(verdict))


def test_what_was_never_tried_is_unsupported(run):
    verdict = run(("not self.on", "False"))
    assert outcome(verdict) == (0, {"lamp.bright": "unsupported"})
    assert verdict.report.results[-1].note == "never tried: a lamp that was on"


def test_a_missing_operation_is_not_blamed_for_what_it_did_not_cause(run):
    verdict = run(**NO_UNPLUG, spec=("when: op == 'look', assert", "when: op == 'look' and result == 2, assert"))
    assert verdict.report.results[0].note == "its condition never arose"
    assert "waivers:" not in every_report(verdict)[0]


@pytest.mark.parametrize("value", ["1", "'false'", "[False]"])
def test_only_true_passes(run, value):
    verdict = run(("return self.on", f"return {value}"), ('"result in [true, false]"', "result"))
    assert outcome(verdict) == (1, {"lamp.lit": "failed"})
    assert "only true passes" in verdict.cases[verdict.report.results[0].case].detail


def test_nor_does_a_condition_that_was_turned_into_text(run):
    verdict = run(spec=('"result in [true, false]"', "str(result < 5)"))
    assert verdict.report.exit_code
    assert "lamp.lit" in outcome(verdict)[1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"require": ["lamp.dimms"]}, "Did you mean 'lamp.dims'"),
        ({"not_applicable": [{"operation": "unplg", "reason": "x"}]}, "Did you mean 'unplug'"),
        ({"not_applicable": [{"operation": "lamp.unplug", "profile": "dsk", "reason": "x"}]}, "Did you mean 'desk'"),
        ({"not_applicable": [{"invariant": "lamp.saf", "reason": "x"}]}, "Did you mean 'lamp.safe'"),
        ({"not_applicable": [{"invariant": "lamp.safe"}]}, "needs the key 'reason'"),
        ({"not_applicable": [{"reason": "x"}]}, "either an `invariant` or an `operation`"),
    ],
)
def test_a_mistake_in_the_config_is_named(run, settings, message):
    with pytest.raises(UserError, match=message):
        run(**settings)


def test_a_profile_that_is_not_claimed_stays_out_when_the_adapter_breaks_down(run):
    verdict = run(("    on = False", "    profiles = ['desk']\n    def start(self): 1 / 0"))
    assert {(it.profile, it.status) for it in verdict.report.results} == {("desk", "error")}

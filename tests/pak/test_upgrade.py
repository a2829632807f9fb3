"""Cases and specs that were written for release 0.2.0."""

from pathlib import Path

import pytest

from fe_conformance.cli.replay import run_again
from fe_conformance.engine.cases import load_case
from fe_conformance.spec.config import Config
from fe_viewer.film import Film
from support import check, ids_with, write

CASES = sorted((Path(__file__).parent / "stored" / "cases").iterdir())


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_case_is_drawn_with_its_sentence_and_fails_again(path):
    film = Film(case := load_case(path))
    film.draw(film.failure)
    assert (film.problem, bool(film.case.sentence)) == (None, True)
    assert case.invariant in run_again(case, path, Config(discover=False, impl=case.implementation)).failures


RULES = {
    "pak.unordered-id": ("same-ids", "ids.unchanged_by == [] and ids.unstable == [] and ids.repeated >= 0"),
    "pak.legacy-hash": ("same-ids", "hash.wrong == 0 and len(hash.first) == 16"),
    "pak.no-guard": ("known-collisions", "pak.crossed + pak.wrong + pak.wrong_ids + pak.extra == 0"),
    "pak.primary-key-aliases": ("one-alias", "pak.unequal + pak.unlisted + pak.failed == 0 and pak.shared > 0"),
    "pak.refuses-near-misses": ("same-again", "refusal.ids_equal and refusal.named"),
    "pak.no-dedup": ("one-alias", "receipts.apart + receipts.lacking + receipts.untrue + receipts.overlapping == 0"),
    "pak.input-order": ("same-again", "receipts.keys_ascend and receipts.blobs_ascend"),
    "pak.skips-crc": ("every-blob", "[hurt.error, hurt.answers, hurt.bystanders] == [null, ['corrupt'], 0]"),
    "pak.unchecked-table": ("every-table-byte", "table.tried > 0 and table.misread + table.crashed == []"),
    "pak.swallows-write-error": ("full-disk", "fault.torn + fault.unreported + fault.replaced + fault.crashed == []"),
    "pak.leaks-temp": ("full-disk", "fault.how == 'full' and fault.littered + fault.from_afar + fault.stuck == []"),
    "pak.alias-overwrites": ("writer-rules", "op != 'add_alias' or (writing.objection == null) == (error == null)"),
}


@pytest.mark.parametrize("mutant", RULES)
def test_a_rule_over_the_summaries_tells_a_mutant_from_the_reference(mutant, tmp_path, unshrunk):
    scenario, rule = RULES[mutant]
    write(tmp_path, "more.yaml", f'{{extends: pak, invariants: [{{id: pak.mine, says: Mine., assert: "{rule}"}}]}}')
    settings = {"suites": ["pak"], "specs": [str(tmp_path)], "scenarios": [scenario]}
    assert "pak.mine" in ids_with(check(impl=f"mutant:{mutant}", **settings), "failed")
    assert "pak.mine" not in ids_with(check(**settings), "failed")

import zlib

import pytest

from fe_conformance.engine.generate import Cases
from fe_conformance.engine.target import find_target
from fe_conformance.observers.pak.catalogue import payload
from fe_conformance.observers.pak.observer import PakObserver
from fe_conformance.observers.pak.reading import absent_keys
from fe_conformance.observers.pak.tuples import U32, Shape, fnv, legacy, neighbours
from fe_conformance.spec.catalog import Catalog
from fe_conformance.steps import Claim, Reply, Step


@pytest.fixture(scope="module")
def target():
    suite = Catalog().suite("pak")
    inputs = {"fixed_version": True, "serial_bakes": True}
    claim = Claim("pak", list(suite.adapter_operations), None, {"report": {}, "writer": {}}, inputs)
    return find_target(suite, "default", suite.profiles["default"].params, [claim])


@pytest.fixture(scope="module")
def catalogues(target):
    cases = Cases(target, target.suite.scenarios["catalogues"], 0, "normal")
    return [{Shape.of(cell) for cell in step.args["cells"]} for steps in cases for step in steps if step.op == "bake"]


def test_the_published_pairs_collide():
    assert legacy(Shape(0x277, 0, (0x13B, 0x34))) == legacy(Shape(0x276, 0, (0x4FC, 0x34))) == "00000002020E8C13"
    one, other = (0xD962, 0x6BF1, 0xA70A, 0x296A, 0x9B33), (0xC64A, 0xFADA, 0x4F64, 0x2C34, 0x9008)
    assert fnv(Shape(0x277, 0, one)) == fnv(Shape(0x277, 0, other)) == "E94D062745445FA4"


@pytest.mark.parametrize(
    "weak",
    [
        legacy,
        lambda it: it.environment + it.structure + sum(it.surfaces),
        lambda it: (it.environment, len(it.surfaces), it.surfaces[0] ^ it.surfaces[1], it.surfaces[2:]),
        lambda it: (it.environment, it.structure, frozenset(it.surfaces)),
        lambda it: (it.environment, it.structure, "".join(map(str, it.surfaces))),
        lambda it: (it.environment & 0xFFFF, it.structure, it.surfaces),
        lambda it: (it.environment, it.structure, it.surfaces[:16]),
    ],
)
def test_generated_catalogues_confuse_weak_hashes(weak, catalogues):
    long_enough = [{it for it in shapes if len(it.surfaces) > 1} for shapes in catalogues]
    assert sum(len(set(map(weak, shapes))) < len(shapes) for shapes in long_enough) >= 5


def test_twin_payloads_differ_with_one_length_and_checksum():
    twins = [payload(label, 64, twins=True) for label in range(50)]
    assert len(set(twins)) == 50
    assert len({(len(it), zlib.crc32(it)) for it in twins}) == 1


def test_a_missing_key_is_asked_for_even_when_every_neighbour_of_the_ends_is_there():
    assert absent_keys({(3, file) for file in (0, 1, U32 - 1, U32)}) == [(3, 2)]


def test_no_surfaces_is_a_neighbour_of_one_zero():
    assert Shape(0, 0, (0,)) in neighbours(Shape(0, 0, ())).values()
    assert Shape(1, 2, (5, 5)) not in neighbours(Shape(1, 2, (5, 5))).values()


@pytest.mark.parametrize(
    ("text", "is_path"),
    [
        ("/home/me/out", True),
        ("wrote C:\\games\\out", True),
        ("out/world.pak", True),
        ("world.pak", False),
        ("12 MB/s", False),
        ("2026/07/24", False),
        ("https://example.com/a/b", False),
    ],
)
def test_paths_in_a_report_are_told_from_other_text(text, is_path, target):
    seen = {"baked": {"host_ids": False, "collisions": 0}, "searched": 0}
    facts = PakObserver(target.setup).observe(Step("bake"), Reply(result={"notes": [{"a": text}]}), seen)
    assert facts["report"]["paths"] == [text] * is_path


def test_steps_that_the_engine_never_promised_to_take_are_illegal(target):
    blob, alias = Step("add_blob", {"key": 0}), Step("add_alias", {"key": 1, "source": 0})
    bake = {"crowd": 1, "shapes": 1, "assets": 0, "size": 64, "others": 0}
    assert target.legal([Step("open_writer"), blob, Step("finish"), alias, Step("interrupt", bake | {"how": "kill"})])
    for steps in (
        [blob],
        [Step("open_writer"), Step("finish")],
        [Step("open_writer"), Step("restart"), blob],
        [Step("open_stale", {"what": "version"})],
        [Step("interrupt", bake | {"how": "rival"})],
        [Step("interrupt", bake | {"how": "kill", "assets": 1000, "size": 1000000})],
        [Step("bake", bake | {"cells": [], "host_ids": True})],
        [Step("bake", bake | {"cells": [], "host_ids": False, "crowd": 0})],
    ):
        assert not target.legal(steps)

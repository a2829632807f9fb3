import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from fe_reference.cache import ClientCache, Key, Policy, ServerCache

KEY = Key(1, 2**64 - 1, "Sol: 3", 2, (-5, 7), (390, 844), 0.5)
FIELDS = {"elevation": b"\x89PNG\r\n\x1a\n", "../odd name": b""}
STORED = Path(__file__).with_name("format-1")


def files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def test_a_directory_in_format_1_opens_with_its_times(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    policy = Policy(idle_s=[60], sim_ttl=5)
    cache = ClientCache(tmp_path, policy, wall_time=lambda: 1060, sim_time=lambda: 12)
    cache.sweep()
    assert cache.find(KEY) == FIELDS
    assert cache.find(KEY._replace(sim=True)) == {"frozen": b"ice"}
    ClientCache(tmp_path, policy, wall_time=lambda: 1061, sim_time=lambda: 13).sweep()
    assert list(tmp_path.iterdir()) == []


def test_no_cut_or_altered_byte_of_the_index_gives_wrong_fields(tmp_path):
    ClientCache(tmp_path).put(KEY, FIELDS)
    [index] = tmp_path.glob("*/index.dat")
    whole = index.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            index.write_bytes(damaged)
            assert ClientCache(tmp_path).find(KEY) is None


def test_a_torn_line_does_not_cost_the_next(tmp_path):
    ClientCache(tmp_path).put(KEY._replace(step=1), FIELDS)
    [index] = tmp_path.glob("*/index.dat")
    index.write_bytes(index.read_bytes()[:-9])
    ClientCache(tmp_path).put(KEY, FIELDS)
    assert ClientCache(tmp_path).find(KEY) == FIELDS


def test_other_files_in_the_directory_are_left_alone(tmp_path):
    save = tmp_path / "saves" / "slot1"
    save.parent.mkdir()
    save.write_bytes(b"mine")
    cache = ClientCache(tmp_path)
    cache.put(KEY, FIELDS)
    cache.sweep()
    cache.clear()
    assert files(tmp_path) == [save]


def test_a_directory_that_cannot_be_made_only_costs_hits(tmp_path):
    (tmp_path / "file").touch()
    cache = ClientCache(tmp_path / "file" / "cache")
    assert cache.get(KEY, lambda: FIELDS) == FIELDS
    cache.sweep()
    cache.close()
    assert cache.find(KEY) is None


@pytest.mark.parametrize("make", [ClientCache, lambda _directory: ServerCache()])
def test_callers_cannot_change_what_is_cached(make, tmp_path):
    cache = make(tmp_path)
    cache.get(KEY, FIELDS.copy).clear()
    cache.find(KEY).clear()
    assert cache.find(KEY) == FIELDS


def test_times_of_any_numeric_type_are_stored(tmp_path):
    ClientCache(tmp_path, sim_time=lambda: Fraction(1, 2)).put(KEY, FIELDS)
    assert ClientCache(tmp_path).find(KEY) == FIELDS


@pytest.mark.parametrize("limits", [{"idle_s": []}, {"idle_s": [-1]}, {"budget_bytes": -1}, {"sim_ttl": -1}])
def test_bad_limits_are_refused(limits):
    with pytest.raises(ValueError, match=next(iter(limits))):
        Policy(**limits)

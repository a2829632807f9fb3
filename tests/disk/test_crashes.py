"""The builder of crash states, against a model that keeps every possible disk as it goes."""

import copy
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fe_conformance.disk import Call, Recording
from fe_conformance.disk.tree import Tree

NAMES = ["a", "b", "d/a"]
START = Tree({"a": b"o" * 600, "d": None}, {"a": 1})


class Model:
    """Each file and folder has a list of the versions that the disk may hold. A crash picks one of each."""

    def __init__(self):
        self.names = {"a": 1}
        self.data = {1: b"o" * 600}
        self.versions = {1: {self.data[1]}}
        # A rename spans folders, so names are kept as a log: the folder whose sync keeps a change, and the change.
        self.log = []
        self.calls = []

    def step(self, kind, name, other, offset, size):
        inode = self.names.get(name)
        if kind == "sync folder":
            folder = folder_of(name)
            self.log = [(None if it == folder else it, change) for it, change in self.log]
            self.calls.append(Call("sync", folder))
        elif inode is None:
            inode = len(self.data) + 1
            self.data[inode], self.versions[inode] = b"", {b""}
            self.name(Call("create", name, inode), {name: inode})
        elif kind == "sync":
            self.versions[inode] = {self.data[inode]}
            self.calls.append(Call("sync", name, inode))
        elif kind == "remove":
            self.name(Call("remove", name), {name: None})
        elif kind == "rename" and self.names.get(other) != inode:
            self.name(Call("rename", name, target=other), {name: None, other: inode})
        elif kind == "link" and other not in self.names:
            self.name(Call("link", name, inode, target=other), {other: inode})
        elif kind == "truncate":
            self.versions[inode] |= {it[:size].ljust(size, b"\0") for it in self.versions[inode]}
            self.data[inode] = self.data[inode][:size].ljust(size, b"\0")
            self.calls.append(Call("truncate", name, inode, size=size))
        elif kind == "write":
            self.write(Call("write", name, inode, offset, size, bytes([65 + len(self.calls)]) * size))

    def name(self, call, change):
        self.names = {name: inode for name, inode in (self.names | change).items() if inode}
        self.log.append((folder_of(call.target or call.path), change))
        self.calls.append(call)

    def write(self, call):
        start, end = call.offset, call.offset + call.size
        spans = [(start, end)] + [(start, 512), (512, end)] * (start < 512 < end)
        spans += [(end, end)] * (end > len(self.data[call.inode]))

        def put(old, start, end):
            return old[:start].ljust(start, b"\0") + call.data[:1] * (end - start) + old[end:]

        self.versions[call.inode] |= {put(old, *span) for old in self.versions[call.inode] for span in spans}
        self.data[call.inode] = put(self.data[call.inode], start, end)
        self.calls.append(call)

    def files(self):
        return {"d": None} | {name: self.data[inode] for name, inode in self.names.items()}

    def after_a_power_cut(self):
        states = set()
        for kept in itertools.product(*([True, False] if folder else [True] for folder, _ in self.log)):
            names = {"a": 1}
            for _, change in itertools.compress(self.log, kept):
                names |= change
            inodes = sorted(set(names.values()) - {None})
            for versions in itertools.product(*(self.versions[it] for it in inodes)):
                files = {name: versions[inodes.index(inode)] for name, inode in names.items() if inode}
                states.add(frozen(files | {"d": None}))
        return states


def folder_of(name):
    return name.rpartition("/")[0] or "."


def frozen(files):
    return frozenset(files.items())


STEPS = st.lists(
    st.tuples(
        st.sampled_from(["write", "write", "truncate", "sync", "sync folder", "rename", "link", "remove"]),
        st.sampled_from(NAMES),
        st.sampled_from(NAMES),
        st.sampled_from([0, 300, 600]),
        st.sampled_from([10, 400, 700]),
    ).filter(lambda it: it[3] + it[4] <= 1024),
    max_size=7,
)


def recorded(steps):
    model = Model()
    moments = [copy.deepcopy(model)]
    for step in steps:
        model.step(*step)
        moments.append(copy.deepcopy(model))
    return Recording(START, model.calls, model.files()), moments


@settings(max_examples=300)
@given(STEPS)
def test_the_power_cuts_are_exactly_the_models(steps):
    recording, moments = recorded(steps)
    crashes = list(recording.crashes(limit=100_000))
    assert recording.blind == ""
    assert {frozen(it.files) for it in crashes} == set().union(*(it.after_a_power_cut() for it in moments))
    assert {frozen(it.files) for it in crashes if it.ended} == moments[-1].after_a_power_cut()
    assert len({(frozen(it.files), it.ended) for it in crashes}) == len(crashes)


@given(STEPS, st.integers(1, 12), st.integers(0, 3))
def test_a_sample_is_seeded_and_holds_only_possible_states(steps, limit, seed):
    recording, moments = recorded(steps)
    sample = list(recording.crashes(limit=limit, seed=seed))
    assert 0 < len(sample) <= limit
    assert sample == list(recording.crashes(limit=limit, seed=seed))
    by_calls = {len(it.calls): it for it in moments}
    assert all(frozen(it.files) in by_calls[it.at].after_a_power_cut() for it in sample)


@given(STEPS)
def test_a_kill_leaves_each_prefix_or_a_write_cut_short(steps):
    recording, moments = recorded(steps)
    kills = list(recording.crashes(power=False, limit=1000))
    assert {frozen(it.files) for it in kills} >= {frozen(it.files()) for it in moments}
    by_calls = {len(it.calls): it for it in moments}
    for crash in kills:
        assert crash.lost == {crash.at - 1: "head"} or crash.files == by_calls[crash.at].files()


@given(STEPS, st.data())
def test_a_reduced_failure_needs_each_call_that_it_loses(steps, data):
    recording, _ = recorded(steps)
    crash = data.draw(st.sampled_from(list(recording.crashes(limit=20))))

    def fails(it):
        return it.files.get("a") == crash.files.get("a")

    reduced = recording.reduce(crash, fails)
    assert fails(reduced)
    for index in reduced.lost:
        fewer = {it: fate for it, fate in reduced.lost.items() if it != index}
        assert not fails(recording._crash(reduced.at, fewer, True))


WRITE = "f = open('t', 'wb', 0); [f.write(b'n' * 700) for _ in range(30)]; "
REPLACE = "Write a new file beside it, sync that, and rename it over the old one."


@pytest.mark.parametrize(
    ("code", "must_be_new", "advice"),
    [
        (WRITE + "os.rename('t', 'f')", False, "Sync t before renaming it to f."),
        (WRITE + "os.rename('t', 'f'); os.fsync(f)", False, "Sync t before renaming it to f."),
        (WRITE + "os.fsync(f); os.rename('t', 'f')", False, None),
        (WRITE + "os.fsync(f); os.rename('t', 'f')", True, "Sync the directory after renaming t to f."),
        (WRITE + "os.fsync(f); os.rename('t', 'f'); os.fsync(os.open('.', 0))", True, None),
        (
            WRITE + "os.fsync(f); os.remove('f'); os.link('t', 'f'); os.remove('t')",
            False,
            "Nothing has the name f after removing f. Rename the new file over the old one in one call.",
        ),
        (
            WRITE.replace("'t'", "'f'") + "os.fsync(f)",
            False,
            f"f is written in place, so a crash leaves a part of it. {REPLACE}",
        ),
    ],
)
def test_the_advice_names_what_is_missing(link, code, must_be_new, advice):
    link.disk.lay({"f": b"old"})
    link.run(code)
    recording = link.disk.recording()

    def fails(crash):
        return crash.files.get("f") not in [b"n" * 21000] + [b"old"] * (not (must_be_new and crash.ended))

    crashes = itertools.chain(recording.crashes(power=False), recording.crashes())
    failure = next(filter(fails, crashes), None)
    assert recording.blind == ""
    assert (failure and recording.advice(recording.reduce(failure, fails))) == advice

import pytest

from fe_conformance.observers.cache.observer import CacheObserver
from fe_conformance.observers.cache.source import Key, make_offer
from fe_conformance.steps import Reply, Setup, Step
from fe_viewer.scenes.cache.notes import Entries

PARAMS = {"idle_s": [100], "budget_bytes": 200, "sim_ttl": 10, "sweep_every_s": 30}


def setup_of(*capabilities, persistent=False):
    params = PARAMS | {"persistent": persistent, "sim_leaves_with_geometry": not persistent}
    return Setup("cache", "any", params, [], {name: {} for name in ("clock", "byte-budget", *capabilities)}, {})


class Script:
    """Plays the implementation by hand."""

    def __init__(self, *capabilities, persistent=False):
        self.observer = CacheObserver(setup_of(*capabilities, persistent=persistent))
        self.values, self.nonce = {}, 0

    def do(self, op, seen=None, **args):
        return self.observer.observe(Step(op, args), Reply(), seen)

    def restart(self):
        self.do("restart", {"restarted": True})

    def get(self, x=0, *, hit, size=100, seen=None, fault="none", **parts):
        key = Key(x=x, **parts)
        args = key._asdict() | {"size": size, "fields": 2, "fault": fault}
        self.nonce += 1
        if not hit:
            self.values[key] = make_offer(self.nonce, args).in_base64
        return self.observer.observe(Step("get", args), Reply(result=self.values[key]), seen)

    def fill(self, count, seconds):
        for x in range(count):
            self.do("skip", seconds=seconds)
            self.get(x, hit=False)


@pytest.mark.parametrize(("seconds", "group"), [(100, "due"), (101, "gone")])
def test_an_entry_is_alive_at_exactly_its_limit(seconds, group):
    script = Script()
    script.get(hit=False)
    script.do("skip", seconds=seconds)
    script.do("sweep")
    assert script.get(hit=True).keys() & {"due", "gone"} == {group}


@pytest.mark.parametrize(("seconds", "due"), [(1, [False, True, True]), (0, [False, False, False])])
def test_only_the_least_recently_read_may_go_and_equal_times_tie(seconds, due):
    def is_due(x):
        script = Script()
        script.fill(3, seconds)
        return "due" in script.get(x, hit=True)

    assert [is_due(x) for x in range(3)] == due


def test_hits_add_up_to_what_a_sweep_left():
    script = Script()
    script.fill(3, 0)
    script.do("sweep")
    assert [script.get(x, hit=True)["kept"]["bytes"] for x in range(3)] == [100, 200, 300]


def test_a_hit_that_may_come_from_memory_shows_nothing_about_the_disk():
    script = Script(persistent=True)
    script.fill(3, 1)
    script.do("skip", seconds=101)
    script.do("sweep")
    assert not script.get(0, hit=True).keys() & {"due", "gone", "kept"}
    script.restart()
    assert not script.get(0, hit=False).keys() & {"due", "gone", "kept"}
    assert script.get(1, hit=True)["gone"]["served"]


@pytest.mark.parametrize(("waits", "gone"), [([129], False), ([130], True), ([100, 15, 15], True)])
def test_the_timer_has_a_whole_period_after_the_limit(waits, gone):
    script = Script("timed-sweeps")
    script.get(hit=False)
    for seconds in waits:
        script.do("wait", seconds=seconds)
    assert ("gone" in script.get(hit=True)) == gone


@pytest.mark.parametrize(("capabilities", "due"), [([], False), (["timed-sweeps"], True)])
def test_only_timed_sweeps_forbid_evicting_in_a_get(capabilities, due):
    script = Script(*capabilities)
    script.do("open", body="luna")
    script.fill(3, 1)
    assert ("due" in script.get(0, hit=True)) == due


def test_a_plane_must_have_left_once_its_geometry_is_seen_to_have():
    script = Script()
    script.get(0, hit=False)
    script.get(0, hit=False, sim=True)
    script.get(1, hit=False, size=200)
    script.get(0, hit=False)
    assert script.get(0, hit=True, sim=True)["gone"]["by"] == ["parent"]


@pytest.mark.parametrize("struck", [False, True])
def test_a_fault_counts_only_if_it_struck(struck):
    script = Script(persistent=True)
    assert ("fault" in script.get(hit=False, fault="io-error", seen={"struck": struck})) == struck
    assert ("due" in script.get(hit=True)) != struck


@pytest.mark.parametrize(("effects", "origin"), [([], "earlier"), ([["fetch"]], "now")])
def test_seeded_bytes_are_a_hit_only_if_the_source_was_not_asked(effects, origin):
    observer = CacheObserver(setup_of())
    step = Step("get", Key()._asdict() | {"size": 64, "fields": 2, "seeded": True})
    result = make_offer(7, step.args).in_base64
    assert observer.observe(step, Reply(result=result), None)["served"]["origin"] == "now"
    assert observer.observe(step, Reply(result=result, effects=effects), None)["served"]["origin"] == origin


@pytest.mark.parametrize("result", [None, {}, {"elevation": "not Base64"}])
def test_any_result_gives_facts(result):
    step = Step("get", Key()._asdict() | {"size": 64, "fields": 2})
    assert CacheObserver(setup_of()).observe(step, Reply(result=result), None)["served"]["origin"] == "unknown"


def test_a_review_passes_by_what_is_gone_or_cleared():
    script = Script()
    oracle = script.observer.oracle
    script.fill(2, 60)
    script.do("skip", seconds=60)
    script.do("sweep")
    assert list(oracle.present) == [Key(x=1)]
    script.do("clear")
    script.get(2, hit=False)
    assert list(oracle.present) == [entry.key for entry in oracle.changed] == [Key(x=2)]


def test_each_note_keeps_the_entries_as_its_step_left_them():
    script, entries = Script(), Entries()
    steps = [
        lambda: script.get(hit=False),
        lambda: script.get(hit=False, sim=True),
        lambda: script.do("set_sim_time", ticks=11),
        lambda: script.do("set_sim_time", ticks=10),
        lambda: script.do("skip", seconds=101),
        lambda: script.do("sweep"),
        lambda: script.do("clear"),
    ]
    for index, step in enumerate(steps):
        step()
        entries.record(script.observer.oracle, index)
    held = [[entries.after(index, key) for key in entries.changes] for index in range(len(steps))]
    assert [" ".join(it.presence.value for it in step if it) for step in held] == [
        "must",
        "must must",
        "must gone",
        "must may",
        "may may",
        "gone gone",
        "absent absent",
    ]

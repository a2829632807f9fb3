"""The baseline: the state machines that a user would write by hand in place of the harness."""

import hypothesis
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from fe_conformance.steps import Step


class Machine(RuleBasedStateMachine):
    def __init__(self, case):
        super().__init__()
        self.case = case

    def do(self, op, **args):
        self.case.step(Step(op, args))

    def teardown(self):
        self.case.close()


def run_machine(kind, new_case, *, seed, examples, shrink=False):
    """Hypothesis's defaults, less the database, the deadline and the slow `explain` phase."""
    settings = hypothesis.settings(
        max_examples=examples,
        stateful_step_count=50,
        phases=[hypothesis.Phase.generate, *[hypothesis.Phase.shrink] * shrink],
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    run_state_machine_as_test(hypothesis.seed(seed)(lambda: kind(new_case())), settings=settings)


class Idle(Machine):
    @rule(x=st.integers(0, 119), y=st.integers(0, 89))
    def move(self, x, y):
        self.do("move", x=x, y=y)

    @rule(ms=st.integers(0, 6000))
    def wait(self, ms):
        self.do("wait", ms=ms)

    @rule()
    def read(self):
        self.do("read")


def sixty_fourths(low, high):
    return st.integers(low * 64, high * 64).map(lambda count: count / 64)


class Chunks(Machine):
    maps = st.fixed_dictionaries({"seed": st.integers(0, 999), "holes": st.sampled_from([0, 0.05, 0.3])})
    viewports = st.sampled_from([(390, 844), (844, 390)])

    @initialize(map=maps, viewport=viewports)
    def stage(self, map, viewport):
        self.x = self.y = 30
        self.load(map, (120, 90))
        self.resize(viewport)

    @rule(map=maps, size=st.sampled_from([(120, 90), (90, 120), (17, 33)]))
    def load(self, map, size):
        self.size = size
        self.do("load", width=size[0], height=size[1], **map)

    @rule(viewport=viewports | st.tuples(st.integers(1, 1688), st.integers(1, 1688)))
    def resize(self, viewport):
        self.do("resize", width=viewport[0], height=viewport[1])

    @rule(x=sixty_fourths(-10, 130), y=sixty_fourths(-10, 100))
    def jump(self, x, y):
        self.x, self.y = x, y
        self.hold()

    @rule(dx=sixty_fourths(-4, 4), dy=sixty_fourths(-4, 4))
    def pan(self, dx, dy):
        self.jump(self.x + dx, self.y + dy)

    @rule()
    def hold(self):
        self.do("frame", x=self.x, y=self.y)

    @rule(dx=st.integers(-12, 12), dy=st.integers(-12, 12), tile=st.integers(0, 6))
    def edit(self, dx, dy, tile):
        self.do("edit", x=int(self.x + dx) % self.size[0], y=int(self.y + dy) % self.size[1], tile=tile)


class Fog(Machine):
    inside = False
    names = st.sampled_from([("crypt", "1"), ("cave", "1"), ("crypt", str(2**53)), ("crypt", str(2**53 + 1))])
    sizes = st.sampled_from([(120, 90), (90, 120), (13, 7), (1, 19)])
    xs, ys = sixty_fourths(-10, 130), sixty_fourths(-10, 130)
    in_zone = precondition(lambda self: self.inside)

    @rule(name=names, size=sizes, x=xs, y=ys)
    def enter(self, name, size, x, y):
        self.inside, self.size = True, size
        self.do("enter", zone=name[0], seed=name[1], width=size[0], height=size[1], x=x, y=y, radius=8)

    @in_zone
    @rule(x=xs, y=ys)
    def move(self, x, y):
        self.do("move", x=x, y=y)
        self.do("read")

    @in_zone
    @rule(radius=st.integers(0, 16))
    def set_radius(self, radius):
        self.do("set_radius", radius=radius)
        self.do("read")

    @in_zone
    @rule(x=st.integers(0, 119), y=st.integers(0, 119))
    def present(self, x, y):
        self.do("present", tiles=[[x % self.size[0], y % self.size[1]]])

    @rule(ms=st.integers(0, 1199) | st.integers(0, 6000))
    def wait(self, ms):
        self.do("wait", ms=ms)

    @in_zone
    @rule()
    def reset(self):
        self.do("reset")

    @in_zone
    @rule()
    def leave(self):
        self.inside = False
        self.do("leave")

    @rule(reads=st.booleans(), writes=st.booleans())
    def break_store(self, reads, writes):
        self.do("break_store", reads=reads, writes=writes)

    @rule(clean=st.booleans())
    def restart(self, clean):
        self.inside = False
        self.do("restart", clean=clean, new_process=False)

    @rule(how=st.sampled_from(["cut", "rubbish"]), at=st.floats(0, 0.99))
    def damage(self, how, at):
        self.inside = False
        self.do("damage", how=how, at=at)

    @rule(name=names, size=sizes, share=st.sampled_from([0, 0.5, 1]), noise=st.integers(0, 999))
    def plant(self, name, size, share, noise):
        self.inside = False
        self.do("plant", zone=name[0], seed=name[1], width=size[0], height=size[1], share=share, noise=noise)


class Cache(Machine):
    keys = Bundle("keys")
    bodies = st.sampled_from(["luna", "mars", "Luna", "../up"])
    no_fault = {"fault": "none", "call": 1}

    @rule(
        target=keys,
        body=bodies,
        step=st.integers(0, 2),
        x=st.integers(-2, 2),
        seed=st.sampled_from("01"),
        sim=st.booleans(),
    )
    def first_get(self, body, step, x, seed, sim):
        key = {"body": body, "step": step, "x": x, "y": 0, "seed": seed, "sim": sim}
        key |= {"width": 1, "height": 1, "cutoff": 0, "version": 0, "fields": 2}
        self.get(key, 64)
        return key

    @rule(key=keys, size=st.sampled_from([64, 1000, 30000]))
    def get(self, key, size):
        self.do("get", **key, size=size, **self.no_fault)

    @rule(key=keys, size=st.sampled_from([64, 1000, 30000]))
    def refresh(self, key, size):
        self.do("refresh", **key, size=size, **self.no_fault)

    @rule(op=st.sampled_from(["get", "refresh"]), key=keys, call=st.integers(1, 8))
    def failing_call(self, op, key, call):
        self.do(op, **key, size=64, fault="io-error", call=call)

    @rule(body=bodies)
    def open(self, body):
        self.do("open", body=body)

    @rule(op=st.sampled_from(["sweep", "clear"]))
    def remove(self, op):
        self.do(op, **self.no_fault)

    @rule(step=st.tuples(st.just("wait"), st.integers(0, 600)) | st.tuples(st.just("skip"), st.integers(0, 2_000_000)))
    def pass_time(self, step):
        self.do(step[0], seconds=step[1])

    @rule(ticks=st.integers(0, 1500))
    def set_sim_time(self, ticks):
        self.do("set_sim_time", ticks=ticks)

    @rule(budget=st.none() | st.integers(0, 70000))
    def restart(self, budget):
        if budget is None:
            self.do("restart", new_process=False, **self.no_fault)
        else:
            self.do("set_budget", bytes=budget)

    @rule(fault=st.sampled_from([("inspect", {}), ("kill", {"process": False}), ("delete", {"running": True})]))
    def disturb(self, fault):
        self.do(fault[0], **fault[1])

    @rule(how=st.sampled_from(["truncate", "remove", "alter", "swap"]), file=st.integers(0, 7), at=st.floats(0, 1))
    def damage(self, how, file, at):
        self.do("damage", how=how, file=file, other=file + 1, at=at)


class CacheWithProcessFaults(Cache):
    @rule(
        op=st.sampled_from(["get", "refresh"]),
        key=Cache.keys,
        fault=st.sampled_from(["disk-full", "kill"]),
        call=st.integers(1, 8),
    )
    def process_fault(self, op, key, fault, call):
        self.do(op, **key, size=64, fault=fault, call=call)


MACHINES = {"chunks": Chunks, "fog": Fog, "cache": CacheWithProcessFaults}
# The baseline can only pretend to be killed, while the harness starts a real process. Those are not the same steps.
SAME_STEPS = MACHINES | {"cache": Cache}

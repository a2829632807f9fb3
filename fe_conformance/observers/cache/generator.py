"""Draws steps that come back to the same few keys, at and just past each limit."""

from random import Random

from fe_conformance.observers.base import Generator
from fe_conformance.observers.cache.legal import faults_of
from fe_conformance.observers.cache.oracle import idle_limit
from fe_conformance.observers.cache.source import Key
from fe_conformance.steps import Json, Setup, Step

_BODIES = ("luna", "mars", "io")
_ODD_BODIES = (
    *("..", ".", "../up", "../../up", "..\\..\\up", "up/../..", "sol/3", "sol:3", "sol_3", "sol%2F3", "what?", "aux"),
    *("Luna", "luna.", " luna", "luna/index.dat", "\u00c5", "A\u030a", "\u00df", "SS", "\u6708" * 100, "long" * 50),
)
# Some are equal once cut to 32 bits, or once read as a double.
_PARTS: dict[str, tuple[int | str, ...]] = {
    "body": _BODIES,
    "step": (0, 1, 2, 3, 4, 5),
    "x": (0, 1, -1, -2, 11, 65536, 1_000_000_000),
    "y": (0, 1, -1, -2, 11, 65536, -1_000_000_000),
    "width": (1, 2, 11, 390, 4096),
    "height": (1, 2, 11, 844, 4096),
    "cutoff": (0, 1, 128, 1_000_000),
    "seed": ("0", "1", str(2**32), str(2**53), str(2**53 + 1), str(2**64 - 1)),
    "version": (0, 1, 256),
    "sim": (False, True),
}
_NO_FAULT = {"fault": "none", "call": 1}
_SURVEYED = 10
_LARGEST_ENTRY = 50_000
# A real kill costs a new process. Most steps do as well with a new instance.
_NEW_PROCESS_CHANCE = 0.01
_REAL_KILL_CHANCE = 0.1


class CacheGenerator(Generator):
    """It keeps a rough picture of the cache, only to aim at limits. No verdict rests on it."""

    def __init__(self, setup: Setup, random: Random, edges: float) -> None:
        super().__init__(setup, random, edges)
        self._persistent: bool = setup.params["persistent"]
        self._budget: int = setup.params["budget_bytes"]
        self._read_at: dict[Key, int] = {}
        """The known keys, the least recently read first."""
        self._body = _BODIES[0]
        self._now = 0
        self._sim_time = 0
        self._faults = 0

    def get(self) -> Json:
        return self._request(self._known_key() if self.random.random() < 0.55 else self._new_key())

    def refresh(self) -> Json:
        return self._request(self._known_key())

    def open(self) -> Json:
        self._body = self.random.choice([*_BODIES, self._known_key().body])
        return {"body": self._body}

    def sweep(self) -> Json:
        return dict(_NO_FAULT)

    def clear(self) -> Json:
        return dict(_NO_FAULT)

    def wait(self) -> Json:
        period = self.setup.params["sweep_every_s"]
        return self._pass(self.random.choice([1, 1, 2, period // 2, period - 1, period, 2 * period + 1]))

    def skip(self) -> Json:
        key = self._known_key()
        limit = idle_limit(self.setup, key.step or 1)
        left = self._read_at.get(key, self._now) + limit - self._now
        if self.at_edge() and left >= 0:
            return self._pass(left + self.random.randint(0, 1))
        return self._pass(self.random.choice([1, limit // 3, limit // 2 + 1, limit + 1]))

    def set_sim_time(self) -> Json:
        ttl = self.setup.params["sim_ttl"]
        return self._move_sim(self.random.choice([1, -1, ttl // 2 + 1, ttl, ttl + 1, -ttl - 1]))

    def restart(self) -> Json | None:
        if not self._persistent:
            return None
        return {"new_process": self.random.random() < _NEW_PROCESS_CHANCE, **_NO_FAULT}

    def set_budget(self) -> Json:
        self._budget = self.random.choice([0, 16, 64] if self.at_edge() and self._read_at else [200, 1000, 20_000])
        return {"bytes": self._budget}

    def delete(self) -> Json:
        self._faults += 1
        return {"running": self.random.random() < 0.5}

    def kill(self) -> Json:
        self._faults += 1
        return {"process": self.random.random() < _REAL_KILL_CHANCE}

    def damage(self) -> Json:
        files = 3 * len(self._read_at) + 1
        how = self.random.choice(["truncate", "remove", "alter", "swap"])
        self._faults += 2 if how == "swap" else 1
        return {
            "how": how,
            "file": self.random.randrange(files),
            "other": self.random.randrange(files),
            "at": self.random.choice([0, 1]) if self.at_edge() else round(self.random.random(), 3),
        }

    def twins(self) -> list[Step]:
        key = self._known_key()
        part = self.random.choice(list(_PARTS))
        other = self.random.choice([value for value in _PARTS[part] if value != getattr(key, part)])
        pair = [key, Key.of(key._asdict() | {part: other})]
        if self.at_edge():
            pair = self.random.choice(
                [
                    [key._replace(x=1, y=11), key._replace(x=11, y=1)],
                    [key._replace(width=1, height=11), key._replace(width=11, height=1)],
                    [key._replace(version=1, seed="11"), key._replace(version=11, seed="1")],
                    [key._replace(body="io1", seed="1"), key._replace(body="io", seed="11")],
                ]
            )
        return [self._get(pair[0]), *self._maybe_restart(), self._get(pair[1]), self._get(pair[0])]

    def survey(self) -> list[Step]:
        # The newest first, since each miss may push out what is older.
        keys = list(self._read_at)[: -_SURVEYED - 1 : -1]
        return [*self._settle(), *map(self._get, keys)]

    def overflow(self) -> list[Step]:
        count = self.random.randint(2, 5)
        share = min(max(self._budget // count, 16), _LARGEST_ENTRY)
        keys = [self._new_key()._replace(step=self.random.randint(1, 5), sim=False) for _ in range(count)]
        steps = self._maybe_open()
        for key in keys:
            steps += [self._get(key, share), *self._tick()]
        for key in self.random.sample(keys, self.random.randint(0, count - 1)):
            steps += [self._get(key, share), *self._tick()]
        steps += self._maybe_restart()
        last = self.random.choice([16, share, self._budget - share * count, self._budget - share * (count - 1) + 1])
        steps.append(self._get(self._new_key(), min(max(last, 16), _LARGEST_ENTRY)))
        return [*steps, *self._any_sweep(), *self.survey()]

    def ageing(self) -> list[Step]:
        step = self.random.randint(1, 5)
        limit = idle_limit(self.setup, step)
        keys = [self._new_key()._replace(step=step, sim=False) for _ in range(self.random.randint(1, 3))]
        keys += [keys[0]._replace(sim=True)] * self.random.randint(0, 1)
        first = self.random.choice([1, limit // 2, limit])
        steps = [*self._maybe_open(), *map(self._get, keys), Step("skip", self._pass(first))]
        steps += [self._get(self.random.choice(keys)), *self._maybe_restart()]
        if self.random.random() < 0.5:
            steps.append(self._get(self._new_key()))
        steps.append(Step("skip", self._pass(limit - first + self.random.choice([0, 1, 1]))))
        return [*steps, *self._any_sweep(), *self.survey()]

    def planes(self) -> list[Step]:
        plane = self._known_key()._replace(sim=True)
        ttl = self.setup.params["sim_ttl"]
        steps = [self._get(plane._replace(sim=False)), self._get(plane)]
        for ticks in self.random.choice([[ttl, 1], [ttl // 2 + 1] * 2, [-1], [ttl + 1, -1]]):
            steps += [Step("set_sim_time", self._move_sim(ticks)), *self._maybe_restart(), self._get(plane)]
        return steps

    def renewal(self) -> list[Step]:
        key = self._known_key()
        renew = Step("refresh", self._request(key)) if self.random.random() < 0.7 else Step("clear", self.clear())
        return [self._get(key), *self._maybe_restart(), renew, *self._maybe_restart(), self._get(key)]

    def recovery(self) -> list[Step]:
        key = self._known_key()
        steps = [self._get(known, 64) for known in list(self._read_at)[-_SURVEYED:]]
        # A sweep may mend what a get does not, or be what does the harm.
        sweeps = [Step("sweep", self.sweep())] * self.random.randint(0, 1)
        for _ in range(self._faults * self.setup.params["setbacks_per_fault"] + 2):
            steps += [*self._settle(), *sweeps, self._get(key, 64)]
        return steps

    def odd_body(self) -> list[Step]:
        self._body = self.random.choice(_ODD_BODIES)
        return [*self._maybe_open(), self._get(self._new_key()._replace(body=self._body))]

    def full_disk(self) -> list[Step]:
        faults = [fault for fault in faults_of(self.setup) if fault in ("disk-full", "io-error")]
        return self._struck(self.random.choice(faults))

    def torn_write(self) -> list[Step]:
        self._faults += 1
        return self._struck("kill")

    def _struck(self, fault: str) -> list[Step]:
        op = self.random.choice(["get", "get", "refresh", "refresh", "sweep", "restart", "clear"])
        if op in ("get", "refresh"):
            args = self._request(self._new_key() if op == "get" else self._known_key())
            return [Step(op, args | {"fault": fault, "call": self.random.randint(1, 8)})]
        # A read first, so that there is something to save.
        read = self._get(self._known_key())
        args = {"new_process": False} if op == "restart" else {}
        return [read, Step(op, args | {"fault": fault, "call": self.random.randint(1, 3)})]

    def _known_key(self) -> Key:
        return self.random.choice(list(self._read_at)[-_SURVEYED:]) if self._read_at else self._new_key()

    def _new_key(self) -> Key:
        random = self.random
        if random.random() < 0.1:
            self._body = random.choice(_BODIES)
        key = Key(self._body, random.choice([0, 1, 1, 2, 3, 4, 5]), random.randint(0, 20), sim=random.random() < 0.15)
        if self.at_edge():
            part = random.choice(["x", "y", "width", "height", "cutoff", "seed", "version"])
            return Key.of(key._asdict() | {part: random.choice(_PARTS[part])})
        return key

    def _request(self, key: Key, size: int | None = None) -> Json:
        self._read_at.pop(key, None)
        self._read_at[key] = self._now
        if size is None:
            size = self.random.choice([16, 17, 64, 64, 100, 256, 1000])
            if self.at_edge() and self.random.random() < 0.2:
                size = min(max(self._budget // self.random.randint(1, 3), 16), _LARGEST_ENTRY)
        return {**key._asdict(), "size": size, "fields": self.random.choice([1, 1, 2, 2, 3]), **_NO_FAULT}

    def _get(self, key: Key, size: int | None = None) -> Step:
        return Step("get", self._request(key, size))

    def _pass(self, seconds: int) -> Json:
        self._now += seconds
        return {"seconds": seconds}

    def _move_sim(self, ticks: int) -> Json:
        self._sim_time = max(0, self._sim_time + ticks)
        return {"ticks": self._sim_time}

    def _tick(self) -> list[Step]:
        ticks = "skip" in self.setup.operations and self.random.random() < 0.9
        return [Step("skip", self._pass(1))] if ticks else []

    def _settle(self) -> list[Step]:
        """A restart, after which a client's hits come from its disk."""
        args = self.restart()
        return [Step("restart", args)] if args else []

    def _maybe_restart(self) -> list[Step]:
        return self._settle() if self.random.random() < 0.3 else []

    def _maybe_open(self) -> list[Step]:
        return [Step("open", {"body": self._body})] if self.random.random() < 0.5 else []

    def _any_sweep(self) -> list[Step]:
        chance = self.random.random()
        if chance < 0.6 or not {"timed-sweeps", "clock"} <= self.setup.capabilities.keys():
            return [Step("sweep", self.sweep())]
        if chance < 0.85:
            return [Step("wait", self._pass(self.setup.params["sweep_every_s"]))]
        return [Step("open", {"body": body}) for body in ("phobos", self._body)]

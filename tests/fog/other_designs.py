"""Correct fogs that share nothing with the reference's design."""

import base64
import json
import math
import zlib

from fe_conformance.sdk.fog import FogAdapter


class Throttled(FogAdapter):
    """Sets of coordinates, compressed under two keys, saved on a timer that the first change starts."""

    def start(self):
        self.name = self.timer = None
        self.dirty = False

    def enter(self, zone, seed, width, height, x, y, radius):
        self.leave()
        self.name, self.size, self.radius = json.dumps([zone, seed]), (width, height), radius
        self.seen, self.merged = set(), False
        self.merge()
        self.move(x, y)

    def pack(self):
        bits = sum(1 << (y * self.size[0] + x) for x, y in self.seen)
        return base64.b85encode(zlib.compress(bits.to_bytes(math.prod(self.size) // 8 + 1, "little"))).decode()

    def unpack(self, text):
        bits = f"{int.from_bytes(zlib.decompress(base64.b85decode(text)), 'little'):b}"[::-1]
        return {divmod(index, self.size[0])[::-1] for index, bit in enumerate(bits) if bit == "1"}

    def fetch(self):
        same_size = self.store.get(f"size {self.name}") == repr(self.size)
        return self.store.get(f"tiles {self.name}") if same_size else None

    def put(self, text):
        self.store.set(f"size {self.name}", repr(self.size))
        self.store.set(f"tiles {self.name}", text)

    def merge(self):
        try:
            text = self.fetch()
            self.merged = True
            self.seen |= self.unpack(text or "")
        except (OSError, ValueError, zlib.error):
            pass

    def save(self):
        self.clock.cancel(self.timer)
        self.timer = None
        if self.dirty and not self.merged:
            self.merge()
        if self.dirty and self.merged:
            try:
                self.put(self.pack())
                self.dirty = False
            except OSError:
                pass

    def move(self, x, y):
        self.at = x, y
        x, y, span = math.floor(x), math.floor(y), range(-self.radius, self.radius + 1)
        disc = {(x + dx, y + dy) for dx in span for dy in span if self.sees(dx, dy)}
        self.lit = {(x, y) for x, y in disc if 0 <= x < self.size[0] and 0 <= y < self.size[1]}
        if self.lit - self.seen:
            self.seen |= self.lit
            self.changed()

    def sees(self, dx, dy):
        return dx * dx + dy * dy <= self.radius**2

    def changed(self):
        self.dirty = True
        self.timer = self.timer or self.clock.after(self.params["debounce_ms"], self.save)

    def set_radius(self, radius):
        self.radius = radius
        self.move(*self.at)

    def reset(self):
        self.seen, self.lit, self.merged, self.dirty = set(), set(), True, True
        self.save()

    def leave(self):
        if self.name:
            self.save()
        self.name, self.dirty = None, False

    close = leave

    def read(self):
        tiles = bytearray(math.prod(self.size))
        for state, cells in ((1, self.seen), (2, self.lit)):
            for x, y in cells:
                tiles[y * self.size[0] + x] = state
        return tiles


class OneKey(Throttled):
    """Every zone, at every size, in one JSON value."""

    def everything(self):
        try:
            return dict(json.loads(self.store.get("fog") or "{}"))
        except ValueError:
            return {}

    def fetch(self):
        return self.everything().get(f"{self.name}{self.size}")

    def put(self, text):
        self.store.set("fog", json.dumps(self.everything() | {f"{self.name}{self.size}": text}))


class Polling(Throttled):
    """Looks for changes on a fixed beat."""

    def start(self):
        super().start()
        self.clock.every(self.params["debounce_ms"], self.save)

    def changed(self):
        self.dirty = True


class TwoStates(Throttled):
    inputs = {"two_states": True}

    def read(self):
        return super().read().replace(b"\2", b"\1")


class OneWorld(Throttled):
    inputs = {"one_world": True}

    def enter(self, zone, seed, **place):
        super().enter("", "", **place)


class Cross(Throttled):
    """Sees only along the two axes."""

    inputs = {"own_sight": True}

    def sees(self, dx, dy):
        return dx * dy == 0


class Idle(Throttled):
    def move(self, x, y):
        self.at, self.lit = (x, y), set()

    def put(self, text):
        pass


class NeverLoads(Throttled):
    def unpack(self, text):
        return set()


class LateAndNeverFlushes(Throttled):
    inputs = {"fixed_size": True, "fixed_radius": True}
    reset = None

    def changed(self):
        self.dirty = True
        self.clock.cancel(self.timer)
        self.timer = self.clock.after(2000, self.save)

    def leave(self):
        self.name, self.dirty = None, False

    close = leave


class NeverSaves(Throttled):
    def put(self, text):
        pass


class SavesNothingUseful(Throttled):
    def pack(self):
        return "x"


class KeepsFogInTheProcess(Throttled):
    kept = {}

    def fetch(self):
        return self.kept.get((self.name, self.size)) if super().fetch() == "x" else None

    def put(self, text):
        self.kept[self.name, self.size] = text
        super().put("x")


class ListsTiles(Throttled):
    """Small for any ordinary walk, and far too large for a noisy one."""

    def pack(self):
        runs = [y * self.size[0] + x for x, y in self.seen if (x - 1, y) not in self.seen]
        return super().pack() + " " * (len(runs) // 2)

    def unpack(self, text):
        return super().unpack(text.strip())

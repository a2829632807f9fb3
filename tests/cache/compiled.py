"""Runs file_cache.rs, built as $ENGINE, in a child process. It claims nothing."""

import hashlib
import os
import pickle
import subprocess

from fe_conformance.sdk.cache import CacheAdapter


class Compiled(CacheAdapter):
    profiles = ["client"]
    on_a_hit = "touch"

    def start(self):
        limits = self.budget_bytes, self.params["idle_s"][0], self.params["sim_ttl"]
        command = [os.environ["ENGINE"], self.directory, *map(str, limits), self.on_a_hit]
        self.engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, command, *words):
        print(command, self.sim_time(), *words, file=self.engine.stdin, flush=True)
        return self.engine.stdout.readline().split()

    def name_of(self, key):
        return f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.{key.tier}"

    def get(self, key, source):
        record = self.ask("get", self.name_of(key))
        return pickle.loads(bytes.fromhex(record[2])) if record else self.refresh(key, source)

    def refresh(self, key, source):
        fields = source()
        self.ask("put", self.name_of(key), sum(map(len, fields.values())), self.sim_time(), pickle.dumps(fields).hex())
        return fields

    def sweep(self):
        self.ask("sweep")

    def clear(self):
        self.ask("clear")

    def stop(self):
        self.engine.communicate()


class NeverTouches(Compiled):
    on_a_hit = "leave"

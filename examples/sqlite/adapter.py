"""Save slots as the rows of an SQLite table. The environment chooses the settings that decide what a crash costs."""

import os
import sqlite3

from fe_conformance.sdk import Adapter, Rejected


class SqliteSaves(Adapter):
    suite = "saves"
    capabilities = ["durable"]

    def start(self):
        self.database = sqlite3.connect(os.path.join(self.directory, "saves.db"), isolation_level=None)
        self.database.execute(f"pragma synchronous = {os.environ.get('SYNCHRONOUS', 'extra')}")
        self.database.execute(f"pragma journal_mode = {os.environ.get('JOURNAL_MODE', 'delete')}")
        self.database.execute("create table if not exists saves (slot text primary key, data text)")

    def run(self, error, statement, *values):
        try:
            return self.database.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as cause:
            raise Rejected(error, str(cause)) from cause

    def save(self, slot, data):
        self.run("failed", "insert or replace into saves values (?, ?)", slot, data)

    def load(self, slot):
        rows = self.run("corrupt", "select cast(data as blob) from saves where slot = ?", slot)
        return (rows[0][0] or b"").decode(errors="replace") if rows else None

    def delete(self, slot):
        self.run("failed", "delete from saves where slot = ?", slot)

    def close(self):
        self.database.close()

    stop = close

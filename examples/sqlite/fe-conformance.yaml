name: SQLite
impl: adapter.py
suites: [saves]

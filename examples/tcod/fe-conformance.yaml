name: tcod
impl: adapter.py
suites: [fog]

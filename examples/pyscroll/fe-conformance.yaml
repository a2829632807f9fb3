name: pyscroll
impl: adapter.py
suites: [chunks]

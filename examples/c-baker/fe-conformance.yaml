format: 1
name: c-baker
impl: adapter.py
suites: [pak]

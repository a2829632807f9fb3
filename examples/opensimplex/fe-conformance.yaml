format: 1
name: opensimplex
impl: adapter.py
suites: [terrain]

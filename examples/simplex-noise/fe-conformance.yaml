format: 1
name: simplex-noise
command: [node, adapter.mjs]
suites: [terrain]

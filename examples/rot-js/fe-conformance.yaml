format: 1
name: rot-js
command: [node, adapter.mjs]
suites: [fog]

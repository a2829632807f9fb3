format: 1
name: browser-paths
command: [node, adapter.mjs]
suites: [chunks]

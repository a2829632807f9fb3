format: 1
name: browser-sprites
command: [node, adapter.mjs]
suites: [chunks]

format: 1
name: browser-fog
command: [node, adapter.mjs]
suites: [fog]

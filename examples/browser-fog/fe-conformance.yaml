format: 1
name: browser-fog
page: adapter.mjs
suites: [fog]

format: 1
name: browser-paths
page: adapter.mjs
suites: [chunks]

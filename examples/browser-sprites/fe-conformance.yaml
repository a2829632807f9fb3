format: 1
name: browser-sprites
page: adapter.mjs
suites: [chunks]

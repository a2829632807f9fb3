format: 1
name: stored
impl: reference
adapters: {inventory: {command: [node, bag.mjs], cwd: ., env: {HOME: "{scratch}"}}}
suites: [fog]
profiles: [small]
set: {fog.save_chars: 1900}
specs: [suite.yaml, extension.yaml]
seed: 4
effort: quick
jobs: 1
timeout: 30
startup_timeout: 90
line_limit: 1000000
out: results
waivers: [{invariant: fog.reset, profile: small, reason: An example.}]
known_failures: [{invariant: fog.size, profile: default, scenario: wander, reason: An example., case: cases/fog.size.json}]
regressions: [cases]

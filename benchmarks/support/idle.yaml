suite: idle
about: An implementation and an oracle that do nothing, so that all the time is overhead.
operations:
  move: {args: {x: {type: integer, minimum: 0, maximum: 119}, y: {type: integer, minimum: 0, maximum: 89}}}
  wait: {args: {ms: {type: integer, minimum: 0, maximum: 6000}}}
  read: {}
invariants:
  - {id: idle.quiet, says: No step fails., assert: error == null}
scenarios:
  - {name: mix, property: {move: 1, wait: 1, read: 1}, cases: 1000, steps: 80}

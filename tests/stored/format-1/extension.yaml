format: 1
extends: fog
params:
  most_lit: {type: integer, default: 4000}
profiles:
  small: {extends: default, params: {width: 40, height: 30}}
invariants:
  - {id: fog.lit, says: Little is lit., checks: [{when: op == 'read', assert: grid.visible <= most_lit}]}
scenarios:
  - {name: row, sweep: [enter, {for: {x: range(width)}, do: [move: {x: =x, y: 0}, read]}]}

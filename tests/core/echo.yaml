suite: echo
operations:
  echo:
    args: {n: {type: integer, minimum: 0, maximum: 1000}}
    result: {type: integer}
effects:
  beep: {fields: {volume: integer}}
invariants:
  - {id: echo.same, says: What goes in comes out., assert: result == args.n}
scenarios:
  - {name: any, property: {echo: 1}, cases: 50, steps: 20}

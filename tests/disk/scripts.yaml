suite: scripts
about: Runs any Python in the case's directory, to try the disk host.
directory: true
operations:
  run:
    about: Run the code. An OSError gives its name, and anything else the variable `result`.
    args: {code: {type: string}}
    result: {}
invariants:
  - {id: scripts.ran, says: It ran., why: A suite needs an invariant., assert: error == null}
scenarios:
  - {name: any, property: {run: 1}}

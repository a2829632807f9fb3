about: The case's directory, and every call that changes a file in it.
hosts: [process]
directory: true

operations:
  fail_call:
    about: >-
      Make one file call of the next step fail with an I/O error. Calls count from 1. Of a write, the share `part`
      lands first. An instance's start-up is spared unless `at_start` is true.
    by: harness
    args:
      call: {type: integer, minimum: 1, maximum: 100000, default: 1}
      part: {type: number, minimum: 0, maximum: 1, default: 0}
      at_start: {type: boolean, default: false, readOnly: true}
    draw: {call: "between(1, pick([3, 8, 20]))", part: "pick([0, 0.5])", at_start: "false"}
    told_as: File call {args.call} of the next step will fail.
  fill_disk:
    about: During the next step the disk takes only `room` more bytes. Creating, renaming and removing still work.
    by: harness
    args:
      room: {type: integer, minimum: 0, maximum: 1000000000, default: 0}
      at_start: {type: boolean, default: false, readOnly: true}
    draw: {room: "pick([0, between(1, 40), scale(20000)])", at_start: "false"}
    told_as: The disk will have room for {plural(args.room, 'byte')} in the next step.
  settle:
    about: All that has been written reaches the disk for good, as in a quiet half minute.
    by: harness
    told_as: The disk settles.
  damage_file:
    about: >-
      Restart cleanly, and between the two instances damage a file: flip a bit or cut it short at the fraction `at`,
      swap its contents with those of `other`, or delete it. Files count from the largest, and wrap round.
    by: harness
    args:
      how: {enum: [alter, truncate, swap, delete], default: alter}
      file: {type: integer, minimum: 0, maximum: 1000, default: 0}
      other: {type: integer, minimum: 0, maximum: 1000, default: 1}
      at: {type: number, minimum: 0, maximum: 1, default: 0.5}
    told_as: It is closed, a file is damaged ({words(args.how)}), and it starts again.
  kill_midway:
    about: >-
      Try a kill at every file call of the step before this one, and after its last. A new instance starts on each state
      that this leaves, up to `states` of them, and is sent the operations in `ask`. The case goes on from one of
      those states, which `seed` picks, with the disk settled.
    by: harness
    args: &crash
      ask:
        type: array
        default: []
        readOnly: true
        items:
          type: object
          properties: {op: {type: string}, args: {type: object}}
          required: [op, args]
          additionalProperties: false
      states: {type: integer, minimum: 2, maximum: 100000, default: 40, readOnly: true}
      seed: {type: integer, minimum: 0, maximum: 1000, default: 0}
    draw: {ask: "[]", states: "40"}
    told_as: The process is killed, at each file call of the last step in turn.
  cut_power:
    about: As `kill_midway`, but for a power cut, which may also lose whatever was not synced since the disk last settled.
    by: harness
    args: *crash
    draw: {ask: "[]", states: "40"}
    told_as: The power is cut, at each file call of the last step in turn.

facts:
  disk:
    calls: How many calls changed or synced a file in this step.
    struck: Whether a call was made to fail in this step, or a file was damaged.
    bytes: The size of all the directory's files, at a `settle`. Null at other steps.
    escaped: The names that have appeared beside the directory or above it, up to four levels.
  crash:
    power: Whether it was a power cut, and not a kill.
    blind: >-
      Why the host cannot tell what a crash would leave, or "". Then only a real kill after the last step is tried, so
      give the invariant a `pass_needs`.
    states: How many states were tried.
    inside: How many of those come before the last step had ended.
    outcomes: >-
      Each different way in which an instance answered. It has a `number`, `answers` (for each of `ask`: `op`, `args`, `result` and
      `error`), `ended` (whether the last step had finished) and `advice` (a sentence that names the missing sync).
      After an exception, in the start-up too, the errors are "uncaught".

about: Virtual time and timers. The clock counts milliseconds from 0, or from `kept.now` after a restart.

operations:
  wait:
    about: Advance the clock, firing each timer at its own time, up to and including the end.
    args: {ms: {type: integer, minimum: 0, maximum: 10000000}}
    draw: {ms: "scale(10000) if chance(0.5) else between(0, 3000)"}
    told_as: "{args.ms} ms pass."

facts:
  clock:
    now: The time after this step, in milliseconds.

about: Virtual time and timers. The clock counts milliseconds from 0, or from `kept.now` after a restart.

operations:
  wait:
    about: Advance the clock, firing each timer at its own time, up to and including the end.
    args: {ms: {type: integer, minimum: 0, maximum: 10000000}}
    draw: {ms: "scale(10000) if chance(0.5) else between(0, 3000)"}
    told_as: "{args.ms} ms pass."
  come_back:
    about: >-
      Restart cleanly, this much later. No timer fires meanwhile. It is drawn to end just short of 2^31 or 2^32 ms, so
      that the waits after it cross what a 32-bit field holds. It needs the process host.
    by: harness
    args: {ms: {type: integer, minimum: 0, maximum: 1000000000000}}
    draw: {ms: "max(0, pow(2, pick([31, 31, 32])) - scale(10000) - sum(it.ms for it in made('wait') + made('come_back')))"}
    told_as: It is closed, and starts again {args.ms} ms later.

facts:
  clock:
    now: The time after this step, in milliseconds.

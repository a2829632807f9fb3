about: Text by key, like a browser's localStorage. After a restart it holds `kept.store`, and works again.
hosts: [process, clock]

operations:
  break_store:
    about: From now on the store throws on reads, on writes and removals, on both or on neither.
    args:
      reads: {type: boolean, default: false}
      writes: {type: boolean, default: false}
    told_as: >-
      The store {words('refuses ' + words([it for it in args if args[it]]) if args.reads or args.writes else 'works')}.
  mend_store:
    about: The store works again.
    by: harness
    uses: [break_store]
    told_as: The store works again.
  damage_store:
    about: Restart uncleanly, with every stored value cut at this fraction of its length or replaced with rubbish.
    by: harness
    args:
      how: {enum: [cut, rubbish], default: cut}
      at: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0.5}
    told_as: Every stored value is {words('cut short' if args.how == 'cut' else 'replaced with rubbish')}, and it restarts.
  plant_store:
    about: Restart uncleanly, with this value under this key.
    by: harness
    args: {key: {type: string}, value: {type: string}}
    told_as: The key {args.key} is given {args.value}, and it restarts.

effects:
  write: {about: A value was stored., fields: {time: number, key: string, value: string}}
  remove: {about: A key was removed., fields: {time: number, key: string}}
  refuse:
    about: The store threw on a "read", or on a "write", which includes a removal. A read that works is no effect.
    fields: {time: number, access: string}

facts:
  store:
    values: All that it holds after this step, by key.
    wrote: Whether this step stored a value.
    wrote_at: The time of this step's first write, or null.
    written: The last value that this step stored under each key.
    removed: The keys that this step removed.
    refused: Which of "read" and "write" it threw on in this step.
    broken: Whether it throws after this step.

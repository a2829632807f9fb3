suite: saves
about: >-
  Save slots that survive. A slot's states are its absence at the start, and what each save and delete left. The
  implementation keeps its files in the case's directory, in any layout. This suite is YAML alone, with no observer.
hosts: [process, disk, clock]

capabilities:
  durable: {about: A save or delete has reached the disk for good when it returns.}
  checksums: {about: A damaged file is noticed.}
  autosave:
    about: Changes are written in good time without a close, at once or on the host's timers.
    declares:
      flush_ms: {type: integer, minimum: 0, maximum: 3600000, default: 2000, about: The longest that a change may wait.}

params:
  largest: {type: integer, minimum: 16, maximum: 8000000, default: 1048576, about: "The longest text, in characters."}

state:
  now: {initial: {}, about: "By slot, the states that a load may give. There is one, unless a save failed or a crash came."}
  after_kill: {initial: {}, about: "By slot, those that a kill may leave: all since the last clean close."}
  after_cut: {initial: {}, about: "By slot, those that a power cut may leave: all that a kill could since the disk settled."}
  ever: {initial: {}, about: "By slot, what each save and delete left."}
  before: {initial: {now: {}, after_kill: {}}, about: "Two of those, as they were before the last step."}
  timeline: {initial: {}, about: "By slot, the time and state of each change since anything went wrong."}
  trouble: {initial: none, about: "What last went wrong: none, kill, power, fault or damage."}
  slots: {initial: [], about: The names that were used.}
  armed: {initial: false, about: Whether the next step meets a fault.}

define:
  of(states, slot): states.get(slot, [null])
  plus(states, more): states + [it for it in more if it not in states]
  either(one, other): "{slot: plus(of(one, slot), of(other, slot)) for slot in ever}"
  durable: "'durable' in capabilities"
  changes: op in ['save', 'delete']
  closes: op in ['come_back', 'damage_file'] or op == 'restart' and args.clean
  new: args.get('data')
  sure: {is: error == null and (durable or not disk.struck), about: Whether a change is known to have been made.}
  killed: {is: "either(before.after_kill, after_kill)", about: What a kill inside the last step may leave.}
  plain(slot): 0 < len(slot) <= 32 and all(it in 'abcdefghijklmnopqrstuvwxyz0123456789' for it in slot)
  may_refuse: {is: "next.trouble == 'fault' or changes and not plain(args.slot)", about: An odd name may be refused.}
  right: "error == null and result in of(now, args.slot) if op == 'load' else error == null or error == 'failed' and may_refuse"
  allows(states, answer): answer.error == null and answer.result in of(states, answer.args.slot)
  said(answer): words('the error ' + answer.error) if answer.error else str([answer.result])[1:-1][:40]
  flush_ms: capabilities.get('autosave', {}).get('flush_ms', 0)
  ripe(slot): "[at for at, it in enumerate(timeline.get(slot, [])) if it[0] + flush_ms <= clock.now]"
  text: repeated(str(between(0, 99999)) + ' ', pick([1, 1, 150, 1500]))
  openings: "{'none': 'A', 'kill': 'After a kill, a', 'power': 'After a power cut, a', 'fault': 'After a failed file call, a'}"
  odd_texts: ["", " a ", "a\nb\r\nc\r", "\0", "\ufeffa", "null", "\"'\\", "é世😀", "007", "\x1a\u2028"]
  odd_names: [[".", ".."], ["../a", "a"], ["../../../a", "b/../a"], ["..\\a", "a:b"], ["con", "nul"], [" ", "a\nb"]]

per_case:
  names: "['a', 'b']"
  twins: pick(odd_names) if chance(0.2) else pick(alike_pairs(pick(['save', 'Slot 1'])))

# A name that is absolute, or climbs too far, would lead a careless engine out of the harness's own folders.
requires:
  - "'slot' not in args or not args.slot.replace('\\\\', '/').startswith('/') and args.slot[1:3] not in [':/', ':\\\\'] and args.slot.count('..') <= 3"
  - not armed or op in ['save', 'delete', 'wait', 'restart']

operations:
  save:
    about: Make `data` the slot's text.
    args: {slot: &slot {type: string, minLength: 1, default: a}, data: {type: string}}
    errors: &failed {failed: "It could not be done, as the disk refused or the name cannot be used."}
    draw: {slot: pick(names), data: text}
  load:
    about: Give the slot's text, or null if it has none.
    args: {slot: *slot}
    result: {type: [string, "null"]}
    errors: {corrupt: What is stored for the slot is damaged.}
    draw: {slot: pick(names)}
  delete:
    about: Leave the slot with no text, whether or not it had any.
    args: {slot: *slot}
    errors: *failed
    draw: {slot: pick(names)}
  close: {about: "The game is closing: write what is unwritten. No step follows.", by: driver, errors: *failed}
  wait: {needs: [autosave], draw: {ms: "pick([flush_ms, between(0, flush_ms)])"}}
  damage_file: {needs: [checksums], uses: [close]}
  kill_midway: {uses: [load], draw: &ask {ask: "[{'op': 'load', 'args': {'slot': it}} for it in slots]"}}
  cut_power: {uses: [load], draw: *ask}

then:
  - set: {before: "{'now': now, 'after_kill': after_kill}", armed: "op in ['fail_call', 'fill_disk']"}
  - {when: changes, set: {slots: "union(slots, [args.slot])"}}
  - when: changes
    set:
      now[args.slot]: "[new] if sure else plus(of(now, args.slot), [new])"
      after_kill[args.slot]: plus(of(after_kill, args.slot), [new])
      after_cut[args.slot]: plus(of(after_cut, args.slot), [new])
      ever[args.slot]: plus(ever.get(args.slot, []), [new])
      timeline[args.slot]: "timeline.get(args.slot, []) + [[clock.now, new]] if sure else []"
  - {when: closes and (durable or not disk.struck), set: {after_kill: now}}
  - {when: op == 'settle', set: {after_cut: after_kill}}
  # What was only in memory is lost if the write that should store it fails.
  - {when: disk.struck and not changes and not durable, set: {now: after_kill, timeline: "{}"}}
  - {when: disk.struck and trouble != 'damage', set: {trouble: "'damage' if op == 'damage_file' else 'fault'"}}
  - {when: "op == 'kill' or op == 'restart' and not args.clean", set: {now: after_kill, timeline: "{}"}}
  - {when: op == 'kill_midway', set: {now: killed, after_kill: killed, after_cut: killed, timeline: "{}"}}
  - {when: op == 'cut_power', set: {now: after_cut, after_kill: after_cut, timeline: "{}"}}
  - when: "trouble != 'damage' and (op in ['kill', 'kill_midway', 'cut_power'] or op == 'restart' and not args.clean)"
    set: {trouble: "'power' if op == 'cut_power' else 'kill'"}

invariants:
  - id: saves.roundtrip
    says: A slot holds its latest state, after a clean restart too, for any text from empty to a megabyte.
    why: A save that comes back changed is as lost as one that does not come back.
    uses: [save, load, delete, restart]
    when: next.trouble == 'none'
    assert: right
    counts_when: op == 'load'
    fails_as: &wrong >-
      {words(openings[next.trouble])} {words(op)}{words(' of slot ' + str([args.slot])[1:-1] if 'slot' in args else '')}
      gave {words(said({'result': result, 'error': error}))}{words(', and
      may give only ' + str(of(now, args.slot))[1:-1][:80] if op == 'load' else '')}.
  - id: saves.isolation
    says: Slots never share a state, however alike their names, and no name leads out of the directory.
    why: Players type these names, and one save must never overwrite another, or a file elsewhere.
    uses: [save, load, delete]
    checks:
      - when: op == 'load' and trouble == 'none' and len(slots) > 1 and error == null
        assert: result in of(now, args.slot) or not any(result in ever[it] for it in ever if it != args.slot)
        fails_as: Slot {args.slot} gave {result}, which another slot was given.
      - {assert: "disk.escaped == []", counts_when: "false", fails_as: "{words(disk.escaped)} appeared outside the directory."}
  - id: saves.atomic
    says: After a kill at any file call, each slot loads as one of its states, no older than the last clean close.
    why: Phones kill games without warning, and do so most often as they go to the background and save.
    uses: &crashes [save, load, delete, restart]
    pass_needs:
      - {when: not crash.power and crash.inside > 0, about: a kill inside a save}
      - &sighted {never: crash.blind != '', about: "{words(crash.blind)}"}
    checks:
      - for: &answers {outcome: crash.outcomes, answer: outcome.answers}
        when: not crash.power and trouble != 'damage'
        assert: allows(after_kill if outcome.ended else killed, answer)
        fails_as: &lost After {words('a power cut' if crash.power else 'a kill')}, slot {answer.args.slot} gave {words(said(answer))}. {words(outcome.advice)}
      - {when: next.trouble == 'kill', assert: right, counts_when: "false", fails_as: *wrong}
  - id: saves.power_cut
    says: After a power cut at any file call, each slot loads as one of its states, no older than when the disk last settled.
    why: A flat battery loses what was not synced, and can leave a renamed file empty.
    uses: *crashes
    pass_needs: [{when: crash.power and crash.inside > 0, about: a power cut inside a save}, *sighted]
    checks:
      - {for: *answers, when: crash.power and trouble != 'damage', assert: "allows(after_cut, answer)", fails_as: *lost}
      - {when: next.trouble == 'power', assert: right, counts_when: "false", fails_as: *wrong}
  - id: saves.durable
    says: A save or delete that returned survives a kill and a power cut.
    why: The game says "Saved" as soon as the call returns.
    needs: [durable]
    uses: [save, load, delete]
    pass_needs: [{when: crash.power and crash.inside > 0, about: a power cut inside a save}, *sighted]
    for: *answers
    when: trouble != 'damage'
    assert: allows(now if outcome.ended else either(before.now, now), answer)
    fails_as: *lost
  - id: saves.full_disk
    says: When a file call fails, the slot keeps its old state or has the new one. Under `durable`, success means the new one.
    why: A full disk is common on phones and consoles, and must not cost the save that was already there.
    uses: *crashes
    pass_needs: [{when: disk.struck and op != 'damage_file', about: a file call that fails}]
    when: next.trouble == 'fault'
    assert: right
    counts_when: op == 'load'
    fails_as: *wrong
  - id: saves.damage
    says: A damaged file gives one of the slot's states or `corrupt`, never other text.
    why: A game that loads rubbish goes on to save it over the backup.
    needs: [checksums]
    uses: [save, load, damage_file]
    when: next.trouble == 'damage'
    assert: error != 'uncaught' and (op != 'load' or result == null or result in of(ever, args.slot))
    counts_when: op == 'load'
    fails_as: "After a file was damaged, {words(op)} gave {words(said({'result': result, 'error': error}))}."
  - id: saves.autosave
    says: A change survives a kill once `flush_ms` have passed, even while saves keep coming.
    why: A timer that each save starts again never fires while the player is busy.
    needs: [autosave]
    uses: [save, load, delete, wait]
    for: *answers
    when: not crash.power and outcome.ended and trouble != 'damage' and ripe(answer.args.slot) != []
    assert: answer.error == null and answer.result in [it[1] for it in timeline[answer.args.slot][ripe(answer.args.slot)[-1]:]]
    fails_as: After a kill, slot {answer.args.slot} gave {words(said(answer))}, though a later change was {flush_ms} ms old or more.

patterns:
  change: {about: A save or a delete., do: [one_of: {save: 4, delete: 1}]}
  reopen: {about: A clean restart., do: [restart: {clean: true}]}
  load_all: {about: Load every slot., do: [{for: {slot: slots}, do: [load: {slot: =slot}]}]}
  old_saves: {about: "Saves that were closed, on a disk that has settled.", do: [{repeat: "between(1, 3)", do: [save]}, reopen, settle]}
  odd_text: {about: Text that careless code changes., do: [save: {data: =pick(odd_texts)}]}
  twin_slots:
    about: Two names that are easily taken for each other.
    do: [{for: {slot: twins}, do: [save: {slot: =slot}]}, load_all, reopen, load_all, delete: {slot: "=pick(twins)"}, load_all]
  work: {about: "A change, and perhaps what makes a buffer write it.", do: [change, one_of: [{do: [], weight: 3}, change, wait, reopen]]}
  kill_in_work: {about: "A kill, and what comes after it.", do: [work, kill_midway, {if: chance(0.5), do: [save, load_all]}]}
  cut_in_work: {about: "A power cut, and what comes after it.", do: [work, cut_power, {if: chance(0.5), do: [save, load_all]}]}
  failure:
    about: A fault in a change, or in the write that follows one.
    do:
      - {if: chance(0.7), do: [one_of: [fail_call, fill_disk], change], else: [change, one_of: [fail_call, fill_disk], one_of: [wait, reopen]]}
      - {if: chance(0.5), do: [load_all]}
      - reopen
      - load_all
  damage: {about: A damaged file., do: [damage_file, load_all]}
  busy:
    about: Saves that come faster than `flush_ms`, for longer than that.
    do: [{repeat: "between(1, 12)", do: [change, wait: {ms: "=flush_ms // pick([1, 3, 5])"}]}, kill_midway]

scenarios:
  - {name: everyday, property: {save: 4, odd_text: 3, load: 5, delete: 1, reopen: 2, wait: 1}, finish: [reopen, load_all], cases: 60, steps: 20}
  - name: texts
    for: {data: "odd_texts + [repeated('0123456789abcdeé', largest // 16)]"}
    example: [save: {data: =data}, load, restart: {clean: true}, load, save: {data: short}, restart: {clean: true}, load]
  - name: many-slots
    example:
      - {for: {n: range(300)}, do: [save: {slot: =str(n), data: =str(n)}]}
      - restart: {clean: true, new_process: true}
      - {for: {n: range(300)}, do: [load: {slot: =str(n)}]}
  - name: every-name
    for: {pair: "odd_names + alike_pairs('save')"}
    example:
      - {for: {at: [0, 1]}, do: [save: {slot: "=pair[at]", data: =str(at)}]}
      - restart: {clean: true}
      - {for: {at: [0, 1]}, do: [load: {slot: "=pair[at]"}]}
      - delete: {slot: "=pair[0]"}
      - load: {slot: "=pair[1]"}
  - {name: names, property: {twin_slots: 1}, cases: 40, steps: 1}
  - {name: kills, start: [old_saves], property: {kill_in_work: 3, change: 1}, finish: [kill_in_work], cases: 40, steps: 3}
  - {name: power-cuts, start: [old_saves], property: {cut_in_work: 3, change: 1, old_saves: 1}, finish: [cut_in_work], cases: 40, steps: 3}
  - {name: first-save, property: {cut_in_work: 1, kill_in_work: 1}, finish: [cut_in_work], cases: 20, steps: 1}
  - {name: faults, start: [old_saves], property: {failure: 3, old_saves: 1}, finish: [failure], cases: 100, steps: 4}
  - {name: damage, needs: [checksums], start: [old_saves, change], property: {damage: 2, save: 1}, finish: [damage], cases: 100, steps: 3}
  - {name: autosave, needs: [autosave], property: {busy: 1, old_saves: 1}, finish: [busy], cases: 30, steps: 2}

workloads:
  - name: save
    size: characters in a save
    sizes: [100, 10000, 1000000]
    timed: [{repeat: 20, do: [save: {data: "=repeated('0123456789', size // 10)"}]}]
    work: "20"
    unit: save

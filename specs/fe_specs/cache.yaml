format: 1
suite: cache
about: >-
  A cache of map canvases that is never the source of truth. It has three tiers: `global` (step-0 geometry),
  `geometry` (deeper steps) and `sim` (planes that go stale). An entry is a set of named fields, all or nothing, and
  its size is the sum of their lengths. It is alive at exactly its limit, and usage exactly at the budget is fine.
  The host is a directory, the source, a wall clock in seconds that starts at 1700000000, timers, and a sim clock in
  ticks that starts at 0. After a restart, `begin` carries `kept`, which is {"wall_s", "sim_time", "budget_bytes"}:
  the two clocks, and the budget to use in place of the param. Each get offers new bytes, so its result shows whether
  it was a hit. Before the first case of `client`, the harness gets a global entry and closes, and goes on only if
  something has appeared in the directory.
observer: cache
directory: true

params:
  persistent:
    type: boolean
    default: true
    about: Whether entries are in the directory. A memory tier may outlive a sweep, so eviction is then judged after a
      restart.
  idle_s:
    type: array
    items: {type: integer, minimum: 60, maximum: 100000000}
    minItems: 1
    default: [1209600]
    about: How long geometry of step 1, 2 and so on may stay unread. The last limit serves all deeper steps.
  budget_bytes:
    type: integer
    minimum: 0
    default: 65536
    about: The most geometry that a sweep may leave, in all bodies together. A `server` without `byte-budget` has none.
  sim_ttl: {type: integer, minimum: 0, maximum: 1000000, default: 600, about: How many sim ticks a plane stays true.}
  sim_leaves_with_geometry:
    type: boolean
    default: false
    about: Whether a plane is evicted with the geometry that has the rest of its key. If so, a plane that has no such
      geometry need not be kept.
  sweep_every_s:
    {type: integer, minimum: 1, maximum: 86400, default: 300, about: The longest time between two timer sweeps.}
  entry_overhead_bytes: {type: integer, minimum: 0, default: 1024, about: What an entry may add on disk.}
  body_overhead_bytes: {type: integer, minimum: 0, default: 65536, about: What a body may add on disk.}
  marker_bytes:
    type: integer
    minimum: 0
    default: 1024
    about: Under `plain-files`, the room for other files than fields and indexes, such as a lock or a version mark.
  setbacks_per_fault:
    type: integer
    minimum: 0
    default: 1
    about: How often, in each body, one fault may cost entries that were stored after it. An engine may notice a fault
      late, and only then start afresh.

profiles:
  client:
    about: Files and an index for each body, behind a memory tier. One idle limit, and always a budget.
    implies: [byte-budget]
  server:
    about: Memory only. An idle limit for each step, and sim planes that leave with their geometry.
    params: {persistent: false, idle_s: [86400, 21600, 7200, 3600, 1800], sim_leaves_with_geometry: true}

capabilities:
  clock: {about: "The engine reads wall time from the host, and sets its timers there."}
  system-clock:
    about: >-
      Never claim this. The option `faketime` adds it, and `clock`, for an engine that reads the system's time. The
      harness then carries out `wait` and `skip` itself, and no timer fires in them.
  byte-budget: {about: "The engine keeps to `budget_bytes`. A `client` must, and need not claim it."}
  timed-sweeps:
    about: >-
      The engine sweeps on a host timer, at least every `sweep_every_s` from its start, and drops a body's idle
      entries on opening it. It evicts nothing in a get or refresh for the open body. Without this claim, an engine
      may evict as soon as a limit is passed, and must only in `sweep`.
  memory-tier: {about: The entry that was just served is in memory.}
  shared-directory: {about: "Two processes may use one directory at once, and neither raises."}
  host-files: {about: "Accepted, and unlocks nothing: the disk host watches every engine's file calls."}
  plain-files: {about: The directory is laid out as cache.layout says.}

state:
  steps: {initial: 0, about: How many steps have run.}
  bodies: {initial: [], about: The bodies that steps have named.}
  just_served: {initial: null, about: "The entry of the last step, if that was a get."}
  refreshed_in: {initial: {}, about: "For each entry, the step of its last refresh, unless a fault has come since."}
  cleared_in: {initial: 0, about: "The step of the last clear, unless a fault has come since."}
  faults: {initial: 0, about: How many faults have struck. A swap counts twice.}
  blamed: {initial: null, about: "The gravest of them, whose invariant answers for all that follows."}
  write_failed: {initial: false, about: Whether a write has failed in the running instance.}
  altered: {initial: false, about: "Whether files were swapped or altered, which an engine may not yet have noticed."}
  advice: {initial: "", about: What would have prevented the state that the last crash left.}
  # The rest only helps generated cases to aim at the limits. No verdict rests on it.
  recent: {initial: [], about: "The last ten entries that were asked for, the latest first."}
  known: {initial: {}, about: "Each entry's key, and when it was last asked for."}
  last_body: {initial: luna, about: The body that was named last.}
  now: {initial: 0, about: Seconds since the case began.}
  sim_time: {initial: 0, about: The sim clock.}
  budget: {initial: =budget_bytes, about: The budget.}
  faults_planned: {initial: 0, about: "The faults that steps have asked for, whether they struck or not."}

functions:
  folded: A path as macOS compares it, with no regard to case or Unicode form.

define:
  limit_of(step): idle_s[min(max(step, 1), len(idle_s)) - 1]
  idle_limit: limit_of(args.step)
  planned_fault: args.get('fault', 'none')
  restarts: op in ['restart', 'set_budget', 'kill', 'damage', 'inspect', 'crash', 'race']
  fault_kind: >-
    'failed-write' if planned_fault in ['disk-full', 'io-error'] else 'power-cut' if args.get('power') else
    op if op in ['race', 'damage', 'delete'] else 'kill'
  gravest_first: [race, damage, delete, failed-write, power-cut, kill]
  old_values_excused:
    is: (has(fault) and planned_fault != 'disk-full') or (restarts and (write_failed or has(fault)))
    about: On a full disk an engine still knows what it has replaced, but cannot tell its next instance.
  replaced_in: max(refreshed_in.get(served.entry, 0), cleared_in)
  right_bytes: served.origin in ['now', 'earlier']
  wrong_bytes: >-
    {'other-key': 'the bytes of another key', 'nothing': 'nothing'}.get(served.origin,
    'bytes that the source never gave')
  after: >-
    {'race': 'a second process', 'damage': 'a file was damaged', 'delete': 'the directory was deleted',
     'failed-write': 'a write failed', 'power-cut': 'a power cut', 'kill': 'a kill'}[next.blamed]
  struck: >-
    '' if not has(fault) else ' It is killed in the middle.' if planned_fault == 'kill' else ' A write fails.'
  raiser: "'closing or starting' if restarts or op == 'delete' else 'the ' + op"
  resumes: resumed.setbacks <= faults * setbacks_per_fault
  swept_idle: "'sweep' in gone.by and gone.body_used"
  left_in_time: not gone.served or gone.unread_s <= idle_limit
  some_over_budget: due.over_budget or due.all_tiers_over_budget
  room_on_disk: disk.live_bytes + disk.entries * entry_overhead_bytes + max(1, len(bodies)) * body_overhead_bytes
  name_of(path): path.split('/')[-1]
  devices: [con, prn, aux, nul, com1, com2, com3, com4, com5, com6, com7, com8, com9,
            lpt1, lpt2, lpt3, lpt4, lpt5, lpt6, lpt7, lpt8, lpt9]
  is_device(name): name.split('.')[0].strip().lower() in devices
  is_reserved(name): name[-1] in '. ' or is_device(name)
  has_refused_character(name): any(c in '<>:"\\|?*' or c < ' ' for c in name)
  has_twin(path): folded_paths.count(folded(path)) > 1
  is_odd(body): body.strip('abcdefghijklmnopqrstuvwxyz0123456789') != '' or body in devices
  folded_paths: "[folded(path) for path in names.paths]"
  indexes: "[path for path in names.paths if name_of(path) == 'index.dat']"
  other_bytes: sum(size for path, size in layout.other_files.items() if name_of(path) != 'index.dat')

  # For generated cases.
  key_parts: [body, step, x, y, width, height, cutoff, seed, version, sim]
  key_of(request): "{part: request[part] for part in key_parts}"
  entry: str([args.body, args.step, args.x, args.y, args.width, args.height, args.cutoff, args.seed, args.version,
    args.sim])
  new_key: key_of(draw('get'))
  known_key: known[pick(recent)].key if recent else new_key
  entry_size(bytes): min(max(bytes, 16), 50000)
  usual_bodies: [luna, mars, io]
  odd_bodies: >-
    ['..', '.', '../up', '../../up', '..\\..\\up', 'up/../..', 'sol/3', 'sol:3', 'sol_3', 'sol%2F3', 'what?', 'aux',
    'Luna',
     'luna.', ' luna', 'luna/index.dat', '\u00c5', 'A\u030a', '\u00df', 'SS', repeated('\u6708', 100), repeated('long', 50)]
  # Some are equal once cut to 32 bits, or once read as a double.
  part_values: >-
    {'body': usual_bodies, 'step': range(6), 'sim': [false, true], 'version': [0, 1, 256],
     'x': [0, 1, -1, -2, 11, 65536, 1000000000], 'y': [0, 1, -1, -2, 11, 65536, -1000000000],
     'width': [1, 2, 11, 390, 4096], 'height': [1, 2, 11, 844, 4096], 'cutoff': [0, 1, 128, 1000000],
     'seed': [str(n) for n in [0, 1, pow(2, 32), pow(2, 53), pow(2, 53) + 1, pow(2, 64) - 1]]}
  fits_a_request(key): >-
    0 < len(key.body) <= 200 and abs(key.x) <= 1000000000 and abs(key.y) <= 1000000000 and 0 <= key.step <= 5
    and 0 < key.width <= 4096 and 0 < key.height <= 4096 and 0 <= key.cutoff <= 1000000 and 0 <= key.version <= 1000000
    and key.seed.strip('0123456789') == '' and 0 < len(key.seed) <= 20 and key.seed == str(int(key.seed))
    and int(key.seed) < pow(2, 64) and key.body[1:2] != ':'
  alike_keys: >-
    [key for pair in alike_pairs({'version': 12, 'seed': '34', 'body': 'io', 'step': 2, 'x': 56, 'y': 78, 'width': 91,
     'height': 293, 'cutoff': 345}) for key in pair if fits_a_request(key)]
  mostly(usual, part): pick(part_values[part]) if chance(0.15) and edge() else usual
  near_limit(read): max(0, read.at + limit_of(read.key.step) - now + between(0, 1))

  # Earlier names, which users' specs may still read.
  due.pressed: due.over_budget
  due.crowded: due.all_tiers_over_budget
  due.touched: due.kept_by_read
  due.spared: due.awaits_sweep
  due.orphaned: due.geometry_left
  served.after_fault: served.tier != null and next.faults > 0
  served.replaced: right_bytes and served.given_in < replaced_in
  served.replaced_values: int(served.tier != null and replaced_in > 0)
  trouble.kind: next.blamed
  trouble.faults: next.faults
  named.odd: "'body' in args and is_odd(args.body)"
  disk.bodies: max(1, len(bodies))
  disk.scrambled: altered
  names.odd_bodies: len([body for body in bodies if is_odd(body)])
  names.unportable: "[[path, 'is not portable'] for path in names.paths if has_refused_character(name_of(path)) or
    is_reserved(name_of(path)) or has_twin(path)]"
  layout.indexes: len(indexes)
  layout.other_bytes: other_bytes

requires: persistent or planned_fault == 'none'

then:
  - set: {steps: steps + 1, just_served: served.entry if has(served) else null}
  - {when: "'body' in args and args.body not in bodies", set: {bodies: "bodies + [args.body]"}}
  - {when: "'body' in args", set: {last_body: args.body}}
  - {when: "'seconds' in args", set: {now: now + args.seconds}}
  - when: op in ['kill', 'delete', 'damage', 'crash'] or planned_fault == 'kill'
    set: {faults_planned: faults_planned + (2 if args.get('how') == 'swap' else 1)}
  - {when: not old_values_excused, set: {"refreshed_in[refreshed.entry]": steps + 1}}
  - {when: op == 'clear' and not old_values_excused, set: {cleared_in: steps + 1}}
  - {when: old_values_excused, set: {refreshed_in: "{}", cleared_in: "0"}}
  - {when: restarts or has(fault), set: {write_failed: not restarts and (write_failed or fault_kind == 'failed-write')}}
  - when: has(fault)
    set:
      faults: faults + (2 if args.get('how') == 'swap' else 1)
      blamed: "[kind for kind in gravest_first if kind in [blamed, fault_kind]][0]"
      altered: altered or args.get('how') in ['swap', 'alter']
      advice: "' ' + fault.advice if fault.advice else ''"

operations:
  get:
    about: >-
      Read an entry through the cache, which asks the source on a miss and stores what it gives. The result is the
      entry's fields. The body need not be open: an engine that has to open it does so first.
    args: &request
      body:
        type: string
        minLength: 1
        maxLength: 200
        default: luna
        description: Any text that is not an absolute path.
      step: {type: integer, minimum: 0, maximum: 5, default: 1}
      x: &coordinate {type: integer, minimum: -1000000000, maximum: 1000000000, default: 0}
      y: *coordinate
      width: &extent {type: integer, minimum: 1, maximum: 4096, default: 1}
      height: *extent
      cutoff: {type: integer, minimum: 0, maximum: 1000000, default: 0}
      seed: &seed {type: string, pattern: "^(0|[1-9][0-9]{0,19})$", default: "0"}
      version: {type: integer, minimum: 0, maximum: 1000000, default: 0}
      sim: {type: boolean, default: false}
      size: {type: integer, minimum: 16, maximum: 1048576, default: 64, description: The bytes of all fields.}
      fields: {type: integer, minimum: 1, maximum: 3, default: 2, description: How many. The third is empty.}
      seeded:
        type: boolean
        default: false
        description: Whether the source gives the same bytes each time, as seeded terrain does.
      watched: {type: boolean, default: false, description: Whether the harness notes which files are read.}
      fault: &fault
        enum: [none, disk-full, io-error, kill]
        default: none
        description: >-
          `disk-full` refuses all writes during the step. `io-error` fails one file call other than a removal, and
          `kill` ends the process in the middle of one and starts another. Half of a write that is struck lands.
      call: &call {type: integer, minimum: 1, maximum: 1000, default: 1, description: Which file call is struck.}
    sends: &sent
      key:
        type: object
        required: [version, seed, body, step, centre, extent, cutoff, tier]
        properties:
          version: {type: integer, description: The generator's version.}
          seed: {type: string, description: An unsigned 64-bit integer in decimal.}
          body: {type: string}
          step: {type: integer}
          centre: &pair {type: array, items: {type: integer}, minItems: 2, maxItems: 2}
          extent: *pair
          cutoff: {type: integer}
          tier: {enum: [global, geometry, sim]}
      source:
        type: object
        additionalProperties: {type: string}
        description: What the source gives if it is asked in this step, as padded standard Base64 by field name.
      plan: &plan {type: "null", description: Always null.}
    result:
      type: [object, "null"]
      additionalProperties: {type: string}
      description: The fields, in the form of `source`.
    requires:
      # A cache that joins the id to its directory must still land in the harness's scratch folder.
      - &enclosed args.body[0] not in '/\\~' and args.body[1:2] != ':' and args.body.count('..') <= 3
      - &seed_fits int(args.seed) < pow(2, 64)
    then: &noted
      recent: "[entry, *without(recent, entry)[:9]]"
      known[entry]: "{'key': key_of(args), 'at': now}"
    draw: &new_request
      body: pick(usual_bodies) if chance(0.1) else last_body
      step: pick([0, 1, 1, 2, 3, 4, 5])
      x: mostly(between(0, 20), 'x')
      y: mostly(0, 'y')
      width: mostly(1, 'width')
      height: mostly(1, 'height')
      cutoff: mostly(0, 'cutoff')
      seed: mostly('0', 'seed')
      version: mostly(0, 'version')
      sim: chance(0.15)
      size: entry_size(budget // between(1, 3)) if chance(0.2) and edge() else pick([16, 17, 64, 64, 100, 256, 1000])
      fields: pick([1, 1, 2, 2, 3])
      seeded: "false"
      watched: "false"
      <<: &no_fault {fault: "'none'", call: "1"}
    told_as: >-
      {words('The source is asked for an entry.' if not has(served) or served.origin == 'now' else 'A get gives no value
      that is known.' if served.given_in == null else 'A get gives the value from step ' + str(served.given_in) +
      '.')}{words(struck)}
  refresh:
    about: Ask the source whatever is cached, and store its answer as after a miss. This counts as a read.
    args: *request
    sends: *sent
    requires: [*enclosed, *seed_fits]
    then: *noted
    draw: *new_request
    told_as: An entry is refreshed from the source.{words(struck)}
  open:
    about: The player turns to this body, and away from any other. An engine with no such notion does nothing.
    args: {body: {type: string, minLength: 1, maxLength: 200, default: luna}}
    requires: *enclosed
    draw: {body: "pick([*usual_bodies, known_key.body])"}
    told_as: The player turns to {args.body}.
  sweep:
    about: Do now, and to the end, all that the engine's timer does. It covers every body.
    args: &struck {fault: *fault, call: *call}
    sends: &planned {plan: *plan}
    draw: *no_fault
    told_as: A sweep runs.{words(struck)}
  clear:
    about: Remove every entry of every tier and body.
    args: *struck
    sends: *planned
    draw: *no_fault
    told_as: The cache is cleared.{words(struck)}
  wait:
    about: Advance the wall clock, firing each timer at its own time, up to and including the end.
    needs: [clock]
    args: {seconds: {type: integer, minimum: 0, maximum: 1000000}}
    # Each firing is a sweep, and a wait has a time limit like any step.
    requires: args.seconds <= 1000 * sweep_every_s
    draw: {seconds: "pick([1, 1, 2, sweep_every_s // 2, sweep_every_s - 1, sweep_every_s, 2 * sweep_every_s + 1])"}
    told_as: The clock runs for {args.seconds} s, and timers fire.
  skip:
    about: The wall clock leaps ahead, as when a machine wakes. No timer fires, and each keeps the delay it had left.
    needs: [clock]
    args: {seconds: {type: integer, minimum: 0, maximum: 1000000000}}
    draw:
      seconds: >-
        near_limit(known[pick(recent)]) if recent and edge() else
        pick([1, *pick([[limit // 3, limit // 2 + 1, limit + 1] for limit in idle_s])])
    told_as: The clock leaps {args.seconds} s ahead. No timer fires.
  set_sim_time:
    about: Set the sim clock. It goes back when the player loads a save.
    args: {ticks: {type: integer, minimum: 0, maximum: 1000000000}}
    then: {sim_time: args.ticks}
    draw: {ticks: "max(0, sim_time + pick([1, -1, sim_ttl // 2 + 1, sim_ttl, sim_ttl + 1, -sim_ttl - 1]))"}
    told_as: Sim time becomes {args.ticks}.
  close:
    about: The game is closing. Save what should last, and let go of all files. Only `begin` follows.
    by: driver
    sends: *planned
  restart:
    about: Close, and start a new instance on the same directory.
    by: harness
    uses: [close]
    args: {new_process: {type: boolean, default: false}, fault: *fault, call: *call}
    requires: persistent
    # A new process is slow, and a new instance mostly does as well.
    draw: {new_process: chance(0.01), <<: *no_fault}
    told_as: The game closes and starts again.{words(struck)}
  set_budget:
    about: Restart with another budget.
    by: harness
    uses: [close]
    needs: [byte-budget]
    args: {bytes: {type: integer, minimum: 0, maximum: 1000000000}}
    then: {budget: args.bytes}
    draw: {bytes: "pick([0, 16, 64] if recent and edge() else [200, 1000, 20000])"}
    told_as: The game starts again with a budget of {args.bytes} bytes.
  kill:
    about: Start a new instance without a `close`, after killing the process or else in the same one.
    by: harness
    args: {process: {type: boolean, default: true}}
    requires: persistent
    draw: {process: chance(0.1)}
    told_as: The game is killed, and starts again.
  delete:
    about: Delete the directory itself, under the running instance or between a close and a new one.
    by: harness
    uses: [close]
    args: {running: {type: boolean, default: false}}
    requires: persistent
    told_as: The directory is deleted while the game is {words('running' if args.running else 'closed')}.
  damage:
    about: >-
      Close, harm a file and start a new instance. Files are counted from the largest, wrapping round. `at` is the
      share of the length at which the file is cut or a byte is altered, and `other` is the second file of a swap.
    by: harness
    uses: [close]
    args:
      how: {enum: [truncate, remove, alter, swap], default: truncate}
      file: {type: integer, minimum: 0, maximum: 1000, default: 0}
      other: {type: integer, minimum: 0, maximum: 1000, default: 1}
      at: {type: number, minimum: 0, maximum: 1, default: 0.5}
    requires: persistent
    draw:
      how: pick(['truncate', 'remove', 'alter', 'swap'])
      file: between(0, 3 * len(recent))
      other: between(0, 3 * len(recent))
      at: between(0, 1) if edge() else round(uniform(0, 1), 3)
    told_as: While the game is closed, {words('a file is harmed' if has(fault) else 'no file is found to harm')}
      ({words(args.how)}).
  inspect:
    about: Sweep, close, look at the directory and around it, and start a new instance.
    by: harness
    uses: [sweep, close]
    requires: persistent
    told_as: After a sweep and a close, the directory is measured.
  settle:
    about: All that has been written reaches the disk for good, as after a quiet half minute.
    by: harness
    requires: persistent
    told_as: All that has been written reaches the disk for good.
  crash:
    about: >-
      Close, and go back to what a kill or a power cut at one of the file calls since the last `settle` could have
      left. The harness tries a new instance on each such state, and goes on from the first that does harm, or else
      from one that `seed` picks.
    by: harness
    uses: [get, close]
    args:
      power: {type: boolean, default: false, description: Whether what was not synced may be lost too.}
      states: {type: integer, minimum: 1, maximum: 10000, default: 100, readOnly: true, description: The most to try.}
      seed: {type: integer, minimum: 0, maximum: 1000000, default: 0}
    requires: persistent
    draw: {power: chance(0.7), states: "10", seed: "between(0, 999)"}
    told_as: "{words('The power is cut' if args.power else 'The game is killed')} while it writes, and it starts again."
  race:
    about: >-
      Start a second process on the directory. The two do `first` and `second`, then get each other's key, then close,
      taking turns at each file call. A new instance then gets both keys. The first process asks for x = 0.
    by: harness
    uses: [get, refresh, sweep, clear, close]
    args:
      first: &racer {enum: [get, refresh, sweep, clear], default: refresh}
      second: *racer
      x: {type: integer, minimum: 0, maximum: 1, default: 0, description: The key that the second process asks for.}
      size: &raced {type: integer, minimum: 16, maximum: 20000, default: 64}
      second_size: *raced
      fields: {type: integer, minimum: 1, maximum: 3, default: 2}
      turns:
        type: array
        items: {enum: [0, 1]}
        maxItems: 16
        default: []
        description: Which process runs on to its next file call, 0 for the first. After these they alternate.
    requires: persistent
    draw:
      first: pick(['get', 'refresh', 'refresh', 'sweep', 'clear'])
      second: pick(['get', 'refresh', 'refresh', 'sweep', 'clear'])
      size: pick([64, 100, 20000])
      second_size: pick([64, 100, 20000])
      turns: "[between(0, 1) for turn in range(16)]"
    told_as: One process does a {words(args.first)} while another does a {words(args.second)}.

effects:
  fetch: {about: The source was asked., fields: {}}

patterns:
  revisit:
    about: Gets a known key.
    do: [get: =known_key]
  overwrite:
    about: Refreshes a known key.
    do: [refresh: =known_key]
  maybe_restart:
    about: Now and then, restarts a client, whose hits then come from its disk.
    do: [{if: chance(0.3), do: [restart]}]
  maybe_open:
    about: Half of the time, opens the body that was named last.
    do: [{if: chance(0.5), do: [open: {body: =last_body}]}]
  any_sweep:
    about: A sweep, or else what makes an engine with `timed-sweeps` do one.
    do:
      - if: chance(0.6) or not ('timed-sweeps' in capabilities and 'clock' in capabilities)
        do: [sweep]
        else:
          - let: {back: last_body}
          - one_of:
              - {wait: {seconds: =sweep_every_s}, weight: 2}
              - [open: {body: phobos}, open: {body: =back}]
  twins:
    about: Gets two keys that differ in one part, or only in where their digits divide.
    do:
      - let:
          key: known_key
          part: pick(key_parts)
          changes: >-
            [{}, {part: pick([it for it in part_values[part] if it != key[part]])}] if not edge() else pick([
              [{'x': 1, 'y': 11}, {'x': 11, 'y': 1}], [{'width': 1, 'height': 11}, {'width': 11, 'height': 1}],
              [{'version': 1, 'seed': '11'}, {'version': 11, 'seed': '1'}],
              [{'body': 'io1', 'seed': '1'}, {'body': 'io', 'seed': '11'}]])
      - get: =key | changes[0]
      - maybe_restart
      - get: =key | changes[1]
      - get: =key | changes[0]
  survey:
    about: Restarts a client, and gets the known keys. The latest comes first, since a miss may push out older ones.
    do: [restart, {for: {it: recent}, do: [get: "=known[it].key"]}]
  overflow:
    about: Stores geometry up to the budget or just past it, reads some again, sweeps and surveys.
    do:
      - let:
          count: between(2, 5)
          share: entry_size(budget // count)
          keys: "[new_key | {'step': between(1, 5), 'sim': false, 'size': share} for n in range(count)]"
          last: pick([16, share, budget - share * count, budget - share * (count - 1) + 1])
      - maybe_open
      - for: {key: "keys + sample(keys, between(0, count - 1))"}
        do: [get: =key, {if: chance(0.9), do: [skip: {seconds: 1}]}]
      - maybe_restart
      - get: {size: =entry_size(last)}
      - any_sweep
      - survey
  ageing:
    about: Lets entries reach their idle limit or just pass it, reading some on the way, then sweeps and surveys.
    do:
      - let:
          depth: between(1, 5)
          geometry: "[new_key | {'step': depth, 'sim': false} for n in range(between(1, 3))]"
          keys: "geometry + repeated([geometry[0] | {'sim': true}], between(0, 1))"
          first: pick([1, limit_of(depth) // 2, limit_of(depth)])
      - maybe_open
      - {for: {key: keys}, do: [get: =key]}
      - skip: {seconds: =first}
      - get: =pick(keys)
      - maybe_restart
      - {if: chance(0.5), do: [get]}
      - skip: {seconds: "=limit_of(depth) - first + pick([0, 1, 1])"}
      - any_sweep
      - survey
  planes:
    about: Gets a plane and its geometry, and gets the plane again as sim time reaches and passes its TTL.
    do:
      - let: {key: "known_key | {'sim': true}"}
      - get: "=key | {'sim': false}"
      - get: =key
      - for: {ticks: "pick([[sim_ttl, 1], repeated([sim_ttl // 2 + 1], 2), [-1], [sim_ttl + 1, -1]])"}
        do: [set_sim_time: {ticks: "=max(0, sim_time + ticks)"}, maybe_restart, get: =key]
  renewal:
    about: Refreshes or clears an entry and gets it again, across a restart too.
    do:
      - let: {key: known_key}
      - get: =key
      - maybe_restart
      - {if: chance(0.7), do: [refresh: =key], else: [clear]}
      - maybe_restart
      - get: =key
  recovery:
    about: Gets the known keys, and then one key across more restarts than the faults so far can excuse.
    do:
      # A sweep may mend what a get does not, or be what does the harm.
      - let: {key: "known_key | {'size': 64}", sweeps: chance(0.5)}
      - {for: {it: reversed(recent)}, do: [get: "=known[it].key | {'size': 64}"]}
      - repeat: faults_planned * setbacks_per_fault + 2
        do: [restart, {if: sweeps, do: [sweep]}, get: =key]
  odd_body:
    about: Turns to a body whose id is not a safe file name.
    do:
      - let: {odd: pick(odd_bodies)}
      - {if: chance(0.5), do: [open: {body: =odd}]}
      - get: {body: =odd}
  any_write(kind):
    about: Any step that writes, with this kind of fault.
    do:
      - let: {early: "{'fault': kind, 'call': between(1, 3)}", late: "{'fault': kind, 'call': between(1, 8)}"}
      - one_of:
          - {get: =late, weight: 2}
          - {refresh: =known_key | late, weight: 2}
          # A read first, so that there is something to save.
          - {do: [revisit, one_of: [sweep: =early, restart: =early, clear: =early]], weight: 3}
  full_disk:
    about: Any step that writes, while the disk is full or one file call fails.
    do: [any_write: {kind: "=pick(['disk-full', 'io-error'])"}]
  torn_write:
    about: Any step that writes, killed at one of its file calls.
    do: [any_write: {kind: kill}]

facts:
  refreshed:
    entry: At a refresh, the entry's number.
  served:
    entry: The entry's number. Each key has its own, from 0 in the order of first use.
    origin: >-
      Where a get's result is from: `now` or `earlier` for what the source gave for this key, `other-key`, `unknown`
      for bytes that it never gave, or `nothing` after an error.
    hit: Whether the result is an earlier value, and the source was not asked.
    tier: The key's tier.
    other_keys: How many other keys have been asked for.
    given_in: The step in which the source gave the result, or null.
  reads:
    files: At a `watched` get, the files in the directory that were read. It is absent where that cannot be seen.
  due:
    restarted: >-
      Whether there was a restart since the entry was last shown to be stored. This group is present at a get of an
      entry that nothing had cause to remove, in a case without faults.
    swept: Whether there was a sweep in that time.
    over_budget: Whether geometry was over the budget in that time, through entries that were read less recently.
    all_tiers_over_budget: Whether geometry fitted the budget in that time, and all tiers together did not.
    kept_by_read: Whether only a read has kept it within its idle limit.
    awaits_sweep: Whether it has passed a limit, under `timed-sweeps`, with nothing but gets since then to remove it.
    geometry_left: Whether it is a plane whose geometry had cause to leave.
  gone:
    by: >-
      What had to remove the entry: `sweep`, `timer` or `open` for idle geometry, `parent` for a plane. This group is
      present at the next get, in a client only if a restart came between.
    unread_s: How long the geometry had been unread by then.
    served: Whether the get gave the value that had to go.
    body_open: Whether its body was the last one opened or used, at one of those times.
    body_used: Whether its body had been opened or used since the restart, at one of those times.
    others_read: Whether another entry of its body was read recently enough to stay.
    restarted: Whether a restart came between its last read and its removal.
  kept:
    bytes: The geometry that gets have shown to have outlasted one sweep, at which there may have been too much.
    budget: The budget at that sweep.
  plane:
    age: Sim ticks since the source gave the plane that a get served. It is negative if sim time has gone back.
    youngest: The least such age among the key's earlier planes.
    oldest: The greatest.
  fault:
    advice: What would have prevented the state that a crash left, or "". This group is present if a fault struck.
  crash:
    states: How many states a `crash` had to try. It is 0 if the disk host did not see every file call.
  race:
    refusal: Why the second process did not start, or "".
    writers: How many of the two processes changed the directory.
    origins: The origin of each result of a get in the race, as in `served`.
    errors: What was raised.
  resumed:
    setbacks: >-
      At a get of an entry that was stored after the last fault and had no cause to leave, how often such an entry of
      this body has missed. Other entries that were stored before such a miss are then no longer due.
    same_bytes: Whether the source had given the stored bytes before.
  disk:
    bytes: At an `inspect`, the lengths of all files.
    live_bytes: The most that entries can hold which may have outlasted the sweep.
    entries: How many such entries there can be.
  names:
    paths: At an `inspect`, each file and folder in the directory. A byte that is not Unicode shows as an escape.
    escaped: What has appeared outside the directory.
  layout:
    fields: At an `inspect`, how many fields the entries have that must be cached, empty ones aside.
    missing: How many of them no file holds exactly.
    due_bodies: How many bodies have such an entry.
    databases: The files that start as SQLite's do.
    other_files: The length of each file that is no field, by its path.

invariants:
  - id: cache.transparent
    says: A get returns exactly what the source gave for that key, now or earlier, under any budget and limits.
    why: A cache may change how long the map takes to appear, and never what it shows.
    uses: [get]
    pass_needs: [{when: served.hit, about: a get that was a hit}]
    when: next.faults == 0
    assert: right_bytes
    fails_as: The get gave {words(wrong_bytes)}. Store and serve every field as it came, an empty one too.

  - id: cache.hit
    says: An entry that nothing had cause to remove is a hit. Geometry never goes stale.
    why: Each needless miss derives a whole canvas again while the player waits.
    uses: [get, set_sim_time]
    # The cases left out here each belong to an invariant below.
    when: not (due.restarted or some_over_budget or due.kept_by_read or due.awaits_sweep or due.geometry_left)
    assert: served.hit
    fails_as: The source was asked for an entry that was stored and had passed no limit.

  - id: cache.replace
    says: After a refresh or clear, no older value for that key returns, unless a kill or file damage came between.
    why: A tier that keeps its old copy undoes the refresh as soon as the tier above lets go.
    uses: [get, refresh, clear]
    pass_needs: [{when: served.hit and replaced_in > 0, about: a hit on a key that was refreshed or cleared}]
    when: right_bytes and replaced_in > 0
    assert: served.given_in >= replaced_in
    fails_as: The value from step {served.given_in} came back, though step {replaced_in} had replaced it.
      Drop it from every tier.

  - id: cache.key
    says: Requests that differ in any part never share an entry.
    why: A key without the seed shows one world's terrain in another.
    uses: [get]
    pass_needs: [{when: served.hit and served.other_keys > 0, about: a hit beside other keys}]
    when: served.other_keys > 0 and next.faults == 0
    assert: served.origin != 'other-key'
    fails_as: The get gave what step {served.given_in} stored for another key. Keep every part of the key,
      whole and apart.

  - id: cache.global_kept
    says: No sweep removes a global entry, at zero budget or after years. Only an explicit clear does.
    why: The view of a whole planet should open at once, however long ago it was visited.
    uses: [get, sweep, skip]
    pass_needs:
      # A cache that keeps nothing has always removed what it had to, and never used too much room.
      - &stores
        when: served.hit and (due.restarted or not persistent)
        about: a hit on a stored entry, after a restart if it is on disk
    when: served.tier == 'global' and (due.swept or some_over_budget)
    assert: served.hit
    fails_as: A global entry missed, though no clear had come. Leave step 0 out of the idle limit and the budget.

  - id: cache.idle
    says: A sweep removes geometry unread for longer than its limit, under budget too.
    why: Players visit most planets once, and should not store them for ever.
    needs: [clock]
    uses: [get, sweep, skip]
    pass_needs: [*stores]
    when: swept_idle
    assert: left_in_time
    fails_as: A sweep left geometry that had been unread for {gone.unread_s} s. Its limit is {idle_limit} s.

  - id: cache.touch
    says: A read, from memory too, restarts that entry's idle time and no other's. Distance plays no part.
    why: If reads from memory do not count, the canvases that are used most are the first to leave the disk.
    needs: [clock]
    uses: [get, sweep, skip]
    pass_needs: [*stores, {when: due.kept_by_read, about: an entry that only a read had kept}]
    checks:
      - when: due.kept_by_read and not (due.over_budget or due.awaits_sweep)
        assert: served.hit
        fails_as: An entry missed, though a read had kept it within its idle limit. Note the time of every hit.
      - when: swept_idle and gone.others_read
        assert: left_in_time
        fails_as: A sweep left geometry that had been unread for {gone.unread_s} s, while only other entries were read.

  - id: cache.budget
    says: After a sweep, geometry fits the budget, however fresh. Global and sim bytes do not count.
    why: The budget is a promise about the player's storage, and the tiers that it cannot evict must not eat it.
    needs: [byte-budget]
    uses: [get, sweep]
    pass_needs: [*stores, {when: has(kept), about: a sweep with more geometry than the budget}]
    checks:
      - assert: kept.bytes <= kept.budget
        fails_as: The hits so far show that a sweep left {kept.bytes} bytes of geometry,
          over the budget of {kept.budget}.
      - when: >-
          served.tier == 'geometry' and due.all_tiers_over_budget
          and not (due.over_budget or due.kept_by_read or due.awaits_sweep)
        assert: served.hit
        fails_as: Geometry missed, though all of it fitted the budget. Do not count global and sim bytes.
      - when: served.tier == 'sim' and some_over_budget and not due.geometry_left
        assert: served.hit
        fails_as: A plane within its TTL missed. The budget is for geometry alone.

  - id: cache.lru
    says: The budget evicts the least recently read first, and no more than it needs.
    why: The canvas that the player keeps coming back to is often the oldest one.
    # On the real clock a whole case may fall in one second, and equal read times tie freely.
    needs: [byte-budget, clock]
    uses: [get, sweep, skip]
    pass_needs: [*stores, {when: has(kept) and not served.hit, about: an eviction for the budget}]
    when: served.tier == 'geometry' and due.over_budget and not due.awaits_sweep
    assert: served.hit
    fails_as: An entry missed, though evicting only what was read less recently would have met the budget.

  - id: cache.sim_ttl
    says: A sim plane is never served once sim time is past its TTL or before its write, swept or not. Reads do not
      extend it.
    why: An old plane shows ice on a sea that has thawed, and one from before a load shows the future.
    uses: [get, sweep, set_sim_time]
    pass_needs: [{when: served.hit and served.tier == 'sim', about: a hit on a plane}]
    when: plane.oldest > sim_ttl or plane.youngest < 0
    assert: 0 <= plane.age <= sim_ttl
    fails_as: The plane from step {served.given_in} was served at an age of {plural(plane.age, 'tick')}. It is true only
      from 0 to {sim_ttl}.

  - id: cache.sim_parent
    says: Sim planes stay or leave with their geometry as the profile says.
    why: A server frees a whole window at once, while a client's planes answer to their TTL alone.
    uses: [get, sweep]
    pass_needs:
      - *stores
      - when: has(due) and due.geometry_left or has(gone) and 'parent' in gone.by
        about: a plane whose geometry had cause to leave
    checks:
      - when: due.geometry_left and not sim_leaves_with_geometry
        assert: served.hit
        fails_as: A plane within its TTL left with its geometry. In this profile only the TTL ends it.
      - when: sim_leaves_with_geometry and served.tier == 'sim' and due.swept and not some_over_budget
        assert: served.hit
        fails_as: A sweep removed a plane within its TTL, whose geometry had no cause to leave.
      - when: sim_leaves_with_geometry and 'parent' in gone.by
        assert: not gone.served
        fails_as: A plane is still served, though its geometry has left. Evict the two together.

  - id: cache.sweep_timing
    says: Sweeps run on the coarse timer, and the idle sweep on opening a body; never in a get.
    why: A get is on the way to a frame, and has no time for housekeeping.
    needs: [timed-sweeps, clock]
    uses: [get, open, wait, skip]
    pass_needs: [*stores, {when: op == 'wait' and 'system-clock' not in capabilities,
      about: a timer on the host's clock}]
    checks:
      - when: due.awaits_sweep
        assert: served.hit
        fails_as: An entry missed, though no sweep had run since it passed its limit. So a get must have evicted it.
      - when: "'open' in gone.by"
        assert: left_in_time
        fails_as: Opening its body left geometry that had been unread for {gone.unread_s} s.
          Its limit is {idle_limit} s.
      - when: "'timer' in gone.by and gone.body_used"
        assert: left_in_time
        fails_as: Geometry stayed for {sweep_every_s} s after it passed its idle limit, so the timer has not swept.

  - id: cache.all_bodies
    says: Timer sweeps reach bodies that were not opened since the restart.
    why: The planet that the player never returns to is the very one that the idle limit is for.
    needs: [clock]
    uses: [get, sweep, skip]
    pass_needs: [*stores, {when: not (persistent and gone.body_used), about: a sweep of a body that was not opened}]
    when: "('sweep' in gone.by or 'timer' in gone.by) and not gone.body_open"
    assert: left_in_time
    fails_as: A sweep left geometry of {args.body}, which was not the open body, unread for {gone.unread_s} s. Its limit
      is {idle_limit} s.

  - id: cache.persist
    says: Entries and their read times survive a clean restart.
    why: Without them each session starts cold, or else nothing ever grows idle.
    profiles: [client]
    uses: [get, sweep, skip, restart]
    checks:
      - when: due.restarted and not (some_over_budget or due.geometry_left or due.awaits_sweep)
        assert: served.hit
        fails_as: An entry within all its limits missed after a clean restart. Save entries and read times by `close`.
      - when: swept_idle and gone.restarted
        assert: left_in_time
        fails_as: A sweep left geometry that had been unread for {gone.unread_s} s. A restart is not a read.

  - id: cache.disposable
    says: Deleting the directory, open or closed, only causes misses, and caching resumes.
    why: Players and operating systems empty cache folders without asking.
    profiles: [client]
    uses: [get, delete, restart]
    checks:
      - when: next.blamed == 'delete'
        <<: &raises_nothing
          assert: error == null
          fails_as: After {words(after)}, {words(raiser)} raised. Take any trouble with the disk for a
            miss.{words(next.advice)}
      - when: next.blamed == 'delete'
        <<: &serves_right
          assert: right_bytes
          fails_as: After {words(after)}, a get gave {words(wrong_bytes)}. Serve only what matches a checksum of its
            key and fields.{words(next.advice)}
      - when: next.blamed == 'delete'
        <<: &caches_again
          assert: resumes
          fails_as: After {words(after)}, an entry that was stored again has missed {plural(resumed.setbacks, 'time')}.
            Let a write make its folder, and replace whatever is in its way.

  - id: cache.corruption
    says: Whatever file is truncated, altered, swapped or missing at a start, a get gives the right bytes or a miss,
      and caching resumes.
    why: Geometry never goes stale, so a damaged entry that is served once is served for ever.
    profiles: [client]
    uses: [get, damage, restart]
    checks:
      - {when: next.blamed == 'damage', <<: *raises_nothing}
      - {when: next.blamed == 'damage', <<: *serves_right}
      - {when: next.blamed == 'damage' and not resumed.same_bytes, <<: *caches_again}

  - id: cache.repair
    says: After damage, offering the very same bytes again makes the entry a hit again.
    why: Seeded terrain comes out the same each time, so a store that skips what it thinks it has never heals.
    profiles: [client]
    uses: [get, damage, restart]
    pass_needs: [{when: resumed.same_bytes, about: a damaged entry that was offered its own bytes again}]
    when: blamed == 'damage' and resumed.same_bytes
    assert: resumes
    fails_as: A damaged entry was offered its own bytes again, and has still missed {plural(resumed.setbacks, 'time')}.
      Remove a file that fails its check, or write over it even if its name or digest is known.

  - id: cache.crash
    says: After a kill, in the middle of a write too, a get gives the right bytes or a miss, and caching resumes.
    why: Games are closed by force all the time, and half a file must not become the map.
    profiles: [client]
    uses: [get, refresh, kill, crash]
    pass_needs:
      - when: crash.states > 0 and not args.power
        about: a kill at each file call, for which the disk host must see them all
    checks:
      - {when: next.blamed == 'kill', <<: *raises_nothing}
      - {when: next.blamed == 'kill', <<: *serves_right}
      - {when: next.blamed == 'kill', <<: *caches_again}

  - id: cache.power_cut
    says: After a power cut, a get gives the right bytes or a miss, and caching resumes. Any entry may be lost.
    why: What was not synced can come back as zeros under its right name and length.
    profiles: [client]
    uses: [get, refresh, crash]
    pass_needs: [{when: crash.states > 0 and args.power, about: "a power cut,
      for which the disk host must see every file call"}]
    checks:
      - {when: next.blamed == 'power-cut', <<: *raises_nothing}
      - {when: next.blamed == 'power-cut', <<: *serves_right}
      - {when: next.blamed == 'power-cut', <<: *caches_again}

  - id: cache.two_processes
    says: With two processes on one directory, their file calls interleaved, neither serves wrong bytes. The second may
      refuse to start. Under `shared-directory` neither raises.
    why: Players start a game twice, and an editor runs beside it.
    profiles: [client]
    uses: [race]
    pass_needs:
      - *stores
      - {when: race.writers == 2 or race.refusal != '', about: two processes that both wrote}
      - &all_calls_seen {when: crash.states > 0, about: a run in which the disk host saw every file call}
    checks:
      - assert: all(origin == 'earlier' for origin in race.origins)
        fails_as: With two processes at work, a get gave bytes that were not its key's. Serve only what matches a
          checksum of its key and fields, or lock the directory.
      - when: "'shared-directory' in capabilities"
        assert: race.refusal == ''
        fails_as: "The second process did not start: {words(race.refusal)}"
      - when: "'shared-directory' in capabilities"
        assert: race.errors == []
        fails_as: "With two processes at work, one raised in its {words(race.errors[0])}. Give each its own temporary
          names, and allow for files that the other removes."

  - id: cache.memory_tier
    says: The entry that was just served is served again without reading the disk.
    why: The canvas on the screen is asked for in every frame.
    profiles: [client]
    needs: [memory-tier]
    uses: [get]
    pass_needs: [{when: has(reads), about: "a get whose reads could be watched, as on Linux"}]
    when: has(due) and just_served == served.entry
    assert: reads.files == []
    fails_as: The entry that had just been served was read again from {words(reads.files)}. Keep in memory what a get
      has read or fetched.

  - id: cache.disk_full
    says: When writes fail, gets are still served, and caching resumes by the next start.
    why: The canvas has already arrived, and failing to keep it is no reason not to show it.
    profiles: [client]
    uses: [get, refresh]
    pass_needs: [*stores, *all_calls_seen, {when: has(fault) and planned_fault == 'disk-full',
      about: a write to a full disk}]
    checks:
      - {when: next.blamed == 'failed-write', <<: *raises_nothing}
      - {when: next.blamed == 'failed-write', <<: *serves_right}
      - {when: next.blamed == 'failed-write', <<: *caches_again}

  - id: cache.disk_use
    says: After a sweep the directory's real size is that of its live entries plus 1 KiB an entry and 64 KiB a body.
      Orphans go.
    why: A budget that only the index keeps to still fills the disk.
    profiles: [client]
    uses: [get, inspect, damage]
    pass_needs: [*stores]
    when: not altered
    assert: disk.bytes <= room_on_disk
    fails_as: After a sweep the directory holds {disk.bytes} bytes, and its live entries account for {room_on_disk} at
      most. Let a sweep remove every file that no entry owns.

  - id: cache.paths
    says: Any body id gives portable names inside the directory.
    why: Ids come from servers and mods. With `..` they reach the player's saves, and with `:` they fail on Windows.
    profiles: [client]
    uses: [get, inspect]
    pass_needs: [{when: served.hit and due.restarted and is_odd(args.body), about: an odd body id that reached the
      disk}]
    checks:
      - when: faults == 0 and 'body' in args and is_odd(args.body)
        assert: error == null
        fails_as: The body id {args.body} made the {words(op)} raise. Name files by a digest of the id.
      - when: &odd_body_used any(is_odd(body) for body in bodies)
        assert: names.escaped == []
        fails_as: The cache wrote {names.escaped[0]}, outside its directory. Name files by a digest of the id.
      - for: &each_name {name: "[name_of(path) for path in names.paths] if any(is_odd(it) for it in bodies) else []"}
        assert: not has_refused_character(name)
        fails_as: The name {name} has a character that Windows refuses.
      - for: *each_name
        assert: not is_reserved(name)
        fails_as: Windows takes the name {name} for a device, or drops its last dot or space.
      - when: *odd_body_used
        assert: len(set(folded_paths)) == len(folded_paths)
        fails_as: On macOS, {[it for it in names.paths if has_twin(it)][:2]} are the same name.

  - id: cache.layout
    says: There is one index.dat for each body, one file for each field holding the bytes as received, and no database.
    why: Plain files need no add-on, and can be opened, copied and deleted with ordinary tools.
    profiles: [client]
    needs: [plain-files]
    uses: [get, inspect]
    checks:
      - when: &laid_out faults == 0 and layout.fields > 0
        assert: layout.missing == 0
        fails_as: No file holds the bytes as received, for {layout.missing} of {plural(layout.fields, 'field')}.
      - when: *laid_out
        assert: layout.due_bodies <= len(indexes) <= len(bodies)
        fails_as: The directory has {plural(len(indexes), 'index', 'indexes')} for {plural(layout.due_bodies, 'body',
          'bodies')}.
      - when: *laid_out
        assert: layout.databases == []
        fails_as: The file {layout.databases[0]} is a database.
      - when: *laid_out
        assert: other_bytes <= marker_bytes
        fails_as: Files that are neither a field nor an index take {other_bytes} bytes, and may take {marker_bytes}.

scenarios:
  - name: every-key-part
    about: Keys that differ in one part each, from memory and then from the disk.
    example:
      - for: {turn: "range(3 if persistent else 2)"}
        do:
          - get
          - get: {version: 1, fields: 3}
          - get: {seed: "1", fields: 1, size: 17}
          - get: {seed: "4294967296"}
          - get: {seed: "18446744073709551614"}
          - get: {seed: "18446744073709551615"}
          - get: {body: mars}
          - get: {step: 0}
          - get: {step: 2}
          - get: {x: -1}
          - get: {x: -2}
          - get: {y: -1}
          - get: {x: 1, y: 23}
          - get: {x: 12, y: 3}
          - get: {width: 2}
          - get: {height: 2}
          - get: {cutoff: 1}
          - get: {sim: true}
          - get: {step: 0, sim: true}
          - {repeat: turn if persistent else 0, do: [restart]}

  - name: alike-keys
    about: Keys that joined text, a cut or a common hash would confuse.
    effort: normal
    example:
      - let: {keys: "{str(key): key for key in alike_keys}"}
      - {for: {key: keys.values()}, do: [get: "=key | {'fields': 1}"]}

  - name: replacing
    for: {again: "range(2 if persistent else 1)"}
    example:
      - get
      - get: {step: 0}
      - {repeat: again, do: [restart, get]}
      - refresh
      - get
      - {repeat: again, do: [restart]}
      - get
      - clear
      - {repeat: again, do: [restart]}
      - get
      - get: {step: 0}

  - name: ten-years
    needs: [clock]
    example:
      - get: {step: 0}
      - skip: {seconds: 315360000}
      - wait: {seconds: =sweep_every_s}
      - sweep
      - &settle {repeat: 1 if persistent else 0, do: [restart]}
      - get: {step: 0}

  - name: zero-budget
    needs: [byte-budget]
    example:
      - set_budget: {bytes: 0}
      - get: {step: 0}
      - get
      - get: {sim: true}
      - sweep
      - *settle
      - get: {step: 0}
      - get: {sim: true}
      - get
      - get: {sim: true}

  - name: at-the-budget
    about: Geometry that fits exactly beside other tiers, or is one byte over, and whose oldest entry was read again.
    needs: [byte-budget]
    for: {over: [0, 1]}
    example:
      - set_budget: {bytes: 300}
      - get: {step: 0}
      - get: {size: 100}
      - get: {sim: true}
      - &tick {repeat: 1 if 'clock' in capabilities else 0, do: [wait: {seconds: 1}]}
      - get: {x: 1, size: 100}
      - *tick
      - get: {size: 100}
      - *tick
      - get: {body: mars, size: =100 + over}
      - sweep
      - *settle
      - get: {body: mars}
      - get
      - get: {sim: true}
      - get: {x: 1}
      - get: {step: 0}

  - name: every-size
    about: One entry, of a size just past each usual limit, fits the budget exactly or is one byte over.
    needs: [byte-budget]
    for: {size: scales(70000), over: [0, 1]}
    example:
      - set_budget: {bytes: =size - over}
      - get: {size: =size, fields: 1}
      - sweep
      - *settle
      - get

  - name: many-entries
    about: Over a thousand entries of one body stay, and then one sweep must remove them all.
    effort: normal
    for: {count: [1025]}
    example:
      - {repeat: 1 if 'byte-budget' in capabilities else 0, do: [set_budget: {bytes: 1000000}]}
      - &each_entry {for: {i: range(count)}, do: [get: {x: =i, size: 16, fields: 1}]}
      - sweep
      - *settle
      - *each_entry
      - if: "'clock' in capabilities"
        do:
          - skip: {seconds: "=idle_s[0] + 1"}
          - sweep
          - *settle
          - {for: {i: "range(0, count, 16)"}, do: [get: {x: =i, size: 16, fields: 1}]}

  - name: many-evictions
    about: One sweep must evict hundreds of entries to meet the budget.
    needs: [byte-budget]
    effort: normal
    for: {count: [260]}
    example: [set_budget: {bytes: 32}, *each_entry, sweep, *settle, *each_entry]

  - name: long-session
    about: After hundreds of opens, reads and sweeps in one instance, a read still counts and a sweep still works.
    needs: [clock]
    effort: normal
    example:
      - get: {x: 1}
      - {repeat: 257, do: [open, get, sweep]}
      - skip: {seconds: 1}
      - get
      - skip: {seconds: "=idle_s[0]"}
      - sweep
      - *settle
      - get
      - get: {x: 1}

  - name: many-bodies
    about: One sweep must reach each of many bodies, and spare its global entry.
    needs: [clock]
    effort: normal
    for: {count: [65]}
    example:
      - &each_body
        for: {i: range(count), step: [0, 1]}
        do: [get: {body: "='moon' + str(i)", step: =step, size: 16, fields: 1}]
      - *settle
      - skip: {seconds: "=idle_s[0] + 1"}
      - sweep
      - *settle
      - *each_body

  - name: long-absence
    about: Ages that wrap round in 32 bits of milliseconds, and a wall clock that passes 31 bits of seconds.
    needs: [clock]
    for: {away: [2147484, 4294968, 500000000]}
    example:
      - get
      - skip: {seconds: =away}
      - get: {x: 1}
      - *settle
      - sweep
      - *settle
      - get: {x: 1}
      - get

  - name: room-comes-back
    about: What was replaced or cleared no longer counts, so the whole budget can be used again in the same second.
    needs: [byte-budget]
    for: {bodies: [[luna, mars], [mars, luna]]}
    example:
      - set_budget: {bytes: 300}
      - get: {step: 0}
      - get: &freed {body: "=bodies[0]", size: 150}
      - refresh: *freed
      - clear
      - get: &filling {body: "=bodies[1]", size: 300}
      - sweep
      - *settle
      - get: *filling

  - name: at-the-idle-limit
    about: At each step's limit and one second past it, beside an entry that was read again, and one in another body.
    needs: [clock]
    for: {step: "range(1, min(len(idle_s), 5) + 1)", over: [0, 1], again: "range(2 if persistent else 1)"}
    example:
      - get: {body: mars, step: =step}
      - get: {step: =step}
      - get: {step: =step, sim: true}
      - get: {step: =step, x: 1000000}
      - skip: {seconds: 1}
      - get: {step: =step, x: 1000000}
      - {repeat: again, do: [restart, get: {step: 0}]}
      - skip: {seconds: "=idle_s[step - 1] - 1 + over"}
      - sweep
      - *settle
      - get: {step: =step, sim: true}
      - get: {step: =step}
      - get: {step: =step, x: 1000000}
      - get: {body: mars, step: =step}

  - name: when-sweeps-run
    about: Idle entries meet a get, then an open, then the timer while gets keep coming.
    needs: [timed-sweeps, clock]
    example:
      - get: {body: mars}
      - get
      - get: {x: 1}
      - *settle
      - open
      - skip: {seconds: "=idle_s[0] + 1"}
      - get
      - get: {x: 1}
      - open: {body: mars}
      - *settle
      - get: {body: mars}
      - *settle
      - open
      - skip: {seconds: "=idle_s[0] + 1"}
      - {repeat: 2, do: [wait: {seconds: =ceil(sweep_every_s / 2)}, get: {step: 0}]}
      - *settle
      - get
      - get: {body: mars}

  - name: at-the-ttl
    about: Early in a game, across 16 bits of ticks, and where a float no longer tells one tick from the next.
    for: {start: [5, 65535, 900000001]}
    example:
      - get
      - set_sim_time: {ticks: =start}
      - get: {sim: true}
      - set_sim_time: {ticks: =start + sim_ttl}
      - get: {sim: true}
      - sweep
      - *settle
      - get: {sim: true}
      - set_sim_time: {ticks: =start + sim_ttl + 1}
      - get: {sim: true}
      - set_sim_time: {ticks: =start + sim_ttl}
      - get: {sim: true}
      - set_sim_time: {ticks: =start + sim_ttl + 65536}
      - get: {sim: true}

  - name: browse
    property: {get: 6, revisit: 6, twins: 3, open: 2, overwrite: 2, renewal: 2, planes: 2, set_sim_time: 1, sweep: 2,
      wait: 2,
               skip: 2, restart: 2, clear: 0.3, set_budget: 0.3}
    finish: [survey]
    cases: 45
    steps: 30

  - name: pressure
    needs: [byte-budget]
    start: [set_budget]
    property: {overflow: 4, get: 3, revisit: 3, open: 1, overwrite: 1, planes: 1, wait: 3, sweep: 2, restart: 1,
      set_budget: 0.5}
    finish: [sweep, survey]
    cases: 40
    steps: 12

  - name: absence
    needs: [clock]
    property: {ageing: 4, get: 3, revisit: 3, open: 2, planes: 1, wait: 2, skip: 2, sweep: 1, restart: 1}
    finish: [survey]
    cases: 40
    steps: 12

  - name: odd-bodies
    about: Ids that climb, that Windows refuses, and that differ only in case or in Unicode form.
    profiles: [client]
    for:
      bodies:
        - ["..", ".", "../up", "../../../up", "..\\up", "a/../b"]
        - ["sol:3", "sol_3", "sol/3", "sol%3A3", "a*b?", "<a|b>", "\"a\"", "tab\t"]
        - [Luna, luna, LUNA, "luna.", "luna ", "\u00e9", "e\u0301", "\u6708", "\U0001F30D"]
        - [con, NUL, com1.x, index.dat]
        - ["€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€"]
    example:
      - {for: {body: bodies}, do: [open: {body: =body}, get: {body: =body}]}
      - inspect
      - {for: {body: bodies}, do: [get: {body: =body}]}

  - name: on-disk
    profiles: [client]
    property: {get: 4, revisit: 4, odd_body: 2, overwrite: 2, planes: 1, skip: 1, clear: 0.5, inspect: 1}
    finish: [inspect, survey]
    cases: 20
    steps: 15

  - name: bulky
    about: Entries that dwarf the allowances leave by each way there is, and the disk must show it.
    profiles: [client]
    example:
      - set_budget: {bytes: 1000000}
      - get: &bulky {size: 150000}
      - get: {sim: true, size: 150000}
      - get: {step: 0, size: 150000}
      - sweep
      - refresh: *bulky
      - refresh: {size: 150000, fields: 1}
      - inspect
      - set_sim_time: {ticks: =sim_ttl + 1}
      - inspect
      - set_budget: {bytes: 0}
      - inspect
      - clear
      - inspect

  - name: churn
    about: Hundreds of values of one entry come and go. No record of them may outlast a sweep, even after a kill.
    profiles: [client]
    effort: normal
    example:
      - repeat: 400
        do:
          # Long key parts make long records, so that fewer of them pass the allowance.
          - refresh:
              {x: -1000000000, y: -1000000000, width: 4096, height: 4096, cutoff: 1000000, version: 1000000,
               seed: "18446744073709551615"}
      - kill
      - inspect

  - name: orphans
    about: Each file is lost in turn, and then nothing may stay.
    profiles: [client]
    for: {file: range(4)}
    example:
      - set_budget: {bytes: 1000000}
      - get: {size: 200000}
      - damage: {how: remove, file: =file}
      - set_budget: {bytes: 0}
      - inspect

  - name: deleted
    profiles: [client]
    for: {running: [false, true]}
    example:
      - get
      - restart
      - get: {x: 1}
      - delete: {running: =running}
      - get
      - get: {x: 1}
      - {repeat: setbacks_per_fault + 2, do: [get: {x: 2, size: 50000}]}
      - sweep
      - restart
      - get: {x: 2}
      - &recover {repeat: setbacks_per_fault + 2, do: [get, get: {x: 1}, restart]}

  - name: every-file
    about: Each kind of harm to each file of a small cache.
    profiles: [client]
    for: {how: [truncate, remove, alter, swap], file: range(6)}
    example:
      - get: {size: 40000, fields: 1}
      - get: {x: 1}
      - get: {body: mars, step: 0, fields: 1, size: 32}
      - damage: {how: =how, file: =file, other: =file + 1}
      - get: {body: mars, step: 0}
      - *recover
      # A swap is two faults, which excuse more misses.
      - repeat: 2 * setbacks_per_fault + 1 if how == 'swap' else 0
        do: [sweep, get, get: {x: 1}, restart]

  - name: whole-entry
    about: One bit of a large entry is altered, at each end and on the way.
    profiles: [client]
    for: {at: [0, 0.2, 0.7, 0.95, 1]}
    example:
      - get: {step: 0, size: 140000, fields: 1}
      - damage: {how: alter, at: =at}
      - get: {step: 0}

  - name: same-bytes
    about: Each kind of harm to the largest files. The source then offers the same bytes as before,
      and at last new ones.
    profiles: [client]
    for: {how: [truncate, remove, alter], file: range(2)}
    example:
      - get: &seeded {size: 40000, seeded: true}
      - damage: {how: =how, file: =file}
      - {repeat: setbacks_per_fault + 2, do: [get: *seeded, restart]}
      - get

  - name: harmed
    profiles: [client]
    start: [get, get]
    property: {get: 4, revisit: 4, damage: 3, overwrite: 1, planes: 1, sweep: 1, open: 1, recovery: 1, inspect: 0.5}
    finish: [damage, recovery]
    cases: 30
    steps: 10

  - name: emptied
    profiles: [client]
    start: [get]
    property: {get: 4, revisit: 4, delete: 2, overwrite: 1, sweep: 2, clear: 0.5, wait: 1, open: 1, restart: 1,
      inspect: 0.5}
    finish: [delete, recovery]
    cases: 20
    steps: 10

  - name: killed
    profiles: [client]
    example:
      - get
      - restart
      - refresh
      - get: {x: 1}
      - kill
      - *recover

  - name: dropped
    profiles: [client]
    start: [get]
    property: {get: 4, revisit: 4, kill: 2, overwrite: 2, planes: 1, sweep: 1, clear: 0.5, skip: 1, restart: 1,
      inspect: 0.5}
    finish: [kill, recovery]
    cases: 20
    steps: 10

  - name: killed-in-a-write
    about: Most engines open a file and then write to it, in a refresh or else as they close.
    profiles: [client]
    example:
      - get
      - refresh: {fault: kill, call: 2}
      - get: {x: 1}
      - restart: {fault: kill, call: 2}
      - *recover

  - name: killed-at-every-call
    about: A kill at each file call of a first session, and of a second one that replaces, evicts and adds.
    profiles: [client]
    for: {power: [false], settled: [false], states: [80]}
    example: &crashing
      - set_budget: {bytes: 10100}
      - get: {x: 1, size: 100, fields: 1}
      - *tick
      - get: {size: 10000}
      - restart
      - {repeat: 1 if settled else 0, do: [settle]}
      - *tick
      - refresh: {size: 10000}
      - get: {x: 2, fields: 1}
      - sweep
      - crash: {power: =power, states: =states}
      - set_budget: {bytes: 65536}
      - {repeat: setbacks_per_fault + 2, do: [get, get: {x: 1}, get: {x: 2}, restart]}
      - inspect

  - name: power-cut
    about: The same two sessions, with and without time between them for the first to reach the disk.
    profiles: [client]
    for: {power: [true], settled: [false, true], states: [40]}
    example: *crashing

  - name: power-cut-in-a-write
    about: One new entry alone, so that few states are left to try even for a database.
    profiles: [client]
    example:
      - settle
      - get: {size: 10000, fields: 1}
      - crash: {power: true, states: 100}
      - {repeat: setbacks_per_fault + 2, do: [get, restart]}

  - name: every-crash
    about: The same again, with enough states for an engine that makes hundreds of file calls, as a database does.
    profiles: [client]
    effort: deep
    for: {power: [false, true], settled: [false, true], states: [2000]}
    example: *crashing

  - name: crashed
    profiles: [client]
    effort: normal
    start: [get, overwrite, sweep]
    property: {get: 3, revisit: 3, overwrite: 2, planes: 1, skip: 1, restart: 1, sweep: 1, clear: 1, settle: 1}
    finish: [crash, recovery, inspect]
    cases: 10
    steps: 6

  - name: torn
    profiles: [client]
    effort: normal
    start: [get, get]
    property: {get: 3, revisit: 3, overwrite: 1, planes: 1, skip: 1, restart: 1}
    finish: [torn_write, recovery, inspect]
    cases: 6
    steps: 6

  - name: no-room
    profiles: [client]
    example:
      - get
      - restart
      - get: {fault: disk-full}
      - get: {x: 1, fault: disk-full}
      - refresh: {fault: disk-full}
      - get
      - restart: {fault: disk-full}
      - get
      - get: {x: 1}

  - name: room-again
    about: An entry whose write failed is cached after all, from the next start.
    profiles: [client]
    for: {fault: [disk-full, io-error], call: "range(1, 2 if fault == 'disk-full' else 6)"}
    example:
      - get: {x: 1}
      - get: {fault: =fault, call: =call}
      - restart
      - {repeat: setbacks_per_fault + 2, do: [get, restart]}

  - name: failing-disk
    profiles: [client]
    start: [get]
    property: {get: 3, revisit: 3, full_disk: 3, overwrite: 1, sweep: 1, restart: 1}
    finish: [full_disk, survey, inspect]
    cases: 20
    steps: 8

  - name: two-writers
    about: Two processes write one key, or one sweeps or clears, while the second falls further and further behind.
    profiles: [client]
    example:
      - for: {first: [refresh, sweep, clear], lead: range(6)}
        do: [race: {first: =first, turns: "=repeated([0], lead)"}]

  - name: raced
    profiles: [client]
    effort: normal
    start: [get]
    property: {race: 1}
    cases: 2
    steps: 30

  - name: from-memory
    about: An entry of each tier is asked for again, after the source gave it and after the disk did.
    profiles: [client]
    needs: [memory-tier]
    example:
      - for: {turn: range(2)}
        do:
          - for: {step: [0, 1], sim: [false, true]}
            do: [get: {step: =step, sim: =sim}, get: {step: =step, sim: =sim, watched: true}]
          - restart

# Small, since the oracle looks at every cached entry in each step. benchmarks/cache.py takes the reference to 100,000.
# Yet not so small that all entries fit a memory tier, as the step to the disk would read as growth.
workloads:
  - name: hit
    size: entries
    sizes: [100, 250, 500]
    prepare: [{for: {i: range(size)}, do: [get: {step: 0, x: =i}]}]
    timed: [{for: {i: range(2000)}, do: [get: {step: 0, x: =i * 7919 % size}]}]
    work: "2000"
    unit: get
  - name: miss
    size: entries
    sizes: [100, 250, 500]
    prepare: [{for: {i: range(size)}, do: [get: {step: 0, x: =i}]}]
    timed: [{for: {i: range(300)}, do: [get: {step: 0, x: =i, y: 1}]}]
    work: "300"
    unit: get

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
  byte-budget: {about: "The engine keeps to `budget_bytes`. A `client` must, and need not claim it."}
  timed-sweeps:
    about: >-
      The engine sweeps on a host timer, at least every `sweep_every_s` from its start, and drops a body's idle
      entries on opening it. It evicts nothing in a get or refresh for the open body. Without this claim, an engine
      may evict as soon as a limit is passed, and must only in `sweep`.
  host-files:
    about: >-
      The adapter follows a step's `plan`. It counts, from 1 in each step, the calls that change the directory: open
      for writing, write, sync, truncate, rename, link, remove and mkdir. A recursive remove is a remove for each file
      and each folder, and a copy is an open and one write or more.
  plain-files: {about: The directory is laid out as cache.layout says.}

faults:
  failing-writes: The system refuses every write to a file by the adapter's processes.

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
      fault: &fault
        enum: [none, disk-full, io-error, kill]
        default: none
        description: >-
          `disk-full` makes the system refuse all writes during the step. Under `host-files`, `io-error` fails one
          file call, and `kill` ends the process in the middle of one and starts another.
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
      plan: &plan
        type: [object, "null"]
        description: >-
          Null, except under `host-files`. {"at": N, "do": "fail", "part": 0.5} makes file call N raise an I/O error,
          and adds the effect `fault`. With "do": "pause", the step stops before call N and replies with
          "paused": {"call", "kind", "path"}, and the process is then killed. If call N is a write, the share `part`
          of its bytes lands first.
    result:
      type: [object, "null"]
      additionalProperties: {type: string}
      description: The fields, in the form of `source`.
  refresh:
    about: Ask the source whatever is cached, and store its answer as after a miss. This counts as a read.
    args: *request
    sends: *sent
  open:
    about: The player turns to this body, and away from any other. An engine with no such notion does nothing.
    args: {body: {type: string, minLength: 1, maxLength: 200, default: luna}}
  sweep:
    about: Do now, and to the end, all that the engine's timer does. It covers every body.
    args: &struck {fault: *fault, call: *call}
    sends: &planned {plan: *plan}
  clear:
    about: Remove every entry of every tier and body.
    args: *struck
    sends: *planned
  wait:
    about: Advance the wall clock, firing each timer at its own time, up to and including the end.
    needs: [clock]
    args: {seconds: {type: integer, minimum: 0, maximum: 1000000}}
  skip:
    about: The wall clock leaps ahead, as when a machine wakes. No timer fires, and each keeps the delay it had left.
    needs: [clock]
    args: {seconds: {type: integer, minimum: 0, maximum: 1000000000}}
  set_sim_time:
    about: Set the sim clock. It goes back when the player loads a save.
    args: {ticks: {type: integer, minimum: 0, maximum: 1000000000}}
  close:
    about: The game is closing. Save what should last, and let go of all files. Only `begin` follows.
    by: driver
    sends: *planned
  restart:
    about: Close, and start a new instance on the same directory.
    by: harness
    uses: [close]
    args: {new_process: {type: boolean, default: false}, fault: *fault, call: *call}
  set_budget:
    about: Restart with another budget.
    by: harness
    uses: [close]
    needs: [byte-budget]
    args: {bytes: {type: integer, minimum: 0, maximum: 1000000000}}
  kill:
    about: Start a new instance without a `close`, after killing the process or else in the same one.
    by: harness
    args: {process: {type: boolean, default: true}}
  delete:
    about: Delete the directory itself, under the running instance or between a close and a new one.
    by: harness
    uses: [close]
    args: {running: {type: boolean, default: false}}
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
  inspect:
    about: Sweep, close, look at the directory and around it, and start a new instance.
    by: harness
    uses: [sweep, close]

effects:
  fetch: {about: The source was asked., fields: {}}
  fault: {about: A file call failed as the plan said., fields: {call: integer, kind: string, path: string}}

patterns:
  twins: Gets two keys that differ in one part, or only in where their digits divide.
  survey: Restarts a client, and gets the known keys, the most recently read first.
  overflow: Stores geometry up to the budget or just past it, reads some again, sweeps and surveys.
  ageing: Lets entries reach their idle limit or just pass it, reading some on the way, then sweeps and surveys.
  planes: Gets a plane and its geometry, and gets the plane again as sim time reaches and passes its TTL.
  renewal: Refreshes or clears an entry and gets it again, across a restart too.
  recovery: >-
    Gets the known keys, and then one key across more restarts than the faults so far can excuse, with or without
    sweeps.
  odd_body: Turns to a body whose id is not a safe file name.
  full_disk: Any step that writes, while the disk is full or one file call fails.
  torn_write: Any step that writes, killed at one of its file calls.

facts:
  served:
    origin: >-
      Where a get's result is from: `now` or `earlier` for what the source gave for this key, `other-key`, `unknown`
      for bytes that it never gave, or `nothing` after an error.
    hit: Whether the result is an earlier value, and the source was not asked.
    tier: The key's tier.
    other_keys: How many other keys have been stored.
    replaced_values: How many of this key's values a refresh or clear has replaced, with no fault since.
    replaced: Whether the result is one of them.
    after_fault: Whether a fault has struck in this case.
  due:
    restarted: >-
      Whether there was a restart since the entry was last shown to be stored. This group is present at a get of an
      entry that nothing had cause to remove, in a case without faults.
    swept: Whether there was a sweep in that time.
    pressed: Whether geometry was over the budget in that time, through entries that were read less recently.
    crowded: Whether geometry fitted the budget in that time, and all tiers together did not.
    touched: Whether only a read has kept it within its idle limit.
    spared: Whether it has passed a limit, under `timed-sweeps`, with nothing but gets since then to remove it.
    orphaned: Whether it is a plane whose geometry had cause to leave.
  gone:
    by: >-
      What had to remove the entry: `sweep`, `timer` or `open` for idle geometry, `parent` for a plane. This group is
      present at the next get, in a client only if a restart came between.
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
    geometry_left: Whether its geometry had cause to leave while the plane was stored.
  trouble:
    kind: >-
      The gravest fault that has struck in this case: `damage`, then `delete`, `failed-write` and `kill`. This group
      is present from the first.
    faults: How many have struck. A swap counts twice.
    in_a_write: Whether one of them was a kill inside a step, at a file call.
  resumed:
    setbacks: >-
      At a get of an entry that was stored after the last fault and had no cause to leave, how often such an entry of
      this body has missed. Other entries that were stored before such a miss are then no longer due.
  named:
    odd: Whether the step's body id is more than lower-case letters and digits.
  disk:
    bytes: At an `inspect`, the lengths of all files.
    live_bytes: The most that entries can hold which may have outlasted the sweep.
    entries: How many such entries there can be.
    bodies: How many bodies the case has used, or 1.
    scrambled: Whether files were swapped or altered, which an engine need not notice before it reads them.
  names:
    odd_bodies: How many odd body ids the case has stored entries for.
    escaped: What has appeared outside the directory.
    unportable: Each name in it that Windows or macOS would refuse or confuse with another, with the reason.
  layout:
    fields: At an `inspect` in a case without faults, how many fields the due entries have, empty ones aside.
    missing: Those of them that no file holds exactly.
    indexes: How many files are named index.dat.
    due_bodies: How many bodies have a due entry.
    databases: The files that start as SQLite's do.
    other_bytes: The lengths of the files that are neither an index nor a field.

invariants:
  - id: cache.transparent
    says: A get returns exactly what the source gave for that key, now or earlier, under any budget and limits.
    why: A cache may change how long the map takes to appear, and never what it shows.
    uses: [get]
    pass_needs: [&a_hit {when: served.hit, about: a get that was a hit}]
    when: not served.after_fault
    assert: served.origin in ['now', 'earlier']

  - id: cache.hit
    says: An entry that nothing had cause to remove is a hit. Geometry never goes stale.
    why: Each needless miss derives a whole canvas again while the player waits.
    uses: [get, set_sim_time]
    # The cases left out here each belong to an invariant below.
    when: not (due.restarted or due.pressed or due.crowded or due.touched or due.spared or due.orphaned)
    assert: served.hit

  - id: cache.replace
    says: After a refresh or clear, no older value for that key returns, unless a kill or file damage came between.
    why: A tier that keeps its old copy undoes the refresh as soon as the tier above lets go.
    uses: [get, refresh, clear]
    pass_needs: [{when: served.hit and served.replaced_values > 0, about: a hit on a key that was refreshed or cleared}]
    when: served.replaced_values > 0
    assert: not served.replaced

  - id: cache.key
    says: Requests that differ in any part never share an entry.
    why: A key without the seed shows one world's terrain in another.
    uses: [get]
    pass_needs: [{when: served.hit and served.other_keys > 0, about: a hit beside other keys}]
    when: served.other_keys > 0 and not served.after_fault
    assert: served.origin != 'other-key'

  - id: cache.global_kept
    says: No sweep removes a global entry, at zero budget or after years. Only an explicit clear does.
    why: The view of a whole planet should open at once, however long ago it was visited.
    uses: [get, sweep, skip]
    pass_needs:
      # A cache that keeps nothing has always removed what it had to, and never used too much room.
      - &stores
        when: served.hit and (due.restarted or not persistent)
        about: a hit on a stored entry, after a restart if it is on disk
    when: served.tier == 'global' and (due.swept or due.pressed or due.crowded)
    assert: served.hit

  - id: cache.idle
    says: A sweep removes geometry unread for longer than its limit, under budget too.
    why: Players visit most planets once, and should not store them for ever.
    needs: [clock]
    uses: [get, sweep, skip]
    pass_needs: [*stores]
    when: "'sweep' in gone.by and gone.body_used"
    assert: not gone.served

  - id: cache.touch
    says: A read, from memory too, restarts that entry's idle time and no other's. Distance plays no part.
    why: If reads from memory do not count, the canvases that are used most are the first to leave the disk.
    needs: [clock]
    uses: [get, sweep, skip]
    pass_needs: [*stores, {when: due.touched, about: an entry that only a read had kept}]
    checks:
      - when: due.touched and not (due.pressed or due.spared)
        assert: served.hit
      - when: "'sweep' in gone.by and gone.body_used and gone.others_read"
        assert: not gone.served

  - id: cache.budget
    says: After a sweep, geometry fits the budget, however fresh. Global and sim bytes do not count.
    why: The budget is a promise about the player's storage, and the tiers that it cannot evict must not eat it.
    needs: [byte-budget]
    uses: [get, sweep]
    pass_needs: [*stores, {when: kept.budget >= 0, about: a sweep with more geometry than the budget}]
    checks:
      - assert: kept.bytes <= kept.budget
      - when: served.tier == 'geometry' and due.crowded and not (due.pressed or due.touched or due.spared)
        assert: served.hit
      - when: served.tier == 'sim' and (due.crowded or due.pressed) and not due.orphaned
        assert: served.hit

  - id: cache.lru
    says: The budget evicts the least recently read first, and no more than it needs.
    why: The canvas that the player keeps coming back to is often the oldest one.
    # On the real clock a whole case may fall in one second, and equal read times tie freely.
    needs: [byte-budget, clock]
    uses: [get, sweep, skip]
    pass_needs: [*stores, {when: kept.budget >= 0 and not served.hit, about: an eviction for the budget}]
    when: served.tier == 'geometry' and due.pressed and not due.spared
    assert: served.hit

  - id: cache.sim_ttl
    says: A sim plane is never served once sim time is past its TTL or before its write, swept or not. Reads do not
      extend it.
    why: An old plane shows ice on a sea that has thawed, and one from before a load shows the future.
    uses: [get, sweep, set_sim_time]
    pass_needs: [{when: served.hit and served.tier == 'sim', about: a hit on a plane}]
    when: plane.oldest > sim_ttl or plane.youngest < 0
    assert: 0 <= plane.age <= sim_ttl

  - id: cache.sim_parent
    says: Sim planes stay or leave with their geometry as the profile says.
    why: A server frees a whole window at once, while a client's planes answer to their TTL alone.
    uses: [get, sweep]
    pass_needs: [*stores, {when: plane.geometry_left, about: a plane whose geometry had cause to leave}]
    checks:
      - when: due.orphaned
        assert: served.hit
      - when: sim_leaves_with_geometry and served.tier == 'sim' and due.swept and not (due.crowded or due.pressed)
        assert: served.hit
      - when: "'parent' in gone.by"
        assert: not gone.served

  - id: cache.sweep_timing
    says: Sweeps run on the coarse timer, and the idle sweep on opening a body; never in a get.
    why: A get is on the way to a frame, and has no time for housekeeping.
    needs: [timed-sweeps, clock]
    uses: [get, open, wait, skip]
    pass_needs: [*stores]
    checks:
      - when: due.spared
        assert: served.hit
      - when: "'open' in gone.by or 'timer' in gone.by and gone.body_used"
        assert: not gone.served

  - id: cache.all_bodies
    says: Timer sweeps reach bodies that were not opened since the restart.
    why: The planet that the player never returns to is the very one that the idle limit is for.
    needs: [clock]
    uses: [get, sweep, skip]
    pass_needs: [*stores, {when: not (persistent and gone.body_used), about: a sweep of a body that was not opened}]
    when: "('sweep' in gone.by or 'timer' in gone.by) and not gone.body_open"
    assert: not gone.served

  - id: cache.persist
    says: Entries and their read times survive a clean restart.
    why: Without them each session starts cold, or else nothing ever grows idle.
    profiles: [client]
    uses: [get, sweep, skip, restart]
    checks:
      - when: due.restarted and not (due.pressed or due.crowded or due.orphaned or due.spared)
        assert: served.hit
      - when: gone.restarted and 'sweep' in gone.by and gone.body_used
        assert: not gone.served

  - id: cache.disposable
    says: Deleting the directory, open or closed, only causes misses, and caching resumes.
    why: Players and operating systems empty cache folders without asking.
    profiles: [client]
    uses: [get, delete, restart]
    checks:
      - when: trouble.kind == 'delete'
        assert: error == null
      - when: trouble.kind == 'delete'
        assert: served.origin in ['now', 'earlier']
      - when: trouble.kind == 'delete'
        assert: resumed.setbacks <= trouble.faults * setbacks_per_fault

  - id: cache.corruption
    says: Whatever file is truncated, altered, swapped or missing, a get gives the right bytes or a miss, and caching
      resumes.
    why: Geometry never goes stale, so a damaged entry that is served once is served for ever.
    profiles: [client]
    uses: [get, damage, restart]
    checks:
      - when: trouble.kind == 'damage'
        assert: error == null
      - when: trouble.kind == 'damage'
        assert: served.origin in ['now', 'earlier']
      - when: trouble.kind == 'damage'
        assert: resumed.setbacks <= trouble.faults * setbacks_per_fault

  - id: cache.crash
    says: After a kill, in the middle of a write too, a get gives the right bytes or a miss, and caching resumes.
    why: Games are closed by force all the time, and half a file must not become the map.
    profiles: [client]
    uses: [get, refresh, kill, restart]
    pass_needs: [{when: trouble.in_a_write, about: a kill in the middle of a write}]
    checks:
      - when: trouble.kind == 'kill'
        assert: error == null
      - when: trouble.kind == 'kill'
        assert: served.origin in ['now', 'earlier']
      - when: trouble.kind == 'kill'
        assert: resumed.setbacks <= trouble.faults * setbacks_per_fault

  - id: cache.disk_full
    says: When writes fail, gets are still served.
    why: The canvas has already arrived, and failing to keep it is no reason not to show it.
    profiles: [client]
    needs: [failing-writes]
    uses: [get, refresh]
    pass_needs: [*stores]
    checks:
      - when: trouble.kind == 'failed-write'
        assert: error == null
      - when: trouble.kind == 'failed-write'
        assert: served.origin in ['now', 'earlier']

  - id: cache.disk_use
    says: After a sweep the directory's real size is that of its live entries plus 1 KiB an entry and 64 KiB a body.
      Orphans go.
    why: A budget that only the index keeps to still fills the disk.
    profiles: [client]
    uses: [get, inspect, damage]
    pass_needs: [*stores]
    when: not disk.scrambled
    assert: disk.bytes <= disk.live_bytes + disk.entries * entry_overhead_bytes + disk.bodies * body_overhead_bytes

  - id: cache.paths
    says: Any body id gives portable names inside the directory.
    why: Ids come from servers and mods. With `..` they reach the player's saves, and with `:` they fail on Windows.
    profiles: [client]
    uses: [get, inspect]
    pass_needs: [{when: named.odd and served.hit and due.restarted, about: an odd body id that reached the disk}]
    checks:
      - when: names.odd_bodies > 0
        assert: names.escaped == [] and names.unportable == []
      - when: named.odd
        assert: error == null

  - id: cache.layout
    says: There is one index.dat for each body, one file for each field holding the bytes as received, and no database.
    why: Plain files need no add-on, and can be opened, copied and deleted with ordinary tools.
    profiles: [client]
    needs: [plain-files]
    uses: [get, inspect]
    when: layout.fields > 0
    assert: >-
      layout.missing == 0 and layout.due_bodies <= layout.indexes <= disk.bodies
      and layout.databases == [] and layout.other_bytes <= marker_bytes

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
    example:
      - get
      - set_sim_time: {ticks: 5}
      - get: {sim: true}
      - set_sim_time: {ticks: =5 + sim_ttl}
      - get: {sim: true}
      - sweep
      - *settle
      - get: {sim: true}
      - set_sim_time: {ticks: =6 + sim_ttl}
      - get: {sim: true}
      - set_sim_time: {ticks: =5 + sim_ttl}
      - get: {sim: true}

  - name: browse
    property: {get: 12, twins: 3, open: 2, refresh: 2, renewal: 2, planes: 2, set_sim_time: 1, sweep: 2, wait: 2,
               skip: 2, restart: 2, clear: 0.3, set_budget: 0.3}
    finish: [survey]
    cases: 80
    steps: 30

  - name: pressure
    needs: [byte-budget]
    start: [set_budget]
    property: {overflow: 4, get: 6, open: 1, refresh: 1, planes: 1, wait: 3, sweep: 2, restart: 1, set_budget: 0.5}
    finish: [sweep, survey]
    cases: 70
    steps: 12

  - name: absence
    needs: [clock]
    property: {ageing: 4, get: 6, open: 2, planes: 1, wait: 2, skip: 2, sweep: 1, restart: 1}
    finish: [survey]
    cases: 70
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
    property: {get: 8, odd_body: 2, refresh: 2, planes: 1, skip: 1, clear: 0.5, inspect: 1}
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

  - name: harmed
    profiles: [client]
    start: [get, get]
    property: {get: 8, damage: 3, refresh: 1, planes: 1, sweep: 1, open: 1, recovery: 1, inspect: 0.5}
    finish: [damage, recovery]
    cases: 30
    steps: 10

  - name: emptied
    profiles: [client]
    start: [get]
    property: {get: 8, delete: 2, refresh: 1, sweep: 2, clear: 0.5, wait: 1, open: 1, restart: 1, inspect: 0.5}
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
    property: {get: 8, kill: 2, refresh: 2, planes: 1, sweep: 1, clear: 0.5, skip: 1, restart: 1, inspect: 0.5}
    finish: [kill, recovery]
    cases: 20
    steps: 10

  - name: killed-in-a-write
    about: Most engines open a file and then write to it, in a refresh or else as they close.
    profiles: [client]
    needs: [host-files]
    example:
      - get
      - refresh: {fault: kill, call: 2}
      - get: {x: 1}
      - restart: {fault: kill, call: 2}
      - *recover

  - name: killed-at-every-call
    about: A kill at each of the first file calls of a refresh.
    profiles: [client]
    needs: [host-files]
    effort: normal
    for: {call: "range(1, 13)"}
    example:
      - get
      - restart
      - refresh: {fault: kill, call: =call}
      - *recover

  - name: torn
    profiles: [client]
    needs: [host-files]
    effort: normal
    start: [get, get]
    property: {get: 6, refresh: 1, planes: 1, skip: 1, restart: 1}
    finish: [torn_write, recovery, inspect]
    cases: 20
    steps: 6

  - name: no-room
    profiles: [client]
    needs: [failing-writes]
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

  - name: failing-disk
    profiles: [client]
    needs: [failing-writes]
    start: [get]
    property: {get: 6, full_disk: 3, refresh: 1, sweep: 1, restart: 1}
    finish: [full_disk, survey, inspect]
    cases: 20
    steps: 8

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

format: 1
suite: fog
about: >-
  Fog of war and its save. A tile is 0 (unexplored), 1 (explored) or 2 (visible), and positions are floored. The host
  is a store of text by key, like a browser's localStorage, with a virtual clock and timers. The clock counts
  milliseconds from 0, or from `kept.now` after a restart. Only `enter`, `wait`, `break_store` and `close` are sent
  outside a zone.
observer: fog

params:
  width: {type: integer, minimum: 1, maximum: 1024, default: 120, about: The largest map's width in tiles.}
  height: {type: integer, minimum: 1, maximum: 1024, default: 90, about: The largest map's height in tiles.}
  radius: {type: integer, minimum: 1, maximum: 64, default: 8, about: How far the player usually sees.}
  shape:
    enum: [disc, square, diamond]
    default: disc
    about: What the player sees. The disc is dx² + dy² <= r², the diamond |dx| + |dy| <= r.
  save_chars: {type: integer, minimum: 1, default: 2048, about: A zone's save must have fewer UTF-8 bytes than this.}
  debounce_ms: {type: integer, minimum: 1, maximum: 600000, default: 1200, about: The pause before and between saves.}
  max_loss_ms:
    {type: integer, minimum: 1, maximum: 600000, default: 5000, about: The longest that a change may stay unsaved.}
  alphas:
    type: array
    items: {type: number}
    minItems: 3
    maxItems: 3
    default: [1, 0.55, 0]
    about: The overlay's alpha for states 0, 1 and 2.
  alpha_tolerance: {type: number, minimum: 0, default: 0.002, about: Enough for an alpha that is rounded to 8 bits.}
  key_prefix: {type: string, default: fe_fog_, about: How a save's key starts under the format capability.}

profiles:
  default: {about: A 120x90 zone seen through a disc of radius 8.}

capabilities:
  format: {about: Saves have the key and the bit-packed value that fog.key and fog.format describe.}
  presentation: {about: The adapter answers `present` from the code that draws the overlay and the entities.}

inputs:
  fixed_size: {type: boolean, default: false, about: Every zone has the size that the params give.}
  fixed_radius: {type: boolean, default: false, about: The radius is always the param's.}

operations:
  enter:
    about: Leave the current zone, if any, and spawn in this one. The result is the grid, as `read` gives it.
    args:
      zone: &zone {type: string, minLength: 1, maxLength: 64, default: crypt}
      seed: &seed {type: string, pattern: "^(0|[1-9][0-9]{0,19})$", default: "1"}
      width: &width {type: integer, minimum: 1, maximum: 1024, default: =width}
      height: &height {type: integer, minimum: 1, maximum: 1024, default: =height}
      x: &position {type: number, minimum: -100000, maximum: 100000, default: 0}
      y: *position
      radius: &radius {type: integer, minimum: 0, maximum: 128, default: =radius}
    result: {type: string}
  move:
    about: Put the player here, on the map or off it.
    args: {x: *position, y: *position}
  set_radius:
    about: Change how far the player sees, with effect at once.
    args: {radius: *radius}
  wait:
    about: Advance the clock, firing each timer at its own time, up to and including the end.
    args: {ms: {type: integer, minimum: 0, maximum: 10000000}}
  reset:
    about: >-
      Forget the current zone's fog. The player's surroundings may show again at once or at the next move. The result
      is the grid.
    result: {type: string}
  leave: {about: Leave the current zone.}
  read:
    about: The grid, as one digit a tile, row by row.
    result: {type: string}
  present:
    about: For each [x, y] on the map, the overlay's alpha there and whether an entity there is shown.
    needs: [presentation]
    args:
      tiles: {type: array, items: {type: array, items: {type: integer, minimum: 0}, minItems: 2, maxItems: 2}}
    result:
      type: array
      items: {type: object, required: [alpha, entity], properties: {alpha: {type: number}, entity: {type: boolean}}}
  break_store:
    about: From now on the store throws on reads, on writes and removals, on both or on neither.
    args: {reads: {type: boolean, default: false}, writes: {type: boolean, default: false}}
  close:
    about: The game is closing, inside a zone or not.
    by: driver
  restart:
    about: >-
      Start a new instance, after a `close` if clean. `begin` then carries `kept`, which is {"now": the clock,
      "store": {key: value}}, and the store works again.
    by: harness
    uses: [close]
    args: {clean: {type: boolean, default: false}, new_process: {type: boolean, default: false}}
  damage:
    about: Restart uncleanly, with every stored value cut at this fraction of its length or replaced with rubbish.
    by: harness
    args:
      how: {enum: [cut, rubbish], default: cut}
      at: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0.5}
  plant:
    about: Restart uncleanly, with a save of the harness's own making in which this share of the tiles is explored.
    by: harness
    needs: [format]
    args:
      zone: *zone
      seed: *seed
      width: *width
      height: *height
      share: {type: number, minimum: 0, maximum: 1, default: 0.5}
      noise: {type: integer, minimum: 0, default: 0}

effects:
  write: {about: A value was stored., fields: {time: number, key: string, value: string}}
  remove: {about: A key was removed., fields: {time: number, key: string}}
  refuse:
    about: The store threw on a "read", or on a "write", which includes a removal. A read that works is no effect.
    fields: {time: number, access: string}

patterns:
  explore: Moves and reads. A save is owed only for tiles that a read has shown.
  walk: Explores on and on, with pauses shorter than the debounce.
  revisit: Ends the visit in any way, and enters a known zone again.
  outage: Breaks the store, plays on, mends it and explores something new.
  speckle: Explores half of the largest map's tiles, at random.

facts:
  grid:
    size: How many tiles the reply has.
    expected_size: The zone's width times its height.
    illegal: Tiles that are not 0, 1 or 2.
    visible: Tiles that are 2.
    wrongly_visible: Tiles that are 2 outside the shape around the player.
    wrongly_hidden: Tiles inside the shape that are not 2.
    forgotten: Tiles that were loaded or revealed, and are 0.
    invented: Tiles above 0 that were neither loaded nor revealed.
    vanished: Tiles that were above 0 at the read before, and are 0.
  load:
    restarted: Whether there was a restart since this zone was last entered.
    planted: Whether the harness wrote this save.
    bad: Whether the save was damaged, or was made for another map size.
    damage: If so, "cut", "rubbish" or "size". Otherwise null.
    was_reset: Whether this zone was reset earlier.
    outage: Whether the store threw since this zone was last entered, or does so now.
    other_zones: How many other zones the case has used.
    tiles: Explored tiles outside the spawn's surroundings.
    foreign: Those of them that this zone has not had since its last reset.
    due: Tiles outside the spawn's surroundings that were flushed, planted or seen loaded before.
    lost: Those of them that are 0.
    lost_age_ms: How long before an unclean restart the oldest other missing tile was revealed, or 0.
    lost_still_ms: The player's longest stop between that moment and the restart, or 0.
  store:
    chars: After a write, the UTF-8 bytes of all stored values.
    zones: How many zones the case has used, counting each size.
    zones_fit: Whether each of them fits the params' map, either way round.
  saving:
    gap_ms: The shortest time between a save in this step and the visit's save before it. Flushes do not count.
  unsaved:
    age_ms: In a wait, how long the oldest unsaved change had waited when it was stored, or has waited by the end.
    still_ms: How long the player had stood still by then.
    moving_ms: How long the player had by then kept moving, with no stop of debounce_ms.
    resumed: Whether this is the first save that is owed after the store was mended.
  flush:
    wrote: Whether a step that ended a visit with a change unsaved wrote to the store.
  wipe:
    survivors: After a reset, the tiles that are still 1.
    pending: Whether a change was unsaved when the reset came.
  trouble:
    refusals: How many times the store has thrown since the last restart. Present while that is above 0.
    refused: Which of "read" and "write" threw in this step.
  save:
    stray_keys: The keys written in this step that belong to no zone of the case.
    problem: Why a value written in this step is not in the format, or null.
    wrong_tiles: Tiles in those values that were never explored, and due tiles that they lack.
    text: The last value written.
  look:
    asked: How many tiles were asked about.
    answered: How many answers came.
    alphas: Each distinct [state, alpha] among the answers.
    entities: Each distinct [state, whether the entity shows] among the answers.

invariants:
  - id: fog.states
    says: Every tile is 0, 1 or 2.
    why: The overlay, the minimap and the save all branch on these three values.
    uses: [enter, move, read]
    pass_needs: [{when: grid.visible > 0, about: a grid that shows something}]
    assert: grid.illegal == 0 and grid.size == grid.expected_size

  - id: fog.reveal
    says: The visible tiles are exactly the shape around the player, clipped to the map.
    why: A tile too many shows monsters that should be hidden, and a tile too few hides one that can attack.
    uses: [enter, move, read]
    checks:
      - assert: grid.wrongly_visible == 0 and grid.wrongly_hidden == 0
      - assert: grid.visible == expect.visible

  - id: fog.explored
    says: The tiles above 0 are exactly what was loaded plus every reveal since.
    why: The explored map is the player's record of where they have been.
    uses: [enter, move, read]
    assert: grid.forgotten == 0 and grid.invented == 0

  - id: fog.size
    says: A zone's save is under 2 KB, whatever has been explored.
    why: Browsers give a game about 5 MB for all of its zones.
    uses: [enter, move, read, restart]
    pass_needs:
      - {when: load.restarted and 4 * load.tiles >= width * height, about: a save that brought back much of a full map}
    checks:
      - when: store.zones_fit and store.zones == 1
        assert: store.chars < save_chars
      # Which keys belong to which zone is the engine's business, so several zones share their allowances.
      - when: store.zones_fit and store.zones > 1
        assert: store.chars < save_chars * store.zones

  - id: fog.roundtrip
    says: After a restart, saved tiles come back as 1, and only the spawn's surroundings as 2.
    why: A player who comes back tomorrow expects yesterday's map, without seeing into all of it.
    uses: [enter, move, read, restart]
    when: load.restarted and load.due > 0 and not (load.bad or load.outage or load.planted)
    assert: load.lost == 0 and load.foreign == 0 and grid.wrongly_visible == 0

  - id: fog.isolation
    says: Different (zone, seed) pairs never share fog.
    why: A new dungeon that opens half explored gives its layout away.
    uses: [enter, move, read]
    pass_needs: [{when: load.other_zones > 0 and load.tiles > 0, about: fog that came back beside another zone's}]
    when: load.other_zones > 0 and not (load.bad or load.was_reset or load.planted)
    assert: load.foreign == 0

  - id: fog.debounce
    says: Saves are at least debounce_ms apart, flushes aside, and a change is stored within debounce_ms once the
      player stops.
    why: The store is synchronous, so a write in every frame makes the game stutter.
    uses: [enter, move, read, wait]
    pass_needs:
      - {when: saving.gap_ms >= 0, about: two saves in one visit}
      - {when: unsaved.still_ms > 0, about: a stop with a change unsaved}
      - &came_back {when: load.tiles > 0, about: a save that brought tiles back}
    checks:
      - assert: saving.gap_ms >= debounce_ms
      - when: not unsaved.resumed
        assert: unsaved.still_ms <= debounce_ms
      - when: load.lost_still_ms > 0 and not (load.bad or load.outage)
        assert: load.lost_still_ms <= debounce_ms

  - id: fog.max_loss
    says: While the player keeps moving, no change stays unsaved for more than max_loss_ms.
    why: A plain trailing debounce writes nothing in ten minutes of walking, and a crash then loses all ten.
    uses: [enter, move, read, wait, restart]
    pass_needs:
      - {when: unsaved.moving_ms > max_loss_ms, about: a walk over new ground for longer than max_loss_ms}
      - *came_back
    checks:
      - when: unsaved.age_ms > unsaved.still_ms and unsaved.still_ms <= debounce_ms
        assert: unsaved.age_ms <= max_loss_ms
      - when: 0 < load.lost_age_ms and load.lost_still_ms <= debounce_ms and not (load.bad or load.outage)
        assert: load.lost_age_ms <= max_loss_ms

  - id: fog.flush
    says: Leaving a zone or closing stores what is pending, under that zone.
    why: The last steps before a door are the ones that the player remembers best.
    uses: [enter, move, read, leave, close]
    pass_needs:
      - {when: op == 'leave' and flush.wrote, about: leaving with a change unsaved}
      - {when: op == 'restart' and flush.wrote, about: closing with a change unsaved}
    checks:
      - assert: flush.wrote
      - when: load.due > 0 and not (load.bad or load.outage or load.planted)
        assert: load.lost == 0

  - id: fog.reset
    says: A reset clears the zone's fog from memory, from the store and from any pending save.
    why: Fog that comes back after a reset belongs to a map that is gone.
    uses: [enter, move, read, reset]
    pass_needs:
      - {when: wipe.pending, about: a reset with a change unsaved}
      - {when: load.was_reset and load.restarted, about: a restart after a reset}
      - *came_back
    checks:
      - assert: wipe.survivors == 0
      - when: load.was_reset and not load.bad
        assert: load.foreign == 0

  - id: fog.store_failure
    says: A store that throws raises nothing, fog stays right in memory, saving resumes by the next change, and a
      save that could not be read is merged, never overwritten.
    why: Private browsing and full quotas are common, and neither should end the game or wipe a map.
    uses: [enter, move, read, wait, break_store]
    pass_needs:
      - {when: "'read' in trouble.refused", about: a read that throws}
      - {when: "'write' in trouble.refused", about: a write that throws}
      - {when: unsaved.resumed, about: a change after the store was mended}
      - {when: load.outage and load.tiles > 0, about: a save that outlived a failing store}
    checks:
      - when: trouble.refusals > 0
        assert: error == null
      - when: trouble.refusals > 0
        assert: grid.vanished == 0
      - when: unsaved.resumed
        assert: unsaved.still_ms <= debounce_ms
      - when: load.outage and not load.bad
        assert: load.lost == 0 and load.lost_still_ms <= debounce_ms and load.lost_age_ms <= max_loss_ms

  - id: fog.bad_save
    says: A save that is truncated, not decodable or for another map size loads as its original tiles or as no save.
    why: Half a save, or one read at the wrong width, paints explored ground where the player has never been.
    uses: [enter, move, read]
    pass_needs:
      - {when: load.damage == 'cut', about: a save that was cut short}
      - {when: load.damage == 'rubbish', about: a save that is not decodable}
      - {when: load.damage == 'size' or inputs.fixed_size, about: a save for another map size}
      - *came_back
    when: load.bad
    assert: error == null and load.foreign == 0 and (load.tiles == 0 or load.lost == 0)

  - id: fog.key
    says: A save's key is fe_fog_<zone>_<seed>.
    why: Other builds of the game look for it there.
    needs: [format]
    uses: [enter]
    assert: save.stray_keys == []

  - id: fog.format
    says: A save is padded standard Base64 of u16 width, u16 height (little-endian) and one bit a tile, row by row,
      least significant first, with no row padding and spare bits 0.
    why: A save must open in every build of the game, in any language.
    needs: [format]
    uses: [enter, move, read]
    pass_needs: [{when: load.planted and load.due > 0, about: loading a save that the harness made}]
    checks:
      - assert: save.problem == null and save.wrong_tiles == 0
      - when: load.planted and not (load.bad or load.outage)
        assert: load.lost == 0 and load.foreign == 0
      - assert: save.text == expect.save

  - id: fog.shade
    says: The overlay's alpha is 1, 0.55 and 0 for states 0, 1 and 2.
    why: The three states must be told apart at a glance.
    needs: [presentation]
    uses: [enter, move, read, present]
    pass_needs: &three_states
      - {when: "len([state for state in [0, 1, 2] if any(of == state for of, alpha in look.alphas)]) == 3", about: a tile in each state}
    when: look.asked > 0
    assert: look.answered == look.asked and all(abs(a - alphas[state]) <= alpha_tolerance for state, a in look.alphas)

  - id: fog.entities
    says: Entities show on visible tiles only.
    why: A monster that shows through explored fog is a map hack.
    needs: [presentation]
    uses: [enter, move, read, present]
    pass_needs: *three_states
    when: look.asked > 0
    assert: look.answered == look.asked and all(shown == (state == 2) for state, shown in look.entities)

scenarios:
  - name: disc-vectors
    when: shape == 'disc' and radius == 8 and min(width, height) >= 17
    example:
      - enter: {x: 8, y: 8}
        expect: {visible: 197}
      - enter: {zone: corner}
        expect: {visible: 58}

  - name: format-vector
    needs: [format]
    when: shape == 'disc' and not (inputs.fixed_size or inputs.fixed_radius)
    example:
      - enter: {width: 13, height: 7, x: 11, y: 5, radius: 2}
      - leave:
        expect: {save: DQAHAAAAAAAAAATAATwABw==}

  - name: empty-and-full
    about: The two ends of a save's size, either way round.
    for: {size: "[[width, height]] if inputs.fixed_size else [[width, height], [height, width]]"}
    example:
      - enter: {width: "=size[0]", height: "=size[1]", x: -1000, y: -1000}
      - wait: {ms: =debounce_ms + 1}
      - for: {y: "range(0, size[1] + radius, radius)", x: "range(0, size[0] + radius, radius)"}
        do: [move: {x: =x, y: =y}]
      - read
      - restart: {clean: true, new_process: true}
      - enter: {width: "=size[0]", height: "=size[1]", x: -1000, y: -1000}
      - enter: {width: "=size[0]", height: "=size[1]"}

  - name: long-walk
    about: New ground for several times max_loss_ms, never pausing for the debounce, and then a crash.
    for:
      pause: "[min(debounce_ms - 1, max_loss_ms // 7)]"
      moves: "[max(40, min(2 * max_loss_ms // max(pause, 1), 2000))]"
    example:
      - enter
      - for: {i: range(moves)}
        do:
          - move: {x: =i * width / moves, y: =i * height / moves}
          - read
          - wait: {ms: =pause}
      - restart
      - enter

  - name: ways-out
    about: Each way to end a visit, with one change stored and one pending.
    for: {way: [leave, close, reset, other zone]}
    example:
      - enter
      - &middle {move: {x: =width // 2, y: =height // 2}}
      - read
      - &pause {wait: {ms: =debounce_ms + 1}}
      - &corner {move: {x: =width - 1, y: =height - 1}}
      - read
      - {repeat: int(way == 'leave'), do: [leave]}
      - {repeat: int(way == 'reset'), do: [reset]}
      - {repeat: int(way == 'other zone'), do: [enter: {zone: cave}]}
      - restart: {clean: =way == 'close'}
      - enter

  - name: one-outage
    about: A zone with a save is entered and explored while the store throws, and again once it works.
    for: {reads: [false, true]}
    example:
      - enter
      - *middle
      - read
      - enter: {zone: cave}
      - break_store: {reads: =reads, writes: =not reads}
      - enter
      - move: {x: =width - 1, y: 0}
      - read
      - *pause
      - break_store
      - *corner
      - read
      - *pause
      - restart
      - enter

  - name: each-bad-save
    about: The wait is long, so that an engine which saves late and never flushes has a save to damage too.
    for: {how: "['cut', 'rubbish'] + ([] if inputs.fixed_size else ['size'])"}
    example:
      - enter
      - *middle
      - read
      - wait: {ms: =12 * max_loss_ms}
      - enter
      - {repeat: int(how != 'size'), do: [damage: {how: =how}]}
      - enter: {width: "=width % 1024 + 1 if how == 'size' else width"}

  - name: three-states
    needs: [presentation]
    example:
      - enter
      - *corner
      - read
      - present: {tiles: "=[[x, y] for x in [0, width - 1] for y in [0, height - 1]]"}

  - name: every-edge
    about: A reveal from each tile on and around the border of a map whose size does not divide by 8.
    for: {size: "[[width, height]] if inputs.fixed_size else [[13, 7], [1, 9], [9, 1]]"}
    sweep:
      - enter: {width: "=size[0]", height: "=size[1]", radius: "=radius if inputs.fixed_radius else 2"}
      - for:
          y: "[v for v in range(-3, size[1] + 3) if v < 7 or v >= size[1] - 7]"
          x: "[v for v in range(-3, size[0] + 3) if v < 7 or v >= size[0] - 7]"
        do:
          - move: {x: =x + 0.5, y: =y + 0.5}
          - read

  - name: wander
    start: [enter]
    property: {move: 10, read: 6, set_radius: 2, present: 2, wait: 2, reset: 1, enter: 1}
    finish: [read]
    cases: 100
    steps: 80

  - name: save-and-return
    start: [enter]
    property: {explore: 6, walk: 3, wait: 5, revisit: 4, enter: 2, leave: 1, restart: 1, reset: 1}
    finish: [revisit]
    cases: 150

  - name: failing-store
    start: [enter]
    property: {outage: 4, break_store: 2, explore: 5, move: 1, walk: 1, wait: 4, revisit: 3, enter: 1, reset: 1, read: 2}
    finish: [revisit]
    cases: 150
    steps: 30

  - name: bad-saves
    start: [enter]
    property: {explore: 5, wait: 2, damage: 3, plant: 2, revisit: 3, enter: 2}
    finish: [revisit]
    cases: 100
    steps: 30

  - name: noisy-save
    about: The explored set that compresses worst.
    property: {speckle: 1}
    finish: [revisit]
    cases: 1
    steps: 1

workloads:
  - name: update
    size: map side in tiles
    sizes: [30, 120, 480]
    prepare: [enter: {width: =size, height: =size}]
    timed: [{for: {i: range(20000)}, do: [move: {x: =i % size, y: =i // size % size}]}]
    work: "20000"
    unit: update
    published: 0.2 µs an update, in V8

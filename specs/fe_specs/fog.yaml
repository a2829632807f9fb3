format: 1
suite: fog
about: >-
  Fog of war and its save. A tile is 0 (unexplored), 1 (explored) or 2 (visible), and positions are floored. Only
  `enter`, `wait`, `break_store`, `close` and `hide` are sent outside a zone.
observer: fog
hosts: [process, clock, store]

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
  hide: {about: "The game saves when it goes to the background, where a phone may kill it with no `close`."}
  walls: {about: "The game has walls that block sight, and `set_walls` puts them on the map."}
  shared-store: {about: "Two games may use one store at once, as two tabs of a browser do."}

inputs:
  one_world: {type: boolean, default: false, about: There is only one zone. It is always entered as "crypt" with seed 1.}
  two_states: {type: boolean, default: false, about: "A tile is only 0 or 1, whether it is in sight or not."}
  own_sight:
    type: boolean
    default: false
    about: Sight has a shape of the game's own, as from shadow casting. It reaches at most the radius on each axis.
  fixed_size: {type: boolean, default: false, about: Every zone has the size that the params give.}
  fixed_radius: {type: boolean, default: false, about: The radius is always the param's.}

define:
  key_of(zone, seed): key_prefix + zone + '_' + seed
  fits(w, h): min(w, h) <= min(width, height) and max(w, h) <= max(width, height)
  store.chars:
    is: saved and sum(utf8_len(text) for text in store.values.values())
    about: After a write, the UTF-8 bytes of all stored values.
  store.zones: {is: saved and len(next.maps), about: "After a write, how many zones the case has used, counting each size."}
  store.zones_fit:
    is: saved and all(next.maps.values())
    about: After a write, whether each of them fits the params' map, either way round.
  load.other_zones: {is: load and len(next.zones) - 1, about: "On entering, how many other zones the case has used."}
  load.bad: {is: load.damage != null, about: "Whether the save was damaged, or was made for another map size."}
  sound_save: not (load.bad or load.outage or load.shared)
  other_zone: "'crypt' if inputs.one_world else 'cave'"
  save.stray_keys: "save and [key for key in store.written if key not in next.zones]"
  look.asked: len(look.states)
  look.answered: look and len(result)
  look.alphas: "[[state, answer.alpha] for state, answer in zip(look.states, result) if state <= 2]"
  look.entities: "[[state, answer.entity] for state, answer in zip(look.states, result) if state <= 2]"

  # For sentences.
  ground(state): words(['unexplored', 'explored', 'visible'][state] + ' ground')
  entering: words('Entering "' + args.zone + '", seed ' + args.seed + ',')
  a_bad_save: >-
    words({'cut': 'A save that was cut short', 'rubbish': 'A save of rubbish', 'size': 'A save for another size'}[load.damage])

  # For drawing.
  zone_families:
    about: >-
      Each family holds zones and seeds that a careless key confuses: joined without a separator, folded in case or
      Unicode form, stripped of punctuation, matched by prefix, or with the seed rounded to a double or cut to 32 bits.
    is:
      - [[crypt, "1"], [crypt, "2"], [cave, "1"], [crypt, "0"]]
      - [[a1, "2"], [a, "12"], [a_1, "2"], [a, "1"]]
      - [[Crypt, "1"], [crypt, "1"], ["crypt ", "1"], [CRYPT, "1"]]
      - [[a-b, "7"], [a_b, "7"], [a b, "7"], [a/b, "7"]]
      - [["\u00e9", "3"], ["e\u0301", "3"], [世, "3"], [界, "3"]]
      - [[crypt, "9007199254740992"], [crypt, "9007199254740993"], [crypt, "0"], [crypt, "1"]]
      - - [crypt, "9223372036854775807"]
        - [crypt, "9223372036854775806"]
        - [crypt, "18446744073709551615"]
        - [crypt, "18446744073709551614"]
  odd_sizes:
    is: [[13, 7], [7, 13], [1, 19], [19, 1], [1, 1], [33, 21], [21, 33]]
    about: Strips, and sizes whose tiles do not fill a whole number of bytes.
  any_size: >-
    [width, height] if inputs.fixed_size
    else pick([[width, height], [height, width], [between(1, width), between(1, height)], pick(odd_sizes)])
  size_of(zone, seed): zones[key_of(zone, seed)][2:] if key_of(zone, seed) in zones else usual_size
  any_radius: radius if inputs.fixed_radius else pick([0, 1, 2 * radius]) if edge() else pick([radius, 2, 3, 5])
  any_tile(side): >-
    pick([0, -1, side - 1, side, -sight, side + sight - 1, -70000, 65536]) if edge() else floor(uniform(0, side))
  anywhere(side): any_tile(side) + (pick([0.25, 0.5, 0.984375]) if chance(0.3) else 0)
  room_at(x, y): "[x, y, between(1, min(12, size[0] - x)), between(1, min(12, size[1] - y))]"
  any_room: room_at(between(0, min(size[0], 24) - 1), between(0, min(size[1], 24) - 1))
  proper_zone(it): "0 < len(it[0]) <= 64 and it[1].strip('0123456789') == '' and 0 < len(it[1]) and it[1][0] != '0'"
  near(at, side): min(max(floor(at) + between(-sight - 3, sight + 3), 0), side - 1)

state:
  size: {initial: null, about: "The current zone's [width, height], or null outside one."}
  name: {initial: null, about: "The [zone, seed] that was last entered."}
  sight: {initial: =radius, about: How far the player sees.}
  zones: {initial: {}, about: "By its key in the format, each zone's last [zone, seed, width, height]."}
  maps: {initial: {}, about: "For each zone at each size that the case has used, whether it fits the params' map."}
  throwing: {initial: false, about: Whether the store is broken or denied.}
  denied: {initial: false, about: Whether the store has been denied since this instance started.}

per_case:
  names: "[['crypt', '1']] if inputs.one_world else sample(pick(zone_families), pick([1, 2, 4]))"
  usual_size: any_size

operations:
  enter:
    about: Leave the current zone, if any, and spawn in this one. The result is the grid, as `read` gives it.
    told_as: >-
      The player enters {args.zone}, seed {words(args.seed)}, at ({args.x}, {args.y}) and sees
      {plural(args.radius, 'tile')} far.
    requires:
      - &seed_fits int(args.seed) < pow(2, 64)
      - &world_fits not inputs.one_world or [args.zone, args.seed] == ['crypt', '1']
      - &size_fits not inputs.fixed_size or [args.width, args.height] == [width, height]
      - &radius_fits not inputs.fixed_radius or args.radius == radius
    then:
      <<: &zone_used
        "zones[key_of(args.zone, args.seed)]": "[args.zone, args.seed, args.width, args.height]"
        "maps[key_of(args.zone, args.seed) + ' ' + str(args.width) + 'x' + str(args.height)]": fits(args.width, args.height)
        name: "[args.zone, args.seed]"
      size: "[args.width, args.height]"
      sight: args.radius
    draw:
      <<: &any_zone
        zone: pick(names)[0]
        seed: pick([seed for zone, seed in names if zone == args.zone] or ['1'])
        width: size_of(args.zone, args.seed)[0]
        height: size_of(args.zone, args.seed)[1]
      x: anywhere(args.width)
      y: anywhere(args.height)
      radius: any_radius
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
    told_as: The player moves to ({args.x}, {args.y}).
    requires: &in_a_zone size != null
    draw: {x: "anywhere(size[0])", y: "anywhere(size[1])"}
    args: {x: *position, y: *position}
  set_radius:
    about: Change how far the player sees, with effect at once.
    told_as: The player now sees {plural(args.radius, 'tile')} far.
    optional: inputs.fixed_radius
    requires: [*in_a_zone, *radius_fits]
    then: {sight: args.radius}
    draw: {radius: any_radius}
    args: {radius: *radius}
  wait:
    draw:
      ms: >-
        pick([0, 1, debounce_ms - 1, debounce_ms, debounce_ms + 1, max_loss_ms, max_loss_ms + 1]) if edge()
        else between(1, pick([1, 2]) * debounce_ms)
  reset:
    about: >-
      Forget the current zone's fog. The player's surroundings may show again at once or at the next move. The result
      is the grid.
    told_as: The zone's fog is reset.
    requires: *in_a_zone
    result: {type: string}
  leave:
    about: Leave the current zone.
    told_as: The player leaves the zone.
    requires: *in_a_zone
    then: {size: "null"}
  read:
    about: The grid, as one digit a tile, row by row.
    told_as: The grid is read.
    requires: *in_a_zone
    result: {type: string}
  present:
    about: For each [x, y] on the map, the overlay's alpha there and whether an entity there is shown.
    needs: [presentation]
    told_as: The fog and the monsters are drawn.
    requires: [*in_a_zone, "all(x < size[0] and y < size[1] for x, y in args.tiles)"]
    draw: {tiles: "[[between(0, size[0] - 1), between(0, size[1] - 1)] for i in range(8)]"}
    args:
      tiles: {type: array, items: {type: array, items: {type: integer, minimum: 0}, minItems: 2, maxItems: 2}}
    result:
      type: array
      items: {type: object, required: [alpha, entity], properties: {alpha: {type: number}, entity: {type: boolean}}}
  set_walls:
    about: >-
      Until the zone is left, these tiles block sight and no others do, with effect at once. Each room is
      [left, top, width, height], and its outermost tiles are the walls.
    needs: [walls]
    told_as: The map now has {plural(len(args.rooms), 'walled room')}.
    requires: [*in_a_zone, "all(x + w <= size[0] and y + h <= size[1] and w and h for x, y, w, h in args.rooms)"]
    draw: {rooms: "[any_room for i in range(between(1, 5))]"}
    args:
      rooms: {type: array, maxItems: 64, items: {type: array, items: {type: integer, minimum: 0}, minItems: 4, maxItems: 4}}
    sends:
      tiles: {type: array, items: {type: array, items: {type: integer}}, description: "Each wall's [x, y]."}
  store_changed:
    about: Another game has written these values to the store. Null stands for a removal. Report each as an effect.
    by: driver
    needs: [shared-store]
    sends: {values: {type: object, additionalProperties: {type: [string, "null"]}}}
  other_game:
    about: A second game starts on the same store in another process, enters this zone, and closes.
    told_as: A second game on the same store enters {args.zone} at ({args.x}, {args.y}), and closes.
    by: harness
    needs: [shared-store]
    uses: [enter, close, store_changed]
    requires:
      - *world_fits
      - *radius_fits
      - size != null and not throwing
      - zones.get(key_of(args.zone, args.seed)) == [args.zone, args.seed, args.width, args.height]
    args: {zone: *zone, seed: *seed, width: *width, height: *height, x: *position, y: *position, radius: *radius}
  close:
    about: The game is closing, inside a zone or not.
    by: driver
  hide:
    about: The game goes to the background, inside a zone or not.
    by: driver
    needs: [hide]
  put_away:
    about: Send `hide`, and restart with no `close`, as a phone does.
    told_as: The game goes to the background, is killed there, and starts again.
    by: harness
    needs: [hide]
    uses: [hide]
    then: &new_instance {size: "null", denied: "false", throwing: "false"}
  restart:
    told_as: The game {words('closes' if args.clean else 'crashes')} and starts again.
    then: *new_instance
    draw: {new_process: chance(0.002)}
  kill: {then: *new_instance}
  come_back: {then: *new_instance}
  deny_store:
    about: >-
      Restart uncleanly, with "denied": true in `kept`. The new instance's store throws on every read and write, from
      its first line to its last.
    told_as: The game crashes, and starts again with its store denied.
    by: harness
    then: {size: "null", denied: "true", throwing: "true"}
  break_store:
    requires: not denied
    then: {throwing: args.reads or args.writes}
    draw: {reads: chance(0.4), writes: chance(0.4)}
  mend_store: {requires: not denied, then: {throwing: "false"}}
  # Nothing says what should become of a save that is not a zone's.
  plant_store: {requires: op != 'plant_store'}
  damage_store: &damaging
    then: *new_instance
    draw: {how: "'cut' if chance(0.8) else 'rubbish'", at: "pick([0, 0.999, 0.99, 0.003]) if edge() else between(0, 63) / 64"}
  damage:
    <<: *damaging
    about: The same as `damage_store`.
    told_as: The game crashes, and every save is damaged.
    by: harness
    args:
      how: {enum: [cut, rubbish], default: cut}
      at: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0.5}
  plant:
    about: Restart uncleanly, with a save of the harness's own making in which this share of the tiles is explored.
    by: harness
    needs: [format]
    told_as: The game restarts with a ready-made save for {args.zone}, seed {words(args.seed)}.
    requires: [*seed_fits, *world_fits, *size_fits]
    then: {<<: [*zone_used, *new_instance]}
    draw: {<<: *any_zone, share: "pick([0, 1]) if edge() else 0.5", noise: "between(0, 999)"}
    args:
      zone: *zone
      seed: *seed
      width: *width
      height: *height
      share: {type: number, minimum: 0, maximum: 1, default: 0.5}
      noise: {type: integer, minimum: 0, default: 0}

patterns:
  go_to(zone):
    about: Enters this zone, now and then at another size.
    do:
      - let:
          last: size_of(zone[0], zone[1])
          now: last if chance(0.9) or inputs.fixed_size else pick([any_size, reversed(last)])
      - enter: {zone: "=zone[0]", seed: "=zone[1]", width: "=now[0]", height: "=now[1]"}
  enter_again:
    about: Enters the last zone again.
    do: [go_to: {zone: =name or pick(names)}]
  explore:
    about: Moves and reads. A save is owed only for tiles that a read has shown.
    do:
      - {if: size == null, do: [enter_again]}
      - move
      - read
  walk:
    about: Explores on and on, with pauses shorter than the debounce.
    do:
      - repeat: between(3, 12)
        do: [explore, wait: {ms: "=between((debounce_ms - 1) // 3, debounce_ms - 1)"}]
  stroll:
    about: Takes a few small steps, so that each sight overlaps the last.
    requires: *in_a_zone
    do:
      - let: &somewhere {x: "anywhere(size[0])", y: "anywhere(size[1])"}
      - repeat: between(2, 4)
        do: [move: {x: "=x + between(-2, 2)", y: "=y + between(-2, 2)"}]
  glance:
    about: Moves, reads the grid, and asks how tiles near the player are drawn.
    requires: *in_a_zone
    do:
      - let: *somewhere
      - move: {x: =x, y: =y}
      - read
      - present: {tiles: "=[[near(x, size[0]), near(y, size[1])] for i in range(8)]"}
  revisit:
    about: Ends the visit in any way, and enters a known zone again.
    do:
      - one_of: [{weight: 6, do: [restart]}, {weight: 2, do: [leave]}, put_away, {do: []}]
      - {if: zones and chance(0.3), do: [go_to: {zone: "=zones[pick(zones)]"}], else: [enter_again]}
  outage:
    about: Breaks the store, plays on, mends it and explores something new.
    do:
      - let: {failing: "pick([[false, true], [true, false], [true, true]])"}
      - break_store: {reads: "=failing[0]", writes: "=failing[1]"}
      - {if: "failing[0]", do: [enter_again]}
      - explore
      - &pause {wait: {ms: =debounce_ms + 1}}
      - read
      - break_store: {reads: false, writes: false}
      - {repeat: "between(0, 2)", do: [explore]}
      - *pause
  no_store:
    about: Plays for a while with the store denied from the first line.
    do: [deny_store, explore, *pause, explore, restart, enter_again]
  damaged_save:
    about: Leaves the zone, and enters it again after its save was damaged.
    do: [leave, damage, enter_again]
  planted_save:
    about: Enters a zone whose save the harness made.
    do: [plant, enter_again]
  among_walls:
    about: Builds rooms, looks from places in and between them, and looks again in the opposite order.
    requires: *in_a_zone
    do:
      - set_walls
      - let: {places: "[[between(0, min(size[0], 30) - 1), between(0, min(size[1], 30) - 1)] for i in range(5)]"}
      - for: {place: places + reversed(places)}
        do: [move: {x: "=place[0]", y: "=place[1]"}, read]
  speckle:
    about: Explores about half of the largest map's tiles, at random.
    do:
      - let: {r: radius if inputs.fixed_radius else 0}
      - enter: {width: =width, height: =height, x: 0, y: 0, radius: =r}
      - for: {y: range(height), x: "[x for x in range(width) if chance(1 / (2 + 4 * r * r))]"}
        do: [move: {x: =x, y: =y}]
      - read
      - leave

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
    damage: What is wrong with the save, if anything. It is "cut", "rubbish", for another "size", or null.
    shared: Whether another game has explored this zone since it was last entered.
    was_reset: Whether this zone was reset earlier.
    outage: Whether the store threw since this zone was last entered, or does so now.
    tiles: Explored tiles outside the spawn's surroundings.
    foreign: Those of them that this zone has not had since its last reset.
    due: Tiles outside the spawn's surroundings that were flushed, planted or seen loaded before.
    lost: Those of them that are 0.
    lost_age_ms: How long before an unclean restart the oldest other missing tile was revealed, or 0.
    lost_still_ms: The player's longest stop between that moment and the restart, or 0.
  saved:
    times: When the store was written in this step. Several keys at one instant are one save.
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
  save:
    problem: Why a value written in this step is not in the format, or null.
    wrong_tiles: Tiles in those values that were never explored, and due tiles that they lack.
    text: The last value written.
  view:
    place: The walls, the map's size, the player's tile and the radius. Present while there are walls and the player stands on open ground.
    digest: A hash of the visible tiles.
    too_far: Visible tiles beyond the radius on either axis.
    sealed: Tiles within that reach, walls aside, to which no way leads from the player.
    sealed_visible: Those of them that are visible.
    open: Tiles in sight with no wall in or beside the rectangle that they span with the player.
    open_hidden: Those of them that are not visible.
  look:
    states: The state of each tile that `present` asked about, as last read.

invariants:
  - id: fog.states
    says: Every tile is 0, 1 or 2.
    why: The overlay, the minimap and the save all branch on these three values.
    uses: [enter, move, read]
    pass_needs: [{when: grid.visible > 0, about: a grid that shows something}]
    checks:
      - assert: grid.size == grid.expected_size
        fails_as: The grid has {plural(grid.size, 'tile')}, and the map has {grid.expected_size}.
      - assert: grid.illegal == 0
        fails_as: The engine gives {plural(grid.illegal, 'tile')} a state that is not 0, 1 or 2.

  - id: fog.reveal
    says: The visible tiles are exactly the shape around the player, clipped to the map.
    why: A tile too many shows monsters that should be hidden, and a tile too few hides one that can attack.
    uses: [enter, move, read]
    pass_needs:
      - when: grid.visible > 0 and not (inputs.own_sight or inputs.two_states)
        about: a grid that shows one of the suite's shapes as visible
    checks:
      - assert: grid.wrongly_visible == 0
        fails_as: &shows_too_much The engine shows {plural(grid.wrongly_visible, 'tile')} that the player cannot see.
      - assert: grid.wrongly_hidden == 0
        fails_as: The engine hides {plural(grid.wrongly_hidden, 'tile')} that the player can see.
      - assert: grid.visible == expect.visible
        fails_as: The engine shows {plural(grid.visible, 'tile')}, and should show {expect.visible}.

  - id: fog.explored
    says: The tiles above 0 are exactly what was loaded plus every reveal since.
    why: The explored map is the player's record of where they have been.
    uses: [enter, move, read]
    checks:
      - assert: grid.forgotten == 0
        fails_as: The engine forgot {plural(grid.forgotten, 'tile')} that the player has seen.
      - assert: grid.invented == 0
        fails_as: The engine calls {plural(grid.invented, 'tile')} explored that the player never saw.

  - id: fog.size
    says: A zone's save is under 2 KB, whatever has been explored.
    why: Browsers give a game about 5 MB for all of its zones.
    uses: [enter, move, read, restart]
    pass_needs:
      - when: load.restarted and load.other_zones == 0 and 4 * load.tiles >= width * height
        about: a lone zone's save that brought back much of a full map
    when: store.zones > 0 and store.zones_fit
    # Which keys belong to which zone is the engine's business, so several zones share their allowances.
    assert: store.chars < save_chars * store.zones
    fails_as: The store holds {plural(store.chars, 'byte')}. It must stay under {save_chars * store.zones}.

  - id: fog.roundtrip
    says: After a restart, saved tiles come back as 1, and only the spawn's surroundings as 2.
    why: A player who comes back tomorrow expects yesterday's map, without seeing into all of it.
    uses: [enter, move, read, restart]
    checks:
      - when: &saved_before load.restarted and load.due > 0 and sound_save and not load.planted
        assert: load.lost == 0
        fails_as: &lost "{entering} lost {plural(load.lost, 'tile')} that the player had explored."
      - when: *saved_before
        assert: load.foreign == 0
        fails_as: &foreign "{entering} brought back {plural(load.foreign, 'tile')} never explored there."
      - when: *saved_before
        assert: grid.wrongly_visible == 0
        fails_as: *shows_too_much

  - id: fog.isolation
    says: Different (zone, seed) pairs never share fog.
    why: A new dungeon that opens half explored gives its layout away.
    uses: [enter, move, read]
    pass_needs: [{when: load.other_zones > 0 and load.tiles > 0, about: fog that came back beside another zone's}]
    when: load.other_zones > 0 and not (load.bad or load.was_reset or load.planted)
    assert: load.foreign == 0
    fails_as: *foreign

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
        fails_as: Two saves came {saving.gap_ms} ms apart. They must be at least {debounce_ms} ms apart.
      - when: not unsaved.resumed
        assert: unsaved.still_ms <= debounce_ms
        fails_as: The player stood still for {unsaved.still_ms} ms with new ground unsaved. The limit is {debounce_ms} ms.
      - when: load.lost_still_ms > 0 and sound_save
        assert: load.lost_still_ms <= debounce_ms
        fails_as: &lost_after_a_stop >-
          A crash lost ground although the player had since stood still for {load.lost_still_ms} ms. The limit is
          {debounce_ms} ms.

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
        fails_as: The player kept moving, and new ground went unsaved for {unsaved.age_ms} ms. The limit is {max_loss_ms} ms.
      - when: 0 < load.lost_age_ms and load.lost_still_ms <= debounce_ms and sound_save
        assert: load.lost_age_ms <= max_loss_ms
        fails_as: &lost_long_after A crash lost ground explored {load.lost_age_ms} ms before it. The limit is {max_loss_ms} ms.

  - id: fog.flush
    says: Leaving a zone or closing stores what is pending, under that zone.
    why: The last steps before a door are the ones that the player remembers best.
    uses: [enter, move, read, leave, close]
    pass_needs:
      - {when: op == 'leave' and flush.wrote, about: leaving with a change unsaved}
      - {when: op == 'restart' and flush.wrote, about: closing with a change unsaved}
    checks:
      - assert: flush.wrote
        fails_as: The visit ended with new ground unsaved, and nothing was written to the store.
      - when: load.due > 0 and sound_save and not load.planted
        assert: load.lost == 0
        fails_as: *lost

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
        fails_as: The reset left {plural(wipe.survivors, 'tile')} explored.
      - when: load.was_reset and not load.bad
        assert: load.foreign == 0
        fails_as: "{entering} brought back {plural(load.foreign, 'tile')} not explored there since its reset."

  - id: fog.store_failure
    says: A store that throws raises nothing, fog stays right in memory, saving resumes by the next change or flush,
      and a save that could not be read is merged, never overwritten.
    why: Private browsing and full quotas are common, and neither should end the game or wipe a map.
    uses: [enter, move, read, wait, break_store]
    pass_needs:
      - {when: "'read' in store.refused", about: a read that throws}
      - {when: "'write' in store.refused", about: a write that throws}
      - {when: unsaved.resumed, about: a change after the store was mended}
      - {when: load.outage and load.tiles > 0, about: a save that outlived a failing store}
    checks:
      - when: trouble.refusals > 0
        assert: error == null
        fails_as: The store threw, and the engine raised an exception{words(' as it started' if op == 'deny_store' else '')}.
      - when: trouble.refusals > 0
        assert: grid.vanished == 0
        fails_as: The store threw, and the engine forgot {plural(grid.vanished, 'tile')}.
      - when: unsaved.resumed
        assert: unsaved.still_ms <= debounce_ms
        fails_as: >-
          The store failed, and works again. The player stood still for {unsaved.still_ms} ms with new ground unsaved.
          The limit is {debounce_ms} ms.
      - when: &after_an_outage load.outage and not load.bad
        assert: load.lost == 0
        fails_as: "The store failed for a while. {entering} lost {plural(load.lost, 'tile')} that should have been saved."
      - {when: *after_an_outage, assert: load.lost_still_ms <= debounce_ms, fails_as: *lost_after_a_stop}
      - {when: *after_an_outage, assert: load.lost_age_ms <= max_loss_ms, fails_as: *lost_long_after}

  - id: fog.bad_save
    says: A save that is truncated, not decodable or for another map size loads as its original tiles or as no save.
    why: Half a save, or one read at the wrong width, paints explored ground where the player has never been.
    uses: [enter, move, read]
    pass_needs:
      - {when: load.damage == 'cut', about: a save that was cut short}
      - {when: load.damage == 'rubbish', about: a save that is not decodable}
      - {when: load.damage == 'size' or inputs.fixed_size, about: a save for another map size}
      - *came_back
    checks:
      - when: load.bad
        assert: error == null
        fails_as: "{a_bad_save} made the engine raise an exception."
      - when: load.bad
        assert: load.foreign == 0
        fails_as: "{a_bad_save} brought back {plural(load.foreign, 'tile')} never explored there."
      - when: load.bad and load.tiles > 0
        assert: load.lost == 0
        fails_as: "{a_bad_save} was loaded in part, without {plural(load.lost, 'tile')}."

  - id: fog.walls
    says: Sight stays within the radius, depends only on position and walls, reaches across an open room, and never
      enters a sealed one. Corners and grazing lines are free.
    why: Seeing through a wall is a map hack, and sight that depends on the way here makes monsters flicker.
    needs: [walls]
    uses: [enter, move, read, set_walls]
    pass_needs:
      - {when: view.sealed > 0, about: a sealed room within the radius}
      - {when: view.open > 1, about: open ground within the radius}
    checks:
      - assert: view.too_far == 0
        fails_as: The player sees {plural(view.too_far, 'tile')} beyond the radius.
      - assert: view.sealed_visible == 0
        fails_as: The player sees {plural(view.sealed_visible, 'tile')} that walls seal off.
      - assert: view.open_hidden == 0
        fails_as: The player does not see {plural(view.open_hidden, 'tile')} across open ground.
      - same: view.digest
        key: view.place
        fails_as: From the same tile, among the same walls, the player sees other tiles than at step {first_step}.

  - id: fog.two_games
    says: Two games that take turns on one store, as in two tabs, lose nothing that either explored and flushed.
    why: A game that writes what it has in memory wipes out all that the other tab has found since.
    needs: [shared-store]
    uses: [enter, move, read, other_game]
    when: load.shared and load.due > 0 and not (load.bad or load.outage)
    assert: load.lost == 0
    fails_as: "Two games shared the store. {entering} lost {plural(load.lost, 'tile')} that one of them had flushed."

  - id: fog.key
    says: A save's key is fe_fog_<zone>_<seed>.
    why: Other builds of the game look for it there.
    needs: [format]
    uses: [enter]
    for: {key: store.written}
    assert: key in next.zones
    fails_as: The save went under {key}, which is not {words(key_prefix)}<zone>_<seed>.

  - id: fog.format
    says: A save is padded standard Base64 of u16 width, u16 height (little-endian) and one bit a tile, row by row,
      least significant first, with no row padding and spare bits 0.
    why: A save must open in every build of the game, in any language.
    needs: [format]
    uses: [enter, move, read]
    pass_needs: [{when: load.planted and load.due > 0, about: loading a save that the harness made}]
    checks:
      - assert: save.problem == null
        fails_as: "The save is not in the format: {words(save.problem)}."
      - assert: save.wrong_tiles == 0
        fails_as: Read by the format's rules, the save has {plural(save.wrong_tiles, 'tile')} wrong.
      - when: load.planted and sound_save
        assert: load.lost == 0 and load.foreign == 0
        fails_as: A save in the format was loaded with {plural(load.lost + load.foreign, 'tile')} wrong.
      - assert: save.text == expect.save
        fails_as: The save is {save.text}, and should be {expect.save}.

  - id: fog.shade
    says: The overlay's alpha is 1, 0.55 and 0 for states 0, 1 and 2.
    why: The three states must be told apart at a glance.
    needs: [presentation]
    uses: [enter, move, read, present]
    pass_needs: &three_states
      - {when: "all(state in look.states for state in [0, 1, 2])", about: a tile in each state}
    checks:
      - &each_answered
        assert: look.answered == look.asked
        fails_as: Asked about {plural(look.asked, 'tile')}, the engine answered for {look.answered}.
      - for: {tile: look.alphas}
        assert: abs(tile[1] - alphas[tile[0]]) <= alpha_tolerance
        fails_as: The fog over {ground(tile[0])} has alpha {tile[1]}. It should be {alphas[tile[0]]}.

  - id: fog.entities
    says: Entities show on visible tiles only.
    why: A monster that shows through explored fog is a map hack.
    needs: [presentation]
    uses: [enter, move, read, present]
    pass_needs: *three_states
    checks:
      - *each_answered
      - for: {tile: look.entities}
        assert: tile[1] == (tile[0] == 2)
        fails_as: A monster on {ground(tile[0])} is {words('shown, and should be hidden' if tile[1] else 'not shown')}.

scenarios:
  - name: disc-vectors
    when: shape == 'disc' and radius == 8 and min(width, height) >= 17 and not inputs.own_sight
    example:
      - enter: {x: 8, y: 8}
        expect: {visible: 197}
      - enter: {zone: =other_zone}
        expect: {visible: 58}

  - name: format-vector
    needs: [format]
    when: shape == 'disc' and not (inputs.fixed_size or inputs.fixed_radius or inputs.own_sight)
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
    for: {way: [leave, close, hide, reset, other zone]}
    example:
      - enter
      - &middle {move: {x: =width // 2, y: =height // 2}}
      - read
      - *pause
      - &corner {move: {x: =width - 1, y: =height - 1}}
      - read
      - {if: way == 'leave', do: [leave]}
      - {if: way == 'hide' and 'hide' in capabilities, do: [put_away]}
      - {if: way == 'reset', do: [reset]}
      - {if: way == 'other zone', do: [enter: {zone: =other_zone}]}
      - restart: {clean: =way == 'close'}
      - enter

  - name: one-outage
    about: A zone with a save is entered and explored while the store throws, and again once it works.
    for: {reads: [false, true]}
    example:
      - enter
      - *middle
      - read
      - enter: {zone: =other_zone}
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

  - name: refused-then-flushed
    about: A save is refused, the store is mended, and the visit ends with no further move.
    for: {way: [leave, close, other zone]}
    example:
      - enter
      - break_store: {writes: true}
      - *middle
      - read
      - *pause
      - break_store
      - {if: way == 'leave', do: [leave]}
      - {if: way == 'other zone', do: [enter: {zone: =other_zone}]}
      - restart: {clean: =way == 'close'}
      - enter

  - name: alike-zones
    about: Pairs of zones and seeds that keys, file names and hashes confuse. The second is entered off the map.
    when: not inputs.one_world
    for:
      pair: >-
        [pair for pair in alike_pairs(['crypt', '12']) + [[[repeated('x', 63) + end, '1'] for end in 'ab']]
        if all(proper_zone(it) for it in pair)]
    sweep:
      - enter: {<<: &small {width: "=width if inputs.fixed_size else 9", height: "=height if inputs.fixed_size else 7"}, zone: "=pair[0][0]", seed: "=pair[0][1]"}
      - enter: {<<: *small, zone: "=pair[1][0]", seed: "=pair[1][1]", x: -1000}

  - name: reset-one-zone
    about: A reset must spare the zones whose name or seed starts like this one's.
    when: not inputs.one_world
    example:
      - let: {others: [[crypt, "12"], [crypt, "2"], [crypt_1, "1"], [crypt2, "1"], [cave, "1"]]}
      - for: {other: others}
        do: [enter: {<<: *small, zone: "=other[0]", seed: "=other[1]"}]
      - enter: *small
      - reset
      - for: {other: others}
        do: [enter: {<<: *small, zone: "=other[0]", seed: "=other[1]", x: -1000}]

  - name: many-zones
    about: More zones than a table of recent ones would hold. The first and the last must both come back.
    when: not inputs.one_world
    effort: normal
    example:
      - let: {count: 65 if inputs.fixed_size else 257}
      - for: {i: range(count)}
        do: [enter: {<<: *small, seed: =str(i)}]
      - restart: {clean: true}
      - for: {i: "[0, 1, count - 1]"}
        do: [enter: {<<: *small, seed: =str(i), x: -1000}]

  - name: many-saves
    about: One long visit with a save after each step, which a counter or a queue of timers must last through.
    effort: normal
    example:
      - let:
          r: radius if inputs.fixed_radius else 0
          w: width if inputs.fixed_size else min(width, 41)
          h: height if inputs.fixed_size else min(height, 27)
      - enter: {width: =w, height: =h, radius: =r}
      - for: {i: "range(min(1025, w * ceil(h / (r + 1))))"}
        do: [move: {x: =i % w, y: =i // w * (r + 1)}, read, *pause]
      - restart
      - enter: {width: =w, height: =h, radius: =r}

  - name: late-clock
    about: The clock passes 2^31 or 2^32 ms while a save is pending.
    for: {bits: [31, 32]}
    example:
      - come_back: {ms: "=pow(2, bits) - debounce_ms // 2"}
      - enter
      - *middle
      - read
      - wait: {ms: =debounce_ms // 3}
      - *corner
      - read
      - *pause
      - restart
      - enter

  - name: two-games
    about: The other game explores this zone and then another, while this one has a change pending and after it has saved.
    needs: [shared-store]
    example:
      - enter: {zone: =other_zone}
      - enter
      - other_game: {x: =width - 1}
      - *middle
      - read
      - *pause
      - other_game: {zone: =other_zone, y: =height - 1}
      - *corner
      - read
      - restart: {clean: true}
      - enter
      - enter: {zone: =other_zone}

  - name: one-room
    about: A sealed room, seen from outside, from inside, and from outside again. It is gone at the next visit.
    needs: [walls]
    when: min(width, height) >= 16
    example:
      - enter
      - set_walls: {rooms: [[6, 2, 7, 7]]}
      - for: {x: [3, 5, 9, 7, 14, 3]}
        do: [move: {x: =x, y: 5}, read]
      - enter
      - move: {x: 3, y: 5}
      - read

  - name: walls
    needs: [walls]
    start: [enter]
    property: {among_walls: 4, set_radius: 1, revisit: 1, wait: 1, reset: 1}
    finish: [revisit]
    cases: 20
    steps: 6

  - name: no-store
    about: The store is denied from the game's first line, as in some private windows. The save must be there afterwards.
    example: [enter, *middle, read, {enter: {zone: =other_zone}}, deny_store, enter, *corner, read, *pause, restart, enter]

  - name: each-bad-save
    about: The wait is long, so that an engine which saves late and never flushes has a save to damage too.
    for: {how: "['cut', 'rubbish'] + ([] if inputs.fixed_size else ['size'])"}
    example:
      - enter
      - *middle
      - read
      - wait: {ms: =12 * max_loss_ms}
      - enter
      - {if: how != 'size', do: [damage: {how: =how}]}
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
    property: {move: 4, stroll: 2, read: 6, set_radius: 2, glance: 1, wait: 2, reset: 1, enter: 1}
    finish: [read]
    cases: 60
    steps: 80

  - name: save-and-return
    start: [enter]
    property: {explore: 6, walk: 3, wait: 5, revisit: 4, enter: 2, leave: 1, restart: 1, reset: 1}
    finish: [revisit]
    cases: 120

  - name: failing-store
    start: [enter]
    property: {outage: 4, no_store: 1, break_store: 2, explore: 5, move: 1, walk: 1, wait: 4, revisit: 3, enter: 1, reset: 1, read: 2}
    finish: [revisit]
    cases: 120
    steps: 30

  - name: bad-saves
    start: [enter]
    property: {explore: 5, wait: 2, damaged_save: 3, planted_save: 2, revisit: 3, enter: 2}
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

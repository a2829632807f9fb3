format: 1
suite: pipeline
about: >-
  From the seed to the screen, as one system: derivation, server, wire, the client's cache and the client. Each part can
  conform while the whole shows the wrong world. The system is compared only with itself, so this suite is YAML alone.
  The client keeps its cache in the case's directory, and nothing else is there.
hosts: [process, disk, clock]
include: [ladder]

params:
  held_views: {type: integer, minimum: 1, default: 6, about: How many of the latest views the client's cache must hold.}
  held_ms: {type: integer, minimum: 0, default: 3600000, about: For how long after it was last shown.}
  global_bytes: {type: integer, minimum: 1, default: 1000000, about: The most that may be kept for ever for one body.}
  for_ever_ms:
    {type: integer, minimum: 0, maximum: 1000000000000, default: 31536000000, about: What outlasts this is kept for ever.}
  sweep_ms: {type: integer, minimum: 0, maximum: 10000000, default: 600000, about: The longest between two sweeps.}

capabilities:
  versions: {about: "The adapter can run another `version` of the generator, which makes another world of the same seed."}

inputs:
  bodies: &names
    {type: array, items: {type: string}, minItems: 1, default: [world], about: The planets or maps that one seed gives.}
  fields: {<<: *names, default: [height], about: The fields that the client can show.}

state:
  world: {initial: null, about: "The seed and version of the running instance, once it has looked."}
  worlds: {initial: [], about: Those that the case has looked at.}
  straight: {initial: {}, about: "By view, the pixels of its straight colouring."}
  held: {initial: [], about: "The views that the cache should still hold, oldest first, each with its place and time."}
  looks: {initial: 0, about: How many looks there have been.}
  harm: {initial: [], about: The kinds of step that have harmed the cache.}
  globes: {initial: [], about: The bodies that were seen at step 0.}
  aged: {initial: false, about: Whether for_ever_ms have passed since the last look at step 0.}
  swept: {initial: false, about: "Whether an instance has since run for sweep_ms, after a look."}
  kept: {initial: null, about: The bytes that were last found to be kept for ever.}

define:
  world_of(view): "[view.seed, view.version]"
  compared: op == 'look' and str(args) in straight
  faithful: error == null and result == straight[str(args)]
  one_world: len(next.worlds) == 1
  varied: len(set(straight.values())) > 2
  harms: op in ['damage_file', 'kill', 'kill_midway', 'cut_power'] or op == 'restart' and not args.clean
  # A client may keep just one canvas of the whole body, so at step 0 each view takes the place of the last.
  place: "[args.body_id] if args.step_index == 0 else args"
  should_hold: any(it.view == args and clock.now - it.time <= held_ms for it in held)
  requests: len([it for it in effects if it[0] == 'request'])
  measured: op == 'settle' and swept and len(worlds) == 1
  view_in_words: words(args.field + ' of ' + args.body_id + ' at step ' + str(args.step_index) + ', ' + str(args.center))

per_case:
  home: "{'seed': str(between(0, 4294967295)), 'version': 1}"

operations:
  look:
    about: >-
      Show this view through the whole path, running the server and the client until it is on the screen. `center` is
      [x, y] in metres and `viewport` is [w, h] in pixels. `seed` and `version` are the same in all of an instance's
      looks, so join that world at the first. The result is any text that stands for the screen's pixels, such as
      their hash.
    patience: 3
    args: &view
      seed: {type: string, pattern: "^(0|[1-9][0-9]{0,9})$", default: "1"}
      version: {type: integer, minimum: 1, maximum: 1000, default: 1}
      body_id: {type: string, readOnly: true, default: "=inputs.bodies[0]"}
      step_index: {type: integer, minimum: 0, maximum: 15, default: 1}
      center: {type: array, items: {type: integer, minimum: -8000000, maximum: 8000000}, minItems: 2, maxItems: 2, default: [0, 0]}
      field: {type: string, readOnly: true, default: "=inputs.fields[0]"}
      viewport: {type: array, items: {type: integer, minimum: 40, maximum: 1000}, minItems: 2, maxItems: 2, default: [64, 48]}
    result: {type: string}
    requires: [&possible args.step_index < len(spacings) and int(args.seed) < 4294967296, "world in [null, world_of(args)]"]
    draw: &anywhere
      seed: world[0] if world else home.seed
      version: world[1] if world else home.version
      body_id: pick(inputs.bodies)
      step_index: between(0, len(spacings) - 1)
      center: "[between(-4000000, 4000000), between(-4000000, 4000000)]"
      field: pick(inputs.fields)
      viewport: "[between(40, 90), between(40, 70)]"
    then:
      world: world_of(args)
      worlds: union(worlds, [world_of(args)])
      looks: looks + 1
      held: >-
        [*[it for it in held if it.place != place and world_of(it.view) == world_of(args)],
        {'view': args, 'place': place, 'time': clock.now}][-held_views:]
    told_as: The player looks at {view_in_words}.
  colour:
    about: The same view's pixels straight from derivation, with no wire and no cache, given as `look` gives them.
    patience: 3
    args: *view
    result: {type: string}
    requires: *possible
    draw: *anywhere
    then: {"straight[str(args)]": result}
    told_as: The view of {view_in_words} is coloured straight from derivation.
  close: {about: The game is closing., by: driver}
  cut_power: &crash
    uses: [look]
    requires: len(args.ask) <= 1 and all(world_of(it.args) == world for it in args.ask)
    draw: {ask: "[{'op': 'look', 'args': it} for it in made('look')[-1:]]", states: 12}
  kill_midway: *crash

effects:
  request: {about: The client sent the server a request for a canvas., fields: {}}

requires: args.get('version', 1) == 1 or 'versions' in capabilities

then:
  - {when: "op in ['restart', 'kill', 'come_back', 'damage_file']", set: {world: null}}
  - {when: harms, set: {held: [], harm: "union(harm, [op])"}}
  - {when: op == 'look' and args.step_index == 0, set: {globes: "union(globes, [args.body_id])"}}
  - {when: op == 'come_back' and args.ms >= for_ever_ms, set: {aged: true}}
  - {when: op == 'wait' and args.ms >= sweep_ms and aged and world != null, set: {swept: true}}
  - {when: op == 'look' and (args.step_index == 0 or swept), set: {aged: false, swept: false}}
  - {when: measured, set: {kept: disk.bytes, aged: false, swept: false}}

invariants:
  - id: pipeline.faithful
    says: A look shows the same pixels as the straight colouring, and views that differ show different ones.
    why: A server that answers with the wrong canvas, or a wire that bends one, passes the tests of every other part.
    uses: [look, colour]
    pass_needs: [&varied {when: varied, about: views whose colourings differ}]
    when: compared and one_world and not harm
    assert: faithful
    fails_as: The screen for {view_in_words} is not what derivation gives for it.

  - id: pipeline.cache_free
    says: It does so cold, warm, in any order, and after the client's cache is deleted, damaged or hit by a power cut.
    why: A cache may cost time when it is lost, but must never decide what the world looks like.
    uses: [look, colour]
    pass_needs:
      - *varied
      - {when: compared and 'damage_file' in harm, about: a look after damage to the cache}
      - {when: crash.power and any(it.answers for it in crash.outcomes), about: a look after a power cut}
      - {never: crash.blind != '', about: "{words(crash.blind)}"}
    checks:
      - when: compared and one_world and looks > 0
        assert: faithful
        fails_as: After {plural(looks, 'earlier look')}, the screen for {view_in_words} is not what derivation gives for it.
      - for: {outcome: crash.outcomes, answer: outcome.answers}
        when: one_world and str(answer.args) in straight
        assert: answer.error == null and answer.result == straight[str(answer.args)]
        fails_as: After {words('a power cut' if crash.power else 'a kill')}, the last view does not come back right.
      - when: harms and error != null
        assert: error == null
        fails_as: The client does not start on what is left of its cache.

  - id: pipeline.no_refetch
    says: A view that the client's cache should still hold is shown with no request, after a restart too.
    why: A cache whose keys never match is right in every pixel, and makes the player wait at each zoom.
    uses: [look, restart]
    pass_needs:
      - {when: op == 'look' and requests > 0, about: a look that sent a request}
      - {when: op == 'look' and world == null and should_hold, about: a held view after a restart}
    when: op == 'look' and should_hold
    assert: requests == 0
    fails_as: The client asked again for {view_in_words}, which it had been given.

  - id: pipeline.fresh_world
    says: After a change of seed or generator version, nothing of the old world is shown.
    why: Old canvases among new ones make a world of patches, and only on the machines of those who played before.
    uses: [look, colour, restart]
    pass_needs_one_of: [versions]
    pass_needs:
      - when: "compared and any(straight.get(str(args | {'seed': it[0]}), result) != result for it in worlds)"
        about: a view that differs between two seeds
      - when: "compared and any(straight.get(str(args | {'version': it[1]}), result) != result for it in worlds)"
        about: a view that differs between two versions
    when: compared and not one_world
    assert: faithful
    fails_as: With seed {words(args.seed)} and version {args.version}, the screen for {view_in_words} is not that world's.

  - id: pipeline.global_bounded
    says: However the player pans and resizes at step 0, what is kept for ever for one body stays within a budget.
    why: Step 0 never expires, so a new entry for each pan fills the player's disk.
    uses: [look, colour, come_back, wait]
    # Small canvases could pile up for long before they reached the budget, so a pass needs the growth to have stopped.
    pass_needs:
      - *varied
      - {when: measured and kept != null and disk.bytes <= 1.1 * kept + 4096, about: pans that kept no more}
    when: measured
    assert: disk.bytes <= global_bytes * max(1, len(globes))
    fails_as: The cache still holds {disk.bytes} bytes after {for_ever_ms // 86400000} days, and may hold {global_bytes} a body.

patterns:
  see(view): {do: [colour: =view, look: =view]}
  wander: {about: A new view., do: [see: {view: "=draw('look')"}]}
  come_again:
    about: An earlier view.
    requires: looks > 0
    do: [see: {view: "=pick(made('look')[-held_views:])"}]
  next_door:
    about: The views that a key with one part missing would take for the last one.
    do:
      - let: {view: "draw('look')", other: "draw('look')"}
      - see: {view: =view}
      - for: {part: "shuffled(['body_id', 'step_index', 'center', 'field', 'viewport'])"}
        do: [see: {view: "=view | {part: other[part]}"}, look: =view]
  reopen: {about: "A clean restart, and the last view.", do: [wander, restart: {clean: true}, look: "=made('look')[-1]"]}
  idle: {about: Time for the timers., do: [wait: {ms: "=pick([1, sweep_ms])"}]}
  spoil:
    about: Damage to the cache, or the loss of all of it.
    do:
      - wander
      - one_of: [{damage_file: {file: "=between(0, 3)"}, weight: 4}, {repeat: 8, do: [damage_file: {how: delete}]}]
      - {for: {view: "made('look')[-3:]"}, do: [look: =view]}
  crash: {about: A crash in a look., do: [wander, one_of: {cut_power: 3, kill_midway: 1}, come_again]}

scenarios:
  - name: zoom
    about: Down the ladder and back, and again after a restart.
    example:
      - for: {step: range(len(spacings)), field: "inputs.fields[:2]"}
        do: [colour: &here {step_index: =step, field: =field}, look: *here]
      - restart: {clean: true, new_process: true}
      - {for: {step: reversed(range(len(spacings))), field: "inputs.fields[:2]"}, do: [look: *here]}

  - {name: roam, start: [next_door], property: {wander: 3, come_again: 3, reopen: 2, idle: 1}, cases: 10, steps: 6}
  - {name: damage, start: [spoil], property: {spoil: 1, wander: 1}, cases: 6, steps: 2}
  - {name: crashes, property: {crash: 1}, cases: 4, steps: 2}

  - name: power-cut
    about: A cut at every file call of a first look.
    example:
      - let:
          view: {seed: "1", version: 1, body_id: "=inputs.bodies[0]", step_index: 1, center: [0, 0], field: "=inputs.fields[0]", viewport: [64, 48]}
      - colour: =view
      - look: =view
      - cut_power: {ask: [{op: look, args: =view}]}
      - look: =view

  - name: new-world
    about: The same views before and after a change of one thing, and back.
    for: {change: "[{'seed': '2'}, {'seed': '65537'}] + ([{'version': 2}] if 'versions' in capabilities else [])"}
    example:
      - for: {world_now: "[{}, change, {}]"}
        do:
          - for: {step: "[0, 1, len(spacings) - 1]", view: "[world_now | {'step_index': step}]"}
            do: [colour: =view, look: =view]
          - restart: {clean: true}

  - name: pan-the-globe
    about: Two tours of step 0 in large windows. After each comes a long absence, and time for a sweep.
    example:
      - for: {tour: [0, 1]}
        do:
          - for: {pan: range(24)}
            do: [look: {step_index: 0, center: ["=(pan - 12) * 300000", =tour * 900000], viewport: [=1000 - 5 * pan, 700]}]
          - come_back: {ms: =for_ever_ms}
          - look: {viewport: [40, 40]}
          - wait: {ms: =sweep_ms}
          - restart: {clean: true}
          - settle

workloads:
  - name: cold-look
    size: viewport side in pixels
    sizes: [100, 300, 900]
    timed: [{for: {i: range(5)}, do: [look: {center: [=i * 1000000, 0], viewport: [=size, =size]}]}]
    work: "5"
    unit: look

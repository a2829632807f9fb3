format: 1
suite: terrain
about: >-
  A world that is derived from its seed, one canvas at a time, at each step of a zoom ladder. Positions are whole
  metres on a plane. Cell (i, j) of a canvas of w by h cells samples center + (i - floor(w/2), j - floor(h/2)) *
  spacing. An implementation is only ever compared with itself, at the same step and cutoff, and by exact value.
observer: terrain
hosts: [process]
include: [ladder]

params:
  probes:
    type: integer
    minimum: 32
    maximum: 1024
    default: 64
    about: How many pairs of small canvases `vary` and `reach` look at before they give up finding a difference.
  field_quorum:
    type: integer
    minimum: 1
    default: 8
    about: A field fails once this many pairs of windows have shown the same detail in it, and none has differed.
  chunk_shifts:
    type: array
    items: {type: integer, minimum: 1, maximum: 65536}
    default: [256, 1200]
    about: Distances in cells of the deepest step, at which a field must not repeat. The usual chunk sizes divide them.
  seam_strips: {type: integer, minimum: 1, maximum: 1024, default: 16, about: The most strips laid over one line.}
  seam_quorum: {type: integer, minimum: 1, maximum: 1024, default: 6, about: How many of those strips must show a seam.}
  seam_ratio:
    {type: number, minimum: 1, default: 8, about: A seam is a jump of more than this times any other in its strip.}
  far_share:
    type: number
    minimum: 0
    maximum: 1
    default: 0.3
    about: The share of the detail near the origin that the best place at the range's edge must have.
  shared_work:
    type: number
    minimum: 0
    maximum: 1
    default: 0.2
    about: Workers count as tried once this share of a canvas's processor time was spent off the busiest thread.

capabilities:
  workers: {about: "`derive` spreads its work over as many workers as it is asked to."}
  sparse: {about: "A canvas has `lists` of features, such as rivers and cliffs."}

inputs:
  fields:
    type: object
    minProperties: 1
    additionalProperties:
      type: object
      required: [type]
      additionalProperties: false
      properties:
        type: {enum: [u8, i8, u16, i16, u32, i32, u64, i64, f32, f64]}
        smooth: {type: boolean}
        constant: {type: boolean}
        seedless: {type: boolean}
    default: {height: {type: f64, smooth: true}}
    about: >-
      Each dense field's type, and whether it is smooth: a quantity such as height, and not a class or an id. A smooth
      field may be rounded, and may have cliffs. A `constant` field has one value everywhere. A `seedless` one is the
      same in every world, as a latitude is.
  bodies:
    type: array
    items: {type: string, minLength: 1, maxLength: 256}
    minItems: 1
    uniqueItems: true
    default: [world]
    about: The planets or maps that one seed gives.
  cutoffs:
    type: array
    items: {type: integer, minimum: 0, maximum: 4294967295}
    minItems: 1
    default: [0]
    about: The values of `min_wl_m` that it takes. Seams and detail are judged at the smallest.
  rows: {enum: [ascending, descending], default: ascending, about: Whether a field's first row is j = 0 or j = h - 1.}
  seed_bits: {type: integer, minimum: 32, maximum: 256, default: 32, about: Seeds run from 0 to 2^seed_bits - 1.}
  range_m:
    type: integer
    minimum: 16777216
    maximum: 1125899906842624
    default: 16777216
    about: How far the world reaches from the origin, each way on both axes. Every cell of a good request is within it.

define:
  last_cell(step): {is: "inputs.range_m // spacings[step]", about: "The number of the last cell in range, each way."}
  centre_cell(r): "[at // spacings[r.step_index] for at in r.center]"
  kept_in_range(step, cell, side):
    is: max(side // 2 - last_cell(step), min(cell, last_cell(step) - (side - 1) // 2))
    about: The nearest centre cell at which a window with this side lies within the range.
  in_range(r): all(kept_in_range(r.step_index, cell, side) == cell for cell, side in zip(centre_cell(r), r.extent))
  past_range(at, spacing):
    is: at // spacing * spacing > inputs.range_m or at < -inputs.range_m - 1
    about: Two's complement reaches one further below zero, and an engine may floor a centre before it looks.
  flaw_of(r): >-
    'unknown_step' if r.step_index >= len(spacings)
    else 'bad_extent' if not (0 < r.extent[0] <= max_width and 0 < r.extent[1] <= max_height)
    else flaw_at(r.center, spacings[r.step_index])
  flaw_at(center, spacing): >-
    'out_of_range' if any(past_range(at, spacing) for at in center)
    else 'off_grid' if any(at % spacing for at in center) else null
  request.flaw:
    is: request.answer and (flaw_of(args) if op == 'derive' else 'bad_extent' if op == 'overask' else null)
    about: Why the request is bad, as the name of one of `derive`'s errors, or null.
  same_history: not (repeat.other_history or repeat.other_coarser)
  only_new_process: repeat.new_process and same_history and not repeat.other_workers
  blamed_on_process:
    is: repeat.new_process and varies_by_process
    about: Once a new process alone has changed a canvas, nothing else can be blamed across processes.
  strip_arm(step): min(32, last_cell(step))
  change: words('bit ' + str(args.which) + ' of the seed' if args.what == 'seed' else 'the ' + args.what)
  twins: words('between two seeds' if args.shift == 0 else 'with itself ' + str(args.shift) + ' cells further on')
  never_differed: "[key for key, count in fields.differing.items() if count == 0]"

  # For drawing. Windows are small, since faults seldom need large ones.
  seeds: pow(2, inputs.seed_bits)
  any_seed: str(pick([0, 1, pow(2, 31), pow(2, 32) - 1, seeds // 2]) if edge() else between(0, seeds - 1))
  any_step: pick(range(len(spacings)))
  any_luck: floor(uniform(0, 1000000000))
  usual_side: between(8, min(40, inputs.range_m // max(spacings)))
  any_side: between(1, 3) if edge() and edge() else usual_side
  within(far): between(-far, far)
  any_cell(step): >-
    pick([0, -1, 1]) * last_cell(step) if edge()
    else within(min(last_cell(step), pow(2, between(4, ceil(log2(last_cell(step)))))))
  metres(step, cells, extent): "[kept_in_range(step, cell, side) * spacings[step] for cell, side in zip(cells, extent)]"
  moved(r, cells, extent): "r | {'center': metres(r.step_index, cells, extent), 'extent': extent}"
  at_step(r, step): "moved(r | {'step_index': step}, [at // spacings[step] for at in r.center], r.extent)"
  part(r, corner, extent): >-
    moved(r, [cell - whole // 2 + at + side // 2 for cell, whole, at, side in zip(centre_cell(r), r.extent, corner, extent)],
    extent)
  ordinary(r):
    is: "r | {'seed': str(floor(uniform(1, pow(2, 32)))), 'min_wl_m': min(inputs.cutoffs)}"
    about: With a seed of its own, and all of the relief.
  ordinary_at(step): ordinary(moved(at_step(draw('derive'), step), [any_cell(step), any_cell(step)], [usual_side, usual_side]))
  another(r, key, values): "[r | {key: value} for value in sample(without(values, r[key]), 1)]"
  look_alikes(r):
    about: The requests that a cache with one part missing from its key would take for this one.
    is: >-
      [r | {'seed': str(xor(int(r.seed), pow(2, between(0, inputs.seed_bits - 1))))},
      moved(r, [any_cell(r.step_index), any_cell(r.step_index)], r.extent),
      moved(r, centre_cell(r), reversed(r.extent)),
      *another(r, 'body_id', inputs.bodies), *another(r, 'min_wl_m', inputs.cutoffs),
      *[at_step(r, step) for step in range(len(spacings)) if step == r.step_index + 1]]
  powers_of_two(step):
    about: In metres or in cells, with room for a strip.
    is: >-
      [unit * pow(2, power) for unit in [1, spacings[step]] for power in range(51)
      if spacings[step] <= unit * pow(2, power) <= (last_cell(step) - strip_arm(step)) * spacings[step]]

state:
  varies_by_process: {initial: false, about: Whether a new process alone has changed a canvas.}

then:
  - {when: only_new_process and repeat.differing > 0, set: {varies_by_process: "true"}}

requires:
  - int(args.get('seed', 0)) < seeds
  - args.get('body_id', inputs.bodies[0]) in inputs.bodies
  - op == 'derive' or args.get('step_index', 0) < len(spacings)

operations:
  derive:
    about: >-
      Derive one canvas. `seed` is decimal text, `step_index` indexes the param `spacings`, `center` is [x, y] in
      metres, `extent` is [w, h] in cells, and `min_wl_m` is the octave cutoff. `workers` is 1 without that capability.
      In the result, `fields` has each declared field as padded standard Base64 of its w * h values, little-endian,
      row by row with i ascending. If `deflated` is true, each field's bytes went through zlib (RFC 1950) first, which
      keeps large canvases small. Under the capability `sparse`, `lists` maps each list's name to its features. A
      feature's `points` are [x, y] in metres, and may be clipped to the canvas or run beyond it. Give it an `id` only
      if that is the same in every window. A bad request may get any of the errors.
    told_as: >-
      A canvas of {args.extent[0]}x{args.extent[1]} cells at step {args.step_index} of the ladder is
      {words('refused as ' + error if error else 'derived')}.
    patience: 3
    requires:
      - args.min_wl_m in inputs.cutoffs
      - args.workers == 1 or 'workers' in capabilities
      # A window that straddles the edge of the range may be served or rejected, so it is never asked for.
      - flaw_of(args) not in [null, 'off_grid'] or in_range(args)
    draw:
      seed: any_seed
      body_id: pick(inputs.bodies)
      step_index: any_step
      extent: "[any_side, any_side]"
      center: metres(args.step_index, [any_cell(args.step_index), any_cell(args.step_index)], args.extent)
      min_wl_m: pick(inputs.cutoffs)
      workers: "1"
    args:
      seed: &seed {type: string, pattern: "^(0|[1-9][0-9]{0,77})$", default: "1"}
      body_id: &body {type: string, minLength: 1, readOnly: true, default: "=inputs.bodies[0]"}
      step_index: {type: integer, minimum: 0, maximum: 4294967295, default: 0}
      center:
        type: array
        items: {type: integer, minimum: -9007199254740991, maximum: 9007199254740991}
        minItems: 2
        maxItems: 2
        default: [0, 0]
      # Not shrunk: a single cell shows nothing in the viewer, and may agree by chance.
      extent:
        type: array
        items: {type: integer, minimum: 0, maximum: 4294967295}
        minItems: 2
        maxItems: 2
        readOnly: true
        default: [16, 16]
      min_wl_m: {type: integer, minimum: 0, maximum: 4294967295, default: =min(inputs.cutoffs)}
      workers: {type: integer, minimum: 1, maximum: 16, default: 1}
    result:
      type: object
      required: [fields]
      additionalProperties: false
      properties:
        fields: {type: object, additionalProperties: {type: string}}
        deflated: {type: boolean}
        lists:
          type: object
          additionalProperties:
            type: array
            items:
              type: object
              required: [points]
              properties:
                id: {type: [integer, string]}
                points: {type: array, items: {type: array, items: {type: number}, minItems: 2, maxItems: 2}}
    errors:
      unknown_step: The ladder has no such step.
      bad_extent: The width or the height is 0, or above max_width or max_height.
      out_of_range: The centre lies beyond range_m.
      off_grid: The centre is no multiple of the spacing. An implementation may floor it to one instead.
  evict:
    about: Drop every cached canvas. Without a cache, do nothing.
    told_as: The engine drops its cached canvases.
  restart:
    args:
      other_folder:
        type: boolean
        default: true
        readOnly: true
        description: A new process also gets another working folder, if its command allows that.
    draw: {clean: "false", other_folder: "true"}
    told_as: A new {words('process' if args.new_process else 'instance')} starts.
  vary:
    about: >-
      Derive pairs of small canvases all over the range, until a pair differs. The two differ in one thing: bit
      `which` of the seed, the body (the other is number `which` of those declared), x or y. For x and y all lie at
      this step. `luck` seeds the choice of places.
    by: harness
    uses: [derive]
    told_as: Changing {change} is tried in {plural(variety.pairs, 'place')}.
    requires:
      - args.what != 'seed' or args.which < inputs.seed_bits
      - args.what != 'body' or (args.which < len(inputs.bodies) and inputs.bodies[args.which] != args.body_id)
    draw:
      what: pick(['seed', 'x', 'y'] + (['body'] if len(inputs.bodies) > 1 else []))
      which: pick(range(inputs.seed_bits if args.what == 'seed' else len(inputs.bodies) if args.what == 'body' else 1))
      seed: any_seed
      body_id: pick(inputs.bodies)
      step_index: any_step
      luck: any_luck
    args:
      what: {enum: [seed, body, x, y], readOnly: true}
      which: {type: integer, minimum: 0, default: 0}
      seed: *seed
      body_id: *body
      step_index: &step {type: integer, minimum: 0, readOnly: true, default: 0}
      luck: &luck {type: integer, minimum: 0, readOnly: true, default: 0}
  each_field:
    about: >-
      Derive pairs of canvases until every field that is neither constant nor seedless has differed in one. With a
      `shift` of 0 the two have different seeds. Otherwise the second lies that many cells further along both axes, at
      the deepest step.
    by: harness
    uses: [derive]
    told_as: Each field is compared {twins}, in {plural(fields.pairs, 'place')}.
    requires: args.shift + 64 <= last_cell(len(spacings) - 1)
    draw: {shift: "pick([0, *chunk_shifts])", luck: any_luck}
    args:
      shift: {type: integer, minimum: 0, readOnly: true, default: 0}
      luck: *luck
  cross:
    about: >-
      Derive strips of 65 cells over the line where this axis is `at` metres, each with another seed, until the line
      has proved ordinary.
    by: harness
    uses: [derive]
    told_as: Strips are laid over the line {words(args.axis)} = {args.at} m.
    requires: abs(args.at // spacings[args.step_index]) + strip_arm(args.step_index) <= last_cell(args.step_index)
    draw:
      step_index: any_step
      at: 0 if edge() else pick([-1, 1]) * pick(powers_of_two(args.step_index) or [0])
      luck: any_luck
    args:
      axis: &axis {enum: [x, y], default: x}
      at: {type: integer, readOnly: true, default: 0}
      step_index: *step
      luck: *luck
  reach:
    about: >-
      Derive pairs of strips, one near the origin and one that ends at the edge of the range, each pair with another
      seed, until the edge has shown as much detail as the origin.
    by: harness
    uses: [derive]
    told_as: Near the origin {detail.near:.0%} of neighbouring cells differ, and at the world's edge {detail.far:.0%}.
    draw: {step_index: any_step, luck: any_luck}
    args:
      axis: *axis
      negative: {type: boolean, default: false}
      step_index: *step
      luck: *luck
  overask:
    about: >-
      Derive a canvas that no machine could hold. It is sent only once the case has had an oversized extent rejected,
      since an engine with no limit would fill the memory.
    by: harness
    uses: [derive]
    told_as: A canvas of {args.side}x{args.side} cells is due to be asked for.
    args: {side: {type: integer, minimum: 65536, maximum: 4294967295}}

patterns:
  twice:
    about: One request, and the same again in that instance and in a new one.
    do:
      - let: {asked: "draw('derive')"}
      - &new_instance {restart: {new_process: false}}
      - derive: =asked
      - derive: =asked
      - *new_instance
      - derive: =asked
  each_of(requests):
    about: These requests, in this order.
    do: [{for: {asked: requests}, do: [derive: =asked]}]
  shuffle:
    about: Requests that differ in seed, body, cutoff, step or extent, and then the same in another order.
    do:
      - let: {one: "draw('derive')", alike: "shuffled([one, *look_alikes(one)])"}
      # Without the restart an engine's cache would answer; with only that, state that piles up would go unseen.
      - each_of: {requests: "=[*alike, alike[0]]"}
      - *new_instance
      - each_of: {requests: =shuffled(alike)}
  descend:
    about: A fine step cold, after its coarser steps, and after those are evicted.
    do:
      - let: {fine: "at_step(draw('derive'), between(1, len(spacings) - 1))"}
      - *new_instance
      - derive: =fine
      - *new_instance
      - each_of: {requests: "=[at_step(fine, step) for step in range(fine.step_index + 1)]"}
      - evict
      - derive: =fine
  tiles:
    about: A window, parts that tile it, a single cell of it, and a window that overlaps it.
    do:
      - let:
          whole: draw('derive')
          w: whole.extent[0]
          h: whole.extent[1]
          x: between(0, w - 1)
          y: between(0, h - 1)
          cuts: "[[[0, 0], [x, h]], [[x, 0], [w - x, y]], [[x, y], [w - x, h - y]], [[x, y], [1, 1]], [[x, y], [any_side, any_side]]]"
      - each_of: {requests: "=shuffled([whole, *[part(whole, corner, extent) for corner, extent in cuts if all(extent)]])"}
  pan:
    about: A window, and the same moved by whole cells.
    do:
      - let: {first: "draw('derive')"}
      - derive: =first
      - repeat: 2
        do: [derive: "=part(first, [within(side - 1) // pick([1, 4]) for side in first.extent], first.extent)"]
  off_grid:
    about: A window, and the same with its centre between two points of the grid.
    do:
      - let: {first: "draw('derive')"}
      - derive: =first
      - derive: "=first | {'center': [at + between(0, spacings[first.step_index] - 1) for at in first.center]}"
  crew:
    about: One request with one worker, and with several in new instances.
    requires: "'workers' in capabilities"
    do:
      - let: {asked: "draw('derive')"}
      - for: {count: "[1, between(2, 4), between(5, 16)]"}
        do: [*new_instance, derive: "=asked | {'workers': count}"]
  in_new_process(requests):
    about: The process that is running has served other cases, which a saved case could not bring back.
    do: [restart: {new_process: true}, each_of: {requests: =requests}]
  elsewhere:
    about: Requests at both ends of the ladder in a new process, and the same in another.
    do:
      - let: {ends: "[ordinary_at(0), ordinary_at(len(spacings) - 1)]"}
      - {repeat: 2, do: [in_new_process: {requests: =ends}]}
  backward:
    about: Pairs of like requests in a new process, the same in another, and in the opposite order in a third.
    do:
      # Each pair has a world of its own, so that turning the order round changes which of the two came first.
      - let:
          firsts: "[ordinary_at(step % len(spacings)) for step in range(max(6, len(spacings)))]"
          pairs: "[r for rank, first in enumerate(firsts) for r in [first, look_alikes(first)[:rank + 1][-1]]]"
      - for: {order: "[pairs, pairs, reversed(pairs)]"}
        do: [in_new_process: {requests: =order}]

facts:
  request:
    answer: The error's type, or "canvas".
  canvas:
    problem: Which declared field is missing or has the wrong number of cells. Present only if one does.
  repeat:
    differing: Cells that differ from the last canvas for the same request.
    varied: &varied Whether the cells that were compared are not all alike.
    step: &earlier The step of the earlier canvas.
    new_process: Whether that came from another process.
    other_workers: Whether that had another number of workers.
    other_history: Whether the two came after different requests.
    other_coarser: Whether the two came with different coarser canvases of this place derived and not evicted.
  overlap:
    differing: The most cells that differ from one earlier window of another extent, where the two overlap.
    step: *earlier
    varied: *varied
  shift:
    differing: The same for windows of this extent, whose centres are whole cells away.
    step: *earlier
    varied: *varied
  floored:
    differing: For a centre off the grid, the cells that differ from the canvas at the floored centre.
    step: *earlier
    varied: *varied
  work:
    shared: >-
      With several workers, the share of the step's processor time that was not spent by the busiest thread to outlive
      it. Present on Linux.
  lists:
    compared: The features of a repeated request, and the points and segments inside an overlap.
    differing: Those of them that only one of the two canvases has, or has in another order when repeated.
    step: *earlier
  variety:
    pairs: How many pairs `vary` derived.
    differing: How many of them differed.
  fields:
    pairs: How many pairs `each_field` derived.
    lively: For each field that is neither constant nor seedless, the pairs in which it is not flat.
    differing: For each of those fields, the pairs in which it differs.
  seam:
    lively: How many of the strips are not flat.
    ratio: >-
      The jump at the line over the largest other difference between neighbours in its strip, or over the field's
      finest gradation if that is larger. This is the most that seam_quorum strips reach in one smooth field, or 0.
  detail:
    near: The share of neighbouring cells that differ, in the upper quartile of the strips near the origin.
    far: The same in the best strip at the edge. Both are for the field that keeps its detail best.

invariants:
  - id: terrain.pure
    says: The same request gives the same canvas, for seed 0 and the ends of the range too.
    why: Terrain is never stored, so a place that derives differently has changed under the player's feet.
    uses: [derive]
    pass_needs:
      - when: repeat.varied and not repeat.other_history
        about: a repeated canvas that is not flat
    when: same_history and not (repeat.new_process or repeat.other_workers)
    assert: repeat.differing == 0
    fails_as: The request of step {repeat.step}, made again, has other values in {plural(repeat.differing, 'cell')}.

  - id: terrain.fresh_process
    says: The same request gives the same canvas in a new process.
    why: A seed must mean the same world tomorrow, and on the server as on the client.
    uses: [derive]
    pass_needs:
      - when: repeat.varied and repeat.new_process
        about: a canvas that is not flat in two processes
    when: only_new_process
    assert: repeat.differing == 0
    fails_as: In a new process, the request of step {repeat.step} has other values in {plural(repeat.differing, 'cell')}.

  - id: terrain.order_free
    says: Earlier requests do not matter, in any order and with other seeds and bodies in between.
    why: Two players with one seed take different routes, and must find the same world.
    uses: [derive]
    pass_needs:
      - when: repeat.varied and repeat.other_history
        about: a canvas that is not flat after other requests
    when: repeat.other_history and not (repeat.other_workers or repeat.other_coarser or blamed_on_process)
    assert: repeat.differing == 0
    fails_as: >-
      After other requests, the request of step {repeat.step} has other values in {plural(repeat.differing, 'cell')}.

  - id: terrain.no_chaining
    says: A fine step is the same cold, after its coarser steps, and after those are evicted.
    why: Once a canvas is built from a cached one, the cache's contents decide what the world is.
    uses: [derive, evict]
    pass_needs:
      - when: repeat.varied and repeat.other_coarser
        about: a canvas that is not flat after its coarser steps
    when: repeat.other_coarser and not (repeat.other_workers or blamed_on_process)
    assert: repeat.differing == 0
    fails_as: >-
      With other coarser steps cached, the request of step {repeat.step} has other values in
      {plural(repeat.differing, 'cell')}.

  - id: terrain.window
    says: A canvas has the cells that were asked for, and a cell has one value in every window that holds it.
    why: Otherwise the land changes when the viewport is resized, and tiles do not meet.
    uses: [derive]
    pass_needs: [{when: overlap.varied, about: an overlap that is not flat}]
    checks:
      - assert: canvas.problem == null
        fails_as: "The canvas is not the one that was asked for: {words(canvas.problem)}."
      - assert: overlap.differing == 0
        fails_as: >-
          Where this window overlaps that of step {overlap.step}, it has other values in
          {plural(overlap.differing, 'cell')}.

  - id: terrain.spacing
    says: Moving the centre by k spacings moves the picture by k cells, at every step of the ladder.
    why: The client places rivers, markers and the next canvas by the ladder's spacings.
    uses: [derive]
    pass_needs: [{when: shift.varied, about: moving a picture that is not flat}]
    assert: shift.differing == 0
    fails_as: >-
      The window of step {shift.step}, moved by whole cells of {spacings[args.step_index]} m, has other values in
      {plural(shift.differing, 'cell')}.

  - id: terrain.sensitive
    says: The output changes with every bit of the seed, with the body and with position. Each field that is not
      declared constant or seedless changes with the seed, and does not repeat from chunk to chunk.
    why: A constant keeps every other promise, and a seed that is cut short gives many players one world.
    uses: [derive]
    pass_needs:
      - when: op == 'each_field' and args.shift == 0 and never_differed == []
        about: two worlds that differ in every field. Declare a field `constant` if it is flat everywhere
    checks:
      - assert: variety.differing > 0
        fails_as: Changing {change} changes nothing, in any of {plural(variety.pairs, 'place')}.
      # A rare field, such as settlements, is flat in most windows, and those say nothing.
      - for: {key: fields.lively}
        when: fields.lively[key] >= field_quorum or fields.differing[key] > 0
        assert: fields.differing[key] > 0
        fails_as: Compared {twins}, {words(key)} has the very same detail in {plural(fields.lively[key], 'place')}.

  - id: terrain.smooth
    says: A smooth field has no seam, across zero, on a decimal line or at a power of two, far beyond its ordinary differences.
    why: Rounding toward zero and coordinates that wrap both draw a straight wall across the world.
    uses: [derive]
    pass_needs:
      - {when: seam.lively > 0 and args.at == 0, about: a smooth field that is not flat across zero}
      - {when: seam.lively > 0 and args.at != 0, about: a smooth field that is not flat at a power of two}
    when: seam.lively > 0
    assert: seam.ratio <= seam_ratio
    fails_as: >-
      There is a wall at {words(args.axis)} = {args.at} m: the land jumps {seam.ratio:,.0f} times as far as anywhere
      near it.

  - id: terrain.far
    says: Detail lasts to the edge of the declared range.
    why: A 32-bit float cannot tell metres apart beyond 16,777 km, so distant land turns into blocks.
    uses: [derive]
    when: detail.near > 0
    assert: detail.far >= detail.near * far_share
    fails_as: >-
      Near the origin the land changes at {detail.near:.0%} of the cells. At the world's edge, {detail.far:.0%} at best.

  - id: terrain.limits
    says: An unknown step, an empty or oversized extent, or a position past the range gets a typed error at once, and
      a good request never does. A centre off the grid is rejected or floored to it.
    why: Requests come over the network, and one bad one must not stall the server or draw the wrong place.
    uses: [derive]
    pass_needs:
      - {when: request.flaw == 'unknown_step', about: an unknown step}
      - {when: request.flaw == 'bad_extent', about: a bad extent}
      - {when: request.flaw == 'out_of_range', about: a position past the range}
      - {when: request.flaw == 'off_grid', about: a centre off the grid}
    checks:
      - when: request.flaw in ['unknown_step', 'bad_extent', 'out_of_range']
        assert: request.answer not in ['canvas', 'uncaught']
        fails_as: >-
          The engine {words('crashed on' if error else 'derived')} a request that it should have refused as
          {words(request.flaw)}.
      - when: request.flaw == 'off_grid'
        assert: request.answer != 'uncaught'
        fails_as: The engine crashed on a centre off the grid.
      - assert: floored.differing == 0
        fails_as: >-
          A centre off the grid, which floors to that of step {floored.step}, has other values in
          {plural(floored.differing, 'cell')}.
      - when: request.flaw == null and request.answer != 'uncaught'
        assert: request.answer == 'canvas'
        fails_as: The engine refused a good request as {words(request.answer)}.

  - id: terrain.workers
    says: The result is the same for any number of workers.
    why: The world must not depend on how many cores the player has.
    needs: [workers]
    uses: [derive]
    pass_needs:
      - when: repeat.varied and repeat.other_workers and work.shared >= shared_work
        about: a canvas that is not flat, with its work seen on several threads or processes (Linux only)
    when: repeat.other_workers and same_history and not repeat.new_process
    assert: repeat.differing == 0
    fails_as: >-
      With {plural(args.workers, 'worker')}, the request of step {repeat.step} has other values in
      {plural(repeat.differing, 'cell')}.

  - id: terrain.sparse
    says: The lists are pure too, and overlapping windows agree on what lies in both.
    why: Otherwise rivers break at the edges of tiles, and move when the view does.
    needs: [sparse]
    uses: [derive]
    pass_needs:
      - {when: lists.compared > 0 and repeat.differing == 0, about: a repeated request with features}
      - {when: lists.compared > 0 and overlap.differing == 0, about: an overlap with features}
    when: lists.compared > 0 and not (has(repeat) and blamed_on_process)
    assert: lists.differing == 0
    fails_as: >-
      The features, such as rivers, here and at step {lists.step} disagree on {plural(lists.differing, 'piece')} that
      both should show.

scenarios:
  - name: ends
    about: The least and the greatest 32-bit seed, in opposite corners of the range, twice each.
    example:
      - for:
          step: "[0, len(spacings) - 1]"
          sign: [-1, 1]
          edge: "[sign * (inputs.range_m // spacings[step] - 7) * spacings[step]]"
          seed: "['0' if sign < 0 else '4294967295']"
        do:
          - restart
          - derive: &end {seed: =seed, step_index: =step, center: [=edge, =edge], extent: [15, 15]}
          - restart
          - derive: *end

  - name: every-spacing
    about: At each step, a window over the origin, the same moved along each axis, and a part of it.
    for: {step: range(len(spacings))}
    example:
      - derive: {step_index: =step, extent: [24, 17]}
      - derive: {step_index: =step, extent: [24, 17], center: ["=3 * spacings[step]", "=-2 * spacings[step]"]}
      - derive: {step_index: =step, extent: [9, 12], center: ["=-4 * spacings[step]", "=spacings[step]"]}

  - name: origin-zoom
    about: The deepest step at the origin, cold and at the end of a zoom.
    example:
      - derive: {step_index: =len(spacings) - 1}
      - restart
      - for: {step: range(len(spacings))}
        do: [derive: {step_index: =step}]

  - name: evicted-zoom
    about: Each finer step after the coarser ones, and again once those are evicted.
    example:
      - for: {step: range(len(spacings))}
        do: [derive: {step_index: =step}]
      - for: {step: "range(1, len(spacings))"}
        do: [evict, derive: {step_index: =step}]

  - name: features
    about: Overlaps that are wide enough to hold a river or a cliff, in a new world at each step.
    needs: [sparse]
    when: 128 * spacings[1] <= inputs.range_m
    example:
      - for: {step: "range(1, len(spacings))", seed: "[str(step + 1)]"}
        do:
          - derive: {seed: =seed, step_index: =step, extent: [128, 96]}
          - derive: &beside {seed: =seed, step_index: =step, extent: [96, 72], center: ["=37 * spacings[step]", 0]}
          - derive: *beside

  - name: bad-requests
    about: Each kind of bad request, between two like good ones.
    example:
      - derive: {extent: [12, 12]}
      - derive: {step_index: =len(spacings)}
      - derive: {step_index: 4294967295}
      - for: {extent: "[[0, 4], [4, 0], [0, 0], [max_width + 1, 1], [1, max_height + 1]]"}
        do: [derive: {step_index: =len(spacings) - 1, extent: =extent}]
      # The first one's cell count is 0 in 32 bits.
      - overask: {side: 65536}
      - overask: {side: 4294967295}
      - for:
          step: "[0, len(spacings) - 1]"
          past: "[(inputs.range_m // spacings[step] + 2) * spacings[step], 4503599627370496]"
          center: "[[past, 0], [-past, 0], [0, past], [0, -past]]"
        do: [derive: {step_index: =step, center: =center, extent: [1, 1]}]
      - derive: {extent: [12, 12]}
      - derive: {extent: [12, 12], center: ["=spacings[0] - 1", "=spacings[0] // 2"]}
      - derive: {extent: [12, 12], center: ["=-spacings[0]", "=-spacings[0]"]}
      - derive: {extent: [12, 12], center: [-1, -1]}

  - name: longest-sides
    about: The widest row and the tallest column, and windows where they cross and at their ends.
    when: max(max_width, max_height) * spacings[-1] <= inputs.range_m
    example:
      - derive: {step_index: =len(spacings) - 1, extent: [=max_width, 1]}
      - derive: {step_index: =len(spacings) - 1, extent: [1, =max_height]}
      - for: {at: "[[0, 0], [-max_width, 0], [max_width, 0], [0, -max_height], [0, max_height]]"}
        do: [derive: {step_index: =len(spacings) - 1, center: "=[cells // 2 * spacings[-1] for cells in at]"}]

  - name: seed-bits
    sweep:
      - for: {bit: range(inputs.seed_bits)}
        do: [vary: {what: seed, which: =bit, seed: "0", step_index: =bit % len(spacings)}]

  - name: large-seeds
    about: The lowest bit of a seed that is too long for a float, and of one that is too long for a double.
    example:
      - for: {seed: "['2147483648'] + (['9007199254740992'] if inputs.seed_bits > 53 else [])"}
        do: [vary: {what: seed, which: 0, seed: =seed}]

  - name: bodies-and-places
    sweep:
      - for: {first: range(len(inputs.bodies)), other: "range(max(0, first - 4), first)"}
        do: [vary: {what: body, body_id: "=inputs.bodies[first]", which: =other}]
      - for: {step: range(len(spacings)), axis: [x, y]}
        do: [vary: {what: =axis, seed: "0", step_index: =step}]

  - name: zero-lines
    example:
      - for: {step: "[len(spacings) - 1, 1]", axis: [x, y]}
        do: [cross: {axis: =axis, step_index: =step}]

  - name: one-power-of-two
    about: Seen from further up too, as a world of broad, rounded features is flat at the deepest step.
    for: {step: "[len(spacings) - 1, 1]"}
    example: [cross: {at: 1048576, step_index: =step}]

  - name: decimal-lines
    about: A lattice of 50, 100 or 250 m has a line at each of these. Rounding toward zero shows only on the far side.
    sweep:
      - for: {at: [-100, -1000, -6000, -100000, -1000000, 1000], axis: [x, y]}
        do: [cross: {axis: =axis, at: =at, step_index: =len(spacings) - 1}]

  - name: field-by-field
    for: {shift: "[0, *chunk_shifts]"}
    example: [each_field: {shift: =shift}]

  - name: long-session
    about: Enough canvases to overflow a cache, and then the first and the last of them again.
    profiles: [ladder-b]
    effort: normal
    example:
      - for: {i: "[*range(257), 0, 1, 256]"}
        do: [derive: {seed: =str(i % 17 + 1), step_index: 1, center: ["=i // 17 * 8 * spacings[1]", 0], extent: [4, 4]}]

  - name: powers-of-two
    about: Each power of two in the range, at the deepest step, where a seam stands out most.
    effort: normal
    sweep:
      - for:
          at: >-
            [sign * high * low for high in [256, 65536, 16777216, 4294967296, 1099511627776, 281474976710656]
            for low in [1, 2, 4, 8, 16, 32, 64, 128] for sign in [1, -1]
            if high * low + 64 * spacings[-1] <= inputs.range_m]
          axis: [x, y]
        do: [cross: {axis: =axis, at: =at, step_index: =len(spacings) - 1}]

  - name: four-edges
    example:
      - for: {axis: [x, y], negative: [false, true]}
        do: [reach: {axis: =axis, negative: =negative, step_index: =len(spacings) - 1}]
      # A world of broad, rounded features is flat at the deepest step, and shows its detail only from further up.
      - reach: {step_index: 1}

  - name: surveys
    effort: normal
    property: {vary: 1, cross: 1, reach: 1}
    cases: 10
    steps: 8

  - name: windows
    property: {tiles: 3, pan: 2, off_grid: 1, twice: 2}
    cases: 40
    steps: 2

  - name: any-order
    property: {shuffle: 1}
    cases: 20
    steps: 1

  - name: down-the-ladder
    effort: normal
    property: {descend: 1}
    cases: 20
    steps: 1

  - name: any-workers
    needs: [workers]
    property: {crew: 1}
    cases: 10
    steps: 1

  - name: usual-canvas
    about: Large enough for rare features to lie in an overlap.
    effort: normal
    when: 384 * spacings[-1] <= inputs.range_m
    example:
      - derive: {step_index: =len(spacings) - 1, extent: [216, 120], center: ["=101 * spacings[-1]", 0]}
      - restart
      - derive: {step_index: =len(spacings) - 1, extent: [384, 216]}

  - name: shared-canvas
    about: Large enough for an engine to share the work out.
    needs: [workers]
    when: 512 * spacings[-1] <= inputs.range_m
    example:
      - for: {workers: [1, 7]}
        do:
          - restart
          - derive:
              step_index: =len(spacings) - 1
              extent: ["=min(512, max_width)", "=min(288, max_height)"]
              workers: =workers

  - name: largest-canvas
    effort: deep
    when: max(max_width, max_height) * spacings[-1] <= inputs.range_m
    example:
      - derive: &largest {step_index: =len(spacings) - 1, extent: [=max_width, =max_height]}
      - for: {x: "[-(max_width // 2), 0, max_width // 2]", y: "[-(max_height // 2), 0, max_height // 2]"}
        do:
          - derive: {step_index: =len(spacings) - 1, center: ["=x * spacings[-1]", "=y * spacings[-1]"]}
      - restart
      - derive: *largest

  - name: largest-canvas-shared
    needs: [workers]
    effort: deep
    when: max(max_width, max_height) * spacings[-1] <= inputs.range_m
    example:
      - derive: *largest
      - restart
      - derive: {step_index: =len(spacings) - 1, extent: [=max_width, =max_height], workers: 7}

  - name: new-process
    property: {elsewhere: 1}
    cases: 1
    steps: 1

  - name: new-process-backward
    about: State that belongs to the process outlives an instance, so only a new process can show it.
    effort: normal
    property: {backward: 1}
    cases: 1
    steps: 1

workloads:
  - name: derive
    size: canvas width in cells, at 16:9
    sizes: [384, 1920, 3840]
    prepare: [derive: {step_index: =len(spacings) - 1}]
    timed:
      - derive:
          step_index: =len(spacings) - 1
          extent: [=size, =size * 9 // 16]
          workers: "=2 if 'workers' in capabilities else 1"
    work: size * size * 9 // 16
    unit: cell
    published: 190 to 220 ns a cell in parallel and 1.8 µs on one thread, flat from 83 thousand to 8.3 million cells

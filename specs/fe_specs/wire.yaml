format: 1
suite: wire
about: >-
  The tagged MessagePack envelope that carries a canvas. Six shapes come in on one channel. An array is `inputs`. A map
  with no marker is `atlas`, the legacy request. The markers are the keys `star_map`, `city_names`, `browse` and
  `step_canvas`, and a marker counts when its key is present, whatever its value. The host is the handlers of the five
  older shapes, and the implementation answers `step_canvas` itself.


  Of an older shape, this suite requires only what tells it apart: the array, the marker, or the lack of one. Which
  other keys it needs is its handler's affair. Its frame in `older_frames`, which is never sent with a key left out,
  must reach the handler. Its marker with the keys of another shape may reach it or be refused.


  A request is the map {step_canvas: true, body_id: text, step_index: u32, center: [i64, i64], extent: [u32, u32],
  min_wl_m: u32}, and needs all six keys. Its reply is the map {body_id, step_index, center, status, canvas}. The status
  is "Ready", "Pending" or {"Error": text}, and a canvas that is nil may be left out. A canvas is the map {width,
  height, courses, cliffs}, with {png_bytes: bin} under the name of each dense field. Key order, integer widths, unknown
  keys, PNG compression and the use of "Pending" are free. A frame is refused by the error `rejected`, or by a reply
  whose status is an error.
observer: wire
include: [ladder]

params:
  field_types:
    type: object
    minProperties: 1
    additionalProperties: {enum: [u8, u16, i16, u32, i32]}
    propertyNames: {not: {enum: [width, height, courses, cliffs]}, $comment: A canvas has that key already.}
    default:
      {morphology: u8, elev_q: u8, temp_dc: i16, moisture_q: u8, vegetation: u8, glaciation: u8, settlement_id: u32}
    about: The dense fields, each with the type of its values.
  older_frames:
    type: object
    required: [inputs, atlas, star_map, city_names, browse]
    additionalProperties: false
    properties:
      inputs: {type: array}
      atlas:
        type: object
        properties:
          star_map: &foreign {not: {}, $comment: "This is another shape's marker, so the frame is not well formed."}
          city_names: *foreign
          browse: *foreign
          step_canvas: *foreign
      star_map:
        type: object
        required: [star_map]
        properties: {star_map: {const: true}, city_names: *foreign, browse: *foreign, step_canvas: *foreign}
      city_names:
        type: object
        required: [city_names]
        properties: {star_map: *foreign, city_names: {const: true}, browse: *foreign, step_canvas: *foreign}
      browse:
        type: object
        required: [browse]
        properties: {star_map: *foreign, city_names: *foreign, browse: {const: true}, step_canvas: *foreign}
    default:
      inputs: [{tick: 7, action: MoveNorth}, {tick: 8, action: Interact}]
      atlas: {body_id: earth, up_to: 2, window_center: [3, -4]}
      star_map: {star_map: true}
      city_names: {city_names: true, body_id: earth}
      browse: {browse: true, kind: bodies, query: ear}
    about: A well-formed frame of each older shape, with every key that its handler needs.
  courses:
    type: array
    minItems: 1
    default: [{id: 1, points: [[0, 0], [128, -256], [-70000, 5000000000]]}, {id: 4294967295, points: [[1, 2], [3, 4]]}]
    about: Sample river courses, which `encode` hands over.
  cliffs:
    type: array
    minItems: 1
    default: [{id: 7, points: [[-1, -1], [255, 256]]}, {id: 0, points: [[512, 0], [512, 128]]}]
    about: Sample cliffs, which `encode` hands over.
  pending_tries:
    {type: integer, minimum: 1, maximum: 1000, default: 10, about: The most tries that a request may take.}

capabilities:
  packing:
    about: >-
      A value travels in the 8-bit channels of one pixel, most significant byte first: 8 bits as grey, 16 as grey and
      alpha, 32 as RGBA. A signed value is first biased by half its range, which is 32,768 for i16. Row 0 comes first.
  failing-handlers:
    about: The adapter lets the harness make the older handlers and the derivation of a canvas throw.

inputs:
  bodies:
    type: array
    items: {type: string}
    minItems: 1
    default: [earth]
    about: Bodies for which the implementation has terrain.
  cutoffs:
    type: array
    items: {type: integer, minimum: 0, maximum: 4294967295}
    minItems: 1
    default: [0]
    about: Values of `min_wl_m` that it accepts.
  range_m:
    type: integer
    minimum: 16777216
    default: 16777216
    about: >-
      How far its terrain reaches each way, in metres. Beyond that, or off the grid, a reply may be an error, but
      must still be sent and echo.

define:
  marker_keys: [star_map, city_names, browse, step_canvas]
  sparse_keys: [courses, cliffs]
  markers_sent: "[key for key in marker_keys if args[key] != 'absent']"
  kind_of_markers(sent): >-
    'many_markers' if len(sent) > 1 else 'untrue_marker' if sent and args[sent[0]] != 'true' else 'good'
  declared(r): r.body_id in inputs.bodies and r.min_wl_m in inputs.cutoffs and r.step_index < len(spacings)
  on_the_map(r, spacing): >-
    all(at % spacing == 0 and abs(at) + cells * spacing <= inputs.range_m for at, cells in zip(r.center, r.extent))
  frame.kind:
    about: >-
      What was sent: good, unservable (well formed, for a body, step or cutoff that was not declared), many_markers,
      untrue_marker, malformed, stripped, broken, scalar, oversized or failing.
    is: >-
      ('good' if declared(frame.request) else 'unservable') if frame.request and op != 'failing'
      else kind_of_markers(markers_sent) if op == 'markers' else 'good' if op == 'older' else op
  frame.shape:
    about: The shape that the frame has or claims, or null.
    is: >-
      'step_canvas' if frame.request or op in ['malformed', 'oversized'] else args.get('shape') if op != 'markers'
      else null if len(markers_sent) > 1 else (markers_sent or ['atlas'])[0]
  frame.step: {is: frame.request and frame.request.step_index, about: "The step of a well-formed request, or null."}
  frame.in_range:
    is: frame.request != null and frame.kind == 'good' and on_the_map(frame.request, spacings[frame.step])
    about: Whether it is a good request whose cells are on the grid and within `range_m`.
  frame.served_before:
    is: frame.digest in served_before_a_bad_frame
    about: Whether the same frame was served before a bad frame, and has not been sent since.
  well_formed: frame.kind in ['good', 'unservable']
  was_served: frame.reached == [frame.shape] and not (frame.in_range and frame.refused)

  canvas.missing:
    is: "[key for key in ['width', 'height', *field_types, *sparse_keys] if key not in canvas.has]"
    about: The keys that the canvas lacks.
  one_png(field): field.sent_as == 'bin' and field.problem == null
  native(list): list.sent_as == 'an array' and list.bin_items == 0
  packed_as(type): "{'8': '8-bit grey', '16': '8-bit grey and alpha', '32': '8-bit RGBA'}[type[1:]]"
  canvas.dense_problems: "[key for key, field in canvas.dense.items() if not one_png(field)]"
  canvas.sparse_problems: "[key for key, list in canvas.lists.items() if not native(list) or list.lacks]"
  pixels.problems: "[key for key, it in canvas.dense.items() if it.pixel not in [null, packed_as(field_types[key])]]"
  encoding.legal: {is: "encoding != null and args.spoil == 'nothing'", about: Whether every value fits its type.}

  answered_in_full: frame.in_range and answer.messages > 0 and frame.status not in ['Pending', 'Error']
  form_of_answer:
    about: Lists that were left out do not count, as they depend on what the canvas holds.
    is: >-
      {'messages': answer.messages, 'readable': answer.problem == null,
      'missing': difference(canvas.missing, sparse_keys) if has(canvas) else []}
  form.step_zero: next.forms.get('step_zero')
  form.others: next.forms.get('others')

  good_older_frame: frame.kind == 'good' and not frame.request
  older_run_now: older_run + repeated('.', frame.tries - 1) + ('' if frame.request else op + frame.digest)
  legacy.alone: {is: replies_alone.get(older_run_now), about: "The replies to this run with no step requests, or null."}
  legacy.mixed: frame.replies

  # For sentences.
  frame_name: "'step request' if frame.shape == 'step_canvas' else str(frame.shape) + ' frame'"
  what_was_sent: >-
    words({'good': 'A good ' + frame_name + (' for step ' + str(frame.step) if frame.request else ''),
    'unservable': 'A request for something that may not exist',
    'many_markers': 'A frame with more than one marker',
    'untrue_marker': 'A frame whose ' + str(frame.shape) + ' marker is not true',
    'malformed': 'A step request with ' + ('no ' if args.get('how') == 'missing' else 'a bad ') + args.get('key', ''),
    'stripped': 'The ' + frame_name + ' with the keys of the legacy request',
    'broken': 'The ' + frame_name + (' cut short' if args.get('how') == 'cut' else ' with bytes after its end'),
    'scalar': 'A frame that is neither a map nor an array',
    'failing': 'The ' + frame_name + ' whose ' + ('derivation' if frame.request else 'handler') + ' threw',
    'oversized': 'A request for a canvas beyond the largest extent'}[frame.kind])
  what_came_of_it: >-
    words('went to the ' + words(frame.handlers) + ' handler' if frame.handlers else 'was refused' if frame.refused
    else 'raised an exception' if error else 'was answered' if frame.reached else 'got no answer')

  # For drawing.
  now_and_then: edge() and chance(0.25)
  where_a_width_ends:
    is: pick([-1, 1]) * pow(2, pick([5, 7, 8, 15, 16, 31, 32, 53, 62, 63])) + pick([-1, 0, 1])
    about: Where MessagePack changes an integer's width, and where a double runs out.
  any_metres: >-
    max(-pow(2, 63), min(where_a_width_ends, pow(2, 63) - 1)) if now_and_then
    else between(-4, 4) * spacings[args.step % len(spacings)]
  odd_bodies: "['', 'Ünï-☃-🪐', 'step_canvas', repeated('b', 32), repeated('b', 256)]"
  any_marker: "'absent' if chance(0.55) else pick(['true', 'true', 'false', 'nil', 'one', 'text', 'map'])"

state:
  served: {initial: [], about: The good frames that were served since the last bad one.}
  served_before_a_bad_frame: []
  after_a_failure: {initial: false, about: Whether a handler or a derivation threw over the last frame.}
  forms: {initial: {}, about: "The form of the last answer at step 0, and of the last at any other step."}
  older_run:
    initial: ""
    about: >-
      All that this instance was sent, less the step requests: a digest for each frame, and a dot for each `settle`. A
      legacy reply may depend on that, so only equal runs are compared.
  step_traffic: {initial: false, about: Whether this instance has had a step request or an `encode`.}
  replies_alone: {initial: {}, about: "By run, the replies of an instance that had had no step traffic."}

then:
  - set: {after_a_failure: frame.threw}
  - when: not well_formed and op != 'failing'
    set: {served: "[]", served_before_a_bad_frame: "union(served_before_a_bad_frame, served)"}
  - when: well_formed
    set:
      served_before_a_bad_frame: without(served_before_a_bad_frame, frame.digest)
      # A request that is only pending may yet end in an error, through no fault of a bad frame.
      served: >-
        without(served, frame.digest)
        + ([frame.digest] if frame.kind == 'good' and was_served and frame.status != 'Pending' else [])
  - when: answered_in_full
    set: {"forms['others' if frame.step else 'step_zero']": form_of_answer}
  - set: {older_run: older_run_now, step_traffic: step_traffic or frame.request != null}
  - when: good_older_frame and not step_traffic
    set: {"replies_alone[older_run_now]": frame.replies}

requires: op not in ['request', 'poll', 'encode'] or (args.width <= max_width and args.height <= max_height)

operations:
  handle:
    about: >-
      Handle one inbound frame. The result is every frame that is sent in answer, each in Base64. A server that answers
      on another thread is waited for. A frame of an older shape is passed to that shape's handler in the host.
    by: driver
    sends: {frame: {type: string, description: The frame's bytes in Base64. It may be empty.}}
    result: &frames {type: array, items: {type: string}}
    errors: {rejected: The frame was refused and no reply was sent.}
  settle:
    about: Finish the background work that has been started. Frames that are sent meanwhile are not reported.
    told_as: The background work finishes.
    then: {older_run: older_run + '.'}
  encode:
    about: >-
      Encode the given canvas as a "Ready" reply, with the code that answers requests. The result is the frames, as for
      `handle`. The step's arguments are the recipe from which the harness makes the canvas.
    told_as: A canvas is {words('refused' if encoding.refused else 'encoded as a reply')}.
    optional: "'packing' not in capabilities"
    requires: args.spoil == 'nothing' or 'packing' in capabilities
    then: {step_traffic: "true"}
    draw:
      <<: &echoed_and_extent
        body: pick(odd_bodies if now_and_then else inputs.bodies)
        step: pick([len(spacings), 256, 4294967295] if now_and_then else range(len(spacings)))
        x: any_metres
        y: any_metres
        width: between(1, 9)
        height: between(1, 9)
      courses: pick([0, 1, 2, 16])
      cliffs: pick([0, 1, 2, 16])
      spoil: pick(['above', 'below']) if 'packing' in capabilities and chance(0.2) else 'nothing'
    args:
      body: &body {type: string, maxLength: 300, readOnly: true, default: "=inputs.bodies[0]"}
      step: &step {type: integer, minimum: 0, maximum: 4294967295, default: 1}
      x: &metres {type: integer, minimum: -9223372036854775808, maximum: 9223372036854775807, default: 0}
      y: *metres
      width: {type: integer, minimum: 1, maximum: 1024, default: 5}
      height: {type: integer, minimum: 1, maximum: 1024, default: 3}
      fill: {enum: [edges, ramp, noise, lowest, highest], default: edges}
      start: {type: integer, minimum: 0, maximum: 4294967295, default: 0, description: Where the fill begins.}
      courses: &count {type: integer, minimum: 0, maximum: 100000, default: 0}
      cliffs: *count
      spoil:
        enum: [nothing, above, below]
        default: nothing
        description: Under `packing`, puts a value just outside its type in one cell of one field.
      field: {type: integer, minimum: 0, maximum: 1000, default: 0, description: Which field is spoiled.}
    sends:
      body_id: {type: string}
      step_index: {type: integer}
      center: {type: array, items: {type: string}, description: Two i64 in decimal.}
      width: {type: integer}
      height: {type: integer}
      fields:
        type: object
        additionalProperties: {type: array, items: {type: integer}}
        description: Each dense field's values, row by row, with no bias.
      courses: {type: array}
      cliffs: {type: array}
    result: *frames
    errors: {rejected: A value does not fit its field's type.}
  older:
    about: Send the sample frame of an older shape.
    told_as: &what_happened "{what_was_sent} {what_came_of_it}."
    by: harness
    uses: [handle]
    args:
      shape: {enum: [atlas, inputs, star_map, city_names, browse], default: atlas}
      reverse: &reverse {type: boolean, default: false, description: Writes the keys in reverse order.}
      wide: &wide
        type: boolean
        default: false
        description: Writes every integer in 64 bits, and the length of every map, array and text in 32.
  request:
    about: Send a step request once.
    draw: &any_request {<<: *echoed_and_extent, cutoff: pick(inputs.cutoffs)}
    told_as: *what_happened
    by: harness
    uses: [handle]
    args: &request
      body: *body
      step: *step
      x: *metres
      y: *metres
      width: {type: integer, minimum: 1, maximum: 16384, default: 3}
      height: {type: integer, minimum: 1, maximum: 16384, default: 2}
      cutoff: {type: integer, minimum: 0, maximum: 4294967295, default: "=inputs.cutoffs[0]"}
      reverse: *reverse
      wide: *wide
  poll:
    about: Send a step request, and while it is pending, settle and send it again, up to `pending_tries` times in all.
    draw: *any_request
    told_as: *what_happened
    by: harness
    uses: [handle, settle]
    args: *request
  markers:
    about: >-
      Send a map with these markers and the other keys of their shapes. `legacy_keys` adds those of the legacy request,
      unless the frame is well formed.
    draw: {star_map: any_marker, city_names: any_marker, browse: any_marker, step_canvas: any_marker}
    told_as: *what_happened
    by: harness
    uses: [handle]
    args:
      star_map: &marker {enum: [absent, "true", "false", nil, one, text, map], default: absent}
      city_names: *marker
      browse: *marker
      step_canvas: *marker
      legacy_keys: &legacy_keys {type: boolean, default: false}
      reverse: *reverse
  malformed:
    about: Send a step request in which one key is missing or has a value that its type does not allow.
    told_as: *what_happened
    by: harness
    uses: [handle]
    args:
      key: {enum: [body_id, step_index, center, extent, min_wl_m], default: body_id}
      how: {enum: [missing, nil, wrong_type, boolean, fraction, too_small, too_large, short, long], default: missing}
      first: {type: boolean, default: false, description: "In a pair, spoils the first number alone."}
      legacy_keys: *legacy_keys
  stripped:
    about: Send an older shape's marker with the keys of the legacy request in place of its own.
    told_as: *what_happened
    by: harness
    uses: [handle]
    args: {shape: {enum: [star_map, city_names, browse], default: star_map}}
  broken:
    about: Send a well-formed frame cut to `at` bytes, or with bytes after it. `at` wraps round.
    told_as: *what_happened
    by: harness
    uses: [handle]
    args:
      shape: {enum: [step_canvas, atlas, inputs, star_map, city_names, browse], default: step_canvas}
      how: {enum: [cut, trailing_nil, trailing_rubbish, twice], default: cut}
      at: {type: integer, minimum: 0, maximum: 100000, default: 0}
  scalar:
    about: Send a frame that is neither a map nor an array.
    told_as: *what_happened
    by: harness
    uses: [handle]
    args: {kind: {enum: [nil, boolean, integer, float, text, bin, ext, reserved], default: nil}}
  oversized:
    about: Poll with an extent that is wider than `max_width` or taller than `max_height`.
    told_as: *what_happened
    by: harness
    uses: [handle, settle]
    args: {how: {enum: [wide, tall, wraps_16_bits, largest_u32], default: wide}}
  set_failing:
    about: From now on every older handler and every derivation throws, or none does.
    by: driver
    needs: [failing-handlers]
    sends: {failing: {type: boolean}}
  failing:
    about: Send a good frame of this shape, and poll if it is a request, while its handler or its derivation throws.
    told_as: *what_happened
    by: harness
    needs: [failing-handlers]
    uses: [handle, settle, set_failing]
    args: {shape: {enum: [step_canvas, atlas, inputs, star_map, city_names, browse], default: step_canvas}}
  restart:
    about: Start a new instance.
    told_as: A new instance starts.
    then: {served: "[]", served_before_a_bad_frame: "[]", older_run: "''", step_traffic: "false", after_a_failure: "false"}
    by: harness

effects:
  handler:
    about: >-
      An older shape's handler was called. The SDKs' handlers return the map {"answer": shape}, for the implementation
      to send back. An adapter may call the engine's real handlers and send their replies instead.
    fields: {shape: string}
  threw:
    about: A handler or a derivation threw, as `set_failing` asked.
    fields: {shape: string}

patterns:
  again:
    about: A request, and the same as it is or with one part changed, which a cache must tell apart.
    do:
      - let:
          first: draw('request')
          key: pick(['body', 'step', 'x', 'y', 'width', 'reverse', 'wide'])
      - for: {asked: "[first, first | {key: draw('request')[key]}]"}
        do: [one_of: [request: =asked, poll: =asked]]
  recover:
    about: A good frame, a bad one and the good one again.
    do:
      - let: {old: draw('older'), asked: draw('poll'), use_old: chance(0.5)}
      - &good {if: use_old, do: [older: =old], else: [poll: =asked]}
      - one_of: {broken: 1, markers: 1}
      - *good
  twice:
    about: The same older frames on two new instances, the second time with step requests in between.
    do:
      - let: {frames: "[[draw('older'), chance(0.25)] for i in range(between(1, 3))]"}
      - for: {mixed: [false, true]}
        do:
          - restart
          - for: {frame_and_pause: frames}
            do:
              - {if: mixed, do: [request]}
              - {if: "frame_and_pause[1]", do: [settle]}
              - older: =frame_and_pause[0]

facts:
  frame:
    digest: A short hash of the bytes that were sent.
    request: The message, if it is a well-formed step request, or null.
    tries: How many times it was sent.
    handlers: The older handlers that were called.
    reached: Those, or else ["step_canvas"] if it was answered as a request, or else nothing.
    refused: Whether the frame was refused, with no handler called.
    threw: Whether a handler or a derivation threw, as the step `failing` makes them.
    status: That of the first reply, from inside a wrapper too, or null.
    replies: Unless it is a step request, the frames that answered it, in hexadecimal.
  polling:
    tries: How many times the request was sent.
    status: 'The last status: Ready, Pending, Error or "unreadable".'
  answer:
    messages: How many frames answered a well-formed request (its last try) or an `encode`.
    problem: Why the first is not a map with the keys of a reply at its top, or null.
  echo:
    asked: The body, step and centre that were sent, as text.
    got: Those of the reply, in the same way.
  reply:
    status: Ready, Pending, Error, or a description of anything else.
    has_canvas: Whether the reply has a canvas that is not nil.
  canvas:
    has: Which of width, height, the dense fields, courses and cliffs it has.
    size: Its [width, height], if both are integers, or null.
    dense: >-
      For each dense field of a canvas whose size is possible: `sent_as`, the MessagePack type of its `png_bytes`;
      `problem`, why those are not exactly one sound PNG of the canvas's size, or null; and `pixel`, such as
      "8-bit grey", or null.
    lists: >-
      For courses and cliffs: `sent_as`, the MessagePack type; `items`; `bin_items`, those that are bin; and `lacks`,
      the first item given to `encode` that is not there, or null.
  pixels:
    compared: How many values were compared with those given to `encode`.
    wrong: How many differ.
    first_wrong: The first that does, with its `field`, its `cell`, and the values `given` and `got`, or null.
  encoding:
    refused: Whether `encode` was refused or put off.

invariants:
  - id: wire.demux
    says: Each of the six shapes reaches its own handler.
    why: One channel carries them all, so a new shape must not capture an older one.
    uses: [handle, settle]
    fails_as: *what_happened
    checks:
      - when: frame.kind == 'good' and frame.step != 0
        assert: frame.reached == [frame.shape]
      # Or a server that answers every request with an error would conform.
      - when: frame.in_range and frame.step != 0
        assert: not frame.refused
      - when: frame.kind == 'unservable'
        assert: frame.reached == ['step_canvas'] or frame.refused

  - id: wire.exclusive
    says: A frame with two or more markers is rejected, whatever their values.
    why: Otherwise its meaning depends on the order in which the decoder happens to look.
    uses: [handle]
    pass_needs: &marker_served
      - when: frame.kind == 'good' and frame.shape in marker_keys and was_served
        about: a frame with one marker that was served
    when: frame.kind == 'many_markers'
    assert: frame.handlers == [] and frame.refused
    fails_as: &not_refused "{what_was_sent} {what_came_of_it}. It should have been refused."

  - id: wire.marker
    says: A lone marker that is not true is rejected.
    why: "A frame that says `browse: false` is neither a browse request nor a legacy one."
    uses: [handle]
    pass_needs: *marker_served
    when: frame.kind == 'untrue_marker'
    assert: frame.handlers == [] and frame.refused
    fails_as: *not_refused

  - id: wire.no_fallthrough
    says: A malformed marked frame is an error, never another shape.
    why: The legacy request has no marker, so a decoder that tries each shape in turn ends up there.
    uses: [handle]
    pass_needs: *marker_served
    fails_as: *not_refused
    checks:
      - when: frame.kind == 'malformed'
        assert: frame.handlers == [] and frame.refused
      # Only an older handler knows which of its keys are optional.
      - when: frame.kind == 'stripped'
        assert: frame.handlers == [frame.shape] or frame.refused

  - id: wire.bad_frame
    says: A truncated frame, trailing bytes, a wrong type or an oversized extent is rejected, and the next good frame
      is served.
    why: One bad frame must not end the session, or make the server derive billions of cells.
    uses: [handle, settle]
    pass_needs: [{when: frame.served_before, about: a frame that was served before a bad one and sent again after it}]
    fails_as: *not_refused
    checks:
      - when: frame.kind in ['broken', 'scalar', 'oversized']
        assert: frame.handlers == [] and frame.refused
      - when: frame.kind == 'malformed' and frame.handlers == [] and args.how != 'missing'
        assert: frame.refused
      - when: frame.served_before
        assert: was_served
        fails_as: "{what_was_sent} {what_came_of_it}. It was served before the bad frame came."

  - id: wire.echo
    says: The reply echoes body, step and centre, beyond 2^53 too.
    why: The client tells a current reply from a stale one by nothing else.
    uses: [handle]
    pass_needs:
      - when: frame.request and abs(frame.request.center[0]) > pow(2, 53) and echo.got == echo.asked
        about: a reply to a request beyond 2^53
    for: {key: "['body_id', 'step_index', 'center']", i: "[['body_id', 'step_index', 'center'].index(key)]"}
    assert: echo.got[i] == echo.asked[i]
    fails_as: "{words(key)} was {words(echo.asked[i])} and came back as {words(echo.got[i])}."

  - id: wire.status
    says: There is a canvas exactly when the status is Ready.
    why: The client swaps its picture on Ready, and keeps it on anything else.
    uses: [handle]
    pass_needs: &canvas_served [{when: op != 'encode' and reply.has_canvas, about: a request that got a canvas}]
    assert: reply.status in ['Ready', 'Pending', 'Error'] and reply.has_canvas == (reply.status == 'Ready')
    fails_as: The reply's status is {words(reply.status)}, and it has {words('a' if reply.has_canvas else 'no')} canvas.

  - id: wire.extent
    says: A served canvas has the extent that was asked for.
    why: The client scales the picture by the ladder's spacing, so any other size draws the land in the wrong place.
    uses: [handle, settle]
    pass_needs: [{when: "frame.request and canvas.size and canvas.size[0] != canvas.size[1]", about: a served canvas that is not square}]
    when: frame.request != null and canvas.size != null
    assert: canvas.size == frame.request.extent
    fails_as: >-
      A canvas of {frame.request.extent[0]}x{frame.request.extent[1]} was asked for, and one of
      {canvas.size[0]}x{canvas.size[1]} was served.

  - id: wire.handler_error
    says: When a handler or a derivation throws, the client gets an error, and the next frame is served.
    why: One fault in the game's own code must not leave the client waiting, or end its session.
    needs: [failing-handlers]
    uses: [failing]
    pass_needs:
      - {when: frame.threw and not frame.request, about: a handler that threw}
      - {when: frame.threw and frame.request, about: a derivation that threw}
      - {when: after_a_failure and frame.kind == 'good', about: a good frame after that}
    checks:
      - when: frame.threw
        assert: error == 'rejected' or (error == null and frame.status == 'Error')
        fails_as: "{what_was_sent} brought the client no error{words(': the exception escaped' if error else '')}."
      - when: after_a_failure and frame.kind == 'good'
        assert: was_served and (op != 'poll' or frame.status != 'Pending')
        fails_as: "{what_was_sent} was not served after a handler or a derivation had thrown."

  - id: wire.pending_ends
    says: Repeating a pending request reaches Ready or Error within 10 tries, settling between them.
    why: The client asks again for as long as it is told to wait.
    uses: [handle, settle]
    pass_needs: [{when: polling.tries > 1, about: a request that was pending}]
    when: polling.status != 'unreadable'
    assert: polling.status != 'Pending' and polling.tries <= pending_tries
    fails_as: After {plural(polling.tries, 'try', 'tries')}, the reply still says Pending.

  - id: wire.flat
    says: One dedicated message, with no wrapper, carries all nine fields.
    why: The fields come from one pass over the cells, and a client should never hold half a canvas.
    uses: [handle]
    pass_needs: *canvas_served
    checks:
      - assert: answer.problem == null
        fails_as: "The message is not a plain reply: {words(answer.problem)}."
      - assert: answer.messages == 1
        fails_as: The reply came as {answer.messages} messages, not one.
      - for: {key: "['width', 'height', *field_types, *sparse_keys]"}
        assert: key in canvas.has
        fails_as: The canvas lacks {words(canvas.missing)}.

  - id: wire.dense
    says: Each dense field is one PNG of the canvas's size, sent as bin.
    why: Bytes that are written as an array of integers take half as much room again, and decode far more slowly.
    uses: [handle]
    pass_needs: *canvas_served
    checks:
      - when: "'width' in canvas.has and 'height' in canvas.has"
        assert: canvas.size != null and 0 < canvas.size[0] <= max_width and 0 < canvas.size[1] <= max_height
        fails_as: The reply has a width and a height that no canvas has.
      - when: op == 'encode' and canvas.size != null
        assert: canvas.size == [args.width, args.height]
        fails_as: A canvas of {args.width}x{args.height} was encoded as {canvas.size[0]}x{canvas.size[1]}.
      - for: {key: canvas.dense}
        assert: one_png(canvas.dense[key])
        fails_as: >-
          In the reply, {words(key)}
          {words(canvas.dense[key].problem or 'has its PNG as ' + canvas.dense[key].sent_as + ', not as bin')}.

  - id: wire.lossless
    says: Every legal value survives in 8-bit channels, and an illegal one is an error.
    why: Some engines drop the low byte of a 16-bit sample, and a cast turns settlement 256 into none.
    needs: [packing]
    uses: [encode]
    pass_needs:
      - {when: pixels.compared > 0, about: values that were read back}
      - {when: not encoding.legal, about: a value that does not fit}
    checks:
      - for: {key: canvas.dense}
        when: canvas.dense[key].pixel != null
        assert: canvas.dense[key].pixel == packed_as(field_types[key])
        fails_as: In the reply, {words(key)} is {words(canvas.dense[key].pixel)}, not {words(packed_as(field_types[key]))}.
      - when: pixels.compared > 0
        assert: pixels.wrong == 0
        fails_as: >-
          In {words(pixels.first_wrong.field)}, cell {pixels.first_wrong.cell} was {pixels.first_wrong.given} and came
          back as {pixels.first_wrong.got}.
      - when: encoding.legal
        assert: not encoding.refused
        fails_as: A legal canvas was refused.
      - when: not encoding.legal
        assert: encoding.refused
        fails_as: A value {words(args.spoil)} the range of its type was not refused.

  - id: wire.sparse
    says: Courses and cliffs are native lists, when empty too.
    why: They are rare, and are drawn as lines at the screen's resolution.
    pass_needs:
      - {when: "any(list.items == 0 for list in canvas.lists.values())", about: an empty list}
      - {when: "any(list.items > 0 for list in canvas.lists.values())", about: a canvas with courses or cliffs}
    checks:
      - for: {key: canvas.lists}
        assert: native(canvas.lists[key])
        fails_as: >-
          In the reply, {words(key)} is {words('a list of bin' if canvas.lists[key].bin_items else canvas.lists[key].sent_as)},
          not a list of native values.
      - for: {key: canvas.lists}
        when: op == 'encode' and native(canvas.lists[key])
        assert: canvas.lists[key].items == args[key] and canvas.lists[key].lacks == null
        fails_as: The reply's {words(key)} are not the {plural(args[key], 'item')} that the encoder was given.

  - id: wire.step_zero
    says: Step 0 uses the same request and reply as the others.
    why: Otherwise the client has to speak two protocols on one ladder.
    uses: [handle, settle]
    pass_needs: [{when: len(next.forms) == 2, about: a canvas of step 0 and one of another step}]
    checks:
      - when: frame.kind == 'good' and frame.step == 0
        assert: was_served
        fails_as: *what_happened
      - when: answered_in_full and len(next.forms) == 2
        assert: form.step_zero == form.others
        fails_as: Step 0 is not answered in the same form as the other steps.

  - id: wire.legacy
    says: Legacy replies are the same bytes with and without step traffic in between.
    why: The old viewer goes on using them until it is retired.
    uses: [handle]
    pass_needs: *canvas_served
    when: good_older_frame and step_traffic and legacy.alone != null and (legacy.alone or legacy.mixed)
    assert: legacy.mixed == legacy.alone
    fails_as: The same older frame got another reply once step requests had been sent.

scenarios:
  - name: six-shapes
    example:
      - for: {shape: [inputs, atlas, star_map, city_names, browse], reverse: [false, true]}
        do: [older: {shape: =shape, reverse: =reverse, wide: =reverse}]
      - for: {step: range(len(spacings))}
        do: [poll: {step: =step, x: "=-3 * spacings[step]", y: "=2 * spacings[step]", reverse: =step % 2 == 1}]
      - poll: {wide: true}
      - poll: {width: =max_width, height: 1}
      - poll: {width: 1, height: =max_height}
      - poll: {step: =len(spacings)}
      - poll: {body: no such body}

  - name: every-marker
    about: All 256 combinations of absent, true, false and nil.
    sweep:
      - for:
          a: &four [absent, "true", "false", nil]
          b: *four
          c: *four
          d: *four
        do: [markers: {star_map: =a, city_names: =b, browse: =c, step_canvas: =d}]

  - name: lone-markers
    about: Each marker alone, with each value that a careless decoder takes for true or for absent.
    example:
      - for: {value: ["false", nil, one, text, map], legacy_keys: [false, true]}
        do:
          - markers: {star_map: =value, legacy_keys: =legacy_keys}
          - markers: {city_names: =value, legacy_keys: =legacy_keys}
          - markers: {browse: =value, legacy_keys: =legacy_keys}
          - markers: {step_canvas: =value, legacy_keys: =legacy_keys}

  - name: bad-frames
    about: Each kind of bad frame, between good ones.
    example:
      - older
      - for:
          key: [body_id, step_index, center, extent, min_wl_m]
          how: [missing, nil, wrong_type, boolean, fraction, too_small, too_large, short, long]
        do: [malformed: {key: =key, how: =how, legacy_keys: "=how in ['missing', 'nil']"}]
      - for: {key: [center, extent], how: [nil, wrong_type, boolean, fraction, too_small, too_large]}
        do: [malformed: {key: =key, how: =how, first: true}]
      - older
      - for: {shape: [star_map, city_names, browse]}
        do: [stripped: {shape: =shape}]
      - for: {kind: [nil, boolean, integer, float, text, bin, ext, reserved]}
        do: [scalar: {kind: =kind}, older]
      - for:
          shape: [step_canvas, atlas, inputs, star_map, city_names, browse]
          how: [cut, trailing_nil, trailing_rubbish, twice]
        do: [broken: {shape: =shape, how: =how, at: 9}, older]
      - request
      - for: {how: [wide, tall, wraps_16_bits, largest_u32]}
        do: [oversized: {how: =how}, request]

  - name: every-cut
    about: A step request cut at every length.
    sweep:
      - for: {at: "range(70 + len(inputs.bodies[0]))"}
        do: [broken: {at: =at}]
      - poll

  - name: far-centres
    about: Centres that a 32-bit integer or a double cannot hold, in the first reply and in the last.
    example:
      - for: {x: [2147483648, 4294967297, 9007199254740993, 9223372036854775807]}
        do: [request: &far {step: =len(spacings) - 1, x: =x, y: =-x - 1}, settle, poll: *far]

  - name: integer-widths
    about: Both sides of every width that MessagePack has for an integer or a text, in a request and in a Ready reply.
    example:
      - for: {bits: [5, 7, 8, 15, 16, 31, 32, 63], at: "[pow(2, bits) - 1, min(pow(2, bits), pow(2, 63) - 1)]"}
        do:
          - request: &edge {step: "=min(at, 4294967295)", x: =at, y: =-at - 1}
          - request: {step: =len(spacings) - 1, x: =-at - 1, y: =at}
          - {if: "'packing' in capabilities", do: [encode: {<<: *edge, width: 1, height: 1}]}
      - for: {length: [31, 32, 255, 256]}
        do: [request: {body: "=repeated('b', length)"}]

  - name: extents
    about: One place at several extents, which a cache must tell apart, with sides that a byte cannot hold.
    example:
      - for: {extent: [[3, 2], [2, 3], [6, 1], [259, 2], [3, 258], [3, 2]]}
        do: [poll: {width: "=extent[0]", height: "=extent[1]"}]

  - name: large-replies
    about: Lists of more than 15 and 255 items, and a PNG of more than 65,535 bytes.
    profiles: [ladder-b]
    example:
      - for: {count: [16, 257]}
        do: [encode: {width: 1, height: 1, courses: =count, cliffs: =count}]
      - encode: {width: 136, height: 128, fill: noise}

  - name: longest-lists
    effort: deep
    example: [encode: {width: 1, height: 1, courses: 65537, cliffs: 1025}]

  - name: long-session
    about: Many requests at once, and many bad frames in a row, must wear nothing out.
    profiles: [ladder-b]
    effort: normal
    example:
      - older
      - poll
      - for: {i: range(65)}
        do: [request: {step: =len(spacings) - 1, x: "=i * spacings[-1]", width: 1, height: 1}]
      - for: {i: [0, 64]}
        do: [poll: {step: =len(spacings) - 1, x: "=i * spacings[-1]", width: 1, height: 1}]
      - {repeat: 257, do: [broken: {at: 9}]}
      - {repeat: 257, do: [older]}
      - poll

  - name: failing-handlers
    about: Each handler throws once, and the same frame comes again.
    needs: [failing-handlers]
    for: {shape: [step_canvas, atlas, inputs, star_map, city_names, browse]}
    example:
      - failing: {shape: =shape}
      - {if: shape == 'step_canvas', do: [poll], else: [older: {shape: =shape}]}

  - name: far-steps
    about: Steps that are off the ladder, up to the end of their type. A narrower or signed integer cannot echo them.
    example:
      - for: {step: [256, 65536, 2147483648, 4294967295]}
        do: [poll: {step: =step}]

  - name: canvas-vectors
    about: The ends of each type, -1, 255 and 256, with lists that are empty and lists that are not.
    example:
      - encode: {width: 7, height: 3}
      - encode: {width: 1, height: 1, fill: lowest, courses: 1}
      - encode: {width: 1, height: 4, fill: highest, cliffs: 1}
      - encode: {width: 32, height: 9, fill: ramp, courses: 17, cliffs: 2, x: 9007199254740993, y: -9007199254740993}

  - name: illegal-values
    needs: [packing]
    example:
      - for: {field: range(len(field_types)), spoil: [above, below]}
        do: [encode: {width: 2, height: 1, field: =field, spoil: =spoil}]
      - encode

  - name: every-16-bit-value
    needs: [packing]
    effort: deep
    example:
      - encode: {width: 256, height: 256, fill: ramp}

  - name: legacy-twice
    example:
      - for: &shapes {shape: [atlas, inputs, star_map, city_names, browse, atlas]}
        do: [settle, older: {shape: =shape}]
      - restart
      - for: *shapes
        do:
          - request: &in_turn {step: "=0 if shape in ['atlas', 'star_map'] else 1"}
          - settle
          - request: *in_turn
          - older: {shape: =shape}

  - name: traffic
    property:
      older: 3
      request: 2
      poll: 1
      again: 2
      settle: 2
      encode: 2
      markers: 4
      malformed: 2
      stripped: 1
      broken: 2
      scalar: 1
      oversized: 1
      recover: 2
      twice: 1
      failing: 1
    cases: 20
    steps: 16

workloads:
  - name: encode
    size: canvas side in cells
    sizes: [32, 128, 256]
    timed: [encode: {width: =size, height: =size, fill: noise}]
    work: size * size
    unit: cell

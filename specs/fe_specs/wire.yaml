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
  encode:
    about: >-
      Encode the given canvas as a "Ready" reply, with the code that answers requests. The result is the frames, as for
      `handle`. The step's arguments are the recipe from which the harness makes the canvas.
    args:
      body: &body {type: string, maxLength: 300, readOnly: true, default: "=inputs.bodies[0]"}
      step: &step {type: integer, minimum: 0, maximum: 4294967295, default: 1}
      x: &metres {type: integer, minimum: -9223372036854775808, maximum: 9223372036854775807, default: 0}
      y: *metres
      width: {type: integer, minimum: 1, maximum: 1024, default: 5}
      height: {type: integer, minimum: 1, maximum: 1024, default: 3}
      fill: {enum: [edges, ramp, noise, lowest, highest], default: edges}
      start: {type: integer, minimum: 0, maximum: 4294967295, default: 0, description: Where the fill begins.}
      courses: &count {type: integer, minimum: 0, maximum: 100, default: 0}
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
    by: harness
    uses: [handle, settle]
    args: *request
  markers:
    about: >-
      Send a map with these markers and the other keys of their shapes. `legacy_keys` adds those of the legacy request,
      unless the frame is well formed.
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
    by: harness
    uses: [handle]
    args:
      key: {enum: [body_id, step_index, center, extent, min_wl_m], default: body_id}
      how: {enum: [missing, nil, wrong_type, boolean, fraction, too_small, too_large, short, long], default: missing}
      first: {type: boolean, default: false, description: "In a pair, spoils the first number alone."}
      legacy_keys: *legacy_keys
  stripped:
    about: Send an older shape's marker with the keys of the legacy request in place of its own.
    by: harness
    uses: [handle]
    args: {shape: {enum: [star_map, city_names, browse], default: star_map}}
  broken:
    about: Send a well-formed frame cut to `at` bytes, or with bytes after it. `at` wraps round.
    by: harness
    uses: [handle]
    args:
      shape: {enum: [step_canvas, atlas, inputs, star_map, city_names, browse], default: step_canvas}
      how: {enum: [cut, trailing_nil, trailing_rubbish, twice], default: cut}
      at: {type: integer, minimum: 0, maximum: 100000, default: 0}
  scalar:
    about: Send a frame that is neither a map nor an array.
    by: harness
    uses: [handle]
    args: {kind: {enum: [nil, boolean, integer, float, text, bin, ext, reserved], default: nil}}
  oversized:
    about: Poll with an extent that is wider than `max_width` or taller than `max_height`.
    by: harness
    uses: [handle, settle]
    args: {how: {enum: [wide, tall, wraps_16_bits, largest_u32], default: wide}}
  restart:
    about: Start a new instance.
    by: harness

effects:
  handler:
    about: >-
      An older shape's handler was called. The SDKs' handlers return the map {"answer": shape}, for the implementation
      to send back. An adapter may call the engine's real handlers and send their replies instead.
    fields: {shape: string}

patterns:
  recover: A good frame, a bad one and the good one again.
  twice: The same older frames on two new instances, the second time with step requests in between.

facts:
  frame:
    kind: >-
      What was sent: good, unservable (well formed, for a body, step or cutoff that was not declared), many_markers,
      untrue_marker, malformed, stripped, broken, scalar or oversized.
    shape: The shape that the frame has or claims, or null.
    step: The ladder step of a well-formed request, or null.
    in_range: Whether it is a good request whose cells are on the grid and within `range_m`.
    handlers: The older handlers that were called.
    reached: Those, or else ["step_canvas"] if a request was answered, or else nothing.
    refused: Whether the frame was refused, with no handler called.
    served_before: Whether the same frame reached its handler before a bad frame, and has not been sent since.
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
    missing: The keys that the canvas lacks, of width, height, the dense fields, courses and cliffs.
    dense_problems: For each dense field that is present, why it is not one PNG of the canvas's size sent as bin.
    sparse_problems: For each list that is present, why it is not a native list, or not the list that was given.
    features: How many courses and cliffs it has.
  pixels:
    problems: For each readable PNG, why its channels are not those of `packing`. Present if `encode` is implemented.
    compared: How many values were compared with those given to `encode`.
    wrong: How many differ.
    first_wrong: The field, the cell and both values of the first, or null.
  form:
    step_zero: How many messages carried the last canvas of step 0, whether they were replies, and the keys they lacked.
    others: The same for the last canvas of any other step.
  encoding:
    legal: Whether every value given to `encode` fits its type.
    refused: Whether it was refused or put off.
  legacy:
    alone: The replies, in hexadecimal, that an instance gave to this run of older frames with no step requests.
    mixed: The replies now, with step requests in between.

invariants:
  - id: wire.demux
    says: Each of the six shapes reaches its own handler.
    why: One channel carries them all, so a new shape must not capture an older one.
    uses: [handle, settle]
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
    pass_needs:
      - &marker_served
        when: frame.kind == 'good' and frame.shape not in ['atlas', 'inputs'] and frame.reached == [frame.shape] and not frame.refused
        about: a frame with one marker that was served
    when: frame.kind == 'many_markers'
    assert: frame.handlers == [] and frame.refused

  - id: wire.marker
    says: A lone marker that is not true is rejected.
    why: "A frame that says `browse: false` is neither a browse request nor a legacy one."
    uses: [handle]
    pass_needs: [*marker_served]
    when: frame.kind == 'untrue_marker'
    assert: frame.handlers == [] and frame.refused

  - id: wire.no_fallthrough
    says: A malformed marked frame is an error, never another shape.
    why: The legacy request has no marker, so a decoder that tries each shape in turn ends up there.
    uses: [handle]
    pass_needs: [*marker_served]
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
    checks:
      - when: frame.kind in ['broken', 'scalar', 'oversized']
        assert: frame.handlers == [] and frame.refused
      - when: frame.kind == 'malformed' and frame.handlers == [] and args.how != 'missing'
        assert: frame.refused
      - when: frame.served_before
        assert: frame.reached == [frame.shape] and not (frame.in_range and frame.refused)

  - id: wire.echo
    says: The reply echoes body, step and centre, beyond 2^53 too.
    why: The client tells a current reply from a stale one by nothing else.
    uses: [handle]
    pass_needs:
      - {when: "op in ['request', 'poll'] and abs(args.x) > 9007199254740992 and echo.got == echo.asked", about: a reply to a request beyond 2^53}
    assert: echo.got == echo.asked

  - id: wire.status
    says: There is a canvas exactly when the status is Ready.
    why: The client swaps its picture on Ready, and keeps it on anything else.
    uses: [handle]
    pass_needs:
      - &canvas_served {when: op != 'encode' and reply.has_canvas, about: a request that was served with a canvas}
    assert: reply.status in ['Ready', 'Pending', 'Error'] and reply.has_canvas == (reply.status == 'Ready')

  - id: wire.pending_ends
    says: Repeating a pending request reaches Ready or Error within 10 tries, settling between them.
    why: The client asks again for as long as it is told to wait.
    uses: [handle, settle]
    pass_needs: [{when: polling.tries > 1, about: a request that was pending}]
    when: polling.status != 'unreadable'
    assert: polling.status != 'Pending' and polling.tries <= pending_tries

  - id: wire.flat
    says: One dedicated message, with no wrapper, carries all nine fields.
    why: The fields come from one pass over the cells, and a client should never hold half a canvas.
    uses: [handle]
    pass_needs: [*canvas_served]
    checks:
      - assert: answer.messages == 1 and answer.problem == null
      - assert: canvas.missing == []

  - id: wire.dense
    says: Each dense field is one PNG of the canvas's size, sent as bin.
    why: Bytes that are written as an array of integers take half as much room again, and decode far more slowly.
    uses: [handle]
    pass_needs: [*canvas_served]
    assert: canvas.dense_problems == []

  - id: wire.lossless
    says: Every legal value survives in 8-bit channels, and an illegal one is an error.
    why: Some engines drop the low byte of a 16-bit sample, and a cast turns settlement 256 into none.
    needs: [packing]
    uses: [encode]
    pass_needs:
      - {when: pixels.compared > 0, about: values that were read back}
      - {when: not encoding.legal, about: a value that does not fit}
    checks:
      - assert: pixels.problems == []
      - when: pixels.compared > 0
        assert: pixels.wrong == 0
      - assert: encoding.refused == (not encoding.legal)

  - id: wire.sparse
    says: Courses and cliffs are native lists, when empty too.
    why: They are rare, and are drawn as lines at the screen's resolution.
    pass_needs:
      - {when: canvas.features == 0, about: a canvas with no courses and no cliffs}
      - {when: canvas.features > 0, about: a canvas with courses or cliffs}
    assert: canvas.sparse_problems == []

  - id: wire.step_zero
    says: Step 0 uses the same request and reply as the others.
    why: Otherwise the client has to speak two protocols on one ladder.
    uses: [handle, settle]
    pass_needs: [{when: form.step_zero == form.others, about: a canvas of step 0 and one of another step}]
    checks:
      - when: frame.kind == 'good' and frame.step == 0
        assert: frame.reached == ['step_canvas'] and not (frame.in_range and frame.refused)
      - assert: form.step_zero == form.others

  - id: wire.legacy
    says: Legacy replies are the same bytes with and without step traffic in between.
    why: The old viewer goes on using them until it is retired.
    uses: [handle]
    pass_needs: [*canvas_served]
    assert: legacy.mixed == legacy.alone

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
      request: 4
      poll: 2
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
    cases: 20
    steps: 16

workloads:
  - name: encode
    size: canvas side in cells
    sizes: [32, 128, 256]
    timed: [encode: {width: =size, height: =size, fill: noise}]
    work: size * size
    unit: cell

format: 1
suite: atlas
about: >-
  The client that shows a canvas. It asks a server for the canvas of the current view, colours one field of it into a
  surface, and draws that with the canvas's courses and cliffs on top. The harness plays the server. The host has the
  outgoing requests, a virtual clock with timers, surfaces, a screen, and a layer of lines above the screen.


  The screen and the lines are empty at the start of each frame, so a frame draws all that is to be seen. Row 0 of a
  canvas is drawn at the top, and y grows downward. Cell (i, j) of a canvas of w by h cells is the ground at
  `center + (i - floor(w/2), j - floor(h/2)) * spacing`, in metres. A view is [body, step, x, y], with the canvas's
  centre in metres.
observer: atlas
include: [ladder]

params:
  viewport:
    type: array
    items: {type: integer, minimum: 64, maximum: 16384}
    minItems: 2
    maxItems: 2
    default: [128, 72]
    about: The screen's width and height in pixels. It is small because every pixel passes through the harness.
  pixels_first: {type: number, minimum: 1, maximum: 16, default: 5, about: The most pixels per cell at step 0.}
  pixels_between: {type: number, minimum: 1, maximum: 16, default: 1, about: The most at the steps between.}
  pixels_last: {type: number, minimum: 1, maximum: 16, default: 10, about: The most at the deepest step.}
  pixels_least: {type: number, exclusiveMinimum: 0, maximum: 1, default: 1, about: The fewest at any step.}
  edge_cells:
    type: number
    minimum: 0
    default: 2
    about: How many cells of a screen's edge may be bare, so that a canvas can be centred on a spot between its cells.
  palettes:
    type: object
    minProperties: 1
    additionalProperties:
      type: object
      required: [type, low, band, colors]
      additionalProperties: false
      properties:
        type: {enum: [u8, u16, i16, u32, i32]}
        low: {type: integer}
        band: {type: integer, minimum: 1}
        colors: {type: array, minItems: 2, maxItems: 65536, items: {type: string, pattern: "^#[0-9a-fA-F]{6}$"}}
    default:
      morphology:
        type: u8
        low: 0
        band: 1
        colors: ["#16365c", "#3c78a8", "#e2d3a0", "#8fb56a", "#6d9450", "#b0a070", "#8a7458", "#6b625c", "#f2f2f2"]
      elev_q:
        type: u8
        low: 0
        band: 16
        colors:
          ["#0b1f3f", "#102c54", "#173c6b", "#205083", "#2f6a9e", "#4f90bd", "#5e9c58", "#7fae62",
           "#a7bd72", "#c9c283", "#bfa46e", "#a58459", "#8b6b50", "#968579", "#c4bdb8", "#ffffff"]
      temp_dc:
        type: i16
        low: -400
        band: 100
        colors: ["#253494", "#2c6fb3", "#5aa5d0", "#b5dbe9", "#fdf0b8", "#fdbf6f", "#ef7b45", "#b8202a"]
      moisture_q:
        type: u8
        low: 0
        band: 43
        colors: ["#a6611a", "#d2ad6b", "#efe3c2", "#b9e0d8", "#5ab4ac", "#01665e"]
      vegetation:
        type: u8
        low: 0
        band: 1
        colors: ["#4a5560", "#d8c690", "#b3b89a", "#a9c46c", "#7fa653", "#4f8a45", "#2f6b45", "#14502a"]
      glaciation: {type: u8, low: 0, band: 64, colors: ["#50555a", "#8fa9bd", "#c9e0ef", "#fafdff"]}
      settlement_id: {type: u32, low: 0, band: 1, colors: ["#30343a", "#ffb000"]}
    about: >-
      Each dense field's type and colours. A value's colour is number floor((value - low) / band), counted from 0, or
      the nearer end of the list where there is no such colour. Colours are opaque, and at least two must differ.
  first_field: {type: string, default: elev_q, about: The field that is shown until a step chooses another.}
  retry_min_ms:
    type: integer
    minimum: 0
    default: 50
    about: The least time from a request that was answered "Pending" to its repeat.
  retry_max_ms:
    type: integer
    minimum: 1
    maximum: 600000
    default: 5000
    about: The most time from the first frame after "Pending" to the repeat.
  react_ms:
    type: integer
    minimum: 0
    maximum: 600000
    default: 1000
    about: >-
      How long the client may put off a request, a swap or a change of field, from the first frame after its cause. The
      time for the last two starts again whenever there is something new to colour.
  react_frames: {type: integer, minimum: 1, maximum: 1000, default: 8, about: How many frames it then has to do it.}
  line_frames: {type: integer, minimum: 0, maximum: 1000, default: 2, about: How many frames the lines may lag.}
  line_cells:
    type: number
    exclusiveMinimum: 0
    default: 1
    about: How far a line may be from its place, in cells, plus one pixel. A cell's corner or its centre will both do.
  memory_canvases:
    type: integer
    minimum: 1
    maximum: 1000
    default: 32
    about: The most live surfaces, in canvases as large as the largest that was asked for, or as the viewport.
  request_factor: {type: number, minimum: 1, default: 4, about: How many times the cells that it shows a canvas may have.}
  request_margin: {type: number, minimum: 0, default: 4, about: The cells beyond each edge of the screen that count as shown.}

capabilities:
  resize: {about: The viewport can be given another size before the first `go`.}

inputs:
  range_m:
    type: integer
    minimum: 16777216
    maximum: 1125899906842624
    default: 1099511627776
    about: How far a view can be from the origin each way, in metres.

operations:
  resize:
    about: Give the viewport this size in pixels, in place of the param's. It comes only before the first `go`.
    needs: [resize]
    args:
      width: &pixels {type: integer, minimum: 64, maximum: 16384, default: 64}
      height: *pixels
    requires: view == null
    draw: {width: "between(64, 100)", height: "between(64, 100)"}
    told_as: The viewport is {words(args.width)}x{words(args.height)} pixels.
    then: {screen_size: "[args.width, args.height]"}
  go:
    about: Look at this body and ladder step, centred on this spot in metres, which need not be on the step's grid.
    args:
      body: {type: string, minLength: 1, maxLength: 64, readOnly: true, default: earth}
      step: {type: integer, minimum: 0, maximum: 15, default: 0}
      x: &metres {type: number, minimum: -1125899906842624, maximum: 1125899906842624, default: 0}
      y: *metres
    requires: args.step <= deepest and max(abs(args.x), abs(args.y)) <= inputs.range_m
    draw: {body: pick(bodies), step: "between(0, deepest)", x: some_metres(args.step), y: some_metres(args.step)}
    told_as: The player goes to {named([args.body, args.step, args.x, args.y])}.
    then:
      view: view_now
      recent_spots: recent_spots[-2:] + [args]
      asked: false
      answers: []
      status: statuses.get(str(view_now))
      due_since: null
      due_late: 0
      swap_owed: false
      retrying: statuses.get(str(view_now)) == 'Error' and last_asked != view_now
      may_show: may_show + returned_to
  show:
    about: Choose the field to show, one of those in `palettes`.
    args: {field: {type: string, readOnly: true}}
    requires: args.field in palettes
    draw: {field: pick(sorted(palettes))}
    told_as: The player chooses {words(args.field)}.
    then: {fields: "fields + [args.field]"}
  wait:
    about: Advance the clock, firing each timer at its own time, up to and including the end.
    args: {ms: {type: integer, minimum: 0, maximum: 10000000}}
    draw:
      ms: >-
        max(pick([retry_min_ms, retry_max_ms, react_ms]) + between(-1, 1), 0) if edge()
        else pick([1, 16, 16, 100, 400, 2000])
    told_as: "{args.ms} ms pass."
    then: {now: now + args.ms}
  frame:
    about: >-
      Run and draw one frame. The clock does not move. A client that colours on other threads lets them finish first.
    told_as: A frame {words('shows ' + named(source.canvas.view) if has(source) else 'is drawn')}.
  deliver:
    about: >-
      Answer an unanswered request, counting back from the newest and wrapping round. With none, nothing is sent.
    by: harness
    uses: [receive]
    args:
      back: {type: integer, minimum: 0, maximum: 1000, default: 0}
      status: {enum: [Ready, Pending, Error], default: Ready}
    # A larger canvas would take the shrinker's whole time to send.
    requires: args.status != 'Ready' or screen_size == viewport or screen_size[0] * screen_size[1] <= 1920 * 1080
    draw:
      back: pick([0, 0, 0, 1, 2])
      status: "'Ready' if chance(0.6) else pick(['Pending', 'Pending', 'Error'])"
    told_as: >-
      {words('The server answers ' + reply.status + ' for ' + named(reply.view) if has(reply) else 'No request is waiting')}.
      {words('The player is elsewhere by now.' if has(reply) and reply.view != view else '')}
  receive:
    about: A reply arrives, already decoded. It echoes its request, and the same request always has the same canvas.
    by: driver
    sends:
      body_id: {type: string}
      step_index: {type: number}
      center: {type: array, items: {type: number}, description: "[x, y]. A double holds them exactly."}
      status: {enum: [Ready, Pending, Error]}
      canvas:
        type: [object, "null"]
        description: Null unless the status is Ready. It has the extent that was asked for.
        properties:
          width: {type: integer}
          height: {type: integer}
          fields:
            type: object
            additionalProperties: {type: string}
            description: For each palette, Base64 of the values row by row, little-endian, in the palette's type.
          courses: &lines
            type: array
            description: 'Each is {"id": a number, "points": [[x, y], ...]}, in whole metres.'
          cliffs: *lines

effects:
  request:
    about: A request was sent for a canvas of `width` by `height` cells, centred on (x, y) in metres.
    fields: {time: number, body_id: string, step_index: number, x: number, y: number, width: number, height: number}
  surface:
    about: A transparent surface was made, of 1 to 16,384 pixels each way. The host picks an id that is not in use.
    fields: {id: integer, width: integer, height: integer}
  upload:
    about: Pixels replaced a rectangle that lies inside a surface. They are Base64 of RGBA bytes, row by row.
    fields: {id: integer, x: integer, y: integer, width: integer, height: integer, pixels: string}
  free:
    about: A surface was destroyed. A blit from it draws nothing.
    fields: {id: integer}
  blit:
    about: >-
      A rectangle inside a surface was scaled, with no smoothing, to a rectangle of the screen, which may overhang it.
      Pixels with alpha 0 draw nothing. It counts only in a `frame`.
    fields:
      id: integer
      from_x: integer
      from_y: integer
      from_width: integer
      from_height: integer
      x: number
      y: number
      width: number
      height: number
  polyline:
    about: >-
      A line of the kind "course" or "cliff" was drawn through the screen's points x0, y0, x1, y1 and so on. It counts
      only in a `frame`.
    fields: {kind: string, points: numbers}

facts:
  requests:
    sent: This step's requests, each with its `view`, its `extent` in cells, and the `viewport` at the time.
    viewport: The viewport's width and height.
  retry:
    gap_ms: >-
      The shortest time from a request for the player's view that was answered "Pending" to a repeat of it in this
      step. The first request after a `go` is no repeat.
  reply:
    view: The view of the request that this step answered.
    status: Ready, Pending or Error.
    canvas: The `view` and `extent` of the canvas that was sent, or null.
  unanswered:
    views: In a frame, the views that have a request waiting.
    from_before: Whether one of those requests was sent before the last `go`.
  uploads:
    pixels: The pixels uploaded in the case so far. Present in a step that uploads.
    largest: The most pixels in one upload of this step.
    largest_yet: The most in one upload of the case so far.
  surfaces:
    peak_pixels: The most pixels in live surfaces at any moment of this step. Present in a step that makes one.
  screen:
    blank: Whether the frame shows no terrain. Present once a frame has shown some.
    mixed: Whether it shows parts of several canvases, or of several fields.
    holes: Cells of the canvas that lie on the screen and are not drawn.
  picture:
    wrong_cells: Cells on the screen whose colour is not their value's, in the canvas and field that fit best.
  source:
    canvas: The `view` and `extent` of the canvas on the screen. Present when nine cells in ten agree with one.
    field: The field that it is coloured by.
    pixels_per_cell: How many uploaded pixels each cell has along a side.
  layout:
    ratio: The screen pixels per cell, across and down. Present when the canvas of the player's view is shown.
    corner: Where its top left corner is on the screen.
  lines:
    due: For each of the canvas's lines, the farthest that it is from a drawn one of its kind, in cells, less a pixel.
    drawn: The same for each drawn line, from the canvas's.

state:
  now: {initial: 0, about: The time in milliseconds.}
  screen_size: {initial: =viewport, about: The viewport's width and height.}
  view: {initial: null, about: The player's view.}
  recent_spots: {initial: [], about: The arguments of the last three `go` steps.}

  asked: {initial: false, about: Whether the view was requested since the last `go`.}
  answers: {initial: [], about: The statuses of the replies for the view since then.}
  status: {initial: null, about: "The status of the last reply for the view, however long ago."}
  statuses: {initial: {}, about: The same for every view.}
  current_request:
    initial: []
    about: The views that the client's current request may name, since it may put off the request for a new view.
  last_asked: {initial: null, about: The last view that was requested while the player was at it.}
  retrying: {initial: false, about: "Whether the player has come back, from another request, to a view that had failed."}
  largest_asked: {initial: 0, about: The most cells in a request.}
  due_since: {initial: null, about: The time of the first frame at which a request or a repeat was due.}
  due_late: {initial: 0, about: How many frames it has been due for after react_ms.}

  arrived: {initial: [], about: "Every canvas that has come, the newest last."}
  may_show: {initial: [], about: "The canvases that may be swapped in, oldest first."}
  shown: {initial: null, about: The canvas that was last seen on the screen.}
  swaps: {initial: 0, about: How many times the canvas on the screen has changed.}
  swap_owed: {initial: false, about: Whether the view's canvas has come in answer to its request.}
  fields: {initial: [=first_field], about: "The field that was last seen on the screen, and those chosen since."}
  work_since: {initial: null, about: The time of the first frame after there was something new to colour.}
  work_late: {initial: 0, about: How many frames have come react_ms or more after that.}
  lines_late: {initial: 0, about: "How many frames have lacked a line since then, or since the last swap."}
  colourings: {initial: 0, about: How often there has been cause to colour a canvas.}
  coloured_cells: {initial: 0, about: The cells of those canvases together.}

  last_reply: {initial: null, about: The status of the last reply for any view.}
  had_late_reply: {initial: false, about: Whether a canvas has come for a view that the player had left.}

define:
  deepest: len(spacings) - 1
  largest_extent: "[max_width, max_height]"
  most_pixels(step): pixels_first if step == 0 else pixels_last if step == deepest else pixels_between
  floored(metres, step): floor(metres) // spacings[step] * spacings[step]
  on_ladder(step): step in range(len(spacings))
  on_grid(step, x, y): on_ladder(step) and x % spacings[int(step)] == 0 and y % spacings[int(step)] == 0
  cells(canvas): canvas.extent[0] * canvas.extent[1]
  direction(axis): words(['across', 'down'][axis])
  named(it): words(it[0] + ', step ' + str(it[1]) + ', at (' + str(it[2]) + ', ' + str(it[3]) + ')')

  view_now:
    is: "[args.body, args.step, floored(args.x, args.step), floored(args.y, args.step)] if op == 'go' else view"
    about: The view that this step's requests are held to.
  requested: "[request.view for request in requests.sent] if has(requests) else []"
  request_owed:
    is: not asked and view != null and status in [null, 'Ready'] and 'Error' not in answers
    about: A client may leave a pending view to the timer that it has already set. A failed one is `retry_owed`.
  repeat_owed: status == 'Pending' and 'Error' not in answers and not (asked and 'Ready' in answers)
  retry_owed: retrying and not asked and answers == []
  need_not_ask:
    is: has(layout) or view in unanswered.views or unanswered.from_before
    about: A client need not ask for what it shows or is waiting for, and may keep one request in flight at a time.
  legible:
    is: op == 'frame' and (has(source) or not has(screen) or screen.blank)
    about: A frame that is blank, or shows a canvas that can be told. No deadline is held against any other.
  started(time): now if time == null else time
  late_frames(since, before): before + int(now - started(since) >= react_ms)

  returned_to: "[canvas for canvas in arrived if canvas.view == view_now]"
  in_use: "[canvas for canvas in arrived if canvas in may_show or canvas in [shown, arrived[-1]]]"
  delivered: "[reply.canvas] if has(reply) and reply.canvas != null else []"
  to_colour:
    is: returned_to if op == 'go' else in_use if op == 'show' else delivered
    about: What this step gives cause to colour. A client may keep a canvas, and colour it when the player returns.
  swapping: has(source) and source.canvas != shown
  uploads.cells: max([0] + [cells(canvas) for canvas in next.arrived])
  uploads.allowed:
    is: next.coloured_cells if uploads.largest_yet <= uploads.cells else next.colourings * uploads.largest_yet
    about: An upload that is larger than any canvas breaks atlas.per_cell, and is not also counted as several.
  spanned(axis): source.canvas.extent[axis] * layout.ratio[axis]
  bare_cells(axis): >-
    round(max(layout.corner[axis], screen_size[axis] - layout.corner[axis] - spanned(axis)) / layout.ratio[axis], 3)
  short_pixels(axis): round(screen_size[axis] - spanned(axis), 2)
  cells_shown(axis): >-
    (min(layout.corner[axis] + spanned(axis), screen_size[axis]) - max(layout.corner[axis], 0)) / layout.ratio[axis]
  canvas_pixels:
    is: max(next.largest_asked, screen_size[0] * screen_size[1])
    about: A client may keep surfaces of the viewport's size, however small the canvases of this step are.
  coverable_axes: "[axis for axis in [0, 1] if source.canvas.extent[axis] < largest_extent[axis]]"
  lacks_a_line: max(lines.due or [0]) > line_cells
  lines.missing: len([distance for distance in lines.due if distance > line_cells])
  lines.stray: len([distance for distance in lines.drawn if distance > line_cells])

  # Two differ only in case, and one is the start of another.
  bodies: [earth, Earth, earth2, mars]
  boundary(step): pick([0, 0, spacings[step], pow(2, 24), pow(2, 31), pow(2, 32), inputs.range_m]) * pick([-1, 1])
  some_metres(step): >-
    min(max(boundary(step) + pick([-1, -0.5, 0, 0.5, 1]), -inputs.range_m), inputs.range_m) if edge()
    else between(-3 * spacings[step], 3 * spacings[step])
  some_spot: pick(recent_spots) if recent_spots != [] and chance(0.3) else draw('go')
  next_cell(metres, step): metres + (-spacings[step] if metres > 0 else spacings[step])

  # For specs that extend this one.
  requests.off_grid: "[it.view[1:] for it in requests.sent if not on_grid(it.view[1], it.view[2], it.view[3])]"
  requests.extents: >-
    [it.extent + [round(side * most_pixels(it.view[1]), 6) for side in it.extent]
    for it in requests.sent if on_ladder(it.view[1])]
  asking.view: view
  asking.overdue_frames: next.due_late if request_owed else 0
  pending.unasked_ms: now - next.due_since if op == 'frame' and repeat_owed and next.due_since != null else 0
  arrival.overdue_frames: next.work_late if legible and swap_owed and not has(layout) else 0
  picture.field_overdue_frames: 0 if source.field == fields[-1] else next.work_late
  screen.after_error: last_reply == 'Error'
  source.shown: source.canvas.view
  source.current: view
  source.stale: source.canvas != shown and source.canvas not in may_show
  layout.most: most_pixels(source.canvas.view[1])
  layout.bare_cells: max([0] + [bare_cells(axis) for axis in coverable_axes])
  layout.short_pixels: max([0] + [short_pixels(axis) for axis in coverable_axes])
  lines.missing_frames: next.lines_late if lines.missing > 0 else 0

then:
  # Until the client asks for the player's view, the answer to any request that it has made is not stale to it.
  - when: op == 'go' or (has(requests) and not asked)
    set: {current_request: "current_request + [view_now] + requested"}
  - when: view_now in [request.view for request in requests.sent]
    set: {current_request: "[view_now]", asked: true, last_asked: view_now}
  - set: {largest_asked: "max([largest_asked] + [cells(request) for request in requests.sent])"}

  - when: reply.status != null
    set: {"statuses[str(reply.view)]": reply.status, last_reply: reply.status}
  - when: reply.view == view
    set: {answers: "answers + [reply.status]", status: reply.status, due_since: null, due_late: 0}
  - when: reply.status == 'Ready'
    set:
      arrived: without(arrived, reply.canvas) + [reply.canvas]
      may_show: may_show + [reply.canvas] if reply.view in current_request else may_show
      swap_owed: swap_owed or (reply.view == view and asked and 'Error' not in answers)
      had_late_reply: had_late_reply or reply.view != view

  # A client that spreads its work over frames may start it again, so whatever is owed is then due later.
  - when: op == 'show' or (op != 'frame' and to_colour != [])
    set:
      colourings: colourings + len(to_colour)
      coloured_cells: coloured_cells + sum([cells(canvas) for canvas in to_colour])
      work_since: null
      work_late: 0
      lines_late: 0

  # Each time starts at a frame, since a client may do all of its work in frames.
  - when: op == 'frame' and work_late < react_frames
    set: {work_since: started(work_since), work_late: "late_frames(work_since, work_late)"}
  - when: (request_owed or repeat_owed or retry_owed) and legible
    set:
      due_since: null if need_not_ask else started(due_since)
      due_late: 0 if need_not_ask else late_frames(due_since, due_late)

  - when: source.canvas != shown
    set: {shown: source.canvas, swaps: swaps + 1, lines_late: 0}
  - when: source.canvas != shown and source.canvas in may_show
    set:
      may_show: >-
        [canvas for place, canvas in enumerate(may_show)
        if place >= may_show.index(source.canvas) or canvas.view in current_request]
  - when: source.field != fields[0] and source.field in fields
    set: {fields: "fields[fields.index(source.field):]"}
  - when: lacks_a_line
    set: {lines_late: 1 if swapping else lines_late + 1}

invariants:
  - id: atlas.colors
    says: Each cell shown is uploaded and drawn with its value's colour.
    why: The colours are all that the player learns of the data.
    uses: [go, show, wait, frame, deliver]
    pass_needs:
      - &recoloured
        when: source.canvas == shown and source.field != fields[0] and source.field in fields
        about: a canvas on the screen that changed to another field
    checks:
      - assert: picture.wrong_cells == 0
        fails_as: "{plural(picture.wrong_cells, 'cell has', 'cells have')} the wrong colour for {words(fields[-1])}."
      - assert: source.field in fields
        fails_as: The screen shows {words(source.field)}, and the player has chosen {words(fields[-1])}.
      - when: source.field != fields[-1]
        assert: next.work_late < react_frames
        fails_as: >-
          The player chose {words(fields[-1])} {now - next.work_since} ms ago, and the screen still shows
          {words(source.field)}.

  - id: atlas.once
    says: Pixels are uploaded at most once per arrival or change of field.
    why: Colouring a canvas takes longer than a whole frame may.
    uses: [go, show, frame, deliver]
    pass_needs:
      - *recoloured
      - &swapped {when: "source.canvas != shown and shown != null", about: a canvas that took another's place on the screen}
    assert: uploads.pixels <= uploads.allowed
    fails_as: >-
      It has uploaded {uploads.pixels} pixels, where {uploads.allowed} would do for
      {plural(next.colourings, 'arrival or change of field', 'arrivals and changes of field')}.

  - id: atlas.per_cell
    says: The upload has one pixel per cell, whatever the display ratio.
    why: At 10 pixels per cell, colouring at the screen's size is a hundred times the work for the same picture.
    uses: [go, frame, deliver]
    pass_needs: &each_ratio
      - {when: "has(layout) and view[1] == 0", about: a canvas of step 0 on the screen}
      - {when: "has(layout) and (0 < view[1] < deepest or deepest == 1)", about: a canvas of a step between on the screen}
      - {when: "has(layout) and view[1] == deepest", about: a canvas of the deepest step on the screen}
    checks:
      - assert: source.pixels_per_cell == 1
        fails_as: Each cell was uploaded as {source.pixels_per_cell}x{source.pixels_per_cell} pixels, not as one.
      - when: uploads.cells > 0
        assert: uploads.largest <= uploads.cells
        fails_as: "{uploads.largest} pixels were uploaded for at most {uploads.cells} cells."

  - id: atlas.ratio
    says: Each step is drawn within its pixels per cell.
    why: A canvas that is magnified further shows blocks where the ladder has a finer step.
    uses: [go, frame, deliver]
    pass_needs: *each_ratio
    checks:
      - assert: max(layout.ratio) <= most_pixels(view[1])
        fails_as: A cell is drawn {max(layout.ratio)} pixels large, and step {view[1]} allows {most_pixels(view[1])}.
      - assert: min(layout.ratio) >= pixels_least
        fails_as: A cell is drawn {min(layout.ratio)} pixels large, and the least is {pixels_least}.

  - id: atlas.extent
    says: A request covers the viewport as far as the largest extent allows, and never exceeds that.
    why: Too small a canvas leaves a bare border, and the server refuses one that is too large.
    uses: [go, frame, deliver]
    pass_needs:
      - {when: has(layout), about: the canvas of the player's view on the screen}
      - when: any(request.extent[axis] >= largest_extent[axis] for request in requests.sent for axis in [0, 1])
        about: a viewport that needs the largest extent (claim the capability resize)
    checks:
      - for: {request: requests.sent, axis: [0, 1]}
        assert: 1 <= request.extent[axis] <= largest_extent[axis] and request.extent[axis] % 1 == 0
        fails_as: >-
          It asked for {request.extent[axis]} cells {direction(axis)}, and may ask for a whole number from 1 to
          {largest_extent[axis]}.
      - for: {request: requests.sent, axis: [0, 1]}
        when: on_ladder(request.view[1]) and request.extent[axis] < largest_extent[axis]
        assert: round(request.extent[axis] * most_pixels(request.view[1]), 6) >= request.viewport[axis]
        fails_as: >-
          It asked for {request.extent[axis]} cells {direction(axis)}, which cover
          {request.extent[axis] * most_pixels(request.view[1])} of the viewport's {request.viewport[axis]} pixels.
      - for: {axis: coverable_axes}
        assert: short_pixels(axis) <= 0 and bare_cells(axis) <= edge_cells
        fails_as: >-
          The canvas is drawn from pixel {layout.corner[axis]} to {layout.corner[axis] + spanned(axis)}
          {direction(axis)}, which leaves part of the viewport's {screen_size[axis]} bare.

  - id: atlas.snap
    says: A request names a step, and its centre is the view's, floored to that step's grid, negative ones too.
    why: Only centres on the grid can be cached, and truncating makes the cells at zero twice as wide.
    uses: [go, wait, frame]
    checks:
      - for: {request: requests.sent}
        assert: on_grid(request.view[1], request.view[2], request.view[3])
        fails_as: It asked for {named(request.view)}, which is not on the ladder's grid.
      - when: request_owed and legible
        assert: next.due_late < react_frames
        fails_as: In {now - next.due_since} ms it never asked for {named(view)}.

  - id: atlas.hold_swap
    says: The old canvas stays until the new one is whole. No frame is blank or mixed.
    why: A canvas can take two seconds to come, and the player needs a map in the meantime.
    uses: [go, show, frame, deliver]
    pass_needs: [*recoloured, *swapped]
    checks:
      - {assert: not screen.blank, fails_as: "The old canvas is gone, and the screen is blank."}
      - {assert: not screen.mixed, fails_as: This frame shows parts of two different pictures.}
      - assert: screen.holes == 0
        fails_as: "{plural(screen.holes, 'cell is', 'cells are')} missing from the canvas."

  - id: atlas.stale_guard
    says: A reply whose body, step or centre differs from the current request's is never shown; a matching one is.
    why: Replies come late and out of order when the player zooms quickly.
    uses: [go, wait, frame, deliver]
    pass_needs:
      - *swapped
      - when: has(source) and had_late_reply
        about: a canvas on the screen after a reply for a view that the player had left
    checks:
      - when: source.canvas != shown
        assert: source.canvas in may_show
        fails_as: It shows {named(source.canvas.view)}, and the player is at {named(view)}.
      - when: swap_owed and legible
        assert: has(layout) or next.work_late < react_frames
        fails_as: The canvas for {named(view)} came {now - next.work_since} ms ago, and is still not shown.

  - id: atlas.pending
    says: Pending is asked again, no sooner than 50 ms and no later than 5 s. Error keeps the old canvas.
    why: The server sends nothing unasked, and a request in every frame slows the work that is being waited for.
    uses: [go, wait, frame, deliver]
    pass_needs:
      - {when: has(retry), about: a request that was repeated after Pending}
      - {when: has(screen) and 'Error' in answers, about: an error while a canvas was on the screen}
    checks:
      - assert: retry.gap_ms >= retry_min_ms
        fails_as: After Pending it asked again within {retry.gap_ms} ms. The least is {retry_min_ms}.
      - when: repeat_owed and legible and next.due_since != null
        assert: now - next.due_since < retry_max_ms
        fails_as: "{now - next.due_since} ms after Pending, it has not asked again."
      - when: last_reply == 'Error'
        assert: not screen.blank
        fails_as: After an error the old canvas is gone, and the screen is blank.

  - id: atlas.retry
    says: A view that ended in Error is asked for again when the player comes back to it.
    why: A server that was busy for a moment would otherwise leave a hole in the map for the rest of the session.
    uses: [go, wait, frame, deliver]
    pass_needs:
      - {when: retrying and asked, about: a new request for a view that had ended in Error}
    # It has as long as after Pending, so that it may hold back from a server in trouble.
    when: retrying and legible
    assert: not retry_owed or next.due_late < react_frames or now - next.due_since < retry_max_ms
    fails_as: >-
      The player came back to {named(view)} {now - next.due_since} ms ago. It had ended in Error, and has not been
      asked for again.

  - id: atlas.memory
    says: Over a long tour with changes of field, the live surfaces stay within memory_canvases canvases.
    why: A surface that is never freed costs a whole canvas at every move, until the game is killed.
    uses: [go, show, wait, frame, deliver]
    pass_needs:
      - *recoloured
      - {when: swaps > memory_canvases, about: a tour that showed more canvases than the budget holds}
    assert: surfaces.peak_pixels <= memory_canvases * canvas_pixels
    fails_as: >-
      Its live surfaces hold {surfaces.peak_pixels} pixels, as many as {surfaces.peak_pixels / canvas_pixels:.1f}
      canvases. The limit is {memory_canvases}.

  - id: atlas.request_size
    says: A request has at most request_factor times the cells that the client then shows of it, beyond a small margin.
    why: The server derives, packs and sends every cell that is asked for.
    uses: [go, frame, deliver]
    pass_needs: *each_ratio
    when: source.canvas != shown
    assert: >-
      cells(source.canvas)
      <= request_factor * (cells_shown(0) + 2 * request_margin) * (cells_shown(1) + 2 * request_margin)
    fails_as: >-
      It asked for {words(source.canvas.extent[0])}x{words(source.canvas.extent[1])} cells, and shows only
      {ceil(cells_shown(0))}x{ceil(cells_shown(1))} of them.

  - id: atlas.annotations
    says: Courses and cliffs appear within two frames of their terrain, and leave with it.
    why: One canvas's rivers on another's terrain run over mountains.
    uses: [go, frame, deliver]
    pass_needs: [*swapped]
    checks:
      - assert: max(lines.drawn or [0]) <= line_cells
        fails_as: "{plural(lines.stray, 'line is', 'lines are')} drawn where the canvas on the screen has none."
      - when: lacks_a_line
        assert: next.lines_late <= line_frames
        fails_as: >-
          After {plural(next.lines_late, 'frame')}, {plural(lines.missing, 'line is', 'lines are')} still missing from
          this canvas.

patterns:
  react:
    about: Gives the client all the time and frames that it may take.
    do: [frame, wait: {ms: =react_ms}, {repeat: =react_frames, do: [frame]}]
  move:
    about: Goes somewhere new, or back to a recent spot.
    do: [go: =some_spot]
  look(spot):
    about: Goes there and draws, half the time with the pause that a client needs if it waits for the player to stop.
    do: [go: =spot, frame, {if: chance(0.5), do: [wait: {ms: =react_ms}, frame]}]
  visit:
    about: Goes somewhere, answers the request and draws.
    do:
      - look: {spot: =some_spot}
      - deliver: {back: 0, status: Ready}
      - {repeat: "=between(1, line_frames + 2)", do: [frame]}
  race:
    about: Goes to two views that differ in one part, and answers both in any order.
    do:
      - let:
          part: pick(['body', 'step', 'x', 'y'])
          # Only the origin is on every step's grid.
          first: "some_spot | ({'x': 0, 'y': 0} if part == 'step' else {})"
          other: >-
            pick(without(bodies, first.body)) if part == 'body'
            else pick(without(range(len(spacings)), first.step)) if part == 'step'
            else next_cell(first[part], first.step)
      - look: {spot: =first}
      - look: {spot: "=first | {part: other}"}
      - {for: {back: "[between(0, 1), 0]"}, do: [deliver: {back: =back, status: Ready}, frame]}
  stall:
    about: Answers "Pending" a few times, with frames and pauses of all lengths.
    do:
      - look: {spot: =some_spot}
      - {repeat: "=between(1, 3)", do: [deliver: {back: 0, status: Pending}, frame, wait, frame]}
  setback:
    about: A view fails or is pending. The player looks elsewhere and comes back, and then it is answered.
    do:
      - let: {spot: some_spot}
      - look: {spot: =spot}
      - deliver: {back: 0, status: "=pick(['Error', 'Error', 'Pending'])"}
      - visit
      - look: {spot: =spot}
      - deliver: {back: 0, status: Ready}
      - frame

scenarios:
  - name: down-the-ladder
    about: Each step in turn, west and north of the origin and off the grid.
    example:
      - for: {step: range(len(spacings))}
        do:
          - go: {step: =step, x: -300000.5, y: -1}
          - &react {repeat: 1, do: [frame, wait: {ms: =react_ms}, {repeat: =react_frames, do: [frame]}]}
          - deliver
          - *react
          - &lines_due {repeat: =line_frames, do: [frame]}

  - name: every-field
    example:
      - go: {step: 1}
      - *react
      - deliver
      - for: {field: sorted(palettes)}
        do: [show: {field: =field}, *react]

  - name: overtaken
    about: A reply comes for a view that differs from the current one in one part only, before or after the right one.
    for:
      other: "[['mars', 0, 0, 0], ['earth', len(spacings) - 1, 0, 0], ['earth', 0, -1, 0], ['earth', 0, 0, -1]]"
      back: [0, 1]
    example:
      - go
      - *react
      - go: {body: "=other[0]", step: "=other[1]", x: "=other[2]", y: "=other[3]"}
      - *react
      - deliver: {back: =back}
      - *react
      - deliver
      - *react

  - name: long-pending
    about: Enough repeats for a back-off with no ceiling, or a count of tries, to show. Then an error, over a canvas.
    example:
      - go
      - *react
      - deliver
      - *react
      - go: {x: "=spacings[0]"}
      - *react
      - repeat: 66
        do:
          - deliver: {status: Pending}
          - frame
          - wait: {ms: "=max(retry_min_ms - 1, 0)"}
          - frame
          - wait: {ms: "=max(retry_max_ms - max(retry_min_ms - 1, 0), 0)"}
          - frame
      - deliver: {status: Error}
      - *react

  - name: quick-pending
    about: >-
      The answer comes soon after each request, and frames follow closely. The second view is for a client that puts
      off its first request.
    example:
      - go
      - frame
      - repeat: 2
        do:
          - deliver: {status: Pending}
          - {repeat: 8, do: [frame, wait: &moment {ms: "=retry_min_ms // 3 + 1"}]}
      - deliver: {status: Error}
      - go: {body: mars}
      - *react
      - {repeat: 6, do: [deliver: {status: Pending}, frame, wait: *moment, frame]}

  - name: left-behind
    about: The current view is pending when the answer for an earlier one comes, which must not end the wait.
    for: {status: [Error, Pending, Ready]}
    example:
      - go
      - &pause {repeat: 1, do: [frame, wait: {ms: =react_ms}, frame]}
      - go: {step: =len(spacings) - 1}
      - *pause
      - deliver: {status: Pending}
      - deliver: {status: =status}
      - frame
      - wait: {ms: =retry_max_ms}
      - frame
      - deliver
      - *react

  - name: hopping
    about: Each view is pending and is soon left, so that a timer which outlives its view repeats the next too early.
    example:
      - for: {hop: range(8)}
        do:
          - go: {x: "=hop * spacings[0]"}
          - frame
          - deliver: {status: Pending}
          - frame
          - wait: {ms: "=max(retry_min_ms - 1, 0)"}

  - name: second-try
    about: A view fails, while the player is there or after they have left. They come back, twice, and it works.
    for: {late: [false, true], meanwhile: [Ready, Error]}
    example:
      - go
      - *pause
      - repeat: 2
        do:
          - {if: not late, do: [deliver: {status: Error}]}
          - go: {body: mars}
          - *pause
          - {if: late, do: [deliver: {back: 1, status: Error}, *pause]}
          - deliver: {status: =meanwhile}
          - *pause
          - go
          - frame
          - wait: {ms: "=max(retry_max_ms, react_ms)"}
          - {repeat: =react_frames, do: [frame]}
      - deliver
      - *react

  - name: look-alikes
    about: The reply for an earlier view comes last, and a careless key or hash would take the two views for one.
    for:
      pair: >-
        [[1, 2, 2, 1], [1, 11, 11, 1], [1, 1, 2, 2], [1, 2, 0, 3], [1, 0, 0, 31], [1, 0, 0, 65536], [1, 1, -1, -1],
        [0, 0, 256, 256], [0, 0, 65536, 0], [0, 0, 4294967296, 0]]
      unit: "[spacings[-1]] if max(pair) * spacings[-1] <= inputs.range_m else []"
    example:
      - for: {at: [0, 2]}
        do: [go: {step: =deepest, x: "=pair[at] * unit", y: "=pair[at + 1] * unit"}, *pause]
      - deliver: {back: 1}
      - *react
      - deliver
      - *react

  - name: bad-spell
    about: >-
      Many views in a row fail, or get no answer until much later, and a field is chosen while one is pending. Then all
      must work again.
    for: {answered: [true, false]}
    example:
      - for: {hop: range(65)}
        do:
          - go: {step: =deepest, x: "=(hop + 1) * spacings[-1] % inputs.range_m"}
          - *pause
          - {if: answered, do: [deliver: {status: Error}]}
      - go: {step: =deepest, body: mars}
      - *pause
      - {if: not answered, do: [{repeat: 65, do: [deliver: {back: 1, status: Error}]}]}
      - *react
      - deliver: {status: Pending}
      - show: {field: "=max(palettes) if max(palettes) != first_field else min(palettes)"}
      - frame
      - wait: {ms: =retry_max_ms}
      - frame
      - deliver
      - *react

  - name: long-tour
    about: More views than the memory budget holds, each seen in two fields, and then the first again.
    example:
      - for: {stop: "[*range(memory_canvases + 2), 0]"}
        do:
          - go: {step: 1, x: "=stop * spacings[1] % inputs.range_m"}
          - *pause
          - deliver
          - *react
          - show: {field: "=sorted(palettes)[stop % len(palettes)]"}
          - *react

  - name: far-views
    about: Spots that a 32-bit float or integer cannot hold, as far as `range_m` allows.
    example:
      - for: {far: "[16777215.5, inputs.range_m - 0.5]"}
        do: [go: {step: =len(spacings) - 1, x: =far, y: =1 - far}, *react, deliver: {status: Error}]

  - name: large-viewports
    about: Viewports at and beyond the largest extent. Nothing is delivered.
    needs: [resize]
    for: {size: "[[max_width, max_height], [max_width + 1, 1081], [1921, max_height + 1], [7680, 4320]]"}
    example:
      - resize: {width: "=size[0]", height: "=size[1]"}
      - for: {step: "[0, 1, len(spacings) - 1]"}
        do: [go: {step: =step}, frame, wait: {ms: =react_ms}, frame, deliver: {status: Error}]

  - name: real-screen
    needs: [resize]
    effort: deep
    example:
      - resize: {width: 960, height: 540}
      - for: {step: "[1, len(spacings) - 1]"}
        do: [go: {step: =step}, *react, deliver, *react, *lines_due]

  - name: roam
    start: [resize]
    property: {move: 4, deliver: 6, frame: 8, wait: 2, show: 2, react: 1, visit: 3, race: 2, stall: 1, setback: 1}
    finish: [react]
    cases: 40
    steps: 20

workloads:
  - name: colour-and-upload
    size: screen width in pixels, at 16 to 9
    sizes: [192, 384, 768]
    prepare:
      - resize: {width: =size, height: =size * 9 // 16}
      - go: {step: 1}
      - *react
      - deliver
      - *react
    timed: [{for: {i: range(3), field: sorted(palettes)}, do: [show: {field: =field}, frame]}]
    work: 3 * len(palettes) * size * (size * 9 // 16)
    unit: cell
    published: 77.5 ns a cell in GDScript, flat from 330 thousand to 8.3 million cells

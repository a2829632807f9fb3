format: 1
suite: atlas
about: >-
  The client that shows a canvas. It asks a server for the canvas of the current view, colours one field of it into a
  surface, and draws that with the canvas's courses and cliffs on top. The harness plays the server. The host has the
  outgoing requests, a virtual clock with timers, surfaces, a screen, and a layer of lines above the screen.


  The screen and the lines are empty at the start of each frame, so a frame draws all that is to be seen. Row 0 of a
  canvas is drawn at the top, and y grows downward. Cell (i, j) of a canvas of w by h cells is the ground at
  `center + (i - floor(w/2), j - floor(h/2)) * spacing`, in metres.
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
  go:
    about: Look at this body and ladder step, centred on this spot in metres, which need not be on the step's grid.
    args:
      body: {type: string, minLength: 1, maxLength: 64, readOnly: true, default: earth}
      step: {type: integer, minimum: 0, maximum: 15, default: 0}
      x: &metres {type: number, minimum: -1125899906842624, maximum: 1125899906842624, default: 0}
      y: *metres
  show:
    about: Choose the field to show, one of those in `palettes`.
    args: {field: {type: string, readOnly: true}}
  wait:
    about: Advance the clock, firing each timer at its own time, up to and including the end.
    args: {ms: {type: integer, minimum: 0, maximum: 10000000}}
  frame:
    about: >-
      Run and draw one frame. The clock does not move. A client that colours on other threads lets them finish first.
  deliver:
    about: >-
      Answer an unanswered request, counting back from the newest and wrapping round. With none, nothing is sent.
    by: harness
    uses: [receive]
    args:
      back: {type: integer, minimum: 0, maximum: 1000, default: 0}
      status: {enum: [Ready, Pending, Error], default: Ready}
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

patterns:
  react: Gives the client all the time and frames that it may take.
  visit: Goes somewhere, answers the request and draws.
  race: Goes to two views that differ in one part, and answers both in any order.
  stall: Answers "Pending" a few times, with frames and pauses of all lengths.

facts:
  requests:
    off_grid: The [step, x, y] of this step's requests whose step is not on the ladder or whose centre is off its grid.
    extents: >-
      For each request on the ladder, its [width, height] and the pixels that this covers each way at the step's most
      pixels per cell.
    viewport: The viewport's width and height.
  asking:
    view: The current view's body, step and floored centre.
    overdue_frames: >-
      Frames since `react_ms` ran out, in which the view was neither asked for nor shown. The time does not run while
      a request for an earlier view is unanswered.
  retry:
    gap_ms: The shortest time from a request that was answered "Pending" to a repeat of it in this step.
  pending:
    unasked_ms: In a frame, how long the current view has gone without a repeat since "Pending". 0 once it is repeated.
  uploads:
    pixels: The pixels uploaded in the case so far. Present in a step that uploads.
    allowed: The size of one canvas for each arrival, change of field and return to a view that had arrived.
    largest: The most pixels in one upload of this step.
    cells: The most cells in any canvas that has arrived.
  screen:
    blank: Whether the frame shows no terrain. Present once a canvas has been shown.
    mixed: Whether it shows parts of several canvases, or of several fields.
    holes: Cells of the canvas that lie on the screen and are not drawn.
    after_error: Whether the last reply was an error.
  picture:
    wrong_cells: Cells on the screen that do not have their value's colour in a field that was chosen.
    field_overdue_frames: Frames since `react_ms` ran out, in which the field is still the one chosen before.
  source:
    shown: The body, step and centre of the canvas on the screen.
    current: Those of the current view.
    stale: Whether that canvas was swapped in without having answered the current request.
    swapped: Whether it has just taken another canvas's place.
    recoloured: Whether it has just changed to another field.
    after_late_reply: Whether a canvas has come for a view that the player had left.
    pixels_per_cell: How many uploaded pixels each cell has along a side.
  arrival:
    overdue_frames: Frames since `react_ms` ran out, in which a matching reply is not shown. 0 once it is.
  layout:
    ratio: The screen pixels per cell, across and down. Present when the current view's canvas is shown.
    most: The most that its step allows.
    bare_cells: The widest bare strip at an edge, in cells, along the axes where the extent is not the largest.
    short_pixels: By how much the drawn canvas is smaller than the viewport, along those axes.
  lines:
    missing: The canvas's courses and cliffs that are not drawn in their place.
    missing_frames: In how many frames some were missing since the canvas appeared.
    stray: Drawn lines that are not where the canvas on the screen has one of that kind.

invariants:
  - id: atlas.colors
    says: Each cell shown has its value's colour.
    why: The colours are all that the player learns of the data.
    uses: [go, show, wait, frame, deliver]
    pass_needs: [&recoloured {when: source.recoloured, about: a canvas on the screen that changed to another field}]
    assert: picture.wrong_cells == 0 and picture.field_overdue_frames < react_frames

  - id: atlas.once
    says: Pixels are uploaded at most once per arrival or change of field.
    why: Colouring a canvas takes longer than a whole frame may.
    uses: [go, show, frame, deliver]
    pass_needs: [*recoloured, &swapped {when: source.swapped, about: a canvas that took another's place on the screen}]
    assert: uploads.pixels <= uploads.allowed

  - id: atlas.per_cell
    says: The upload has one pixel per cell, whatever the display ratio.
    why: At 10 pixels per cell, colouring at the screen's size is a hundred times the work for the same picture.
    uses: [go, frame, deliver]
    pass_needs: &each_ratio
      - {when: "layout.most > 0 and source.shown[1] == 0", about: a canvas of step 0 on the screen}
      - when: layout.most > 0 and (0 < source.shown[1] < len(spacings) - 1 or len(spacings) == 2)
        about: a canvas of a step between on the screen
      - {when: "layout.most > 0 and source.shown[1] == len(spacings) - 1", about: a canvas of the deepest step on the screen}
    checks:
      - assert: source.pixels_per_cell == 1
      - when: uploads.cells > 0
        assert: uploads.largest <= uploads.cells

  - id: atlas.ratio
    says: Each step is drawn within its pixels per cell.
    why: A canvas that is magnified further shows blocks where the ladder has a finer step.
    uses: [go, frame, deliver]
    pass_needs: *each_ratio
    assert: pixels_least <= min(layout.ratio) and max(layout.ratio) <= layout.most

  - id: atlas.extent
    says: A request covers the viewport as far as the largest extent allows, and never exceeds that.
    why: Too small a canvas leaves a bare border, and the server refuses one that is too large.
    uses: [go, frame, deliver]
    pass_needs:
      - {when: layout.most > 0, about: the current view's canvas on the screen}
      - when: any(w >= max_width or h >= max_height for w, h, _, _ in requests.extents)
        about: a viewport that needs the largest extent (claim the capability resize)
    checks:
      - assert: all(1 <= w <= max_width and 1 <= h <= max_height for w, h, _, _ in requests.extents)
      - assert: all(w == int(w) and h == int(h) for w, h, _, _ in requests.extents)
      - assert: all(across >= requests.viewport[0] or w >= max_width for w, _, across, _ in requests.extents)
      - assert: all(down >= requests.viewport[1] or h >= max_height for _, h, _, down in requests.extents)
      - assert: layout.short_pixels == 0 and layout.bare_cells <= edge_cells

  - id: atlas.snap
    says: A request names a step, and its centre is the view's, floored to that step's grid, negative ones too.
    why: Only centres on the grid can be cached, and truncating makes the cells at zero twice as wide.
    uses: [go, wait, frame]
    checks:
      - assert: requests.off_grid == []
      - assert: asking.overdue_frames < react_frames

  - id: atlas.hold_swap
    says: The old canvas stays until the new one is whole. No frame is blank or mixed.
    why: A canvas can take two seconds to come, and the player needs a map in the meantime.
    uses: [go, show, frame, deliver]
    pass_needs: [*recoloured, *swapped]
    assert: not screen.blank and not screen.mixed and screen.holes == 0

  - id: atlas.stale_guard
    says: A reply whose body, step or centre differs from the current request's is never shown; a matching one is.
    why: Replies come late and out of order when the player zooms quickly.
    uses: [go, wait, frame, deliver]
    pass_needs:
      - *swapped
      - {when: source.after_late_reply, about: a canvas on the screen after a reply for a view that the player had left}
    checks:
      - assert: not source.stale
      - assert: arrival.overdue_frames < react_frames

  - id: atlas.pending
    says: Pending is asked again, no sooner than 50 ms and no later than 5 s. Error keeps the old canvas.
    why: The server sends nothing unasked, and a request in every frame slows the work that is being waited for.
    uses: [go, wait, frame, deliver]
    pass_needs:
      - {when: retry.gap_ms >= 0, about: a request that was repeated after Pending}
      - {when: screen.after_error, about: an error while a canvas was on the screen}
    checks:
      - assert: retry.gap_ms >= retry_min_ms
      - assert: pending.unasked_ms < retry_max_ms
      - when: screen.after_error
        assert: not screen.blank

  - id: atlas.annotations
    says: Courses and cliffs appear within two frames of their terrain, and leave with it.
    why: One canvas's rivers on another's terrain run over mountains.
    uses: [go, frame, deliver]
    pass_needs: [*swapped]
    assert: lines.stray == 0 and lines.missing_frames <= line_frames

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
      - repeat: 12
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
    property: {go: 4, deliver: 6, frame: 8, wait: 2, show: 2, react: 1, visit: 3, race: 2, stall: 1}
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

format: 1
suite: chunks
about: >-
  A tile renderer that draws its map through cached off-screen surfaces. The host hands out surfaces, as a canvas does,
  and the harness rebuilds each frame from the effects on them. Under the capability `pixels` it looks at the real
  screen instead, and then the projection, the tile size, the zoom and the pixel ratio may be any. In each, the centre
  of the tile at the camera is the centre of the screen. What follows is the default geometry, and the effects.


  Tiles are 64x32 pixels. With the camera at (camX, camY) in a viewport of vpW x vpH, the centre of tile (x, y) is at
  ((x - y) - (camX - camY)) * 32 + vpW / 2 across and ((x + y) - (camX + camY)) * 16 + vpH / 2 down. A tile covers the
  pixels whose centres satisfy |dx| / 32 + |dy| / 16 < 1. A tile of a tall type also covers the `elevation` pixels
  above each of those. Type 0 is a hole. Art is not judged, so a pixel holds only the type of the tile on top.


  The right picture is every tile drawn in order of x + y, with the camera's pixel offset rounded down or up on each
  axis. Either rounding passes, as long as the whole frame uses the same one.


  A surface is a number that the adapter chooses. Surface 0 is the screen. It always exists, starts at the first of the
  `viewports`, and is cleared before each frame. Effects may come in the reply to any request, `begin` included.
  Coordinates are pixels from a surface's top left corner, and whatever falls outside a surface is dropped. A
  rectangle whose width or height is 0 or less is empty. Nothing is scaled or blended. A fraction snaps to the nearest
  pixel, halves upward, as on a canvas with smoothing off. That holds for a tile's centre, for each edge of a
  rectangle, and for the distance that a blit moves its pixels.
observer: chunks

params:
  width: {type: integer, minimum: 1, maximum: 512, default: 120, about: The map's width in tiles.}
  height: {type: integer, minimum: 1, maximum: 512, default: 90, about: The map's height in tiles.}
  viewports:
    type: array
    items: {type: array, items: {type: integer, minimum: 1, maximum: 4096}, minItems: 2, maxItems: 2}
    minItems: 1
    default: [[390, 844], [844, 390]]
    about: Each [width, height] in which the limits on blits, direct tiles and bakes apply.
  tile_types: {type: integer, minimum: 2, maximum: 9, default: 6, about: "Maps use the types from 1 to this, and 0."}
  tall_types:
    type: array
    items: {type: integer, minimum: 1, maximum: 9}
    default: [5, 6]
    about: The types that are extruded upward.
  elevation: {type: integer, minimum: 0, maximum: 256, default: 0, about: How many pixels a tall tile rises.}
  ram_bytes:
    type: integer
    minimum: 1
    default: 16798187
    about: The most memory, at 4 bytes a pixel of every live surface and 1 byte a tile. The screen does not count.
  blits_peak: {type: integer, minimum: 0, default: 8, about: The most blits to the screen in one frame.}
  blits_mean: {type: number, minimum: 0, default: 6.0, about: The most blits to the screen in the average frame.}
  direct_tiles: {type: integer, minimum: 0, default: 0, about: The most tiles that a frame draws straight to the screen.}
  warmup_frames: {type: integer, minimum: 1, maximum: 30, default: 1, about: How many frames of one view may bake.}
  hold_frames: {type: integer, minimum: 1, maximum: 1000, default: 50, about: How long a held camera stays still.}
  pan_frames: {type: integer, minimum: 1, maximum: 100000, default: 1000, about: The length of the pan.}
  pan_tiles: {type: number, minimum: 0, default: 100, about: The most tiles drawn in the pan's average frame.}
  edit_tiles: {type: integer, minimum: 0, default: 1024, about: The most tiles drawn to show one edit.}
  projection: {enum: [isometric, orthogonal], default: isometric, about: "As in Tiled. Only `pixels` judges orthogonal."}
  tile_size:
    type: array
    items: {type: integer, minimum: 8, maximum: 256, multipleOf: 2}
    minItems: 2
    maxItems: 2
    default: [64, 32]
    about: A tile's width and height in the art. Only `pixels` judges another size.
  zoom: {type: number, minimum: 0.25, maximum: 8, default: 1, about: "Viewport pixels for each pixel of art, under `pixels`."}
  pixel_ratio: {type: number, minimum: 1, maximum: 4, default: 1, about: Screenshot pixels for each viewport pixel.}
  fog_alphas:
    type: object
    required: [hidden, seen, visible]
    additionalProperties: {type: number, minimum: 0, maximum: 1}
    default: {hidden: 1, seen: 0.55, visible: 0}
    about: How opaque the black fog is over a tile in each state.

profiles:
  ram-16: {about: "16.02 MiB and few blits: room for 8 chunks of 16x16 tiles."}
  ram-8:
    about: "8.02 MiB and more blits: room for 16 chunks of 8x8 tiles, which is one short at some cameras."
    params: {ram_bytes: 8409579, blits_peak: 16, blits_mean: 14.0, direct_tiles: 4}
  elevated:
    about: As ram-16, with tall tiles and the 18 pixels of headroom that they need.
    params: {ram_bytes: 17377840, elevation: 18}
  lean:
    about: "2 MiB: room for one wrap-around scroll buffer."
    params: {ram_bytes: 2097152, blits_peak: 4, blits_mean: 4.0}
  pixels:
    about: An orthogonal map of 32x32 tiles, judged by the real screen. An adapter has to name this profile.
    opt_in: true
    implies: [pixels]
    params:
      {projection: orthogonal, tile_size: [32, 32], width: 48, height: 36, viewports: [[480, 320], [320, 480]],
       ram_bytes: 8388608, blits_peak: 12, blits_mean: 9.0, pan_tiles: 50, edit_tiles: 128}

capabilities:
  slots:
    about: >-
      The cache holds square chunks, counted from tile (0, 0), each with its own tiles only. When it is full it evicts
      the chunk that was baked or blitted longest ago.
    declares:
      size: {type: integer, minimum: 2, maximum: 128, about: A chunk's side in tiles.}
      count: {type: integer, minimum: 2, maximum: 4096, about: It keeps at least this many chunks.}
  pixels:
    about: The picture is judged by screenshots, and not by the effects. The map also comes as ordinary assets.
    declares:
      effects:
        enum: [none, counted]
        default: none
        about: >-
          "counted" if every allocation and draw is reported as an effect, whose coordinates are then ignored. With
          "none", no budget is judged.
  own-map:
    about: >-
      With `pixels`: the game shows its own map and art, of `width` by `height` tiles, and ignores `load`. A view is
      then compared only with itself.
  context-loss: {about: The renderer survives the loss of every surface's pixels.}
  animation: {about: Tiles of type 9 are animated.}
  overlay: {about: "With `pixels`: it draws fog over the map."}

inputs:
  fixed_size: {type: boolean, default: false, about: Every map has the size that the params give.}
  fixed_viewports: {type: boolean, default: false, about: The viewport is always one of the param's.}

operations:
  load:
    about: >-
      Replace the map. It comes before any edit or frame, and never has more tiles than the params' map. The adapter
      receives `tiles`, which has one digit a tile, row by row: tile (x, y) is at y * width + x. The harness makes them
      from `seed`, with the share `holes` of type 0.
    args:
      width: {type: integer, minimum: 1, maximum: 512, default: =width}
      height: {type: integer, minimum: 1, maximum: 512, default: =height}
      seed: {type: integer, minimum: 0, default: 0}
      holes: {type: number, minimum: 0, maximum: 1, default: 0}
    sends:
      width: {type: integer}
      height: {type: integer}
      tiles: {type: string}
      tiled:
        type: object
        description: >-
          Only under `pixels`, without `own-map`. The map in Tiled's JSON format, with one layer whose gids are the types
          and one embedded tile set.
      tileset: {type: string, description: "With `tiled`: Base64 of the PNG that it calls tiles.png."}
    requires: >-
      [args.width, args.height] == [width, height] if one_size else args.width * args.height <= width * height
    draw:
      width: width if one_size else some_width
      height: height if one_size else some_height(args.width)
      seed: between(0, 999)
      holes: pick([0.5, 0.99, 1] if edge() else [0, 0.05, 0.3])
    told_as: A new map of {args.width}x{args.height} tiles is loaded.
    then:
      map: args
      foggy: false
      animated: []
      camera: camera if camera != null and 0 <= camera.x < args.width and 0 <= camera.y < args.height else null
  edit:
    about: Give one tile of the map this type, in view or not. The next frame must show it.
    args:
      x: {type: integer, minimum: 0, maximum: 511}
      y: {type: integer, minimum: 0, maximum: 511}
      tile: {type: integer, minimum: 0, maximum: 9}
    requires:
      - map != null and not own_map
      - args.x < map.width and args.y < map.height
      - args.tile <= tile_types or (args.tile == 9 and 'animation' in capabilities)
    optional: own_map
    then:
      - when: args.tile == 9 or animated != []
        set: {animated: "without(animated, [args.x, args.y]) + ([[args.x, args.y]] if args.tile == 9 else [])"}
    draw:
      x: between(0, map.width - 1)
      y: between(0, map.height - 1)
      tile: 0 if chance(0.25) else between(1, tile_types)
    told_as: Tile ({args.x}, {args.y}) becomes {pixel_name(args.tile) if args.tile > 0 else words('a hole')}.
  resize:
    about: The screen now has this size, which may be too large for the cache. It may come before the first map.
    args:
      width: {type: integer, minimum: 1, maximum: 4096}
      height: {type: integer, minimum: 1, maximum: 4096}
    requires: not inputs.fixed_viewports or [args.width, args.height] in viewports
    draw:
      width: pick(viewports)[0] if inputs.fixed_viewports or chance(0.6) else some_pixels
      height: pick([it[1] for it in viewports if it[0] == args.width] or [some_pixels])
    told_as: The screen is now {words(args.width)}x{words(args.height)} pixels.
    then: {screen_size: "[args.width, args.height]"}
  frame:
    about: Draw one whole frame on the cleared screen, with the camera here. It may be between tiles or off the map.
    args: &camera_args
      x: &camera {type: number, minimum: -100000, maximum: 100000, default: 0}
      y: *camera
    requires: map != null
    draw: &some_camera {x: "wandered('x', map.width)", y: "wandered('y', map.height)"}
    told_as: >-
      {words('The camera stays' if frame.held > 0 else 'A frame')} at ({words(round(args.x, 3))},
      {words(round(args.y, 3))}): {plural(frame.tiles - frame.direct_tiles, 'tile')} baked,
      {plural(frame.blits, 'blit')}, {frame.direct_tiles} drawn directly.
    then: {camera: args}
  snapshot:
    about: >-
      Draw a frame as `frame` does, and give the real screen, which has `pixel_ratio` times the viewport's size. Behind
      the map it is black or transparent.
    needs: [pixels]
    args: *camera_args
    result: {type: string, description: Base64 of a PNG.}
    requires: map != null
    draw: *some_camera
    told_as: A screenshot at ({words(round(args.x, 3))}, {words(round(args.y, 3))}).
    then: {camera: args}
  lose_context:
    about: Every surface loses its pixels and keeps its size, as when a graphics context is lost and restored.
    needs: [context-loss]
    told_as: Every surface loses its pixels.
  animate:
    about: From now until the next `load`, every tile of type 9 looks like this type. The next frame must show it.
    needs: [animation]
    args: {tile: {type: integer, minimum: 1, maximum: 9}}
    requires: map != null and tile_types < 9 and not own_map
    told_as: Animated tiles now look like type {args.tile}.
  fog:
    about: Give these tiles this state of fog, until the next `load`. At first all are visible.
    needs: [overlay, pixels]
    args:
      x: {type: integer, minimum: 0, maximum: 511}
      y: {type: integer, minimum: 0, maximum: 511}
      width: {type: integer, minimum: 1, maximum: 512, default: 1}
      height: {type: integer, minimum: 1, maximum: 512, default: 1}
      state: {enum: [seen, hidden, visible]}
    requires:
      - map != null and elevation == 0 and not own_map
      - args.x + args.width <= map.width and args.y + args.height <= map.height
    told_as: "{args.width}x{args.height} tiles from ({args.x}, {args.y}) become {words(args.state)}."
    then: {foggy: true}

effects:
  create:
    about: A new, transparent surface, under a number above 0 that no live surface has.
    fields: {surface: integer, width: integer, height: integer}
  resize:
    about: >-
      The surface has a new size and is transparent again, even if the size is the same. With a width or height of 0
      it holds no memory, and must be resized before it is drawn on or from. On the screen this only clears.
    fields: {surface: integer, width: integer, height: integer}
  release:
    about: The surface's memory is freed, and it must not be used again.
    fields: {surface: integer}
  clear:
    about: A rectangle becomes transparent.
    fields: &rectangle {surface: integer, x: number, y: number, width: number, height: number}
  fill:
    about: >-
      A rectangle takes the backdrop's colour. On the screen that looks like a hole. Unlike a hole, it hides what it is
      blitted over.
    fields: *rectangle
  tiles:
    about: >-
      Tiles are drawn in order. `tiles` is a flat list with three numbers a tile: its type, and the x and y of its
      diamond's centre at ground level. Type 0 draws nothing. `clip` is null or [x, y, width, height], outside which
      nothing is drawn. Put consecutive tiles with one surface and clip into one effect, which is much faster to judge.
    fields: {surface: integer, clip: "numbers?", tiles: numbers}
  blit:
    about: >-
      The rectangle (x, y, width, height) of `source` is drawn on `target` with its top left corner at (to_x, to_y).
      Transparent pixels leave the target as it was. Either may be the screen, and both may be the same surface: the
      source is read before anything is written. To clip a blit, shrink its rectangle.
    fields: &transfer
      {target: integer, source: integer, x: number, y: number, width: number, height: number, to_x: number, to_y: number}
  copy:
    about: A blit in which transparent pixels replace the target's too. It counts as a blit.
    fields: *transfer
  paint:
    about: >-
      Something was drawn that no other effect describes, such as a path, text or a translucent fill. `call` names it
      for the reader. The surface's pixels are unknown until all of them are cleared or replaced, and so are those of
      any surface that it is blitted to. A frame with unknown pixels is neither right nor wrong.
    fields: {surface: integer, call: string}

facts:
  frame:
    viewport: The screen's [width, height].
    held: How many frames in a row before this one had the same camera, viewport and tiles.
    compared: How the picture was compared with the uncached render, "effects" or "pixels", or null if it was not.
    wrong_pixel: >-
      One pixel that differs from the uncached render, or null: its `x`, `y`, and `expected` and `actual` type. From a
      screenshot it also has `expected_colour` and `actual_colour`.
    bakes: Writes to off-screen surfaces, of any kind.
    creates: Off-screen surfaces that were created or resized.
    blits: Blits to the screen.
    direct_tiles: Tiles drawn straight to the screen.
    tiles: Tiles drawn on any surface.
  unknown:
    call: That of a `paint` effect which left the screen's pixels unknown or, under `pixels`, of any in this step.
    on_screen: Whether it reached the screen.
  snapshot:
    size: The screenshot's width and height.
    pixels: A digest of its pixels.
    plain: Whether they all have one colour.
    map: A digest of the map as it should look.
  recovery:
    frames: How many frames there have been since the last `lose_context`, with this one.
  animate:
    held: In the frame after a single `animate`, how many frames before it had this camera and viewport.
    tiles: Tiles drawn in that step and in this frame.
  fog:
    held: The same, after a single `fog`.
    tiles: Tiles drawn in that step and in this frame.
  memory:
    peak_bytes: The most memory at any moment of this step. Present when the map or the surfaces' sizes changed.
    surfaces: How many surfaces were live at that moment.
  surfaces:
    misuse: The step's first use of a released or unknown surface, or null. Present in a step that has effects.
  edit:
    held: In the frame after a single edit, how many frames before the edit had this camera and viewport.
    tiles: Tiles drawn in the edit and in this frame.
    in_view: Whether the edit changed the type of a tile whose centre is on the screen.
  reuse:
    fewest_others: >-
      Among the unedited chunks that come back into this frame or are baked again for it, the fewest other chunks
      that were used since one was last shown. The frames at both ends count.
    rebaked: "Each [column, row, other chunks used since] of an unedited chunk that was baked again."
  run:
    frames: How many frames the scenario had.
    wrong_frames: How many of them had a picture that was wrong or unknown.
    mean_blits: Blits to the screen in its average frame.
    mean_tiles: Tiles drawn in its average frame.

state:
  map: {initial: null, about: The arguments of the last `load`.}
  screen_size: {initial: "=viewports[0]", about: The screen's width and height.}
  camera: {initial: null, about: "The arguments of the last `frame`, unless a new map has left them outside it."}
  foggy: {initial: false, about: Whether this map has had fog.}
  animated: {initial: [], about: Where the tiles of type 9 are.}
  first_seen: {initial: {}, about: The digest of the first screenshot of each view.}
  places_seen: {initial: {}, about: The digest of the last screenshot in each 2x2 tiles of the open field.}

define:
  by_pixels: "'pixels' in capabilities"
  own_map: "'own-map' in capabilities"
  counted: not by_pixels or capabilities.pixels.effects == 'counted'
  one_size: inputs.fixed_size or own_map
  right_picture:
    is: frame.wrong_pixel == null and (frame.compared != null or (has(snapshot) and not snapshot.plain))
    about: Of a game's own map, the most that one frame can show is that it is not blank.
  seen_at_work:
    is: right_picture and counted and frame.blits + frame.direct_tiles > 0
    about: The picture is right, and the draws that made it were reported.
  this_view: str([snapshot.map, frame.viewport, float(args.x), float(args.y)])
  seen_before: this_view in first_seen
  budgeted:
    is: frame.viewport in viewports and not foggy
    about: The limits on blits, direct tiles and bakes apply in these viewports only, and do not cover fog.
  open_field:
    is: >-
      [map.width, map.height] == [width, height] and map.holes <= 0.5
      and abs(args.x - width // 2) <= width / 4 and abs(args.y - height // 2) <= height / 4
    about: The camera is in the middle of a full-sized map, where a right picture takes the most work.
  pixel_name(value): >-
    words('nothing' if value == 0 else 'type ' + str(value) if value <= 9 else 'no type of tile')
  wrong_pixel_at: words('pixel (' + str(frame.wrong_pixel.x) + ', ' + str(frame.wrong_pixel.y) + ')')
  soonest_rebake:
    is: min([[others, column, row] for column, row, others in reuse.rebaked])
    about: Of the chunks that were baked again, the one with the fewest other chunks used since it was last shown.
  mib(bytes): bytes / 1048576

  within(value, least, most): min(max(value, least), most)
  some_side(most, usual): min(pick([1, 2, 7, 8, 9, 15, 16, 17, 33, most]) if edge() else between(1, usual), most)
  last_size: "[width, height] if map == null else [map.width, map.height]"
  some_width: >-
    pick([width, height] + last_size) if chance(0.5) else some_side(min(width * height, 512), max(width, height))
  some_height(across):
    is: >-
      within(pick([width * height, last_size[0] * last_size[1]]) // across, 1, 512)
      if across in [width, height] + last_size and chance(0.9) else some_side(min(width * height // across, 512), height)
    about: Often one that gives as many tiles as before, in the same shape or turned round.
  some_pixels: >-
    within(pick([1, 2, 31, 64, 65, pick(pick(viewports)) + between(-1, 1)]) if edge()
    else between(1, 2 * max(pick(viewports))), 1, 4096)
  on_grain(value):
    is: within(round(value * 64) / 64, -100000, 100000)
    about: From a multiple of 1/64 of a tile, every language computes the same pixel offset.
  spot(x, y): "{'x': on_grain(x), 'y': on_grain(y)}"
  beyond: pick([0, 0, 0, 0.5, 1, uniform(0, 20), uniform(0, 20), 70000])
  anywhere(side): >-
    pick([-beyond, side - 1 + beyond, between(0, side - 1), between(0, side - 1) + 0.5]) if edge() else uniform(0, side)
  here: camera or spot(anywhere(map.width), anywhere(map.height))
  near(place, tiles): spot(place.x + uniform(-tiles, tiles), place.y + uniform(-tiles, tiles))
  wandered(axis, side): >-
    on_grain(anywhere(side) if camera == null or chance(0.15) else camera[axis] + uniform(-1, 1) * pick([0, 0.05, 1, 6]))
  inward(value, side):
    is: side * 7 / 8 - abs((value - side / 8) % (side * 1.5) - side * 0.75)
    about: Folds a coordinate back into the middle three quarters of the map.
  on_screen(pixels, tile):
    is: (pick([-1, 1]) * (pixels / 2 + uniform(0, tile)) if edge() else uniform(-pixels / 2, pixels / 2)) / tile
    about: Tiles from the screen's centre. At an edge, one that straddles its border or lies just beyond.

then:
  - when: not seen_before and not has(recovery)
    set: {"first_seen[this_view]": snapshot.pixels}
  - when: snapshot.pixels != null and open_field
    set: {"places_seen[str([floor(args.x / 2), floor(args.y / 2)])]": snapshot.pixels}

invariants:
  - id: chunks.picture
    says: Every frame equals the uncached render, whatever came before.
    why: A cache that can be seen, as a seam, a gap or a stale tile, is worse than no cache.
    uses: [load, edit, resize, frame]
    pass_needs:
      - when: frame.compared != null
        about: a picture of the harness's map (by effects in the default geometry, or under the capability pixels)
      - never: unknown.call != null and not by_pixels
        about: &undescribed "a frame shows {words(unknown.call)}, which effects cannot describe"
    checks:
      - assert: all(abs(snapshot.size[axis] - frame.viewport[axis] * pixel_ratio) < 1 for axis in [0, 1])
        counts_when: not own_map
        fails_as: >-
          The screen has {words(snapshot.size[0])}x{words(snapshot.size[1])} pixels, for a viewport of
          {words(frame.viewport[0])}x{words(frame.viewport[1])} at a pixel ratio of {pixel_ratio}.
      # chunks.overlay has the picture under fog.
      - when: frame.compared != null and not foggy and not (has(recovery) and recovery.frames < warmup_frames)
        assert: frame.wrong_pixel == null
        fails_as: &wrong_picture >-
          The picture is wrong: {wrong_pixel_at} shows {pixel_name(frame.wrong_pixel.actual)}, where it should show
          {pixel_name(frame.wrong_pixel.expected)}.

  - id: chunks.ram
    says: The live surfaces, at 4 bytes a pixel, and the map, at 1 byte a tile, never exceed ram_bytes.
    why: A phone's browser ends a tab that holds too many canvases, without warning.
    uses: [load, edit, resize, frame]
    pass_needs:
      - &drew_the_map
        when: seen_at_work and budgeted and open_field
        about: a right picture of the middle of the map, with its allocations and draws reported
    counts_when: not has(frame) or right_picture
    assert: memory.peak_bytes <= ram_bytes
    fails_as: >-
      With {plural(memory.surfaces, 'surface')} live, memory is {mib(memory.peak_bytes):.2f} MiB, which is
      {plural(memory.peak_bytes - ram_bytes, 'byte')} over the budget.

  - id: chunks.static_rebake
    says: Once a still view has warmed up, further frames bake nothing and create nothing.
    why: A cache with too few slots evicts what the same frame needs, and does more work than no cache at all.
    uses: [load, resize, frame]
    pass_needs:
      - &drew_from_a_cache
        when: seen_at_work and open_field and frame.held >= warmup_frames and frame.blits > 0
        about: a right picture of the middle of the map, held still and drawn from a cache
    when: frame.held >= warmup_frames and budgeted
    counts_when: right_picture
    assert: frame.bakes == 0 and frame.creates == 0
    fails_as: >-
      Nothing moved or changed, yet this frame {words('baked ' + plural(frame.tiles - frame.direct_tiles, 'tile')
      if frame.tiles > frame.direct_tiles else 'changed its surfaces')} again.

  - id: chunks.cached
    says: No more than direct_tiles tiles a frame go straight to the screen.
    why: Drawing tile by tile meets every other budget, and is what the cache is there to avoid.
    uses: [load, resize, frame]
    pass_needs: [*drew_the_map, &screen_described {never: unknown.on_screen and not foggy, about: *undescribed}]
    when: budgeted
    counts_when: right_picture
    assert: frame.direct_tiles <= direct_tiles
    fails_as: >-
      {plural(frame.direct_tiles, 'tile')} went straight to the screen, past the cache. The limit is {direct_tiles}.

  - id: chunks.blits_peak
    says: No frame has more than blits_peak blits to the screen.
    why: Each blit is a draw call over a large area, and the worst frame is the one that stutters.
    uses: [load, resize, frame]
    pass_needs: [*drew_the_map, *screen_described]
    when: budgeted
    counts_when: right_picture
    assert: frame.blits <= blits_peak
    fails_as: This frame took {plural(frame.blits, 'blit')}. The limit is {blits_peak}.

  - id: chunks.blits_mean
    says: Over all whole-tile cameras, in each viewport, the average frame has at most blits_mean blits.
    why: Loose culling blits chunks of which only a transparent corner is in view, and drains the battery.
    uses: [load, resize, frame]
    over: [every-camera]
    pass_needs:
      - *drew_the_map
      - *screen_described
      - &all_right
        never: run.wrong_frames > 0
        about: "the picture was wrong or unknown in {run.wrong_frames} of the {run.frames} frames that make the mean"
    counts_when: run.wrong_frames == 0
    assert: run.mean_blits <= blits_mean
    fails_as: The average frame took {run.mean_blits:.2f} blits. The limit is {blits_mean}.

  - id: chunks.pan_work
    says: During a smooth pan, the average frame draws at most pan_tiles tiles.
    why: An uncached frame draws about 400, and a cache that starts over at every move saves nothing in play.
    uses: [load, resize, frame]
    over: [pan, other-pans]
    pass_needs:
      - *drew_the_map
      - *all_right
      - &all_described {never: unknown.call != null and not foggy, about: *undescribed}
    counts_when: run.wrong_frames == 0
    assert: run.mean_tiles <= pan_tiles
    fails_as: During a smooth pan the average frame drew {run.mean_tiles:,.1f} tiles. The limit is {pan_tiles}.

  - id: chunks.edit_local
    says: After one edit, with the camera still, the next frame draws at most edit_tiles tiles.
    why: Opening a door should not cost a bake of everything in view.
    uses: [load, edit, resize, frame]
    pass_needs:
      - when: edit.in_view and edit.held >= warmup_frames and seen_at_work and budgeted
        about: a right picture after a tile in view has changed
      - *all_described
    when: edit.held >= warmup_frames and budgeted
    counts_when: right_picture
    assert: edit.tiles <= edit_tiles
    fails_as: One tile was edited, and {edit.tiles} were drawn to show it. The limit is {edit_tiles}.

  - id: chunks.surface_use
    says: No released or unknown surface is used.
    why: On a real graphics API that is a crash, or another texture's pixels.
    uses: [load, edit, resize, frame]
    pass_needs: [*drew_from_a_cache]
    assert: surfaces.misuse == null
    fails_as: "A surface that is not live was used: {words(surfaces.misuse)}."

  - id: chunks.lru
    says: A chunk that LRU would have kept, and that was not edited, is not baked again.
    why: A player who steps back should find the ground that they just left still in the cache.
    needs: [slots]
    uses: [load, frame]
    pass_needs: [*drew_from_a_cache]
    when: reuse.fewest_others < capabilities.slots.count
    assert: reuse.rebaked == [] or soonest_rebake[0] >= capabilities.slots.count
    fails_as: >-
      Chunk ({soonest_rebake[1]}, {soonest_rebake[2]}) was baked again, though the cache has {capabilities.slots.count}
      slots and only {plural(soonest_rebake[0], 'other chunk')} had been used since.

  - id: chunks.path_free
    says: A view shows the same pixels however it was reached, and different views do not all look alike.
    why: It finds stale tiles, seams and drift with no knowledge of the map or its art.
    needs: [pixels]
    uses: [load, resize, frame, snapshot]
    pass_needs:
      - {when: seen_before and not snapshot.plain and not has(recovery), about: a return to a view that is not blank}
      - {when: snapshot.pixels != null and len(set(first_seen.values())) > 2, about: three different pictures}
    checks:
      - when: seen_before and not has(recovery)
        assert: snapshot.pixels == first_seen[this_view]
        fails_as: >-
          The view at ({words(round(args.x, 3))}, {words(round(args.y, 3))}) does not look as it did the first time.
      - when: snapshot.pixels != null and len(next.places_seen) >= 6 and own_map
        assert: len(set(next.places_seen.values())) > 1
        fails_as: "{len(next.places_seen)} places in the middle of the map all show the same pixels."

  - id: chunks.context_loss
    says: After every surface is lost and restored, the picture is right again within the warm-up.
    why: Phones drop a graphics context whenever the game is in the background, and a cache then holds blanks.
    needs: [context-loss]
    uses: [load, frame, lose_context]
    pass_needs:
      - {when: recovery.frames >= warmup_frames and right_picture and open_field, about: a picture after a lost context}
    checks:
      - when: recovery.frames >= warmup_frames and frame.compared != null
        assert: frame.wrong_pixel == null
        fails_as: >-
          {plural(recovery.frames, 'frame')} after the context was lost, {wrong_pixel_at} shows
          {pixel_name(frame.wrong_pixel.actual)}, where it should show {pixel_name(frame.wrong_pixel.expected)}.
      - when: recovery.frames >= warmup_frames and seen_before
        assert: snapshot.pixels == first_seen[this_view]
        fails_as: The view does not look as it did before the context was lost.

  - id: chunks.animation
    says: An animated tile shows its current frame under a still camera, and only what holds one is baked again.
    why: A baked chunk freezes its water, and baking everything for each frame of it is worse than no cache.
    needs: [animation]
    uses: [load, edit, frame, animate]
    pass_needs:
      - when: animate.held >= warmup_frames and animated != [] and seen_at_work
        about: a right picture after a step of an animation, with its draws reported
      - *all_described
    checks:
      - when: animated != [] and tile_types < 9 and frame.compared != null and not (has(recovery) or foggy)
        assert: frame.wrong_pixel == null
        fails_as: *wrong_picture
      - when: animate.held >= warmup_frames and budgeted
        counts_when: right_picture
        assert: animate.tiles - frame.direct_tiles <= edit_tiles * len(animated)
        fails_as: >-
          With {plural(len(animated), 'animated tile')} on the map, it baked
          {plural(animate.tiles - frame.direct_tiles, 'tile')} for one step of the animation. The limit is {edit_tiles} for each.

  - id: chunks.overlay
    says: Fog drawn over the map darkens each tile by its state's alpha, and a change of fog bakes no terrain.
    why: Fog changes at every step of the player, so fog that is baked into the terrain defeats the cache.
    needs: [overlay, pixels]
    uses: [load, frame, snapshot, fog]
    pass_needs:
      - when: fog.held >= warmup_frames and seen_at_work
        about: a right picture after a change of fog, with its draws reported
    checks:
      - when: foggy and frame.compared == 'pixels' and not has(recovery)
        assert: frame.wrong_pixel == null
        fails_as: >-
          Under fog, {wrong_pixel_at} has the colour {words(frame.wrong_pixel.actual_colour)}, and should have
          {words(frame.wrong_pixel.expected_colour)}.
      - when: fog.held >= warmup_frames and frame.viewport in viewports
        counts_when: right_picture
        assert: fog.tiles - frame.direct_tiles == 0
        fails_as: The fog changed, and it baked {plural(fog.tiles - frame.direct_tiles, 'tile')} of terrain again.

patterns:
  stage:
    about: Loads a map of the params' size, and picks one of the params' viewports.
    do:
      - load: {width: =width, height: =height, holes: "=pick([0, 0, 0.05, 0.3])"}
      - let: {size: pick(viewports)}
      - resize: {width: "=size[0]", height: "=size[1]"}
  stay(place):
    about: Keeps the camera at this place until the warm-up is over.
    do: [{repeat: =warmup_frames + 1, do: [frame: =place]}]
  hold:
    about: Moves the camera, and keeps it still until the warm-up is over.
    requires: map != null
    do: [stay: {place: "=draw('frame')"}]
  tour:
    about: Holds the camera at many places between tiles, each a few tiles from the last, where the map fills the view.
    requires: map != null
    do:
      - repeat: 32
        do:
          - let: {to: "near(here, 3)"}
          - stay: {place: "=spot(inward(to.x, map.width), inward(to.y, map.height))"}
  glide:
    about: Moves the camera a few pixels a frame, in one direction.
    requires: map != null
    do:
      - let: {start: here, dx: "between(-16, 16) / 64", dy: "between(-16, 16) / 64"}
      - {for: {i: "range(1, between(3, 11))"}, do: [frame: "=spot(start.x + i * dx, start.y + i * dy)"]}
  edit_near(place):
    about: Edits a tile that the camera shows from this place, or only just does not.
    do:
      - let:
          across: on_screen(screen_size[0], tile_size[0] * zoom)
          down: on_screen(screen_size[1], tile_size[1] * zoom)
          skew: 1 if projection == 'isometric' else 0
      - edit:
          x: =within(round(place.x + across + skew * down), 0, map.width - 1)
          y: =within(round(place.y + down - skew * across), 0, map.height - 1)
  edit_in_view:
    about: Edits a tile in view.
    requires: map != null
    do: [edit_near: {place: =here}]
  retouch:
    about: Holds the camera, edits a tile in view and draws again.
    requires: map != null
    do:
      - let: {place: here}
      - {repeat: =warmup_frames, do: [frame: =place]}
      - edit_near: {place: =place}
      - frame: =place
  detour:
    about: Looks away, perhaps edits what was in view, and looks back.
    requires: map != null
    do:
      - let: {home: here, edits: "pick([0, 0, 1, 6])"}
      - frame: =home
      - {repeat: "=between(1, 3)", do: [frame: "=near(here, pick([3, 8, 16]))"]}
      - {repeat: =edits, do: [edit_near: {place: =home}]}
      - {if: edits > 0 and chance(0.67), do: [frame: =here]}
      - frame: =home
  reload:
    about: Draws, loads another map of the same size, and draws again from the same camera.
    requires: map != null
    do:
      - let: {place: here}
      - frame: =place
      - load: {width: =map.width, height: =map.height, holes: 0.05}
      - frame: =place
  round_trip:
    about: Takes a screenshot, does other things that leave the view as it was, and takes another.
    requires: map != null
    do:
      - let: {home: "draw('frame')", size: screen_size}
      - snapshot: =home
      - {repeat: "=between(1, 3)", do: [one_of: {glide: 3, frame: 3, hold: 1, resize: 1}]}
      - {if: screen_size != size, do: [frame, resize: {width: "=size[0]", height: "=size[1]"}]}
      - {if: chance(0.5), do: [{for: {i: [3, 2, 1]}, do: [frame: "=near(home, i / 2)"]}]}
      - snapshot: =home
  undone_edit:
    about: Edits a tile in view, changes it again while looking or not, and changes it back.
    requires: map != null and can('edit') and not own_map
    do:
      - let: {place: here}
      - frame: =place
      - edit_near: {place: =place}
      - snapshot: =place
      - let: {first: "made('edit')[-1]"}
      - edit: {x: =first.x, y: =first.y}
      - frame: "=near(place, pick([0, 12]))"
      - edit: =first
      - snapshot: =place

scenarios:
  - name: held
    about: Long stops in the open field, at the corners and off the map.
    when: counted
    for: {viewport: viewports}
    example:
      - load
      - resize: &viewport {width: "=viewport[0]", height: "=viewport[1]"}
      - for:
          camera: >-
            [[width // 4, height // 3], [width // 2, height // 2], [width / 2 + 0.25, height / 2 + 0.125], [0, 0],
            [width - 1, 0], [0, height - 1], [width - 1, height - 1], [-100, -100]]
        do:
          - {repeat: =warmup_frames + hold_frames, do: [frame: {x: "=camera[0]", y: "=camera[1]"}]}

  - name: changes
    about: Edits in view, edits to ground that has left the view and then comes back, and a new map of the same size.
    when: not own_map
    for: {viewport: viewports}
    example:
      - load
      - resize: *viewport
      - {repeat: =warmup_frames, do: [frame: &middle {x: =width // 2, y: =height // 2}]}
      - for: {tile: [0, 1, =tile_types, 0]}
        do:
          - edit: {x: =width // 2, y: =height // 2, tile: =tile}
          - {repeat: =warmup_frames, do: [frame: *middle]}
      - for: {way: [[1, 0], [0, 1], [-1, 0], [0, -1]], tiles: [4, 12]}
        do:
          - frame: &away {x: "=width // 2 + way[0] * tiles", y: "=height // 2 + way[1] * tiles"}
          - for: {behind: "range(1, 20, 2)"}
            do:
              - edit:
                  x: =min(max(width // 2 - way[0] * behind, 0), width - 1)
                  y: =min(max(height // 2 - way[1] * behind, 0), height - 1)
                  tile: =tiles % 3
          - frame: *away
          - &look {if: by_pixels, do: [snapshot: *middle], else: [frame: *middle]}
      - load: {seed: 1}
      - *look

  - name: edit-bursts
    about: >-
      More edits between two frames than a queue or a narrow counter holds. The first and the last are in view and far
      apart, and those between them go to one tile, to one corner of the map, or all over it.
    when: not own_map
    for: {count: [16, 64, 256, 1024], spread: [tile, corner, map]}
    example:
      - load
      - {repeat: =warmup_frames, do: [frame: *middle]}
      - let: {reach: "viewports[0][1] // 80 if spread != 'tile' else 0"}
      - edit: {x: "=max(width // 2 - reach, 0)", y: "=max(height // 2 - reach, 0)", tile: 0}
      - for: {i: "range(count - 2 if spread == 'tile' else count)"}
        do:
          - edit:
              x: "=width // 2 if spread == 'tile' else (i % 32 if spread == 'corner' else i * 37) % width"
              y: "=height // 2 if spread == 'tile' else (i // 32 if spread == 'corner' else i * 23) % height"
              tile: =1 + i % tile_types
      - edit: {x: "=min(width // 2 + reach, width - 1)", y: "=min(height // 2 + reach, height - 1)", tile: 0}
      - *look

  - name: many-maps
    about: So many maps or viewports between two frames that a narrow counter of them comes round to where it was.
    for: {count: [16, 256], new_maps: [true, false]}
    example:
      - load
      - frame: *middle
      - for: {i: range(count)}
        do:
          - if: new_maps
            do: [load: {seed: 1}]
            else: [resize: {width: "=viewports[-1][0]", height: "=viewports[-1][1]"}]
      - *look
      # A slow leak shows only once the cache is full.
      - {for: {i: "range(1, 4)", j: "range(1, 4)"}, do: [frame: {x: =i * width // 4, y: =j * height // 4}]}

  - name: long-maps
    about: The longest map that has no more tiles, seen and edited at places that a narrow coordinate confuses.
    when: not one_size
    for: {long: "[min(width * height, 512)]", short: "[min(width * height // long, 512)]", turned: [false, true]}
    example:
      - load: {width: =short if turned else long, height: =long if turned else short}
      - for: {along: "[(long - 1) % 256, long - 1, (long - 1) % 128, long - 1]"}
        do:
          - let: {place: "{'x': short // 2, 'y': along} if turned else {'x': along, 'y': short // 2}"}
          - frame: =place
          - edit: "=place | {'tile': 0}"
          - {if: by_pixels, do: [snapshot: =place], else: [frame: =place]}

  - name: long-visit
    about: More frames than 16 bits count, and then a return to ground that was edited meanwhile.
    when: not by_pixels
    effort: deep
    example:
      - load
      - frame
      - {repeat: 65535, do: [frame: *middle]}
      - edit: {x: 0, y: 0, tile: 0}
      - for: {x: "[0, width // 2, width - 1, 0]"}
        do: [{repeat: =warmup_frames + 1, do: [frame: {x: =x, y: =x % height}]}]

  - name: too-large
    about: A screen whose pixels alone would exceed the budget, where a screen can be that large, and back again.
    when: counted and not inputs.fixed_viewports
    for: {side: "[min([s for s in range(64, 4096, 64) if s * s * 4 > ram_bytes] + [4096])]"}
    example:
      - load: {holes: 0.05}
      - frame: *middle
      - resize: {width: =side, height: =side}
      - frame: *middle
      - {if: not own_map, do: [edit: {x: =width // 2, y: =height // 2, tile: 0}]}
      - frame: {x: =width // 2 + 0.5, y: =height // 2}
      - resize: {width: "=viewports[0][0]", height: "=viewports[0][1]"}
      - {repeat: =warmup_frames + 1, do: [frame: *middle]}

  - name: pan
    about: A smooth loop through the open field, scaled down on a map that is too small for it.
    when: counted
    for: {viewport: "viewports[:1]"}
    example: &pan
      - load
      - resize: *viewport
      - for: {f: range(pan_frames)}
        do:
          - frame:
              x: =(30 + 30 * sin(0.01 * f)) * min(1, width / 60)
              y: =(30 + 20 * cos(0.01 * f)) * min(1, height / 50)

  - name: other-pans
    about: The same loop in the other viewports.
    effort: normal
    when: counted
    for: {viewport: "viewports[1:]"}
    example: *pan

  - name: every-camera
    about: >-
      Every whole-tile camera, down one column of the screen and up the next, so that each move is short. A few edits
      on the way show whether a cache that has long been in use still takes them.
    when: counted
    for: {viewport: viewports}
    sweep:
      - load: {holes: 0.02}
      - resize: *viewport
      - for:
          column: range(1 - height, width)
          y: >-
            range(max(0, -column), min(height, width - column)) if column % 2
            else range(min(height, width - column) - 1, max(0, -column) - 1, -1)
        do:
          - {if: y == height // 2 and column % 8 == 0 and not own_map, do: [edit: {x: =column + y, y: =y, tile: 0}]}
          - {repeat: =warmup_frames + 1, do: [frame: {x: =column + y, y: =y}]}

  - name: between-tiles
    about: Cameras between tiles can show more chunks than any whole-tile camera does.
    when: counted
    start: [stage]
    property: {tour: 1}
    finish: [tour]
    cases: 30
    steps: 1

  - name: play
    when: counted
    start: [stage]
    property: {frame: 4, hold: 3, glide: 2, retouch: 4, detour: 4, edit: 1, edit_in_view: 1, resize: 1, reload: 1}
    finish: [hold]
    cases: 70
    steps: 12

  - name: anything
    about: Maps and viewports of any size, changed at any moment.
    when: counted
    start: [load]
    property: {frame: 8, hold: 2, glide: 1, retouch: 2, detour: 2, edit: 1, edit_in_view: 2, resize: 3, load: 3, reload: 1}
    finish: [frame]
    cases: 70
    steps: 15

  - name: survey
    about: Screenshots across the open field and at the map's corners, held still, after an edit, and on a return.
    needs: [pixels]
    for: {viewport: viewports}
    example:
      - load: {holes: 0.02}
      - resize: *viewport
      - snapshot: *middle
      - for: {i: [-1, 0, 1], j: [-1, 1]}
        do: [snapshot: {x: =width // 2 + i * (width // 5) + 0.25, y: =height // 2 + j * (height // 5) - 0.125}]
      - {for: {end: [0, 1]}, do: [snapshot: {x: =end * (width - 1), y: =end * (height - 1)}]}
      - {repeat: =warmup_frames, do: [frame: *middle]}
      - snapshot: *middle
      - for: {tile: "[] if own_map else [1, 2]"}
        do:
          - {repeat: =warmup_frames, do: [frame: *middle]}
          - edit: {x: =width // 2, y: =height // 2, tile: =tile}
          - snapshot: *middle

  - name: round-trips
    needs: [pixels]
    start: [stage]
    property: {round_trip: 4, undone_edit: 2, snapshot: 1, load: 1}
    finish: [round_trip]
    cases: 20
    steps: 4

  - name: lost-context
    about: The context is lost under a still camera and again on the move, with cached ground in and out of view.
    needs: [context-loss]
    example:
      - load
      - &tour_of_three
        for: {x: "[width // 2, width // 2 + 6, width // 2 - 6, width // 2]"}
        do:
          - {repeat: =warmup_frames - 1, do: [frame: &third {x: =x, y: =height // 2}]}
          - {if: by_pixels, do: [snapshot: *third], else: [frame: *third]}
      - lose_context
      - *tour_of_three
      - lose_context
      - frame
      - *tour_of_three

  - name: animated
    about: An animation runs with no animated tile, with one in view, and while that is out of view.
    needs: [animation]
    when: tile_types < 9 and not own_map
    example:
      - load
      - &settle {repeat: =warmup_frames, do: [frame: *middle]}
      - animate: {tile: 1}
      - *look
      - edit: {x: =width // 2, y: =height // 2, tile: 9}
      - {for: {tile: [2, 1, =tile_types]}, do: [*settle, animate: {tile: =tile}, *look]}
      - frame: {x: =width // 2 + 12, y: =height // 2 + 12}
      - animate: {tile: 1}
      - *look

  - name: fogged
    needs: [overlay, pixels]
    when: elevation == 0 and not own_map
    example:
      - load: {holes: 0.02}
      - *settle
      - fog: {x: 0, y: 0, width: =width, height: =height, state: hidden}
      - *look
      - for: {patch: [[4, seen], [2, visible], [1, seen]]}
        do:
          - *settle
          - fog:
              x: =width // 2
              y: =height // 2
              width: =min(patch[0], width - width // 2)
              height: =min(patch[0], height - height // 2)
              state: =patch[1]
          - *look
      - snapshot: {x: =width // 2 + 1.25, y: =height // 2 + 0.5}

workloads:
  - name: pan
    size: viewport side in pixels
    sizes: [256, 512, 1024]
    prepare: [load, resize: {width: =size, height: =size}]
    timed: [{for: {f: range(2000)}, do: [frame: {x: =30 + 30 * sin(0.01 * f), y: =30 + 20 * cos(0.01 * f)}]}]
    work: "2000"
    unit: frame
  - name: jump
    size: viewport side in pixels
    sizes: [256, 512, 1024]
    prepare: [load, resize: {width: =size, height: =size}]
    timed: [{for: {i: range(200)}, do: [frame: {x: =i * 47 % width, y: =i * 37 % height}]}]
    work: "200"
    unit: cold frame
    published: about 0.16 ms to bake one 16x16 chunk, in JavaScript

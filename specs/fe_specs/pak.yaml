format: 1
suite: pak
about: >-
  A deduplicating, transactional asset bake. A cell is a file id (u32) and a tuple of environment (u32), structure
  (u16) and ordered surfaces (u16 each), which travels as [environment, structure, [surfaces]]. Cells with one tuple
  have one mesh, its payload. A key is [asset type, file id], and a pak is one file, in any layout, that gives each
  key's payload. The host is a directory and a source, which comes with each `bake` and has three calls: a cell's
  header (its tuple), a tuple's payload, and another asset's payload. Payloads are incompressible, differ from each
  other, and travel as standard Base64. An adapter may wrap them in its own type, and unwraps them in `read`.
observer: pak
directory: true

params:
  size_factor: {type: number, minimum: 1, default: 1.05, about: The file may have this many bytes for each unique one.}
  key_bytes: {type: integer, minimum: 0, default: 1024, about: The further bytes allowed for each key.}
  slack_bytes: {type: integer, minimum: 0, default: 65536, about: The further bytes allowed for the whole file.}
  cancel_calls:
    {type: integer, minimum: 1, maximum: 1000, default: 16, about: Source calls a worker may make once cancelled.}
  ratio_tolerance: {type: number, minimum: 0, default: 0.051, about: Enough for a ratio rounded to one decimal.}
  birthday_ids:
    {type: integer, minimum: 2, maximum: 5000000, default: 300000, about: How many ids the birthday search compares.}
  full_cells: {type: integer, minimum: 1, maximum: 1000000, default: 729888, about: The cells of the full-scale bake.}

profiles:
  default: {about: "Catalogues of up to a few thousand cells, and the full-scale one at deep effort."}

capabilities:
  host-files:
    about: >-
      During a bake, each call that changes a file in the directory is a pause point too, and can fail. The kinds are
      `open` (for writing), `write` (one that reaches the system), `sync`, `truncate`, `rename`, `link`, `remove` and
      `mkdir`. A call that does several of these counts as each of them: a recursive remove is a `remove` for each
      file and each folder, and a copy is an `open` and one `write` or more. The SDKs supply this by wrapping the
      standard file calls.
  host-identity: {about: "When a source has `ids`, the bake uses them in place of its own hash."}
  reaps: {about: A bake removes the temporary files of bakes that were killed.}
  receipts: {about: "`read` gives each key's offset, length and CRC-32, and lists the keys in the table's order."}
  writer: {about: "The adapter drives the pak's writer directly: `open_writer`, `add_blob`, `add_alias` and `finish`."}
  report: {about: A bake's result is the report that pak.report describes.}
  fnv: {about: "Ids are those of pak.fnv and pak.legacy, as 16 hexadecimal digits, and `read` gives a payload's id."}

faults:
  failing-writes: The system refuses the adapter's writes past some size of file.

inputs:
  cell_type: {type: integer, minimum: 0, maximum: 255, default: 3, about: The asset type of a cell's key.}
  other_types:
    type: array
    items: {type: integer, minimum: 0, maximum: 255}
    minItems: 1
    uniqueItems: true
    default: [0, 2, 200]
    about: The other asset types.
  fixed_version:
    {type: boolean, default: false, about: "The tool version is built in, so the adapter ignores `version`."}
  serial_bakes:
    type: boolean
    default: false
    about: A lock makes a second bake to one destination wait or fail, so bakes are never overlapped.

operations:
  identity:
    about: >-
      The id by which a bake shares each tuple, as any text. A step sends its tuple and those that differ from it by
      one change.
    args: &tuple
      environment: &environment {type: integer, minimum: 0, maximum: 4294967295, default: 0}
      structure: &structure {type: integer, minimum: 0, maximum: 65535, default: 0}
      surfaces: &surfaces {type: array, items: {type: integer, minimum: 0, maximum: 65535}, maxItems: 300, default: []}
    sends: &tuples {tuples: {type: array, items: {type: array}}}
    result: &ids {type: array, items: {type: string}}
  legacy_identity:
    about: The same, by the legacy hash.
    needs: [fnv]
    args: *tuple
    sends: *tuples
    result: *ids

  bake:
    about: >-
      Bake the source to the file `name` in the directory, with at most `workers` workers, and stamp it with `version`
      and the source's `iteration`, which changes whenever the source does. The harness then reads the pak back.


      The source's `cells` are file ids in any order. Cell i has the tuple `tuples[cell_tuples[i]]` and the key
      [`cell_type`, file id]. Tuple j has the payload `payloads[j]` and, unless `ids` is null, the id `ids[j]`. Each of
      `assets` is [asset type, file id, payload]. The engine may see the file ids and keys at once, but tuples and
      payloads only through the source's calls. To shuffle the order of completion, the first call for a tuple's
      payload returns only when two others have (or all, if there are fewer) or `stall_ms` has passed.


      Each source call is a pause point, of the kind `header`, `extract` or `asset`. Points are counted from 1 in each
      bake. `plan` is null or {"at": N, "do": "pause", "part": P}. Before point N acts, the adapter replies "paused":
      {"call": N, "kind", "path"} and waits for `resume`, while other workers wait at their next point. `path` is
      relative to the directory (a rename's target), or "" for a source call. If the point is a `write`, the share P of
      its bytes lands before the pause. The arguments of `resume` are one of these. {} goes on. {"cancel": true}
      signals cancellation to the engine and goes on. {"at": N, "do": "fail"} makes the paused call raise an I/O error,
      as a source call then does each time that this bake repeats it. {"at": N, "do": "full"} makes it and every later
      `write` raise "no space left". A write of which a part has landed fails by being short, and the error comes at
      the next write to that file.


      In a step, the catalogue is `cells`, a `crowd` of further cells that share `shapes` tuples, and some other
      `assets`. Payloads have about `size` bytes, and `twins` gives them all one length and one CRC-32. `order` 0 and 1
      send the cells ascending and descending, and any other shuffles them. `search` first asks for that many ids, and
      adds the cells of the collisions among them.
    patience: 20
    args:
      # Arguments are shrunk in this order, so those that make a bake costly come first.
      shapes: &shapes {type: integer, minimum: 1, maximum: 100000, default: 1}
      crowd: {type: integer, minimum: 0, maximum: 1000000, default: 0}
      assets: &assets {type: integer, minimum: 0, maximum: 1000, default: 0}
      size: &size {type: integer, minimum: 32, maximum: 1000000, default: 64}
      twins: &flag {type: boolean, default: false}
      host_ids: *flag
      search: {type: integer, minimum: 0, maximum: 5000000, default: 0, readOnly: true}
      workers: &workers {type: integer, minimum: 1, maximum: 16, default: 1}
      order: &order {type: integer, minimum: 0, default: 0}
      cells:
        type: array
        default: []
        items:
          type: object
          additionalProperties: false
          required: [file, environment, structure, surfaces]
          properties:
            file: {type: integer, minimum: 0, maximum: 4294967295}
            environment: *environment
            structure: *structure
            surfaces: *surfaces
    sends:
      name: &name {type: string}
      version: &stamp {type: integer, minimum: 0, maximum: 4294967295}
      workers: {type: integer, minimum: 1}
      source:
        type: object
        required: [iteration, cell_type, cells, cell_tuples, tuples, payloads, ids, assets, stall_ms]
        properties:
          iteration: *stamp
          cell_type: {type: integer}
          cells: {type: array, items: {type: integer}}
          cell_tuples: {type: array, items: {type: integer}}
          tuples: {type: array, items: {type: array}}
          payloads: {type: array, items: {type: string}}
          ids: {type: [array, "null"], items: {type: integer, minimum: 0, maximum: 15}}
          assets: {type: array, items: {type: array}}
          stall_ms: {type: integer, minimum: 0}
      plan: {type: [object, "null"]}
    result: {type: [object, "null"]}
    errors:
      collision: 'Two cells have different tuples and one id. The details are {"cells": [file id, file id]}.'
      cancelled: The bake stopped because it was cancelled.
      failed: A source call, a file call or the check of the finished file failed.
  read:
    about: >-
      Open the pak `name` for this tool version and source iteration, list it, read each of `keys`, and close it. The
      result has the listed `keys` and, for each key asked for, one of `reads`. That is {"error": "missing"} if the pak
      has no such key, {"error": "corrupt"} if its bytes are damaged, or {"payload"}. Beside the payload stand
      "receipt": [offset, length, CRC-32] under `receipts`, and a cell's "id" under `fnv`.
    by: driver
    patience: 20
    sends: {name: *name, version: *stamp, iteration: *stamp, keys: {type: array, items: {type: array}}}
    result:
      type: object
      required: [keys, reads]
      properties:
        keys: {type: array, items: &key {type: array, items: {type: integer}, minItems: 2, maxItems: 2}}
        reads:
          type: array
          items:
            type: object
            oneOf: [required: [payload], required: [error]]
            properties:
              payload: {type: string}
              error: {enum: [missing, corrupt, stale]}
              id: {type: string}
              receipt: {type: array, items: {type: integer}, minItems: 3, maxItems: 3}
    errors:
      stale: The pak is from another tool version or source iteration.
      corrupt: The file cannot be opened as a pak.

  rebake:
    about: >-
      Delete the last pak and bake its source again. `later` first lets the wall clock reach another even second,
      which is the only way to see a time stamp in the file.
    by: harness
    uses: [bake, read]
    args:
      workers: *workers
      order: *order
      stall: &fixed {type: boolean, default: false, readOnly: true}
      new_process: *flag
      later: *fixed
  restart: {about: Kill the adapter and start it again., by: harness}
  open_stale:
    about: Open the last pak for a tool version or a source iteration that differs from its own in this bit.
    by: harness
    uses: [bake, read]
    args:
      what: {enum: [iteration, version], default: iteration}
      bit: {type: integer, minimum: 0, maximum: 30, default: 0}
  damage_blob:
    about: XOR one byte of the last pak, at this fraction of blob k. Read every key, and mend the file.
    by: harness
    uses: [bake, read]
    args:
      k: {type: integer, minimum: 0, default: 0}
      at: &fraction {type: number, minimum: 0, maximum: 1, default: 0}
      mask: &mask {type: integer, minimum: 1, maximum: 255, default: 1}
  damage_table:
    about: >-
      The same for each of `count` bytes outside the payloads, from the `first` of them, one at a time. If there are
      more, they are spread evenly.
    by: harness
    uses: [bake, read]
    args:
      first: {type: integer, minimum: 0, default: 0}
      count: {type: integer, minimum: 1, maximum: 10000, default: 1}
      mask: *mask
  cut:
    about: Cut the last pak short at this fraction of its length. Read every key, and mend the file.
    by: harness
    uses: [bake, read]
    args: {at: *fraction}

  interrupt:
    about: >-
      Empty the directory, and bake once for each pause point from `first` on, until `count` are tried or the bake has
      no more. Each bake starts over an `old` pak, or over none. At the pause the harness fails the call, cancels,
      kills the process, or lets a `rival` process bake to the same destination. Under `host-files` it can also make
      the disk `full` from a write on, or `spoil` the file that is being written, `at` a fraction of its length.
    by: harness
    uses: [bake, read]
    args:
      how: {enum: [fail, cancel, kill, rival, full, spoil]}
      first: {type: integer, minimum: 1, default: 1}
      # Not shrunk, as each try would cost a bake, or a process, for every point.
      count: {type: integer, minimum: 1, maximum: 100000, default: 100000, readOnly: true}
      part: {type: number, minimum: 0, maximum: 0.9, default: 0}
      at: *fraction
      old: &old {type: boolean, default: true}
      shapes: *shapes
      crowd: &some {type: integer, minimum: 1, maximum: 100000, default: 1}
      assets: *assets
      size: *size
      workers: *workers
  starve:
    about: >-
      The same, but the system refuses writes past a size. That size takes `count` values, from one byte short of the
      whole pak down toward 0.
    by: harness
    uses: [bake, read]
    needs: [failing-writes]
    args:
      count: {type: integer, minimum: 1, maximum: 1000, default: 1}
      old: *old
      shapes: *shapes
      crowd: *some
      assets: *assets
      size: *size
      workers: *workers

  open_writer:
    about: >-
      Start writing the file `name` in the directory. A case has one writer. A step's `key` and `source` are numbers
      that stand for keys.
    needs: [writer]
    sends: {name: *name, version: *stamp, iteration: *stamp}
  add_blob:
    about: Store a payload under a key. Keys come in any order.
    needs: [writer]
    args: {key: &slot {type: integer, minimum: 0, maximum: 15}}
    sends: {key: *key, payload: {type: string}}
    errors: {rejected: The key is taken.}
  add_alias:
    about: Give a key the bytes of the key `source`.
    needs: [writer]
    args: {key: *slot, source: *slot}
    sends: {key: *key, source: *key}
    errors: {rejected: "The key is taken, the source is not there, or the writer has finished."}
  finish:
    about: Complete the file, which has at least one blob, so that `read` can open it.
    needs: [writer]

effects:
  source:
    about: >-
      Once, as a bake ends in any way: the header calls and how many cells they named, the calls for payloads and how
      many tuples and assets they named, and the source calls that began after cancellation was signalled.
    fields: {headers: integer, cells: integer, extractions: integer, extracted: integer, late: integer}
  ids_unread:
    about: The source had `ids`, and the bake ended without asking for any.
    fields: {}
  fault:
    about: The host made this pause point raise an error.
    fields: {call: integer, kind: string, path: string}

patterns:
  colliding: Bakes a pair of tuples that some weak hash confuses, among other cells.
  guarded: Bakes with the host's 4-bit ids.

facts:
  ids:
    unstable: The tuples whose id is not what it was earlier in the case, or in this step.
    repeated: How many tuples had been asked about before.
    across_processes: How many of them had been asked about in an earlier process.
    unchanged_by: The changes to the step's tuple that left its id the same.
  hash:
    first: The id of the step's tuple, in upper case.
    wrong: How many ids are not what pak.fnv or pak.legacy defines.
  baked:
    error: The type of the bake's error, or null.
    cells: Cells in the catalogue.
    tuples: Distinct tuples among them.
    keys: Cells and other assets.
    blobs: Distinct tuples and other assets.
    unique_bytes: The length of their payloads together.
    least_bytes: The length of the shortest.
    bytes: The destination's size, or 0.
    host_ids: Whether the host supplied the ids.
    ids_unread: Whether it did, and the bake never asked for one.
    collisions: How many tuples have the id of an earlier one, by the engine's own ids or else the host's.
    legacy_collisions: The same, by the legacy hash.
    kept: Whether the destination is as it was before.
    headers: How many header calls the bake made.
    extractions: How many calls for payloads.
    repeated_headers: Header calls for a cell that had been asked about.
    repeated_extractions: Payload calls for a tuple or asset that had been asked about.
  refusal:
    named: Whether the error names two cells of the catalogue that have different tuples.
    ids_equal: Whether their ids are equal.
    litter: New files that are not empty, if an earlier bake has shown which files the engine always keeps.
  pak:
    error: Why the pak did not open, or null.
    whole: Whether it lists exactly the catalogue's keys, and each that was read gave its payload.
    unlisted: Keys that should be listed and are not.
    extra: Listed keys that should not be, or are listed again.
    failed: Keys whose read gave an error. Of a very large pak, a sample is read.
    wrong: Keys that read anything but their payload.
    crossed: Those of them that read the payload of another tuple or asset.
    absent_answers: The distinct answers for keys that are not in the pak, where "served" is a payload.
    shared: How many payloads were read through several keys.
    unequal: Those of them whose keys did not all give the same answer.
    wrong_ids: Cells whose payload does not carry the FNV id of their tuple.
  receipts:
    lacking: Keys that were read and have no receipt.
    apart: Payloads whose keys have different receipts.
    untrue: Receipts that leave the file, are shorter than the payload, or whose CRC-32 is not that of those bytes.
    overlapping: Ranges that overlap another without being the same.
    keys_ascend: Whether the listed keys ascend by type and then file id, both unsigned.
    both_signs: Whether one type has file ids on both sides of the sign bit.
    blobs_ascend: Whether the offsets ascend with each blob's lowest key.
  report:
    given: The bake's result, with null for each figure that is absent or no number.
    paths: The texts in it that give the destination with a folder, or look like an absolute path.
  again:
    error: The type of the second bake's error, or null.
    first_difference: The first offset at which the two files differ, or null.
  stale:
    answers: The error from opening, or the distinct answers to the reads, where "served" is a payload.
  hurt:
    error: Why the pak with a damaged blob did not open, or null.
    answers: The distinct answers for that blob's keys, where "served" is a payload.
    keys: How many keys it has.
    other_keys: How many other keys were read.
    bystanders: Other keys that no longer read their payload.
    absent_answers: The distinct answers for keys that are not in the pak.
  table:
    tried: How many damaged files were read.
    misread: The offsets at which damage made a read give a payload or id that is not that key's.
    crashed: The offsets at which it made the reader crash.
  fault:
    how: The step's `how`, or "starve".
    fired: At how many points the fault really happened. Each list below names such points.
    kinds: The distinct kinds of those points.
    at_switch: Whether one of them was the call that renames or links a file to the destination.
    torn: The destination ended as neither the old file nor a whole new one.
    unreported: The bake claimed success, and the destination is not the whole new file.
    uncounted: It did so after a source call had failed, and its report has no `failures` above 0.
    replaced: The bake reported an error, and the old file is gone, though the new one was not in place by the pause.
    crashed: An exception escaped that is none of the bake's errors.
    littered: A file was left that clean bakes do not leave, and it was not a removal that failed.
    from_afar: The destination was about to be renamed into place, and no other file in the directory could hold it.
    stuck: The next bake failed, though it met no fault and the directory had been put back as it was.
    disturbed: Of two overlapping bakes one failed, or the destination ended as the whole file of neither.
    orphaned: How many kills left a file behind.
    unreaped: Such a file was still there after the next bake, or that bake failed.
    late_calls: The most source calls that began after a cancellation.
    calls_left: The most that the bake still needed when it was cancelled.
  writing:
    objection: Why a writer must reject this call, or null.
  written:
    faults: In the finished file, the keys that are unlisted, extra, unreadable or wrong, or 1 if it does not open.
    stray_payloads: Payloads that were rejected and are in the file.

invariants:
  - id: pak.identity
    says: Equal tuples have one id in every process. Changing a field, the order or the count changes it.
    why: The game computes the id again at run time, to find the mesh that the bake stored.
    uses: [identity]
    pass_needs: [{when: ids.across_processes > 0, about: one tuple in two processes}]
    checks:
      - assert: ids.unchanged_by == []
      - when: ids.repeated > 0
        assert: ids.unstable == []

  - id: pak.no_silent_collision
    says: Different tuples never share a payload. On a collision the bake stores both, or fails, naming both cells and
      leaving the destination alone. It may refuse only cells whose ids are equal.
    why: Two real rooms had one id under the old hash. One would have been drawn with the other's walls.
    uses: [identity, bake, read]
    pass_needs:
      - {when: baked.legacy_collisions > 0 and not baked.host_ids, about: a bake of tuples that a weak hash confuses}
      - {when: baked.tuples > 1 and args.twins and pak.whole, about: reading payloads of one length and CRC-32}
    checks:
      - when: baked.tuples > 1 and not baked.host_ids and pak.error == null
        assert: pak.crossed == 0
      - when: baked.collisions > 0 and not baked.host_ids
        assert: baked.error in [null, 'collision']
      - when: not baked.host_ids
        assert: refusal.named and refusal.ids_equal and baked.kept

  - id: pak.guard
    says: Different tuples never share a payload when the host supplies a 4-bit id either.
    why: A good hash collides too seldom for a test to meet it, so the guard is tried with a bad one.
    needs: [host-identity]
    uses: [bake, read]
    pass_needs:
      - when: baked.host_ids and baked.collisions > 0 and not baked.ids_unread
        about: a collision of the host's ids, in a bake that asked for them
    checks:
      - when: baked.host_ids and baked.collisions > 0 and pak.error == null
        assert: pak.crossed == 0
      - when: baked.host_ids and baked.collisions > 0
        assert: baked.error in [null, 'collision']
      - when: baked.host_ids
        assert: refusal.named and refusal.ids_equal and baked.kept

  - id: pak.addressable
    says: The keys are exactly the catalogue's, other asset types included, and each reads what a live extraction gives.
    why: The game asks for a cell by its own file id, and must not need to know that it is shared.
    uses: [bake, read]
    pass_needs: [{when: baked.keys > baked.cells and pak.whole, about: reading cells and other assets from one pak}]
    checks:
      - when: baked.collisions == 0 and baked.error != 'collision'
        assert: baked.error == null
      - assert: pak.error == null and pak.unlisted == 0 and pak.extra == 0 and pak.failed == 0 and pak.wrong == 0
      - assert: "'served' not in pak.absent_answers"
      # Payloads cannot be compressed, so a smaller file means that they are kept somewhere else.
      - when: pak.error == null and pak.failed == 0 and pak.wrong == 0
        assert: baked.bytes >= baked.unique_bytes

  - id: pak.alias_equal
    says: Cells with one tuple read back equal.
    why: Sharing is only safe if no reader can tell which cell came first.
    uses: [bake, read]
    pass_needs: [{when: pak.shared > 0 and pak.whole, about: reading one mesh through two cells}]
    when: pak.shared > 0
    assert: pak.unequal == 0

  - id: pak.one_blob
    says: Each unique payload is stored once.
    why: Stored once for each of 729,888 cells, the meshes took 865 GB.
    uses: [bake, read]
    pass_needs:
      - when: pak.whole and baked.cells > baked.tuples
          and baked.least_bytes > (size_factor - 1) * baked.unique_bytes + key_bytes * baked.keys + slack_bytes
        about: a whole pak with shared payloads so large that one more copy would show
    # Among small payloads, a roomy table would look like a second copy.
    when: baked.error == null and baked.bytes > 0 and baked.least_bytes > 4 * key_bytes
    assert: baked.bytes <= size_factor * baked.unique_bytes + key_bytes * baked.keys + slack_bytes

  - id: pak.extract_once
    says: Each header is read once and each unique tuple extracted once.
    why: Extracting each cell's mesh took 52 minutes, even if the copies are thrown away afterwards.
    uses: [bake]
    pass_needs:
      - when: baked.cells > baked.tuples and baked.headers >= baked.cells and baked.extractions >= baked.blobs
          and baked.error == null
        about: a bake that asks for every header and payload, where cells share a tuple
    when: baked.error == null and baked.bytes > 0
    assert: baked.repeated_headers == 0 and baked.repeated_extractions == 0

  - id: pak.deterministic
    says: The file is the same bytes for any worker count, input order, completion order and process.
    why: Patches, caches and bug reports all rely on one source giving one file.
    uses: [bake, read]
    pass_needs:
      - {when: again.error == null and args.order > 0, about: a second bake in another input order}
      - {when: again.error == null and args.stall and args.workers > 1, about: workers that finish out of order}
      - {when: again.error == null and args.new_process, about: a second bake in a new process}
    assert: again.error == null and again.first_difference == null

  - id: pak.corruption
    says: Damage to a blob fails all its keys alike and no others. Missing and corrupt are different errors.
    why: A missing asset is a bug in the game, while a corrupt one calls for a new download.
    uses: [bake, read]
    pass_needs:
      - when: hurt.keys > 1 and hurt.other_keys > 0
        about: damage to a shared blob, which is found by its payload or under `receipts`
    checks:
      - assert: hurt.error == null and hurt.answers == ['corrupt'] and hurt.bystanders == 0
      - when: hurt.error == null
        assert: hurt.absent_answers == ['missing']

  - id: pak.table_corruption
    says: No damaged byte in the header or table yields wrong data.
    why: A blob's CRC cannot tell that the row which led to it now has another key.
    uses: [bake, read]
    pass_needs: [{when: op == 'damage_table' and table.tried > 0, about: a damaged byte outside the payloads}]
    when: table.tried > 0
    assert: table.misread == [] and table.crashed == []

  - id: pak.stale
    says: A pak from another tool version or source iteration is refused.
    why: After a patch, yesterday's meshes no longer fit today's world.
    uses: [bake, read]
    pass_needs:
      - {when: "stale.answers != [] and args.what == 'iteration'", about: another source iteration}
      - when: stale.answers != [] and args.what == 'version'
        about: another tool version, which the input `fixed_version` rules out
    assert: stale.answers in [['stale'], ['corrupt']]

  - id: pak.atomic
    says: At every point, under a kill too, the destination is the whole old file or the whole new one.
    why: A power cut during a bake must not leave the game unable to start.
    uses: [bake, read]
    pass_needs:
      - when: fault.how == 'kill' and 'write' in fault.kinds and fault.at_switch
        about: a kill inside a write, and at the call that puts the file in place
    when: fault.fired > 0 and fault.how not in ['spoil', 'rival']
    assert: fault.torn == []

  - id: pak.preserve
    says: A failed extraction, failed write or cancellation is reported and leaves the old file.
    why: The old pak still works, and whoever ran the bake must learn that it is the old one.
    uses: [bake, read]
    pass_needs:
      - {when: fault.how == 'fail' and 'extract' in fault.kinds, about: a failed extraction}
      - &failed-write
        when: fault.how == 'fail' and 'write' in fault.kinds and fault.at_switch
        about: a failure of a write, and of the call that puts the file in place
      - &late-cancel {when: fault.how == 'cancel' and 'write' in fault.kinds, about: a cancellation inside a write}
    # A bake may also recover from a failed write, or be cancelled too late, and then publishes the whole new file.
    when: fault.fired > 0 and fault.how in ['fail', 'cancel', 'full', 'starve']
    assert: fault.unreported == [] and fault.replaced == [] and fault.crashed == []

  - id: pak.validate
    says: A temporary file that was damaged during the bake is never published.
    why: The moment before the rename is the last at which the old pak can be saved.
    needs: [host-files]
    uses: [bake, read]
    pass_needs: [{when: fault.how == 'spoil' and fault.fired > 0, about: damage to a temporary file}, *failed-write]
    when: fault.fired > 0 and fault.how == 'spoil'
    assert: fault.torn == [] and fault.unreported == [] and fault.crashed == []

  - id: pak.cleanup
    says: The temporary file is beside the destination, and uniquely named unless bakes take turns. Failure and
      cancellation remove it, and leave nothing that stops the next bake.
    why: A rename is atomic only within a volume, two bakes must not share a file, and each leak is as large as a pak.
    uses: [bake, read]
    pass_needs:
      - *failed-write
      - *late-cancel
      - &overlap
        when: "'write' in fault.kinds and (fault.how == 'rival' or inputs.serial_bakes)"
        about: a second bake while the first is writing
    checks:
      - when: fault.fired > 0 and fault.how not in ['kill', 'rival']
        assert: fault.littered == [] and fault.from_afar == []
      - when: fault.fired > 0 and fault.how == 'rival'
        assert: fault.disturbed == []
      - assert: refusal.litter == []
      # What a bake leaves in the process, such as a lock that it still holds, is litter too.
      - when: fault.stuck != []
        assert: fault.stuck == []

  - id: pak.orphans
    says: After a kill the next bake removes what was left, without harming a bake that is running.
    why: A killed bake cannot clean up after itself.
    needs: [reaps]
    uses: [bake, read]
    pass_needs: [{when: fault.orphaned > 0, about: a kill that leaves a file}, *overlap]
    checks:
      - when: fault.orphaned > 0
        assert: fault.unreaped == []
      - when: fault.fired > 0 and fault.how == 'rival'
        assert: fault.disturbed == []

  - id: pak.cancel
    says: Cancellation stops enumeration and extraction within 16 further source calls a worker.
    why: Someone who presses Ctrl-C should not wait for the rest of the world to bake.
    uses: [bake, read]
    when: fault.how == 'cancel' and fault.calls_left > cancel_calls * args.workers
    assert: fault.late_calls <= cancel_calls * args.workers

  - id: pak.alias_receipt
    says: Aliases have their source's offset, length and CRC, the CRC matches those bytes, and ranges are identical or
      disjoint.
    why: An alias is then an ordinary row, and the reader needs no second lookup.
    needs: [receipts]
    uses: [bake, read]
    pass_needs:
      - {when: pak.shared > 0 and pak.whole and baked.blobs > 1, about: the receipts of an alias and of another blob}
    assert: receipts.lacking == 0 and receipts.apart == 0 and receipts.untrue == 0 and receipts.overlapping == 0

  - id: pak.sorted
    says: The table ascends by unsigned key, and blobs by their lowest key.
    why: The reader finds a key by binary search, and neighbouring cells load from neighbouring bytes.
    needs: [receipts]
    uses: [bake, read]
    pass_needs:
      - {when: receipts.both_signs and receipts.lacking == 0 and pak.whole, about: keys on both sides of the sign bit}
    checks:
      - assert: receipts.keys_ascend
      - when: baked.blobs > 1
        assert: receipts.blobs_ascend

  - id: pak.alias_rules
    says: A duplicate key, missing source, self-alias or alias after finish is rejected and changes nothing. An alias
      of an alias is fine.
    why: Each of these is a bug in the bake, which would otherwise surface as a wrong mesh in the game.
    needs: [writer]
    uses: [open_writer, add_blob, add_alias, finish, read]
    pass_needs: [{when: writing.objection == 'the pak is finished', about: an alias after finish}]
    checks:
      - assert: error == (null if writing.objection == null else 'rejected')
      - assert: written.faults == 0 and written.stray_payloads == 0

  - id: pak.report
    says: A report's cells, aliases (cells less unique geometries), unique_geometries, ratio (cells for each unique
      geometry), blobs, failures and bytes are true. It has seconds and peak_bytes, and no path.
    why: The report is committed as the record of a bake, so it must be true and must not show anyone's folders.
    needs: [report]
    uses: [bake, read]
    checks:
      - assert: report.given.cells == baked.cells and report.given.unique_geometries == baked.tuples
          and report.given.aliases == baked.cells - baked.tuples and report.given.blobs == baked.blobs
          and report.given.failures == 0 and report.given.bytes == baked.bytes
      - assert: report.given.ratio != null and abs(report.given.ratio - baked.cells / baked.tuples) <= ratio_tolerance
      - assert: report.given.seconds != null and report.given.seconds >= 0
          and report.given.peak_bytes != null and report.given.peak_bytes > 0
      - assert: report.paths == []
      - when: fault.how == 'fail' and fault.unreported != []
        assert: fault.uncounted == []

  - id: pak.fnv
    says: The id is 64-bit FNV-1a over little-endian environment u32, structure u16, count u32 and each surface u16,
      then & 0x0FFFFFFDFFFFFFFF | 0xE000000200000000. A payload carries its id, and a collision fails the bake.
    why: The game keys its mesh cache by this id, so it cannot hold two meshes that share one.
    needs: [fnv]
    uses: [identity, bake, read]
    pass_needs:
      - {when: op == 'identity' and hash.wrong == 0, about: the id of a tuple}
      - {when: not baked.host_ids and pak.whole, about: reading the id that a payload carries}
      - {when: not baked.host_ids and baked.collisions > 0, about: a bake of two tuples with one id}
    checks:
      - when: op == 'identity'
        assert: hash.wrong == 0
      - assert: hash.first == expect.id
      - when: not baked.host_ids and pak.error == null
        assert: pak.wrong_ids == 0
      - when: not baked.host_ids and baked.collisions > 0
        assert: baked.error == 'collision'

  - id: pak.legacy
    says: The legacy helper starts at 17, takes h * 31 + v modulo 2^64 over environment, structure and surfaces, and
      sets bit 33. The bake keeps apart the cells that it confuses.
    why: It is the record of why the hash was changed.
    needs: [fnv]
    uses: [legacy_identity, bake, read]
    pass_needs:
      - {when: op == 'legacy_identity' and hash.wrong == 0, about: the legacy id of a tuple}
      - {when: baked.legacy_collisions > 0 and pak.whole, about: reading two cells that the legacy hash confuses}
    checks:
      - when: op == 'legacy_identity'
        assert: hash.wrong == 0
      - assert: hash.first == expect.legacy
      - when: baked.legacy_collisions > 0 and not baked.host_ids
        assert: pak.crossed == 0
      - assert: baked.error == expect.error

scenarios:
  - name: id-vectors
    needs: [fnv]
    example:
      - identity: &bare {environment: 0x42, structure: 7}
        expect: {id: EC48CD4F7A035AD0}
      - legacy_identity: *bare
        expect: {legacy: "00000002000047D6"}
      - identity: &three {environment: 0x42, structure: 7, surfaces: [1, 2, 3]}
        expect: {id: EE36FCB2C067E94B}
      - legacy_identity: *three
        expect: {legacy: "0000000220A7A46C"}
      - identity: &room {environment: 0x277, surfaces: [0x13B, 0x34]}
        expect: {id: E39581B7E3AC8E7E}
      - legacy_identity: *room
        expect: {legacy: "00000002020E8C13"}
      - identity: &hall {environment: 0x276, surfaces: [0x4FC, 0x34]}
        expect: {id: E08D8FC7BCB09E07}
      - legacy_identity: *hall
        expect: {legacy: "00000002020E8C13"}
      - identity: &twin {environment: 0x277, surfaces: [0xD962, 0x6BF1, 0xA70A, 0x296A, 0x9B33]}
        expect: {id: E94D062745445FA4}
      - legacy_identity: *twin
        expect: {legacy: "000000FB744B4E6A"}
      - identity: &other-twin {environment: 0x277, surfaces: [0xC64A, 0xFADA, 0x4F64, 0x2C34, 0x9008]}
        expect: {id: E94D062745445FA4}
      - legacy_identity: *other-twin
        expect: {legacy: "000000FAA6E868EE"}
      - bake:
          cells: &legacy-pair
            - {file: 0x00030175, environment: 0x277, structure: 0, surfaces: [0x13B, 0x34]}
            - {file: 0x01BC0105, environment: 0x276, structure: 0, surfaces: [0x4FC, 0x34]}
        expect: {error: null}

  - name: one-alias
    example: [bake: {crowd: 2}]

  - name: known-collisions
    about: The pair that collides under the legacy hash and the pair that does under FNV-1a.
    example:
      - bake: {cells: *legacy-pair}
      - bake:
          cells: &fnv-pair
            - {file: 0x00030175, environment: 0x277, structure: 0, surfaces: [0xD962, 0x6BF1, 0xA70A, 0x296A, 0x9B33]}
            - {file: 0x01BC0105, environment: 0x277, structure: 0, surfaces: [0xC64A, 0xFADA, 0x4F64, 0x2C34, 0x9008]}

  - name: far-apart
    about: The same pairs with thousands of cells and tuples between them, past any batch or window of a guard.
    effort: normal
    example:
      - bake: {cells: *legacy-pair, crowd: 9000, shapes: 4500}
      - bake: {cells: *fnv-pair, crowd: 9000, shapes: 4500, workers: 2}

  - name: equal-checksums
    example: [bake: {crowd: 6, shapes: 3, assets: 2, twins: true}]

  - name: long-payload
    about: Longer than 16 bits can count, or one buffer holds.
    example: [bake: {crowd: 2, assets: 1, size: 70000}, damage_blob: {at: 1}]

  - name: host-ids
    about: Seventeen tuples cannot all have their own 4-bit id.
    needs: [host-identity]
    example: [bake: {crowd: 2}, bake: {crowd: 17, shapes: 17, host_ids: true}]

  - name: birthday
    about: Collisions of the engine's own hash, if it is short enough to have them.
    effort: normal
    example: [bake: {crowd: 1, search: =birthday_ids}]

  - name: much-sharing
    about: Payloads so large that a second copy of one would pass every allowance, and more aliases than a byte counts.
    example:
      - bake:
          crowd: 8
          shapes: 2
          assets: 1
          size: =min(2 * (slack_bytes + 9 * key_bytes) + 4000, 1000000)
          workers: 3
          order: 2
      - open_stale
      - bake: {crowd: 300}

  - name: same-ids
    example:
      - identity: &plain {environment: 1, structure: 2, surfaces: [3, 4]}
      - identity
      - restart
      - identity: *plain

  - name: same-again
    example:
      - bake: {crowd: 30, shapes: 12, assets: 9}
      - rebake: {order: 1}
      - rebake: {workers: 4, stall: true}
      - rebake: {workers: 2, order: 2, new_process: true}

  - name: same-later
    effort: normal
    example: [bake: {crowd: 2}, rebake: {later: true}]

  - name: every-table-byte
    sweep:
      - bake: {crowd: 3, shapes: 2, assets: 1}
      - damage_table: {count: 500, mask: 1}
      - for: {mask: [16, 128, 255]}
        do: [damage_table: {count: 500, mask: =mask}]

  - name: every-blob
    example:
      - bake: {crowd: 5, shapes: 2, assets: 1, size: 2000}
      - for: {k: range(3), at: [0, 0.5, 1]}
        do: [damage_blob: {k: =k, at: =at}]
      # Ever closer to each end, so that a header or a footer of any size is cut through.
      - for: {at: [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.5, 0.97, 0.99, 0.997, 1]}
        do: [cut: {at: =at}]
      # Enough bits to ask for both an earlier and a later one.
      - for: {what: "['iteration'] if inputs.fixed_version else ['iteration', 'version']", bit: [0, 1, 3, 8, 16, 30]}
        do: [open_stale: {what: =what, bit: =bit}]

  - name: every-point
    about: A failure, a cancellation and a kill at each pause point of the smallest bake.
    for: {how: [fail, cancel, kill]}
    example: [interrupt: {how: =how}]

  - name: every-point-with-more
    about: The same with aliases, other assets, several writes and several workers, and with no old file.
    effort: normal
    for: {how: "['fail', 'cancel', 'kill'] + ([] if inputs.serial_bakes else ['rival'])", workers: [1, 3]}
    example:
      - interrupt:
          how: =how
          old: =workers == 3
          part: =0.5 if workers == 3 else 0
          workers: =workers
          crowd: 3
          shapes: 2
          assets: 1
          size: 9000

  - name: every-write
    needs: [host-files]
    example:
      - interrupt: {how: full, part: 0.5}
      - interrupt: {how: spoil, part: 0.5, at: 0.5}

  - name: every-write-with-more
    needs: [host-files]
    effort: normal
    example:
      - for: {part: [0, 0.5]}
        do: [interrupt: {how: full, part: =part, crowd: 2, shapes: 2, size: 9000}]
      - for: {at: [0, 0.3, 0.6, 1]}
        do: [interrupt: {how: spoil, part: 0.5, at: =at, crowd: 2, shapes: 2, size: 9000}]

  - name: full-disk
    needs: [failing-writes]
    example: [starve: {count: 6, crowd: 4, shapes: 3, size: 9000}]

  - name: two-at-once
    when: not inputs.serial_bakes
    example: [interrupt: {how: rival}]

  - name: long-cancel
    about: A cancellation early in the headers, one early in the meshes, and one early in the other assets.
    for: {workers: [1, 3]}
    example:
      - for: {first: "[2, 12 * cancel_calls + 8]"}
        do:
          - interrupt:
              how: cancel
              first: =first
              count: 1
              crowd: =12 * cancel_calls
              shapes: =12 * cancel_calls
              workers: =workers
      - interrupt: {how: cancel, first: 8, count: 1, assets: "=min(12 * cancel_calls, 1000)", workers: =workers}

  - name: writer-rules
    needs: [writer]
    example:
      - open_writer
      - add_blob: {key: 5}
      - add_blob: {key: 5}
      - add_alias: {key: 1, source: 5}
      - add_alias: {key: 2, source: 1}
      - add_blob: {key: 0}
      - add_blob: {key: 1}
      - add_alias: {key: 2, source: 0}
      - add_alias: {key: 3, source: 4}
      - add_alias: {key: 3, source: 3}
      - add_alias: {key: 0, source: 0}
      - add_blob: {key: 3}
      - finish
      - add_alias: {key: 4, source: 0}

  - name: writer
    needs: [writer]
    start: [open_writer, add_blob]
    property: {add_blob: 4, add_alias: 8}
    finish: [finish, add_alias]
    cases: 30
    steps: 16

  - name: identities
    property: {identity: 3, legacy_identity: 1}
    cases: 20
    steps: 12

  - name: catalogues
    start: [bake]
    property: {bake: 2, colliding: 5, guarded: 3, rebake: 2, damage_blob: 2, damage_table: 2, cut: 1, open_stale: 1}
    cases: 50
    steps: 8

  - name: faults
    property: {interrupt: 1}
    cases: 10
    steps: 3

  - name: full-scale
    effort: deep
    example:
      - bake: {cells: *legacy-pair, crowd: =full_cells, shapes: 20000, assets: 100, size: 1000, workers: 4, order: 2}
      - rebake: {workers: 2}

workloads:
  - name: bake
    size: cells, 36 to a geometry
    sizes: [7299, 72989, 729888]
    prepare: [bake: {crowd: =size, shapes: =size // 36, size: 1000, workers: 2}]
    timed: [rebake: {workers: 2}]
    work: size
    unit: cell
    published: 52 minutes and 865 GB for 729,888 cells, without deduplication

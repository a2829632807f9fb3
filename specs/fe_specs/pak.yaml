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
  host-files: {about: "Unlocks nothing, as file calls are watched with no claim. Older adapters may still claim it."}
  host-identity: {about: "When a source has `ids`, the bake uses them in place of its own hash."}
  reaps: {about: A bake removes the temporary files of bakes that were killed.}
  receipts: {about: "`read` gives each key's offset, length and CRC-32, and lists the keys in the table's order."}
  writer: {about: "The adapter drives the pak's writer directly: `open_writer`, `add_blob`, `add_alias` and `finish`."}
  report: {about: A bake's result is the report that pak.report describes.}
  fnv: {about: "Ids are those of pak.fnv and pak.legacy, as 16 hexadecimal digits, and `read` gives a payload's id."}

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
    draw: &any-tuple {environment: any_environment, structure: any_structure, surfaces: any_surfaces}
    told_as: The engine gives the ids of a tuple and of its near misses.
    sends: &tuples {tuples: {type: array, items: {type: array}}}
    result: &ids {type: array, items: {type: string}}
  legacy_identity:
    about: The same, by the legacy hash.
    needs: [fnv]
    args: *tuple
    draw: *any-tuple
    told_as: The engine gives the legacy ids of a tuple and of its near misses.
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
      bake. `plan` is null or {"at": N, "do": "pause"}. Before point N acts, the adapter replies "paused": {"call": N,
      "kind"} and waits for `resume`, while other workers wait at their next point. The arguments of `resume` are one of
      these. {} goes on. {"cancel": true} signals cancellation to the engine and goes on. {"at": N, "do": "fail"} makes
      the paused call raise an I/O error, each time that this bake makes it. A plan may also name a `cancel_file`: if
      that is there when the engine looks for a cancellation, the adapter removes it and signals one. An adapter that
      ignores `plan` is still interrupted at its file calls.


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
    draw:
      crowd: pick([0, 0, 0, 5, 60])
      shapes: between(1, args.crowd // 2 + 1)
      assets: pick([0, 1, 7])
      size: pick([32, 64, 64, 500] if args.crowd > 0 else [32, 64, 500, 4096, 20000])
      twins: chance(0.2)
      host_ids: "false"
      search: "0"
      workers: pick([1, 1, 2, 4])
      order: between(0, 999)
      cells: cells_of(with_repeats([any_tuple for _ in range(between(1, 6))]))
    told_as: The engine bakes {plural(baked.cells, 'cell')} with {plural(baked.tuples, 'different tuple')}.
    requires:
      - len({it.file for it in args.cells}) == len(args.cells)
      - len(args.cells) + args.crowd > 0
      - not args.host_ids or 'host-identity' in capabilities
      # This keeps a request well inside what any JSON parser takes as a line.
      - &fits (len(args.get('cells', [])) + min(args.crowd, args.shapes) + args.assets) * args.size <= 100000000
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
    draw:
      workers: pick([1, 2, 3, 8])
      order: between(0, 999)
      stall: chance(0.2)
      new_process: chance(0.05)
      later: "false"
    told_as: The same source is baked again, with {plural(args.workers, 'worker')}.
  restart: {about: Kill the adapter and start it again., by: harness, told_as: The adapter is killed and started again.}
  open_stale:
    about: >-
      Open the last pak for a tool version or a source iteration that differs from its own in this bit. Or both differ,
      in a way that a stamp made of the two together would miss.
    by: harness
    uses: [bake, read]
    args:
      what: {enum: [iteration, version, same_xor, same_sum, swapped], default: iteration}
      bit: {type: integer, minimum: 0, maximum: 30, default: 0}
    requires: args.what == 'iteration' or not inputs.fixed_version
    told_as: The pak is opened for another tool version or source iteration.
  damage_blob:
    about: >-
      XOR one byte of the last pak, at this fraction of blob k, or `swap` it with another, which leaves a sum of the
      bytes as it was. Read every key, and mend the file.
    by: harness
    uses: [bake, read]
    args:
      k: {type: integer, minimum: 0, default: 0}
      at: &fraction {type: number, minimum: 0, maximum: 1, default: 0}
      mask: &mask {type: integer, minimum: 1, maximum: 255, default: 1}
      swap: *flag
    draw: {k: "between(0, 99)", at: any_fraction, mask: any_mask, swap: chance(0.3)}
    told_as: A payload is damaged, and every key is read.
  damage_table:
    about: >-
      The same for each of `count` bytes outside the payloads, from the `first` of them, one at a time. If there are
      more, they are spread evenly. A `first` below 0 counts from the end.
    by: harness
    uses: [bake, read]
    args:
      first: {type: integer, minimum: -10000, default: 0}
      count: {type: integer, minimum: 1, maximum: 10000, default: 1}
      mask: *mask
    draw: {first: "between(0, 1999)", count: "between(1, 8)", mask: any_mask}
    told_as: Bytes outside the payloads are damaged one at a time, and every key is read.
  cut:
    about: Cut the last pak short at this fraction of its length. Read every key, and mend the file.
    by: harness
    uses: [bake, read]
    args: {at: *fraction}
    draw: {at: any_fraction}
    told_as: The file is cut short, and every key is read.

  interrupt:
    about: >-
      Empty the directory, and bake once for each point from `first` on, until `count` are tried or the bake has no
      more. The points are the source calls, and then the file calls that the disk host sees. Each bake starts over an
      `old` pak, or over none. At the point the harness fails the call, cancels, kills the process, or lets a `rival`
      process bake to the same destination. The share `part` of a write lands before a failure or a kill. A kill at a
      source call also ends that many `others`, which have come as far. With `twins`, the old pak is as long as the new.


      Two faults have only the writes as their points. The disk is `full` from that write on. Or the harness lets the
      write land and `spoil`s one byte, `at` a fraction of the file's length; with a `spread`, it does so after the
      last write alone, and the points are that many places in the file.


      After a bake that reported its fault, and after a kill under `reaps`, the same source is baked again on the
      directory as it was left.


      A `power_cut` is not carried out: the states that it could leave are built from the file calls of an undisturbed
      bake. So are those of a kill, beside the real ones, which is how writes through `mmap` are caught.
    by: harness
    uses: [bake, read]
    args:
      how: {enum: [fail, cancel, kill, rival, full, spoil, power_cut]}
      first: {type: integer, minimum: 1, default: 1}
      # Not shrunk, as each try would cost a bake, or a process, for every point.
      count: {type: integer, minimum: 0, maximum: 100000, default: 100000, readOnly: true}
      part: {type: number, minimum: 0, maximum: 0.9, default: 0}
      at: *fraction
      spread: {type: integer, minimum: 0, maximum: 1000, default: 0}
      others: {type: integer, minimum: 0, maximum: 20, default: 0}
      old: {type: boolean, default: true}
      twins: *flag
      shapes: *shapes
      crowd: {type: integer, minimum: 1, maximum: 100000, default: 1}
      assets: *assets
      size: *size
      workers: *workers
    requires: [*fits, not inputs.serial_bakes or (args.how != 'rival' and args.others == 0)]
    draw:
      crowd: between(1, 8)
      shapes: between(1, args.crowd)
      assets: between(0, 2)
      size: pick([64, 3000, 70000])
      workers: pick([1, 2, 4])
      first: between(1, 3 if args.how in ['full', 'spoil'] else 2 * args.crowd + 6)
      # Each kill costs a new process.
      count: 1 if args.how == 'kill' else 4
      part: pick([0, 0.1, 0.5, 0.9])
      at: any_fraction
      spread: "0"
      others: "0"
      twins: chance(0.2)
      old: chance(0.7)
    told_as: "{words(events[args.how])} comes at each point of a bake
      {words('over an' if args.old else 'with no')} old pak."

  open_writer:
    about: >-
      Start writing the file `name` in the directory. A case has one writer. A step's `key` and `source` are numbers
      that stand for keys.
    needs: [writer]
    sends: {name: *name, version: *stamp, iteration: *stamp}
    requires: writer == 'none'
    then: {writer: "'open'"}
    told_as: A writer is opened.
  add_blob:
    about: Store a payload under a key. Keys come in any order.
    needs: [writer]
    args: {key: &slot {type: integer, minimum: 0, maximum: 2000}}
    sends: {key: *key, payload: {type: string}}
    errors: {rejected: The key is taken.}
    requires: writer == 'open'
    then: {taken: "union(taken, [args.key])"}
    draw: {key: any_key(0.2)}
    told_as: A blob is offered under key {args.key}.
  add_alias:
    about: Give a key the bytes of the key `source`.
    needs: [writer]
    args: {key: *slot, source: *slot}
    sends: {key: *key, source: *key}
    errors: {rejected: "The key is taken, the source is not there, or the writer has finished."}
    requires: writer in ['open', 'finished']
    then: {taken: "union(taken, [args.key]) if may_alias else taken"}
    draw: {source: any_key(0.8), key: args.source if chance(0.1) else any_key(0.2)}
    told_as: Key {args.key} is offered as an alias of key {args.source}.
  finish:
    about: Complete the file, which has at least one blob, so that `read` can open it.
    needs: [writer]
    requires: writer == 'open' and taken != []
    then: {writer: "'finished'"}
    told_as: The writer finishes, and its file is read.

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
    about: The host made this source call raise an error. The path is empty.
    fields: {call: integer, kind: string, path: string}

patterns:
  same_identity:
    about: Asks about one tuple twice, with another between.
    do: [let: {asked: "draw('identity')"}, identity: =asked, identity, identity: =asked]
  colliding:
    about: Bakes pairs of tuples that some weak hash or key confuses, since random tuples never collide.
    do:
      - let:
          e: between(1, 0xFFF)
          s: between(0, 15)
          a: between(1, 0x3FFF)
          b: between(0x4000, 0x7FFF)
          rest: "[between(1, 0x7FFF) for _ in range(between(0, 3))]"
          m: pick([31, 31, 31, 33, 37, 131, 257, 397, 486])
          mask: between(1, 0xFFFF)
          start: repeated([a, b], pick([1, 9, 100]))
      - let:
          base: "[e, s, [a, b, *rest]]"
      - let:
          # These two are the same under h * m + v, within the surfaces and across the fields.
          polynomial: "[[base, [e, s, [a - 1, b + m, *rest]]]]"
          across: "[[base, [e - 1, s + 31, base[2]]], [base, [e - 1, s, [a + 31 * 31, b, *rest]]]]"
          sum_or_xor: "[[base, [e, s, [a - 1, b + 1, *rest]]], [base, [e, s, [xor(a, mask), xor(b, mask), *rest]]]]"
          same_set: "[[base, [e, s, [b, a, *rest]]], [base, [e, s, [a, a, b, *rest]]]]"
          same_digits: "[[[e, s, [1, 23]], [e, s, [12, 3]]], [[e, s, [1, 0x23]], [e, s, [0x12, 3]]]]"
          same_low_bits: "[[base, [e + pow(2, pick([16, 24, 31])), s, base[2]]]]"
          same_start: "[[[e, s, [*start, 0]], [e, s, start]], [[e, s, [*start, 0]], [e, s, [*start, 1]]]]"
      - let:
          pairs: polynomial + across + sum_or_xor + same_set + same_digits + same_low_bits + same_start
      - bake: {cells: "=cells_of([it for pair in sample(pairs, pick([1, 1, 4, 12])) for it in pair])"}
  guarded:
    about: Bakes with the host's 4-bit ids. With so few tuples they often differ, and then the bake must not refuse.
    requires: "'host-identity' in capabilities"
    do: [bake: {crowd: 0, host_ids: true}]

facts:
  ids:
    given: >-
      For each tuple asked about, the step's own first: the `change` that made it, the `tuple`, its `id`, the id that
      it was given `earlier` in the case or null, and whether the process has `restarted` since then.
  baked:
    error: The type of the bake's error, or null.
    cells: Cells in the catalogue.
    tuples: Distinct tuples among them.
    keys: Cells and other assets.
    blobs: Distinct tuples and other assets.
    unique_bytes: The length of their payloads together.
    bytes: The destination's size, or 0.
    most_copies: How often the file holds the bytes of one payload, at most, among the four with the most keys.
    host_ids: Whether the host supplied the ids.
    collisions: How many tuples have the id of an earlier one, by the host's ids or else the engine's own. A crowd of
      over 1,000 tuples counts only if the bake failed.
    legacy_collisions: The same, by the legacy hash.
    kept: Whether the destination is as it was before.
    headers: How many header calls the bake made.
    extractions: How many calls for payloads.
    repeated_headers: Header calls for a cell that had been asked about.
    repeated_extractions: Payload calls for a tuple or asset that had been asked about.
  refusal:
    cells: The catalogue's cells that a collision error names, each with its `file`, `tuple` and `id`.
    litter: New files that are not empty, if an earlier bake has shown which files the engine always keeps.
  pak:
    error: Why the pak did not open, or null.
    bytes: The file's size.
    keys: How many keys it should have.
    rows: >-
      One for each key, in the order of the listing, and for a few keys that should be absent. Of a large pak
      4,000 keys are read and 500 have rows, as do the first that give something else, or that the listing lacks or has
      out of order. A row has the `key`, how often it is
      `listed`, the number of the payload that it should give (`want`, or null), and what it `got`: a payload's number,
      "other" for other bytes, or the error. Bytes have a `length`, a `crc` and, where known, a `span` in the file.
      Under `receipts` a row has its `receipt`, the `span_crc` of the file's bytes there, and the `lowest_key` that
      shares its payload. Under `fnv` a cell's has the `id` that it carries and its tuple's `fnv`.
    tuples: The tuple of each cell's payload in those rows, by its number.
  report:
    given: The bake's result, with null for each figure that is absent or no number.
    paths: The texts in it that give the destination with a folder, or look like an absolute path.
  again:
    error: The type of the second bake's error, or null.
    first_difference: The first offset at which the two files differ, or null.
  stale:
    answers: The error from opening, or the distinct answers to the reads, where "served" is a payload.
    own: The `version` and `iteration` that the pak was baked with.
    asked: Those that the reader was asked for.
  damaged:
    blob: The number of the payload that was damaged.
    offset: The damaged byte's place in the file.
    pak: What was read then, as in the group `pak`.
  table:
    readings: >-
      The `offset` of each damaged byte or cut that gave an answer not met before in this step, and the `pak` as it was
      read then. A row with an `id` also has the `sound_id` that it had before the damage.
  rehearsal:
    error: Why an undisturbed bake failed, so that none was interrupted. If its pak is not whole, the step has `pak`.
  fault:
    blind: Why the file calls that were seen do not explain what an undisturbed bake did to the directory, or "".
    payload_bytes: The length of the payloads together.
    seen_bytes: How much an undisturbed bake was seen to write in the directory.
    stoppable_bytes: How much of that it wrote by calls that can be failed, and not through `mmap`.
    trials: >-
      One for each bake whose fault really happened, with its `point` in words and the `kind` of call there. It has the
      bake's `error`, its report's `failures` or 0, and the `destination` at the end: "old" (which may be no file),
      "new", the "rival" bake's, "gone" or "broken". `replaced_before` says that it had changed by that point, and
      `from_outside` that the call renames a file from outside the directory to it. `leftovers` are the files that
      an undisturbed bake does not leave, and `unreaped` those of them that were still there after the next bake.
      That bake has its `next_error` and `next_destination`, if there was one, and a rival its `second_error`. After a
      cancellation, `late_calls` source calls began and `calls_left` were still needed. `damaged_bytes` is the length
      of a spoiled file. Of the crash states that are built from an undisturbed bake, one stands for all that have its
      `destination`: its kind is "recorded". `advice` says which call led to such a state.
  written:
    stray_payloads: Payloads that the writer rejected and that are in its file.

functions:
  fnv: A tuple's id as pak.fnv defines it, in upper case.
  legacy: The same, as pak.legacy defines it.
  by_payload: The rows in groups, one for each payload that they should give.
  key_name: A key as its asset type and its file id in hexadecimal.

state:
  writer: {initial: none, about: "`none`, `open`, `finished`, or `dropped` once another step may have ended it."}
  taken: {initial: [], about: The keys that the writer should hold.}

then:
  - when: writer != 'none' and op not in ['open_writer', 'add_blob', 'add_alias', 'finish']
    set: {writer: "'dropped'"}

define:
  bakes: [bake, interrupt]
  refusals: [missing, corrupt, stale]
  is_whole(file): >-
    file.error == null and all(it.listed == 1 and it.got == it.want for it in file.rows if it.want != null)
  served: "[it for it in pak.rows if it.want != null and it.got not in refusals]"
  shared: "[group for group in by_payload(pak.rows) if group[0].want != null and len(group) > 1]"
  spare_bytes:
    is: (size_factor - 1) * baked.unique_bytes + key_bytes * baked.keys + slack_bytes
    about: What a pak may hold beside one copy of each payload.
  neighbours(items): zip(items, items[1:])
  listed_keys: "[it.key for it in pak.rows if it.listed > 0]"
  spans: "{it.span for it in served if 'receipt' in it}"
  offsets_by_lowest_key: >-
    {[it.key, it.span[0]] for it in served if 'receipt' in it and it.got == it.want and it.key == it.lowest_key}
  true_receipt(row): row.receipt[1] >= row.length and row.receipt[2] == row.span_crc
  keeps_old(it):
    is: it.destination == 'old' or (it.destination == 'new' and it.replaced_before)
    about: A call that fails after the rename, such as a sync of the folder, cannot bring the old pak back.
  both_finish(it): it.error == null and it.second_error == null and it.destination in ['new', 'rival']
  lost_source(it): it.kind in ['header', 'extract', 'asset'] and it.error == null and it.destination != 'new'
  may_alias: writer == 'open' and args.key not in taken and args.source in taken
  writes_seen:
    is: fault.blind == '' and fault.seen_bytes >= fault.payload_bytes
    about: The disk host saw the bake write the pak, and nothing changed in the directory unseen.
  writes_stoppable: fault.blind == '' and fault.stoppable_bytes >= fault.payload_bytes
  struck(how, kind): args.how == how and any(it.kind == kind for it in fault.trials)

  # What generated steps are made of.
  number(usual, most): pick([0, 1, most // 2, most // 2 + 1, most]) if edge() else between(0, usual)
  any_environment: number(0x400, 0xFFFFFFFF)
  any_structure: number(8, 0xFFFF)
  any_surfaces: "[number(0x2000, 0xFFFF) for _ in range(pick([0, 1, 17, 256]) if edge() else between(1, 6))]"
  any_tuple: "[any_environment, any_structure, any_surfaces]"
  any_fraction: pick([0, 1]) if edge() else round(uniform(0, 1), 3)
  any_mask: pick([pow(2, between(0, 7)), between(1, 255)])
  any_key(used): pick(taken) if taken != [] and chance(used) else between(0, 15)
  with_repeats(tuples): tuples + [pick(tuples) for _ in range(between(0, 7))]
  cell(file, it): "{'file': file, 'environment': it[0], 'structure': it[1], 'surfaces': it[2]}"
  cells_of(tuples): "[cell(file, it) for file, it in {number(0xFFFFFFFF, 0xFFFFFFFF): it for it in tuples}.items()]"
  families: zip_all([members(i) for i in range(17)])
  zip_all(lists): "[[it[place] for it in lists] for place in range(len(lists[0]))]"
  members(i):
    is: >-
      [[i, 1, [2, 3]], [i * 0x1000000, 1, [2, 3]], [1, i, [2, 3]], [1, i * 0x100, [2, 3]], [1, 2, [i * 0x100, 3]],
      [1, 2, repeated([0], i)], [1, 2, [*repeated([3], 290), i]], [1, 2, [*repeated([3], 40), i, *repeated([3], 60)]],
      [1, 2, [*repeated([3], i), 4, *repeated([3], 16 - i)]], [1, 2, [100 - i, 31 * i]], [100 - i, i, [2, 3]],
      [i, 2, [i, 3]]]
    about: >-
      Member i of each family. They differ in the low or high bits of a field, in the count, at the end or the middle of
      a long list, or in order, or they are the same under h * 31 + v, a sum or an XOR.

  # The words of the sentences.
  name(row): words(key_name(row.key))
  mesh(it): >-
    words('nothing' if it == null else 'other bytes' if it == 'other' else 'the error ' + it if it in refusals
    else 'payload ' + str(it))
  owner(it): words('the tuple ' + pak.tuples[str(it)] if str(it) in pak.tuples else 'another asset')
  stamp(it): words([part + ' ' + str(value) for part, value in it.items()])
  event(it): "words(events[args.how] + ' ' + it.point)"
  events:
    is: >-
      {'fail': 'A failure', 'cancel': 'A cancellation', 'kill': 'A kill', 'rival': 'A second bake',
      'full': 'A full disk', 'spoil': 'Damage', 'power_cut': 'A power cut'}
  ending(it): words('no pak' if it.destination == 'gone' else 'neither the old pak nor the whole new one')

  # Summaries of the facts, which a spec that extends this one may name.
  ids.unstable: "[it.tuple for it in ids.given if it.earlier not in [null, it.id]]"
  ids.repeated: sum(it.earlier != null for it in ids.given)
  ids.unchanged_by: "[it.change for it in ids.given if it.id == ids.given[0].id and it.change != 'none']"
  hash.first: ids.given[0].id.upper()
  hash.wrong: sum(it.id.upper() != (fnv(it.tuple) if op == 'identity' else legacy(it.tuple)) for it in ids.given)
  refusal.named: len({it.tuple for it in refusal.cells}) > 1
  refusal.ids_equal: len({it.id for it in refusal.cells}) == 1
  pak.unlisted: sum(it.want != null and it.listed == 0 for it in pak.rows)
  pak.extra: sum(max(0, it.listed - int(it.want != null)) for it in pak.rows)
  pak.failed: sum(it.want != null and it.got in refusals for it in pak.rows)
  pak.wrong: sum(it.got != it.want for it in served)
  pak.crossed: sum(it.got not in [it.want, 'other'] for it in served)
  pak.absent_answers: answers(pak, null)
  pak.shared: len(shared)
  pak.unequal: sum(any(it.got != group[0].got for it in group) for group in shared)
  pak.wrong_ids: sum((it.id or '').upper() != it.fnv for it in served if 'fnv' in it)
  receipts.lacking: sum('receipt' not in it for it in served)
  receipts.apart: sum(any(it.get('receipt') != group[0].get('receipt') for it in group) for group in shared)
  receipts.untrue: sum(not true_receipt(it) for it in served if 'receipt' in it)
  receipts.overlapping: sum(it[0][0] + it[0][1] > it[1][0] for it in neighbours(spans))
  receipts.keys_ascend: all(it[0] < it[1] for it in neighbours(listed_keys))
  receipts.blobs_ascend: all(it[0][1] <= it[1][1] for it in neighbours(offsets_by_lowest_key))
  hurt.error: damaged.pak.error
  hurt.answers: answers(damaged.pak, damaged.blob)
  hurt.bystanders: sum(it.want not in [null, damaged.blob, it.got] for it in damaged.pak.rows)
  hurt.absent_answers: answers(damaged.pak, null)
  table.tried: len(table.readings)
  table.misread: "{it.offset for it in table.readings for row in it.pak.rows if row.got not in [row.want, *refusals]}"
  table.crashed: "[it.offset for it in table.readings if it.pak.error == 'uncaught']"
  fault.how: args.how if fault.trials != [] else null
  fault.fired: len(fault.trials)
  fault.torn: "[it.point for it in fault.trials if it.destination in ['gone', 'broken']]"
  fault.unreported: "[it.point for it in fault.trials if it.error == null and it.destination != 'new']"
  fault.uncounted: "[it.point for it in fault.trials if lost_source(it) and it.failures == 0]"
  fault.replaced: "[it.point for it in fault.trials if it.error != null and not keeps_old(it)]"
  fault.crashed: "[it.point for it in fault.trials if it.error == 'uncaught']"
  fault.littered: "[it.point for it in fault.trials if it.leftovers != [] and it.kind != 'remove']"
  fault.from_afar: "[it.point for it in fault.trials if it.from_outside]"
  fault.stuck: "[it.point for it in fault.trials if it.next_error != null]"
  fault.disturbed: "[it.point for it in fault.trials if not both_finish(it)]"
  fault.orphaned: sum(args.how == 'kill' and it.leftovers != [] for it in fault.trials)
  fault.unreaped: "[it.point for it in fault.trials if it.unreaped != [] or it.next_error != null]"
  fault.late_calls: max([0, *[it.late_calls for it in fault.trials]])
  fault.calls_left: max([0, *[it.calls_left for it in fault.trials]])
  writing.objection: >-
    'the key is taken' if op == 'add_blob' and args.key in taken
    else 'the alias is not allowed' if op == 'add_alias' and not may_alias else null
  written.faults: int(written.stray_payloads >= 0 and not is_whole(pak))
  answers(file, blob): "{it.got if it.got in refusals else 'served' for it in file.rows if it.want == blob}"

invariants:
  - id: pak.identity
    says: Equal tuples have one id in every process. Changing a field, the order or the count changes it.
    why: The game computes the id again at run time, to find the mesh that the bake stored.
    uses: [identity]
    pass_needs:
      - {when: op == 'identity' and any(it.restarted for it in ids.given), about: one tuple in two processes}
    checks:
      - for: {it: ids.given}
        when: op == 'identity' and it.tuple != ids.given[0].tuple
        assert: it.id != ids.given[0].id
        fails_as: The id stays {it.id} with this change to the tuple, {words(it.change)}.
      - for: {it: ids.given}
        when: op == 'identity' and it.earlier != null
        assert: it.id == it.earlier
        fails_as: The tuple {it.tuple} has the id {it.id}, and earlier had {it.earlier}.

  - id: pak.no_silent_collision
    says: Different tuples never share a payload. On a collision the bake stores both, or fails, naming both cells and
      leaving the destination alone. It may refuse only cells whose ids are equal.
    why: Two real rooms had one id under the old hash. One would have been drawn with the other's walls.
    uses: [identity, bake, read]
    pass_needs:
      - {when: baked.legacy_collisions > 0 and not baked.host_ids, about: a bake of tuples that a weak hash confuses}
      - {when: baked.tuples > 1 and args.twins and is_whole(pak), about: reading payloads of one length and CRC-32}
    checks:
      - for: {it: "served if baked.tuples > 1 and not baked.host_ids else []"}
        <<: &own-payload
          assert: it.got in [it.want, 'other']
          fails_as: Key {name(it)} should give the mesh of {owner(it.want)}, and gives that of {owner(it.got)}.
      - when: baked.collisions > 0 and not baked.host_ids
        <<: &stores-or-refuses
          assert: baked.error in [null, 'collision']
          fails_as: Two tuples have one id, and the bake ends with {baked.error}, which does not name them.
      - when: not baked.host_ids
        <<: &names-both
          assert: len({it.tuple for it in refusal.cells}) > 1
          fails_as: The bake reports a collision, but does not name two cells with different tuples.
      - when: not baked.host_ids
        <<: &one-id
          assert: len({it.id for it in refusal.cells}) <= 1
          fails_as: The bake reports a collision of cells with the ids {words([it.id for it in refusal.cells])}.
      - when: not baked.host_ids and baked.error == 'collision'
        <<: &keeps-old
          assert: baked.kept
          fails_as: The bake reports a collision, but it has changed the old file.

  - id: pak.guard
    says: Different tuples never share a payload when the host supplies a 4-bit id either.
    why: A good hash collides too seldom for a test to meet it, so the guard is tried with a bad one.
    needs: [host-identity]
    uses: [bake, read]
    pass_needs:
      - when: baked.host_ids and baked.collisions > 0 and ['ids_unread'] not in effects
        about: a collision of the host's ids, in a bake that asked for them
    checks:
      - {for: {it: "served if baked.host_ids and baked.collisions > 0 else []"}, <<: *own-payload}
      - {when: baked.host_ids and baked.collisions > 0, <<: *stores-or-refuses}
      - {when: baked.host_ids, <<: *names-both}
      - {when: baked.host_ids, <<: *one-id}
      - {when: baked.host_ids and baked.error == 'collision', <<: *keeps-old}

  - id: pak.addressable
    says: The keys are exactly the catalogue's, other asset types included, and each reads what a live extraction gives.
    why: The game asks for a cell by its own file id, and must not need to know that it is shared.
    uses: [bake, read]
    pass_needs: [{when: baked.keys > baked.cells and is_whole(pak), about: reading cells and other assets from one pak}]
    checks:
      - when: baked.collisions == 0 and baked.error != 'collision'
        assert: baked.error == null
        fails_as: A bake that met no fault ends with the error {baked.error}.
      - assert: rehearsal.error == 'collision'
        fails_as: A bake that met no fault ends with the error {rehearsal.error}.
      - when: op in bakes
        <<: &opens
          assert: pak.error == null
          fails_as: The pak that was just written does not open, as it is {words(pak.error)}.
      - for: {it: "pak.rows if op in bakes else []"}
        <<: &reads-right
          assert: it.got in refusals if it.want == null else it.got == it.want
          fails_as: Key {name(it)} should give {mesh(it.want)}, and gives {mesh(it.got)}.
      - for: {it: "pak.rows if op in bakes else []"}
        <<: &listed-once
          assert: it.listed == (0 if it.want == null else 1)
          fails_as: Key {name(it)}, which should give {mesh(it.want)}, is listed {plural(it.listed, 'time')}.
      - when: is_whole(pak)
        assert: baked.bytes >= baked.unique_bytes
        fails_as: The file has {baked.bytes} bytes, so {baked.unique_bytes} bytes of payloads that cannot be compressed
          are kept somewhere else.

  - id: pak.alias_equal
    says: Cells with one tuple read back equal.
    why: Sharing is only safe if no reader can tell which cell came first.
    uses: [bake, read]
    pass_needs:
      - {when: "op == 'bake' and shared != [] and is_whole(pak)", about: reading one mesh through two cells}
    for: {group: "shared if op == 'bake' else []", it: "group[1:]"}
    assert: it.got == group[0].got and it.get('crc') == group[0].get('crc')
    fails_as: Keys {name(group[0])} and {name(it)} have one tuple, and give {mesh(group[0].got)} and {mesh(it.got)}.

  - id: pak.one_blob
    says: Each unique payload is stored once.
    why: Stored once for each of 729,888 cells, the meshes took 865 GB.
    uses: [bake, read]
    pass_needs:
      - when: baked.cells > baked.tuples and args.size > spare_bytes and is_whole(pak)
        about: a whole pak with shared payloads so large that one more copy would show
    # Among small payloads, a roomy table would look like a second copy, and a database's free space may hold one.
    checks:
      - when: &large-payloads baked.error == null and baked.bytes > 0 and args.size > 4 * key_bytes
        assert: baked.bytes <= baked.unique_bytes + spare_bytes
        fails_as: The file takes {baked.bytes} bytes for {baked.unique_bytes} bytes of different payloads.
      - when: *large-payloads
        assert: baked.most_copies <= 1
        fails_as: The file holds one payload {baked.most_copies} times.

  - id: pak.extract_once
    says: Each header is read once and each unique tuple extracted once.
    why: Extracting each cell's mesh took 52 minutes, even if the copies are thrown away afterwards.
    uses: [bake]
    pass_needs:
      - when: baked.error == null and baked.headers >= baked.cells > baked.tuples and baked.extractions >= baked.blobs
        about: a bake that asks for every header and payload, where cells share a tuple
    when: baked.error == null and baked.bytes > 0
    assert: baked.repeated_headers == 0 and baked.repeated_extractions == 0
    fails_as: The bake repeats {plural(baked.repeated_extractions, 'extraction')} and
      {plural(baked.repeated_headers, 'header read')}.

  - id: pak.deterministic
    says: The file is the same bytes for any worker count, input order, completion order and process.
    why: Patches, caches and bug reports all rely on one source giving one file.
    uses: [bake, read]
    pass_needs:
      - {when: again.error == null and args.order > 0, about: a second bake in another input order}
      - {when: again.error == null and args.stall and args.workers > 1, about: workers that finish out of order}
      - {when: again.error == null and args.new_process, about: a second bake in a new process}
    checks:
      - assert: again.error == null
        fails_as: Baking the same source again ends with the error {again.error}.
      - assert: again.first_difference == null
        fails_as: Baking the same source again gives another file, from byte {again.first_difference} on.

  - id: pak.corruption
    says: Damage to a blob fails all its keys alike and no others. Missing and corrupt are different errors.
    why: A missing asset is a bug in the game, while a corrupt one calls for a new download.
    uses: [bake, read]
    pass_needs:
      - when: 1 < [it.want for it in damaged.pak.rows].count(damaged.blob) < damaged.pak.keys
        about: damage to a shared blob, which is found by its payload or under `receipts`
    checks:
      - assert: damaged.pak.error == null
        fails_as: With {mesh(damaged.blob)} damaged, the whole pak no longer opens.
      - for:
          it: damaged.pak.rows
          due: "['missing' if it.want == null else 'corrupt' if it.want == damaged.blob else it.want]"
        assert: it.got == due
        fails_as: With {mesh(damaged.blob)} damaged, key {name(it)} should give {mesh(due)}, and gives
          {mesh(it.got)}.

  - id: pak.table_corruption
    says: No damaged byte in the header or table yields wrong data.
    why: A blob's CRC cannot tell that the row which led to it now has another key.
    uses: [bake, read]
    pass_needs: [{when: "op == 'damage_table' and table.readings != []", about: a damaged byte outside the payloads}]
    checks:
      - for: {reading: table.readings, it: reading.pak.rows}
        assert: it.got in refusals or (it.got == it.want and it.get('id') == it.get('sound_id'))
        fails_as: With damage at byte {reading.offset}, key {name(it)}, which was given {mesh(it.want)}, reads
          {mesh(it.got)}{words(' under another id' if it.got == it.want else '')}.
      - for: {reading: table.readings}
        assert: reading.pak.error != 'uncaught'
        fails_as: With damage at byte {reading.offset}, the reader crashes.

  - id: pak.stale
    says: A pak from another tool version or source iteration is refused.
    why: After a patch, yesterday's meshes no longer fit today's world.
    uses: [bake, read]
    pass_needs:
      - {when: "stale.answers != [] and args.what == 'iteration'", about: another source iteration}
      - when: stale.answers != [] and args.what == 'version'
        about: another tool version, which the input `fixed_version` rules out
    assert: stale.answers in [['stale'], ['corrupt']]
    fails_as: A pak of {stamp(stale.own)} is opened for {stamp(stale.asked)}, and its keys are {words(stale.answers)}.

  - id: pak.atomic
    says: At every point, under a kill too, the destination is the whole old file or the whole new one.
    why: A crash during a bake must not leave the game unable to start.
    uses: [bake, read]
    pass_needs:
      - &all-seen {never: fault.blind != '', about: "the disk host cannot follow the bake: {words(fault.blind)}"}
      - {when: args.how == 'kill' and args.old and writes_seen, about: a kill while an old pak is being replaced}
      - {when: args.how == 'kill' and not args.old and writes_seen, about: a kill while a first pak is being written}
    for: {it: fault.trials}
    when: args.how in ['kill', 'fail', 'cancel', 'full']
    <<: &old-or-new
      assert: it.destination in ['old', 'new']
      fails_as: "{event(it)} leaves {ending(it)}.{words(' ' + it.advice if it.advice else '')}"

  - id: pak.power_cut
    says: After a power cut, during the bake or after it, the destination is the whole old file or the whole new one.
      A bake that reported success may still be rolled back whole.
    why: The system may store a rename before the bytes that were written ahead of it, and then both paks are lost.
    uses: [bake, read]
    pass_needs:
      - *all-seen
      - when: args.how == 'power_cut' and args.old and writes_seen
        about: a power cut while an old pak is being replaced
      - when: args.how == 'power_cut' and not args.old and writes_seen
        about: a power cut while a first pak is being written
    for: {it: fault.trials}
    when: args.how == 'power_cut'
    <<: *old-or-new

  - id: pak.preserve
    says: A failed extraction, failed write or cancellation is reported and leaves the old file.
    why: The old pak still works, and whoever ran the bake must learn that it is the old one.
    uses: [bake, read]
    pass_needs:
      - {when: "struck('fail', 'extract')", about: "a failed extraction, for which the adapter must follow `plan`"}
      - *all-seen
      - &failed-write {when: "struck('fail', 'write') and writes_stoppable", about: a failure of each write of the pak}
      - &cancelled
        when: args.how == 'cancel' and any(it.error == 'cancelled' for it in fault.trials)
        about: a cancellation that stops a bake
    checks:
      # A bake may also recover from a failed write, or be cancelled too late, and then publishes the whole new file.
      - for: {it: "fault.trials if args.how in ['fail', 'cancel', 'full'] else []"}
        <<: &success-is-true
          when: it.error == null
          assert: it.destination == 'new'
          fails_as: "{event(it)} is not reported, though there is no whole new pak."
      - for: {it: "fault.trials if args.how in ['fail', 'cancel', 'full'] else []"}
        when: it.error != null
        assert: keeps_old(it)
        fails_as: "{event(it)} is reported, but the old pak is lost."
      - for: {it: "fault.trials if args.how in ['fail', 'cancel', 'full'] else []"}
        <<: &no-crash
          assert: it.error != 'uncaught'
          fails_as: "{event(it)} crashes the bake."

  - id: pak.validate
    says: A temporary file that was damaged during the bake, anywhere in a large pak too, is never published.
    why: The moment before the rename is the last at which the old pak can be saved.
    uses: [bake, read]
    pass_needs:
      - *all-seen
      - when: args.spread > 1 and writes_stoppable
          and any(it.damaged_bytes >= fault.payload_bytes for it in fault.trials)
        about: damage all through a whole temporary file, after a write that was seen
    checks:
      - for: {it: "fault.trials if args.how == 'spoil' else []"}
        assert: it.destination in ['old', 'new']
        fails_as: "{event(it)} is published. Read the temporary file back, and check all of it, before renaming it."
      - {for: {it: "fault.trials if args.how == 'spoil' else []"}, <<: *success-is-true}
      - {for: {it: "fault.trials if args.how == 'spoil' else []"}, <<: *no-crash}

  - id: pak.cleanup
    says: The temporary file is beside the destination, and uniquely named unless bakes take turns. Failure and
      cancellation remove it, and leave nothing that stops the next bake.
    why: A rename is atomic only within a volume, two bakes must not share a file, and each leak is as large as a pak.
    uses: [bake, read]
    pass_needs:
      - *all-seen
      - *failed-write
      - *cancelled
      - &overlap
        when: writes_stoppable and (struck('rival', 'write') or inputs.serial_bakes)
        about: a second bake while the first is writing
    checks:
      - for: {it: fault.trials}
        assert: not it.from_outside
        fails_as: The pak is renamed into place from outside its folder, which may be on another volume.
      # No bake can help it if the removal is what fails.
      - for: {it: fault.trials}
        when: args.how in ['fail', 'cancel', 'full', 'spoil'] and it.kind != 'remove'
        assert: it.leftovers == []
        fails_as: "{event(it)} leaves {words(it.leftovers)} behind."
      - &both-finish
        for: {it: fault.trials}
        when: args.how == 'rival'
        assert: both_finish(it)
        fails_as: "{event(it)} makes one of the two fail, or spoils the pak. Give each bake files of its own, or make
          them take turns and declare the input `serial_bakes`."
      - assert: refusal.litter == []
        fails_as: The bake reports a collision, and leaves {words(refusal.litter)} behind.
      - for: {it: fault.trials}
        when: args.how != 'kill' and it.next_destination != null
        assert: it.next_error == null and it.next_destination == 'new'
        fails_as: "{event(it)} leaves something behind, such as a lock or a part of its work, and the next bake
          {words('fails' if it.next_error else 'gives no whole pak')}."

  - id: pak.orphans
    says: After a kill the next bake removes what was left, without harming a bake that is running.
    why: A killed bake cannot clean up after itself.
    needs: [reaps]
    uses: [bake, read]
    pass_needs:
      - when: args.how == 'kill' and any(it.leftovers != [] for it in fault.trials)
        about: a kill that leaves a file
      - *overlap
    checks:
      - for: {it: fault.trials}
        when: args.how == 'kill' and it.next_destination != null
        assert: it.next_error == null and it.next_destination == 'new' and it.unreaped == []
        fails_as: "{event(it)} leaves {words(it.unreaped or it.leftovers or 'something')}, and the next bake
          {words('fails' if it.next_error else 'does not clean up' if it.unreaped else 'gives no whole pak')}."
      - *both-finish

  - id: pak.cancel
    says: Cancellation stops enumeration and extraction within 16 further source calls a worker.
    why: Someone who presses Ctrl-C should not wait for the rest of the world to bake.
    uses: [bake, read]
    pass_needs:
      - when: any(it.calls_left > cancel_calls * args.workers for it in fault.trials)
        about: a cancellation with much left to do, for which the adapter must follow `plan`
    for: {it: fault.trials}
    when: it.calls_left > cancel_calls * args.workers
    assert: it.late_calls <= cancel_calls * args.workers
    fails_as: "{event(it)} is followed by {it.late_calls} more source calls, where
      {cancel_calls * args.workers} are allowed."

  - id: pak.alias_receipt
    says: Aliases have their source's offset, length and CRC, the CRC matches those bytes, and ranges are identical or
      disjoint.
    why: An alias is then an ordinary row, and the reader needs no second lookup.
    needs: [receipts]
    uses: [bake, read]
    pass_needs:
      - {when: "shared != [] and baked.blobs > 1 and is_whole(pak)", about: receipts of an alias and of another blob}
    checks:
      - for: {it: served}
        assert: "'receipt' in it and true_receipt(it)"
        fails_as: The receipt of key {name(it)}, {it.get('receipt')}, does not describe its bytes in the file.
      - for: {group: by_payload(served), it: "group[1:]"}
        assert: it.get('receipt') == group[0].get('receipt')
        fails_as: Keys {name(group[0])} and {name(it)} share a payload, and have the receipts
          {group[0].get('receipt')} and {it.get('receipt')}.
      - for: {pair: neighbours(spans)}
        assert: pair[0][0] + pair[0][1] <= pair[1][0]
        fails_as: The {pair[0][1]} bytes at {pair[0][0]} overlap the {pair[1][1]} at {pair[1][0]}.

  - id: pak.sorted
    says: The table ascends by unsigned key, and blobs by their lowest key.
    why: The reader finds a key by binary search, and neighbouring cells load from neighbouring bytes.
    needs: [receipts]
    uses: [bake, read]
    pass_needs:
      - when: op == 'bake' and len({it.key[1] // pow(2, 31) for it in served if 'receipt' in it}) == 2
        about: keys on both sides of the sign bit
    checks:
      - for: {pair: neighbours(listed_keys)}
        assert: pair[0] < pair[1]
        fails_as: The table has key {words(key_name(pair[0]))} before {words(key_name(pair[1]))}.
      - for: {pair: "neighbours(offsets_by_lowest_key) if op == 'bake' else []"}
        assert: pair[0][1] <= pair[1][1]
        fails_as: The blob of key {words(key_name(pair[0][0]))} is at byte {pair[0][1]}, after that of
          {words(key_name(pair[1][0]))} at {pair[1][1]}.

  - id: pak.alias_rules
    says: A duplicate key, missing source, self-alias or alias after finish is rejected and changes nothing. An alias
      of an alias is fine.
    why: Each of these is a bug in the bake, which would otherwise surface as a wrong mesh in the game.
    needs: [writer]
    uses: [open_writer, add_blob, add_alias, finish, read]
    pass_needs:
      - {when: op == 'add_blob' and args.key in taken, about: a duplicate key}
      - {when: op == 'add_alias' and args.source not in taken, about: a missing source}
      - {when: op == 'add_alias' and args.source == args.key, about: a self-alias}
      - {when: op == 'add_alias' and writer == 'finished' and is_whole(pak), about: an alias after finish}
    checks:
      - when: op == 'add_blob'
        assert: error == ('rejected' if args.key in taken else null)
        fails_as: A blob is {words(error or 'accepted')} under a key that is
          {words('taken' if args.key in taken else 'free')}.
      - when: op == 'add_alias'
        assert: error == (null if may_alias else 'rejected')
        fails_as: An alias from {args.key} to {args.source} is {words(error or 'accepted')}, where the writer is
          {words(writer)} and holds {words(taken)}.
      - when: op in ['open_writer', 'finish']
        assert: error == null
        fails_as: The writer crashes in {words(op)}.
      - {when: op not in bakes, <<: *opens}
      - {for: {it: "pak.rows if op not in bakes else []"}, <<: *reads-right}
      - {for: {it: "pak.rows if op not in bakes else []"}, <<: *listed-once}
      - assert: written.stray_payloads == 0
        fails_as: The bytes of a blob that was rejected are in the finished file.

  - id: pak.report
    says: A report's cells, aliases (cells less unique geometries), unique_geometries, ratio (cells for each unique
      geometry), blobs, failures and bytes are true. It has seconds and peak_bytes, and no path.
    why: The report is committed as the record of a bake, so it must be true and must not show anyone's folders.
    needs: [report]
    uses: [bake, read]
    pass_needs:
      - when: baked.error == null and baked.blobs > baked.tuples > 1 and baked.cells > baked.tuples
        about: the report of a bake with aliases and other assets
    checks:
      - for:
          truth: >-
            [['cells', baked.cells], ['aliases', baked.cells - baked.tuples], ['unique_geometries', baked.tuples],
            ['blobs', baked.blobs], ['failures', 0], ['bytes', baked.bytes]]
        assert: report.given[truth[0]] == truth[1]
        fails_as: The report gives {words(truth[0])} as {report.given[truth[0]]}, and it is {truth[1]}.
      - assert: report.given.ratio != null and abs(report.given.ratio - baked.cells / baked.tuples) <= ratio_tolerance
        fails_as: The report gives the ratio as {report.given.ratio}, and it is {baked.cells / baked.tuples}.
      - assert: report.given.seconds != null and report.given.seconds >= 0
          and report.given.peak_bytes != null and report.given.peak_bytes > 0
        fails_as: The report gives seconds as {report.given.seconds} and peak_bytes as {report.given.peak_bytes}.
      - assert: report.paths == []
        fails_as: The report gives a path away, in {report.paths[0]}.
      - for: {it: fault.trials}
        when: args.how == 'fail' and lost_source(it)
        assert: it.failures > 0
        fails_as: "{event(it)} is missing from the report, which counts no failures."

  - id: pak.fnv
    says: The id is 64-bit FNV-1a over little-endian environment u32, structure u16, count u32 and each surface u16,
      then & 0x0FFFFFFDFFFFFFFF | 0xE000000200000000. A payload carries its id, and a collision fails the bake.
    why: The game keys its mesh cache by this id, so it cannot hold two meshes that share one.
    needs: [fnv]
    uses: [identity, bake, read]
    pass_needs:
      - {when: "op == 'identity' and ids.given != []", about: the id of a tuple}
      - {when: not baked.host_ids and is_whole(pak), about: reading the id that a payload carries}
      - {when: not baked.host_ids and baked.collisions > 0, about: a bake of two tuples with one id}
    checks:
      - for: {it: "ids.given if op == 'identity' else []"}
        assert: it.id.upper() == fnv(it.tuple)
        fails_as: The tuple {it.tuple} has the id {it.id}, and should have {fnv(it.tuple)}.
      - assert: ids.given[0].id.upper() == expect.id
        fails_as: The id is {ids.given[0].id}, and the published one is {expect.id}.
      - for: {it: "[] if baked.host_ids else served"}
        when: "'fnv' in it"
        assert: (it.id or '').upper() == it.fnv
        fails_as: Key {name(it)} carries the id {it.id}, and its tuple has {it.fnv}.
      - when: not baked.host_ids and baked.collisions > 0
        assert: baked.error == 'collision'
        fails_as: Two meshes have one id, and the bake does not refuse them. A game that caches by id will mix them up.

  - id: pak.legacy
    says: The legacy helper starts at 17, takes h * 31 + v modulo 2^64 over environment, structure and surfaces, and
      sets bit 33. The bake keeps apart the cells that it confuses.
    why: It is the record of why the hash was changed.
    needs: [fnv]
    uses: [legacy_identity, bake, read]
    pass_needs:
      - {when: "op == 'legacy_identity' and ids.given != []", about: the legacy id of a tuple}
      - {when: baked.legacy_collisions > 0 and is_whole(pak), about: reading two cells that the legacy hash confuses}
    checks:
      - for: {it: "ids.given if op == 'legacy_identity' else []"}
        assert: it.id.upper() == legacy(it.tuple)
        fails_as: The tuple {it.tuple} has the legacy id {it.id}, and should have {legacy(it.tuple)}.
      - assert: ids.given[0].id.upper() == expect.legacy
        fails_as: The legacy id is {ids.given[0].id}, and the published one is {expect.legacy}.
      - {for: {it: "served if baked.legacy_collisions > 0 and not baked.host_ids else []"}, <<: *own-payload}
      - assert: baked.error == expect.error
        fails_as: The bake refuses two cells that only the legacy hash confuses.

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

  - name: many-aliases
    about: More keys, and more aliases of one mesh, than 16 bits count, and more other assets than a byte counts.
    effort: normal
    example: [bake: {crowd: 66000, assets: 300, size: 32}]

  - name: many-meshes
    effort: deep
    example: [bake: {crowd: 66000, shapes: 66000, size: 32}]

  - name: look-alikes
    about: >-
      Families of tuples that differ in one way only. Each has more members than there are 4-bit ids, so under
      `host-identity` a guard that does not compare that part meets a collision which it cannot see.
    for: {host_ids: "[false, true] if 'host-identity' in capabilities else [false]", family: families}
    example:
      - bake: {cells: "=[cell(file, it) for file, it in enumerate(family)]", host_ids: =host_ids}
      # A refusal must not spoil the next bake.
      - bake: {cells: "=[cell(0, family[-1])]", host_ids: =host_ids}

  - name: equal-checksums
    example: [bake: {crowd: 6, shapes: 3, assets: 2, twins: true}]

  - name: long-payload
    about: Longer than 16 bits can count, or one buffer holds.
    example:
      - bake: {crowd: 2, assets: 1, size: 70000}
      - for: {at: [1, 0, 0.07, 0.3, 0.55, 0.8], swap: [false, true]}
        do: [damage_blob: {at: =at, swap: =swap}]

  - name: host-ids
    about: Seventeen tuples cannot all have their own 4-bit id.
    needs: [host-identity]
    example: [bake: {crowd: 2}, bake: {crowd: 17, shapes: 17, host_ids: true}]

  - name: birthday
    about: Collisions of the engine's own hash, if it is short enough to have them.
    effort: normal
    example: [bake: {crowd: 1, search: =birthday_ids}]

  - name: much-sharing
    about: Payloads so large that a second copy of one would pass every allowance, and a mesh with many aliases.
    example:
      - bake:
          crowd: 8
          shapes: 2
          assets: 1
          size: =min(2 * (slack_bytes + 9 * key_bytes) + 4000, 1000000)
          workers: 3
          order: 2
      - open_stale
      - bake: {crowd: 1100, size: "=min(4 * key_bytes + 1, 20000)"}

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
      - bake: {crowd: 1100, shapes: 300, assets: 300}
      - rebake: {workers: 16, order: 3, stall: true}

  - name: many-bakes
    about: One instance bakes more often than a byte counts.
    effort: normal
    example: [bake: {crowd: 2}, {repeat: 260, do: [rebake]}, bake: {crowd: 3}]

  - name: same-later
    effort: normal
    example: [bake: {crowd: 2}, rebake: {later: true}]

  - name: every-table-byte
    sweep:
      - bake: {crowd: 3, shapes: 2, assets: 1}
      - damage_table: {count: 500, mask: 1}
      - for: {mask: [16, 128, 255]}
        do: [damage_table: {count: 500, mask: =mask}]
      # A table of over 64 KB: its end, and all through it.
      - bake: {crowd: 3000, shapes: 2}
      - damage_table: {first: -30, count: 30, mask: 64}
      - damage_table: {count: 7, mask: 64}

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
      - for: {what: "[] if inputs.fixed_version else ['same_xor', 'same_sum', 'swapped']"}
        do: [open_stale: {what: =what}]
      # Blobs past what a small table counts, up to the last mesh and the other asset.
      - bake: {crowd: 400, shapes: 300, assets: 1}
      - for: {k: [17, 65, 257, 299, 300]}
        do: [damage_blob: {k: =k, at: 0.5}]

  - name: every-point
    about: A failure, a cancellation and a kill at each point of the smallest bake.
    for: {how: [fail, cancel, kill]}
    example: [interrupt: {how: =how}]

  - name: power-cuts
    about: The states that a kill or a power cut could leave, of a pak of one write and of a pak of several.
    for: {how: [kill, power_cut]}
    example:
      - for: {old: [true, false]}
        do:
          - interrupt: {how: =how, count: 0, old: =old}
          - interrupt: {how: =how, count: 0, old: =old, crowd: 3, shapes: 3, size: 9000}
      - interrupt: {how: =how, count: 0, size: 1000000}
      - interrupt: {how: =how, count: 0, twins: true, size: 2000}

  - name: every-point-with-more
    about: The same with aliases, other assets, several writes and several workers, and with no old file.
    effort: normal
    for:
      how: "['fail', 'cancel', 'kill'] + ([] if inputs.serial_bakes else ['rival'])"
      # Each kill costs a new process, so those that `every-point` and `power-cuts` have tried are left out.
      workers: "[3] if how == 'kill' else [1, 3]"
    example:
      - interrupt:
          how: =how
          first: =5 if how == 'kill' else 1
          old: =workers == 3
          part: =0.5 if workers == 3 else 0
          workers: =workers
          crowd: 3
          shapes: 2
          assets: 1
          size: 9000

  - name: every-write
    about: Damage after each write of a small pak, and all through one of 60 blobs and over a megabyte.
    example:
      - interrupt: {how: spoil, at: 0.5, size: 9000}
      - interrupt: {how: spoil, spread: 8, crowd: 60, shapes: 60, size: 18000}

  - name: every-write-with-more
    effort: normal
    example:
      - interrupt: {how: full, old: false, crowd: 2, shapes: 2, size: 9000}
      - for: {at: [0, 0.3, 0.6, 1]}
        do: [interrupt: {how: spoil, at: =at, crowd: 2, shapes: 2, size: 9000}]
      - interrupt: {how: spoil, spread: 8, crowd: 5, shapes: 2, assets: 2, size: 2000}
      - interrupt: {how: spoil, spread: 32, first: 27, crowd: 1100, shapes: 1100, size: 200}

  - name: full-disk
    example: [interrupt: {how: full, part: 0.5, crowd: 4, shapes: 3, size: 9000}]

  - name: two-at-once
    when: not inputs.serial_bakes
    example: [interrupt: {how: rival}]

  - name: many-orphans
    about: Three bakes are killed together.
    needs: [reaps]
    when: not inputs.serial_bakes
    example: [interrupt: {how: kill, first: 2, count: 1, others: 2}]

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
      # A chain of aliases that is longer than a byte counts, and then the oldest keys again.
      - add_blob: {key: 16}
      - for: {key: "range(17, 300)"}
        do: [add_alias: {key: =key, source: =key - 1}]
      - add_blob: {key: 5}
      - add_alias: {key: 17, source: 0}
      - add_alias: {key: 6, source: 5}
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
    property: {identity: 5, same_identity: 1, legacy_identity: 2}
    cases: 20
    steps: 12

  - name: catalogues
    start: [bake]
    property: {bake: 2, colliding: 5, guarded: 3, rebake: 2, damage_blob: 2, damage_table: 2, cut: 1, open_stale: 1}
    cases: 40
    steps: 8

  - name: faults
    property: {interrupt: 1}
    cases: 8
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

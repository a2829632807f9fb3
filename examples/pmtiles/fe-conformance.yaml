format: 1
name: pmtiles
impl: adapter.py
suites: [pak]

known_failures:
  - &damaged-tile
    invariant: pak.corruption
    profile: default
    scenario: every-blob
    reason: A tile has no checksum, so a damaged one is served.
    case: cases/damaged-tile.json
  - {<<: *damaged-tile, scenario: long-payload}
  - {<<: *damaged-tile, scenario: catalogues}

  - invariant: pak.table_corruption
    profile: default
    scenario: every-table-byte
    reason: The header has no checksum, so a damaged offset serves other bytes as a tile.
    case: cases/damaged-header.json
  - &cut-short
    invariant: pak.table_corruption
    profile: default
    scenario: every-blob
    reason: A read's length is not checked, so a file that is cut short serves part of a tile.
    case: cases/cut-short.json
  - {<<: *cut-short, scenario: catalogues}

  - &damaged-temporary
    invariant: pak.validate
    profile: default
    scenario: every-write
    reason: The writer does not read back what it wrote, and the format has no checksum by which the adapter could.
    case: cases/damaged-temporary.json
  - {<<: *damaged-temporary, scenario: every-write-with-more}
  - {<<: *damaged-temporary, scenario: faults}

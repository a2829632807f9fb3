format: 1
name: asar
command: [node, adapter.mjs]
suites: [pak]

known_failures:
  - &damaged-file
    invariant: pak.corruption
    profile: default
    scenario: every-blob
    reason: extractFile does not check the SHA-256 that the header holds, so a damaged file is served.
    case: cases/damaged-file.json
  - {<<: *damaged-file, scenario: long-payload}
  - {<<: *damaged-file, scenario: catalogues}

  - &damaged-name
    invariant: pak.table_corruption
    profile: default
    scenario: every-table-byte
    reason: The header has no checksum, so a damaged name serves a file under another key.
    case: cases/damaged-name.json
  - {<<: *damaged-name, scenario: catalogues}

  - &damaged-temporary
    invariant: pak.validate
    profile: default
    scenario: every-write
    reason: createPackage does not read back what it wrote, and the adapter adds no check.
    case: cases/damaged-temporary.json
  - {<<: *damaged-temporary, scenario: every-write-with-more}
  - {<<: *damaged-temporary, scenario: faults}

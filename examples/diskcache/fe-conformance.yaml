format: 1
name: diskcache
impl: adapter.py
suites: [cache]
profiles: [client]

known_failures:
  - &truncated-value
    invariant: cache.corruption
    profile: client
    scenario: every-file
    reason: A value's file is served as it is found, so a truncated one is a hit.
    case: cases/truncated-value.json
  - &damaged-database
    invariant: cache.corruption
    profile: client
    scenario: harmed
    reason: A damaged database raises, at every start.
    case: cases/damaged-database.json
  - {<<: *damaged-database, scenario: same-bytes}
  - {<<: *truncated-value, scenario: whole-entry}

  - &unsynced-value
    invariant: cache.power_cut
    profile: client
    scenario: power-cut
    reason: A value's file is never synced, so its row can reach the disk without its bytes.
    case: cases/unsynced-value.json
  - {<<: *unsynced-value, scenario: crashed}
  - {<<: *unsynced-value, scenario: power-cut-in-a-write}

  - &culls-ten
    invariant: cache.lru
    profile: client
    scenario: at-the-budget
    reason: A cull removes ten items at a time, however few would meet the limit.
    case: cases/culls-ten.json
  - {<<: *culls-ten, scenario: pressure}
  - {<<: *culls-ten, scenario: browse}
  - {<<: *culls-ten, scenario: absence}
  - {<<: *culls-ten, scenario: on-disk}

  - &full-disk
    invariant: cache.disk_full
    profile: client
    scenario: no-room
    reason: A write that fails raises, and a hit writes its read time.
    case: cases/full-disk.json
  - {<<: *full-disk, scenario: failing-disk}
  - {<<: *full-disk, scenario: room-again}

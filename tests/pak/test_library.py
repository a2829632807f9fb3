import io
import struct
import threading
import zlib
from pathlib import Path

import pytest

from fe_reference.pak.bake import Bake
from fe_reference.pak.errors import Cancelled, Collision, Corrupt, Missing, Refused, Stale
from fe_reference.pak.layout import Stamp, make_key
from fe_reference.pak.parallel import ordered_map
from fe_reference.pak.reader import PakReader
from fe_reference.pak.staging import Staging
from fe_reference.pak.writer import PakWriter

STORED = Path(__file__).parent / "stored" / "format-1.pak"
STAMP = Stamp(7, 42)
ROOM, HALL, TREE = make_key(3, 0x30175), make_key(3, 0x1BC0105), make_key(200, 1)


def as_documented(blobs, rows, version=1):
    """A pak built from the manual's description alone."""
    table = b"".join(struct.pack("<QQII", *row) for row in rows)
    header = b"FEPK" + struct.pack("<IIIQQI", version, 7, 42, 40 + len(blobs), len(rows), zlib.crc32(table))
    return header + struct.pack("<I", zlib.crc32(header)) + blobs + table


def row(key, offset, blob):
    return key, offset, len(blob), zlib.crc32(blob)


class World:
    cell_type = 3

    def cells(self):
        return [5, 1, 4, 2, 3]

    def assets(self):
        return [(9, 1)]

    def header(self, file_id):
        return 1, file_id % 2, ()

    def extract_geometry(self, geometry_id, geometry):
        return repr(geometry).encode()

    def extract_asset(self, asset_type, file_id):
        return b""


def test_a_stored_pak_of_format_1_opens():
    with PakReader(STORED, STAMP) as pak:
        pak.validate()
        assert {key: pak.read(key) for key in pak} == {ROOM: b"room", HALL: b"room", TREE: b"tree!"}
        with pytest.raises(Missing):
            pak.read(TREE + 1)


def test_the_writer_writes_the_documented_format():
    file = io.BytesIO()
    writer = PakWriter(file, STAMP)
    writer.add_blob(ROOM, b"room")
    writer.add_blob(TREE, b"tree!")
    writer.add_alias(HALL, ROOM)
    with pytest.raises(Refused):
        writer.add_blob(-1, b"x")
    assert writer.finish() == len(file.getvalue())
    rows = [row(ROOM, 40, b"room"), row(HALL, 40, b"room"), row(TREE, 44, b"tree!")]
    assert file.getvalue() == as_documented(b"roomtree!", rows) == STORED.read_bytes()


def test_validation_notices_any_changed_byte_and_any_cut(tmp_path):
    sound, path = STORED.read_bytes(), tmp_path / "x.pak"
    for at in range(len(sound)):
        for damaged in (sound[:at], sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(Corrupt), PakReader(path, STAMP) as pak:
                pak.validate()


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ([row(2, 40, b"ab"), row(1, 42, b"cd")], "out of order"),
        ([row(1, 40, b"abc"), row(2, 42, b"cd")], "overlap"),
        ([row(1, 40, b"ab")], "no key owns"),
        ([row(1, 40, b"abcde")], "runs into the table"),
    ],
)
def test_validation_notices_a_wrong_table_with_right_checksums(tmp_path, rows, problem):
    (tmp_path / "x.pak").write_bytes(as_documented(b"abcd", rows))
    with pytest.raises(Corrupt, match=problem), PakReader(tmp_path / "x.pak", STAMP) as pak:
        pak.validate()


def test_a_later_format_is_stale_and_not_corrupt(tmp_path):
    (tmp_path / "x.pak").write_bytes(as_documented(b"", [], version=2))
    with pytest.raises(Stale, match="format 2"):
        PakReader(tmp_path / "x.pak", STAMP)


def test_a_bake_works_without_the_harness(tmp_path):
    report = Bake(World(), STAMP, workers=2).run(tmp_path / "x.pak")
    assert (report.cells, report.aliases, report.unique_geometries, report.blobs) == (5, 3, 2, 3)
    with PakReader(tmp_path / "x.pak", STAMP) as pak:
        assert [pak.read(key) for key in pak] == [b"(1, 1, ())", b"(1, 0, ())"] * 2 + [b"(1, 1, ())", b""]
    assert [path.name for path in tmp_path.iterdir()] == ["x.pak"]


def test_a_collision_or_a_cancellation_writes_nothing(tmp_path):
    with pytest.raises(Collision) as raised:
        Bake(World(), STAMP, identity=lambda geometry: 0).run(tmp_path / "x.pak")
    assert raised.value.cells == (1, 2)
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(Cancelled):
        Bake(World(), STAMP, cancelled=cancelled).run(tmp_path / "x.pak")
    assert list(tmp_path.iterdir()) == []


def test_reaping_takes_only_dead_bakes_of_this_destination(tmp_path):
    token = "0123456789abcdef"
    others = [f"y.pak.{token}.tmp", "x.pak.notes.tmp"]
    with Staging(str(tmp_path / "x.pak")) as living:
        Path(living.path).write_bytes(b"half")
        for name in (f"x.pak.{token}.tmp", f"x.pak.{token}.lock", *others):
            (tmp_path / name).write_bytes(b"")
        with Staging(str(tmp_path / "x.pak")):
            assert Path(living.path).exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(others)


def test_workers_run_only_a_little_ahead_of_the_writer():
    drawn = []
    results = ordered_map(lambda job: job * 2, (drawn.append(job) or job for job in range(1000)), workers=3)
    assert [next(results) for _ in range(5)] == [0, 2, 4, 6, 8]
    results.close()
    assert len(drawn) < 20

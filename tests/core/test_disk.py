from fe_conformance.observers import disk


def test_damage_says_whether_it_changed_anything(tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    one.write_bytes(b"abcd")
    other.write_bytes(b"")
    assert disk.pick(disk.listing(tmp_path), 3) == "other"
    assert disk.flip(one, disk.position(4, 1.0), 1)
    assert not disk.flip(other, disk.position(0, 0.5))
    assert not disk.truncate(one, 4)
    assert disk.swap(one, other)
    assert other.read_bytes() == b"abce"
    assert disk.delete(tmp_path)
    assert not disk.delete(tmp_path)
    assert disk.listing(tmp_path) == {}

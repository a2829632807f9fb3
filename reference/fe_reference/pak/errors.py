"""What can go wrong with a pak, apart from OSError."""


class PakError(Exception):
    pass


class Corrupt(PakError):
    """The file, or one blob in it, is not what was written."""


class Stale(PakError):
    """The file is sound, but from another format, tool version or source iteration."""


class Missing(PakError):
    """The pak has no such key."""


class Refused(PakError):
    """The writer turned a call down, and is as it was before."""


class Cancelled(PakError):
    pass


class Collision(PakError):
    """Two cells with different geometry have one id."""

    def __init__(self, first: int, second: int, geometry_id: int) -> None:
        super().__init__(f"cells {first:#010x} and {second:#010x} differ, but both have the id {geometry_id:#018x}")
        self.cells = (first, second)

"""The reference, but it copies its checked file over the destination where it should rename it."""

import io
from pathlib import Path

from fe_reference.pak.adapter import Reference
from fe_reference.pak.bake import Bake
from fe_reference.pak.staging import Staging


class Overwriting(Staging):
    def publish(self):
        pak = Path(self.path).read_bytes()
        with io.FileIO(self.destination, "w") as raw:
            raw.write(pak)


class PastTheWrappers(Reference):
    baker = type("Baker", (Bake,), {"staging": Overwriting})


class WithoutWrappers(PastTheWrappers):
    capabilities = tuple(set(Reference.capabilities) - {"host-files"})

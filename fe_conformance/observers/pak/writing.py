"""The oracle of the writer: a dict."""

from fe_conformance.observers.pak.catalogue import Contents, Key, other_types, payload
from fe_conformance.steps import Setup, Step

WRITER_OPS = ("open_writer", "add_blob", "add_alias", "finish")

_FILES = (1, 2, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0, 0x10000, 0x01BC0105)


class Writing:
    def __init__(self, setup: Setup) -> None:
        self._kinds = (setup.inputs["cell_type"], other_types(setup)[-1])
        self.contents = Contents("written.pak", iteration=1)
        self.rejected: list[bytes] = []
        self.finished = False

    def key(self, slot: int) -> Key:
        return self._kinds[slot % 2], _FILES[slot // 2]

    def next_payload(self) -> bytes:
        return payload(len(self.contents.payloads) + len(self.rejected), 64)

    def apply(self, step: Step) -> str | None:
        """Why a writer must reject this step, or None."""
        blob_of = self.contents.blob_of
        if step.op == "add_blob":
            key, data = self.key(step.args["key"]), self.next_payload()
            if key in blob_of:
                self.rejected.append(data)
                return "the key is taken"
            blob_of[key] = len(self.contents.payloads)
            self.contents.payloads.append(data)
        elif step.op == "add_alias":
            key, source = self.key(step.args["key"]), self.key(step.args["source"])
            if self.finished:
                return "the pak is finished"
            if key in blob_of:
                return "the key is taken"
            if source not in blob_of:
                return "the source is not there"
            blob_of[key] = blob_of[source]
        elif step.op == "finish":
            self.finished = True
        return None

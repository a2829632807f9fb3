"""Sends the frames, and repeats those that are pending."""

from base64 import b64encode
from typing import Any

from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.wire.canvases import given_canvas
from fe_conformance.observers.wire.frames import Frames
from fe_conformance.observers.wire.observer import WireObserver
from fe_conformance.observers.wire.replies import is_pending
from fe_conformance.steps import Json, Reply, Step


class WireDriver(Driver[WireObserver]):
    def expand(self, step: Step) -> Json:
        if step.op != "encode":
            return step.args
        args = step.args
        echoed = {"body_id": args["body"], "step_index": args["step"], "center": [str(args["x"]), str(args["y"])]}
        return echoed | given_canvas(self.setup.params, args)

    def perform(self, step: Step, link: Link) -> tuple[Reply, Any]:
        if step.op in ("encode", "settle"):
            return super().perform(step, link)
        if step.op == "restart":
            return link.begin(), None
        sent = {"frame": b64encode(Frames(self.setup).of(step).data).decode()}
        most = self.setup.params["pending_tries"] if step.op in ("poll", "oversized") else 1
        reply, tries = link.call("handle", sent), 1
        while tries < most and not reply.effects and is_pending(reply):
            settled = link.call("settle", {})
            if settled.error:
                return settled, sent | {"tries": tries}
            reply, tries = link.call("handle", sent), tries + 1
        return reply, sent | {"tries": tries}

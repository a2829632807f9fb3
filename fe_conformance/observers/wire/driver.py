"""Sends the frames, and repeats those that are pending."""

from base64 import b64encode
from typing import Any

from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.wire.canvases import given_canvas
from fe_conformance.observers.wire.frames import Frames
from fe_conformance.observers.wire.observer import WireObserver
from fe_conformance.observers.wire.replies import handlers_in, is_pending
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
        if step.op != "failing":
            return self._send(step, link)
        link.call("set_failing", {"failing": True})
        reply, seen = self._send(step, link)
        link.call("set_failing", {"failing": False})
        return reply, seen

    def _send(self, step: Step, link: Link) -> tuple[Reply, Json]:
        frame = b64encode(Frames(self.setup).of(step).data).decode()
        most = self.setup.params["pending_tries"] if step.op in ("poll", "oversized", "failing") else 1
        replies, tries = [link.call("handle", {"frame": frame})], 1
        while tries < most and is_pending(replies[-1]) and not handlers_in(replies[-1]):
            replies.append(link.call("settle", {}))
            if replies[-1].error:
                break
            replies.append(link.call("handle", {"frame": frame}))
            tries += 1
        threw = any(effect[0] == "threw" for reply in replies for effect in reply.effects)
        return replies[-1], {"frame": frame, "tries": tries, "threw": threw}

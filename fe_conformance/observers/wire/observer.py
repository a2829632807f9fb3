"""Says where each frame went, and what came back."""

from hashlib import blake2b
from typing import Any

from fe_conformance.observers.base import Observer
from fe_conformance.observers.wire.canvases import given_canvas
from fe_conformance.observers.wire.contents import canvas_facts
from fe_conformance.observers.wire.frames import STEP_CANVAS, Frames
from fe_conformance.observers.wire.replies import (
    ECHOED,
    brief,
    decode,
    envelope_problem,
    frames_in,
    handlers_in,
    meaning_of,
    status_of,
)
from fe_conformance.steps import Facts, Json, Reply, Step


class WireObserver(Observer):
    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        if step.op in ("restart", "settle"):
            return {}
        sent = frames_in(reply)
        messages = [decode(frame) for frame in sent]
        statuses = [meaning_of(message) for message in messages]
        refused = reply.error.type == "rejected" if reply.error else set(statuses) == {"Error"}
        if step.op == "encode":
            return self._encoded(step.args, reply, messages, refused or "Pending" in statuses)
        data, request = Frames(self.setup).of(step)
        handlers = handlers_in(reply)
        answered = bool(messages) and (request is not None or statuses[0] != "unreadable")
        facts: Facts = {
            "frame": {
                "digest": blake2b(data, digest_size=6).hexdigest(),
                "request": request,
                "tries": seen["tries"],
                "threw": seen.get("threw", False),
                "handlers": handlers,
                "reached": handlers or [STEP_CANVAS] * answered,
                "refused": refused and not handlers,
                "status": statuses[0] if statuses else None,
                "replies": [] if request else [frame.hex() for frame in sent],
            }
        }
        if request and messages and not handlers:
            facts |= self._answered([request[key] for key in ECHOED], messages, None)
            if step.op == "poll":
                facts["polling"] = {"tries": seen["tries"], "status": statuses[-1]}
        return facts

    def _encoded(self, args: Json, reply: Reply, messages: list[Any], refused: bool) -> Facts:
        facts: Facts = {"encoding": {"refused": refused}}
        if reply.error is None and not refused:
            given = given_canvas(self.setup.params, args)
            facts |= self._answered([args["body"], args["step"], [args["x"], args["y"]]], messages, given)
        return facts

    def _answered(self, asked: list[Any], messages: list[Any], given: Json | None) -> Facts:
        problem = envelope_problem(messages[0]) if messages else "nothing was sent"
        facts: Facts = {"answer": {"messages": len(messages), "problem": problem}}
        if problem:
            return facts
        message, canvas = messages[0], messages[0].get("canvas")
        # As text, because True equals 1 and 5.0 equals 5, and because a report's reader may round at 2^53.
        facts["echo"] = {"asked": list(map(_exact, asked)), "got": [_exact(message.get(key)) for key in ECHOED]}
        facts["reply"] = {"status": status_of(message), "has_canvas": canvas is not None}
        return facts if canvas is None else facts | canvas_facts(canvas, self.setup.params, given)


def _exact(value: Any) -> str:
    return repr(value) if isinstance(value, str) else brief(value)

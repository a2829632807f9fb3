"""Says where each frame went, and what came back."""

from typing import Any

from fe_conformance.observers.base import Observer
from fe_conformance.observers.wire.canvases import SPARSE, given_canvas
from fe_conformance.observers.wire.contents import canvas_facts
from fe_conformance.observers.wire.frames import STEP_CANVAS, Frame, Frames
from fe_conformance.observers.wire.replies import (
    ECHOED,
    brief,
    decode,
    envelope_problem,
    frames_in,
    meaning_of,
    status_of,
)
from fe_conformance.steps import Facts, Json, Reply, Setup, Step

_SETTLED = b"settled"


class LegacyRuns:
    """A legacy reply may depend on the older frames before it, so only equal runs of them are compared."""

    def __init__(self) -> None:
        self._alone: dict[tuple[bytes, ...], list[bytes]] = {}
        self.restart()

    def restart(self) -> None:
        self._run: tuple[bytes, ...] = ()
        self.mixed = False

    def extend(self, *events: bytes) -> None:
        self._run += events

    def facts(self, sent: list[bytes]) -> Facts:
        if not self.mixed:
            self._alone[self._run] = sent
            return {}
        alone = self._alone.get(self._run)
        if alone is None or not (alone or sent):
            return {}
        return {"legacy": {"alone": [frame.hex() for frame in alone], "mixed": [frame.hex() for frame in sent]}}


class WireObserver(Observer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._frames = Frames(setup)
        self._legacy = LegacyRuns()
        self._served: dict[bytes, bool] = {}
        """Each good frame that was served, and whether a bad one has come since."""
        self._forms: Json = {}

    def observe(self, step: Step, reply: Reply, seen: Any) -> Facts:
        if step.op == "restart":
            self._legacy.restart()
            self._served.clear()
            return {}
        if step.op == "settle":
            self._legacy.extend(_SETTLED)
            return {}
        sent = frames_in(reply)
        messages = [decode(frame) for frame in sent]
        if step.op == "encode":
            self._legacy.mixed = True
            return self._encoded(step.args, reply, messages)
        frame = self._frames.of(step)
        facts: Facts = {"frame": self._routing(frame, reply, messages)}
        self._legacy.extend(*[_SETTLED] * (seen["tries"] - 1))
        if frame.request is not None:
            self._legacy.mixed = True
            if messages and not facts["frame"]["handlers"]:
                facts |= self._answered([frame.request[key] for key in ECHOED], messages, None)
                if step.op == "poll":
                    facts["polling"] = {"tries": seen["tries"], "status": meaning_of(messages[-1])}
                self._compare_forms(messages, facts)
        else:
            self._legacy.extend(frame.data)
            if frame.kind == "good":
                facts |= self._legacy.facts(sent)
        return facts

    def _routing(self, frame: Frame, reply: Reply, messages: list[Any]) -> Json:
        handlers = [effect[1] for effect in reply.effects]
        answered = bool(messages) and (frame.shape == STEP_CANVAS or status_of(messages[0]) != "unreadable")
        reached = handlers or [STEP_CANVAS] * answered
        refused = not handlers and _refused(reply, messages)
        in_range = frame.kind == "good" and frame.request is not None and self._in_range(frame.request)
        served_before = self._served.pop(frame.data, False)
        # A request that is only pending may yet end in an error, through no fault of a bad frame.
        done = not any(meaning_of(message) == "Pending" for message in messages)
        if frame.kind not in ("good", "unservable"):
            self._served = dict.fromkeys(self._served, True)
        elif frame.kind == "good" and done and reached == [frame.shape] and not (in_range and refused):
            self._served[frame.data] = False
        return {
            "kind": frame.kind,
            "shape": frame.shape,
            "step": frame.request and frame.request["step_index"],
            "in_range": in_range,
            "handlers": handlers,
            "reached": reached,
            "refused": refused,
            "served_before": served_before,
        }

    def _compare_forms(self, messages: list[Any], facts: Facts) -> None:
        if not facts["frame"]["in_range"] or meaning_of(messages[0]) in ("Pending", "Error"):
            return
        # Left-out lists are not counted, as they depend on what the canvas holds.
        missing = [key for key in facts.get("canvas", {}).get("missing", []) if key not in SPARSE]
        form = {"messages": len(messages), "readable": facts["answer"]["problem"] is None, "missing": missing}
        self._forms["others" if facts["frame"]["step"] else "step_zero"] = form
        if len(self._forms) == 2:
            facts["form"] = dict(self._forms)

    def _in_range(self, request: Json) -> bool:
        spacing = self.setup.params["spacings"][request["step_index"]]
        return all(
            at % spacing == 0 and abs(at) + cells * spacing <= self.setup.inputs["range_m"]
            for at, cells in zip(request["center"], request["extent"], strict=True)
        )

    def _encoded(self, args: Json, reply: Reply, messages: list[Any]) -> Facts:
        refused = _refused(reply, messages) or any(meaning_of(message) == "Pending" for message in messages)
        legal = args["spoil"] == "nothing"
        facts: Facts = {"encoding": {"legal": legal, "refused": refused}}
        if reply.error is None and not refused:
            given = given_canvas(self.setup.params, args)
            facts |= self._answered([args["body"], args["step"], [args["x"], args["y"]]], messages, given)
        return facts

    def _answered(self, asked: list[Any], messages: list[Any], given: Json | None) -> Facts:
        problem = envelope_problem(messages[0]) if messages else "nothing was sent"
        facts: Facts = {"answer": {"messages": len(messages), "problem": problem}}
        if problem:
            return facts
        message = messages[0]
        canvas = message.get("canvas")
        got = [message.get(key) for key in ECHOED]
        # As text, because True equals 1 and 5.0 equals 5, and because a report's reader may round at 2^53.
        facts["echo"] = {"asked": list(map(_exact, asked)), "got": list(map(_exact, got))}
        facts["reply"] = {"status": status_of(message), "has_canvas": canvas is not None}
        if canvas is not None:
            facts |= canvas_facts(canvas, self.setup.params, given)
        if "encode" not in self.setup.operations:
            # The right channels alone do not show that values survive.
            facts.pop("pixels", None)
        return facts


def _refused(reply: Reply, messages: list[Any]) -> bool:
    if reply.error is not None:
        return reply.error.type == "rejected"
    return bool(messages) and all(meaning_of(message) == "Error" for message in messages)


def _exact(value: Any) -> str:
    return repr(value) if isinstance(value, str) else brief(value)

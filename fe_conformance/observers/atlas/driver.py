"""Answers the request that a `deliver` selects."""

from typing import Any

from fe_conformance.observers.atlas.observer import AtlasObserver
from fe_conformance.observers.base import Driver, Link
from fe_conformance.steps import Reply, Step


class AtlasDriver(Driver[AtlasObserver]):
    def perform(self, step: Step, link: Link) -> tuple[Reply, Any]:
        if step.op != "deliver":
            return super().perform(step, link)
        request, status = self.observer.server.select(step.args["back"]), step.args["status"]
        if request is None:
            return Reply(), None
        body, step_index, x, y = request.view
        echo = {"body_id": body, "step_index": step_index, "center": [x, y], "status": status}
        canvas = self.observer.server.canvas_for(request).message() if status == "Ready" else None
        return link.call("receive", echo | {"canvas": canvas}), echo

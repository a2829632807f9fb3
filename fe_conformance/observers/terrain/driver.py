"""Carries out the steps that derive several canvases, and watches how the workers share one."""

import sys
from typing import Any

from fe_conformance.observers.base import Driver, Link
from fe_conformance.observers.terrain.canvases import Misshapen, decode
from fe_conformance.observers.terrain.observer import TerrainObserver
from fe_conformance.observers.terrain.surveys import SURVEYS
from fe_conformance.observers.terrain.threads import Usage
from fe_conformance.observers.terrain.windows import Window
from fe_conformance.steps import Json, Reply, Step

# A smaller canvas is over so soon that a runtime's own threads, which compile and collect, would pass for workers.
_MEASURED_CELLS = 384 * 216


def _worth_sharing(request: Json) -> bool:
    return bool(request["workers"] > 1 and request["extent"][0] * request["extent"][1] >= _MEASURED_CELLS)


class TerrainDriver(Driver[TerrainObserver]):
    def drives(self, step: Step) -> bool:
        return sys.platform == "linux" and step.op == "derive" and _worth_sharing(step.args)

    def perform(self, step: Step, link: Link) -> tuple[Reply, Any]:
        if step.op == "derive":
            before = Usage.of(link.pid)
            return link.call("derive", step.args), {"shared": Usage.of(link.pid).shared_since(before)}
        if step.op == "overask":
            return self._overask(link, step.args["side"])
        return self._survey(link, step)

    def _overask(self, link: Link, side: int) -> tuple[Reply, Json | None]:
        if not self.observer.refuses_oversize:
            return Reply(), None
        ladder = self.observer.ladder
        request = ladder.request(1, ladder.bodies[0], 0, Window(0, 0, 1, 1)) | {"extent": [side, side]}
        return link.call("derive", request), request

    def _survey(self, link: Link, step: Step) -> tuple[Reply, list[Json]]:
        """Records each request with its result. An error ends the survey, and is the step's reply."""
        survey = SURVEYS[step.op](self.setup, step.args)
        seen: list[Json] = []
        for request in survey.requests():
            reply = link.call("derive", request)
            seen.append({"request": request, "result": reply.result})
            if reply.error:
                return reply, seen
            try:
                survey.canvases.append(decode(self.setup, request, reply.result))
            except Misshapen:
                break
        return Reply(), seen

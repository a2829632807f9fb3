"""One tab with the SDK's loop in it, and what can go wrong there."""

import base64
import contextlib
from typing import Any

import msgspec

from fe_conformance.browser.devtools import DevTools, Message, Refused
from fe_conformance.browser.site import HOME, ORIGIN, Site
from fe_conformance.errors import AdapterFault


class Crashed(AdapterFault):
    def __init__(self) -> None:
        super().__init__("the page crashed its tab", "Most often it has run out of memory.")


class Tab:
    def __init__(self, devtools: DevTools, site: Site, *, headed: bool) -> None:
        self._devtools, self._site, self._headed = devtools, site, headed
        self._session = ""
        self._scripts: dict[str, str] = {}
        self._stack: list[Message] | None = None
        self._debugging = False

    def open(self, seconds: float | None) -> None:
        """Loads the adapter. The tab's storage is its own, and stays in memory."""
        self._devtools.on_event = self._on_event
        blank = {"url": "about:blank", **self._devtools.call("", "Target.createBrowserContext", seconds)}
        shown = self._devtools.call("", "Target.createTarget", seconds, **blank)
        if not self._headed:
            # A new frame costs a third less in a hidden tab, which Chrome allows only beside one that is shown.
            hidden = self._devtools.call("", "Target.createTarget", seconds, hidden=True, **blank)
            self._load(hidden, seconds)
            if not self.ask("needsRendering", seconds=seconds):
                return
            self._devtools.tell("", "Target.closeTarget", **hidden)
        self._load(shown, seconds)

    def _load(self, target: Message, seconds: float | None) -> None:
        self._session = self._devtools.call("", "Target.attachToTarget", seconds, flatten=True, **target)["sessionId"]
        self._devtools.call(self._session, "Fetch.enable", seconds)
        self._devtools.call(self._session, "Page.navigate", seconds, url=HOME)
        settings = {"adapter": self._site.adapter_url, "headed": self._headed}
        loaded = "new Promise((go) => (document.readyState === 'complete' ? go() : addEventListener('load', go)))"
        start = f"import('/.fe/sdk/browser/loop.mjs').then((it) => it.load({_literal(settings)}))"
        if problem := self._evaluate(f"{loaded}.then(() => {start})", seconds):
            raise AdapterFault(problem)
        # Makes even a hidden tab visible to the game. Before the first page has loaded, this call can crash the tab.
        self._devtools.call(self._session, "Emulation.setFocusEmulationEnabled", seconds, enabled=True)

    def ask(self, method: str, *args: object, seconds: float | None) -> Any:
        """Calls a method of the loop. Raises TimeoutError."""
        return self._evaluate(f"feLoop.{method}(...{_literal(args)})", seconds)

    def set_debugging(self, wanted: bool) -> None:
        """The debugger can say where a page hangs, but makes V8 compile the game again for each instance."""
        if wanted != self._debugging:
            self._debugging = wanted
            self._devtools.tell(self._session, "Debugger.enable" if wanted else "Debugger.disable")

    def interrupt(self, seconds: float) -> str:
        """Ends the script that is running. Gives its file and line, if the debugger is on."""
        place = ""
        if self._debugging:
            self._stack = []
            self._devtools.tell(self._session, "Debugger.pause")
            with contextlib.suppress(TimeoutError):
                self._devtools.wait_until(lambda: self._stack, seconds)
            for location in reversed([frame["location"] for frame in self._stack]):
                if file := self._site.name_of(self._scripts.get(location["scriptId"], "")):
                    place = f"{file}:{location['lineNumber'] + 1}"
            self._stack = None
            self._devtools.tell(self._session, "Debugger.resume")
        with contextlib.suppress(TimeoutError, Refused):
            self._devtools.call(self._session, "Runtime.terminateExecution", seconds)
        return place

    def _evaluate(self, code: str, seconds: float | None) -> Any:
        options: Message = {"expression": code, "awaitPromise": True, "returnByValue": True}
        try:
            answer = self._devtools.call(self._session, "Runtime.evaluate", seconds, **options)
        except Refused as error:
            if "crashed" in str(error):
                raise Crashed from None
            raise AdapterFault(f"the tab was closed or sent to another page ({error})") from None
        if details := answer.get("exceptionDetails"):
            raise AdapterFault(f"the tab raised {details.get('exception', {}).get('description', details['text'])}")
        return answer["result"].get("value")

    def _on_event(self, event: Message) -> None:
        if event.get("sessionId") != self._session:
            return
        params = event.get("params", {})
        match event["method"]:
            case "Fetch.requestPaused":
                self._serve(params["requestId"], params["request"]["url"], params["resourceType"])
            case "Inspector.targetCrashed":
                raise Crashed
            case "Debugger.scriptParsed":
                self._scripts[params["scriptId"]] = params["url"]
            case "Debugger.paused" if self._stack is None:
                # A `debugger` statement that was left in the game.
                self._devtools.tell(self._session, "Debugger.resume")
            case "Debugger.paused":
                self._stack = params["callFrames"]

    def _serve(self, id: str, url: str, kind: str) -> None:
        if not url.startswith(f"{ORIGIN}/"):
            # The loop hears of it first, so that it falls in the step that is waiting for the answer.
            self._devtools.tell(self._session, "Runtime.evaluate", expression=f"feLoop.blocked({_literal(url)})")
            self._devtools.tell(self._session, "Fetch.failRequest", requestId=id, errorReason="BlockedByClient")
            return
        status, body, headers = self._site.answer(url, is_document=kind == "Document")
        self._devtools.tell(
            self._session,
            "Fetch.fulfillRequest",
            requestId=id,
            responseCode=status,
            responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
            body=base64.b64encode(body).decode(),
        )


def _literal(value: object) -> str:
    return msgspec.json.encode(value).decode()

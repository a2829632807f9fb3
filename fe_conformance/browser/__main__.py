"""`python -m fe_conformance.browser adapter.mjs` is what the config's `page` starts."""

import argparse
import json
import math
import signal
import sys
from pathlib import Path

from fe_conformance.browser.devtools import BrowserGone, DevTools, Refused
from fe_conformance.browser.program import LOG, find_browser, profile_folder, started
from fe_conformance.browser.relay import Relay, read_request
from fe_conformance.browser.site import Site
from fe_conformance.browser.tab import Tab
from fe_conformance.errors import AdapterFault


def _seconds(text: str) -> float | None:
    return float(text) if math.isfinite(float(text)) else None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fe_conformance.browser")
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--timeout", type=_seconds)
    parser.add_argument("--startup-timeout", type=_seconds)
    parser.add_argument("--headed", action="store_true")
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    site, unanswered = Site(args.adapter), list[bytes]()
    try:
        program = find_browser()
        with profile_folder() as profile, started(program, profile, headed=args.headed) as browser:
            devtools = DevTools(browser)
            unanswered = devtools.requests
            try:
                Relay(
                    devtools, lambda: Tab(devtools, site, headed=args.headed), args.timeout, args.startup_timeout
                ).run()
            except (BrowserGone, Refused) as error:
                sys.stderr.buffer.write((profile / LOG).read_bytes()[-2000:])
                sys.stderr.buffer.flush()
                what = f"refused a call ({error})" if isinstance(error, Refused) else "has exited"
                raise AdapterFault(f"the browser {program} {what}", "Its last words are in the log.") from None
    except AdapterFault as fault:
        id = read_request(unanswered[0]).id if unanswered else 0
        reply = {"id": id, "error": {"type": "fault", "message": str(fault)}}
        print(json.dumps(reply if id else {"protocol": 1, "fault": str(fault)}), flush=True)
        sys.exit(1)


if __name__ == "__main__":
    main()

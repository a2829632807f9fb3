"""The `fe-conformance` command. A command's module is imported only when it runs, which keeps `--help` quick."""

import pkgutil
import signal
import sys

from fe_conformance.cli.arguments import parse, results_flags
from fe_conformance.cli.streams import Streams
from fe_conformance.errors import AdapterFault, HarnessFailure, UserError
from fe_conformance.garbage import collect_rarely


def main() -> None:
    collect_rarely()
    streams = Streams()
    # A cancelled CI job and a closed terminal must clean up as Ctrl-C does. Under nohup the run goes on.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    words = sys.argv[1:]
    if words[:1] == ["run"] and {"-h", "--help"}.isdisjoint(words):
        from fe_conformance.report.earlier import set_aside

        set_aside(*results_flags(words))
    handler, flags = parse(words)
    try:
        code = pkgutil.resolve_name(f"{__name__}.{handler}")(**flags)
        # The exit code of these is a verdict. What the others print is all that they are for.
        if (reason := streams.lost()) and handler.partition(":")[0] not in ("run", "replay", "doctor"):
            raise UserError(f"The output cannot be written: {reason}.")
    except UserError as error:
        code = _fail(f"Error: {error}", 2)
    except AdapterFault as fault:
        code = _fail(f"Adapter fault: {fault}", 3)
    except HarnessFailure as failure:
        code = _fail(f"No verdict: the harness or one of its workers failed.\n{failure}", 3)
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    sys.exit(code)


def _fail(message: str, code: int) -> int:
    from fe_conformance.report.text import printable

    print(printable(message), file=sys.stderr)
    return code

"""The `fe-conformance` command. A command's module is imported only when it runs, which keeps `--help` quick."""

import io
import os
import pkgutil
import signal
import sys

from fe_conformance.cli.arguments import parse
from fe_conformance.errors import AdapterFault, HarnessFailure, UserError
from fe_conformance.garbage import collect_rarely


def main() -> None:
    collect_rarely()
    # A CI job that is cancelled must clean up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    handler, flags = parse(sys.argv[1:])
    try:
        code = pkgutil.resolve_name(f"{__name__}.{handler}")(**flags)
        sys.stdout.flush()
    except UserError as error:
        code = _fail(f"Error: {error}", 2)
    except AdapterFault as fault:
        code = _fail(f"Adapter fault: {fault}", 3)
    except HarnessFailure as failure:
        code = _fail(f"No verdict: the harness or one of its workers failed.\n{failure}", 3)
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader, such as `head`, has gone, and Python would flush to it once more on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 1
    sys.exit(code)


def _fail(message: str, code: int) -> int:
    from fe_conformance.report.text import printable

    print(printable(message), file=sys.stderr)
    return code

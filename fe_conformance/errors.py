"""What can go wrong besides a broken invariant."""

import difflib
from collections.abc import Iterable

RAISED = "the implementation raised"
"""How the message of a fault starts when it is the engine's own exception."""


class UserError(Exception):
    """A wrong call, spec, config or case file. The message is complete: no traceback is shown."""


class AdapterFault(Exception):
    """The adapter crashed, hung or broke the protocol."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(f"{cause}. {hint}" if hint else f"{cause}.")
        self.cause = cause
        self.hint = hint


class HarnessFailure(Exception):
    """A worker died, or an observer or the harness itself raised. There is no verdict."""


def suggest(word: object, known: Iterable[str]) -> str:
    """The likely fix for a name that is not among the known ones."""
    names = sorted(known)
    if close := difflib.get_close_matches(str(word), names, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none to choose from."

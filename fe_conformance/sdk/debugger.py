"""`replay --pdb`: a debugger on the harness's terminal, since the adapter's own streams carry the protocol."""

import os
import pdb
import sys
from collections.abc import Callable
from typing import Any

from fe_conformance.sdk.adapter import Rejected


class Debugger:
    def __init__(self) -> None:
        source, sink = (int(end) if end.isdigit() else end for end in os.environ["FE_CONFORMANCE_DEBUG"].split(","))
        self._input = open(source)  # noqa: SIM115
        sys.stdout = open(sink, "w", buffering=1)  # noqa: SIM115
        sys.breakpointhook = lambda *_args, **_kwargs: self._pdb().set_trace(sys._getframe(1))

    def _pdb(self) -> pdb.Pdb:
        return pdb.Pdb(stdin=self._input, stdout=sys.stdout, skip=["fe_conformance.*"], nosigint=True)

    def call(self, handler: Callable[..., Any], args: dict[str, Any], failing: bool) -> Any:
        try:
            if not failing:
                return handler(**args)
            print("This is the step that failed. `s` steps into it and `c` goes on.")
            return self._pdb().runcall(handler, **args)
        except Rejected:
            raise
        except Exception as error:
            print(f"{type(error).__name__}: {error}")
            debugger = self._pdb()
            debugger.reset()
            debugger.interaction(None, error.__traceback__)
            raise

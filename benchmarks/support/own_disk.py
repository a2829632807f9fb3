"""The baseline's disk faults, made as a hand-written test would make them: by a hook in its own process."""

import contextlib
import os
import sys

from fe_conformance.disk import Call, Fail

_KINDS = {"open": "write", "os.rename": "rename", "os.remove": "remove", "os.mkdir": "mkdir"}
_armed = []


class Died(BaseException):
    """Stands in for the death of a process, which no `except` in the implementation may catch."""


def _hook(event, args):
    if _armed and event in _KINDS and (event != "open" or args[2] & (os.O_WRONLY | os.O_RDWR)):
        call = Call(_KINDS[event], str(args[0]), size=1)
        if isinstance(fault := _armed[0](call), Fail):
            raise OSError(fault.errno, os.strerror(fault.errno))
        if fault:
            raise Died(call)


sys.addaudithook(_hook)


class OwnDisk:
    """It keeps no trace, and sees a write only as its file is opened."""

    calls = ()

    @contextlib.contextmanager
    def before_each(self, handler):
        _armed.append(handler)
        try:
            yield
        finally:
            _armed.clear()

    def settle(self):
        pass

    def json(self, *_):
        return {"calls": []}

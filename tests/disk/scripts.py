import errno
import os
from pathlib import Path

from fe_conformance.sdk import Adapter


class Scripts(Adapter):
    suite = "scripts"

    def start(self):
        os.chdir(self.session.directory)
        self.names = {"os": os, "Path": Path, "self": self}

    def run(self, code):
        try:
            exec(code, self.names)
        except OSError as error:
            return errno.errorcode[error.errno]
        return self.names.pop("result", None)

    def stop(self):
        self.names.get("stop", dict)()

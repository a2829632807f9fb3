from fe_conformance.sdk import Adapter


class IdleAdapter(Adapter):
    suite = "idle"

    def move(self, x, y):
        pass

    def wait(self, ms):
        pass

    def read(self):
        pass

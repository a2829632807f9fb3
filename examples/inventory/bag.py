from collections import Counter

from fe_conformance.sdk import Adapter, Rejected


class Bag(Adapter):
    suite = "inventory"

    def start(self):
        self.items = Counter()

    def add(self, item, count):
        if self.items.total() + count > self.params["capacity"]:
            raise Rejected("full")
        self.items[item] += count

    def take(self, item, count):
        if self.items[item] < count:
            raise Rejected("missing")
        self.items[item] -= count

    def count(self, item):
        return self.items[item]

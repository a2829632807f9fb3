"""Times get and put in both reference caches, at 1,000 and at 100,000 entries of one body.

Times are CPU time, the system's included, and the best of several rounds. Exits with 1 if the cost of a get, or of the
put that follows a miss, more than doubles. A refresh is shown too: it frees an old value, and in a large cache that
waits for main memory. Windows counts CPU time too coarsely for this.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from fe_reference.cache import Cache, ClientCache, Key, ServerCache

SIZES = (1_000, 100_000)
ROUNDS, CALLS = 7, 1_000
# Few, so that the small cache stays small.
NEW_ENTRIES = 50
MOST_GROWTH = 2
FIELDS = {"elevation": bytes(256)}

CACHES: dict[str, Callable[[str], Cache]] = {
    "server": lambda _directory: ServerCache(),
    "client, in memory": lambda directory: ClientCache(directory),
    "client, on disk": lambda directory: ClientCache(directory, memory_bytes=0),
}


def microseconds(call: Callable[[Key], object], numbers: Sequence[int]) -> float:
    start = time.process_time()
    for number in numbers:
        call(Key(1, 42, "luna", 3, (number % 1000, number // 1000), (390, 844)))
    return (time.process_time() - start) / len(numbers) * 1e6


def measure(make: Callable[[str], Cache], directory: str) -> dict[str, dict[int, float]]:
    """Each operation's cost at each size. The sizes take turns, so that other load falls on both alike."""
    random = Random(0)
    caches = {size: make(f"{directory}/{size}") for size in SIZES}
    for size, cache in caches.items():
        microseconds(partial(cache.put, fields=FIELDS), range(size))
    costs = {operation: dict.fromkeys(SIZES, float("inf")) for operation in ("get", "put", "refresh")}
    for turn in range(ROUNDS):
        for size, cache in caches.items():
            put, first_new = partial(cache.put, fields=FIELDS), size + turn * NEW_ENTRIES
            for operation, call, numbers in (
                ("get", cache.find, random.choices(range(size), k=CALLS)),
                ("put", put, range(first_new, first_new + NEW_ENTRIES)),
                ("refresh", put, random.choices(range(size), k=CALLS)),
            ):
                costs[operation][size] = min(costs[operation][size], microseconds(call, numbers))
    return costs


def main() -> int:
    print(f"{'microseconds a call':<28}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
    worst = 0.0
    for name, make in CACHES.items():
        with tempfile.TemporaryDirectory() as directory:
            for operation, costs in measure(make, directory).items():
                small, large = costs.values()
                print(f"{f'{name}: {operation}':<28}{small:>10.2f}{large:>10.2f}{large / small:>8.2f}")
                worst = worst if operation == "refresh" else max(worst, large / small)
    print(f"The worst ratio of a get or put is {worst:.2f}, and the target at most {MOST_GROWTH}.")
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())

"""Times get and put in both reference caches, at 1,000 and at 100,000 entries of one body.

Times are CPU time, the system's included, and the best of several rounds. Exits with 1 if a cost more than doubles.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from random import Random

from fe_reference.cache import Cache, ClientCache, Key, ServerCache

SIZES = (1_000, 100_000)
ROUNDS, CALLS = 7, 1_000
MOST_GROWTH = 2
FIELDS = {"elevation": bytes(256)}

CACHES: dict[str, Callable[[str], Cache]] = {
    "server": lambda _directory: ServerCache(),
    "client, from memory": lambda directory: ClientCache(directory),
    "client, from disk": lambda directory: ClientCache(directory, memory_bytes=0),
}


def key(number: int) -> Key:
    return Key(1, 42, "luna", 3, (number % 1000, number // 1000), (390, 844))


def microseconds(call: Callable[[Key], object], numbers: list[int]) -> float:
    start = time.process_time()
    for number in numbers:
        call(key(number))
    return (time.process_time() - start) / len(numbers) * 1e6


def measure(make: Callable[[str], Cache], directory: str) -> dict[str, list[float]]:
    """Each operation's cost at each size. The sizes take turns, so that other load falls on both alike."""
    random = Random(0)
    caches = {size: make(f"{directory}/{size}") for size in SIZES}
    for size, cache in caches.items():
        for number in range(size):
            cache.put(key(number), FIELDS)
    costs = {operation: dict.fromkeys(SIZES, float("inf")) for operation in ("get", "put")}
    for _ in range(ROUNDS):
        for size, cache in caches.items():
            calls = {"get": cache.find, "put": lambda key, cache=cache: cache.put(key, FIELDS)}
            for operation, call in calls.items():
                cost = microseconds(call, random.choices(range(size), k=CALLS))
                costs[operation][size] = min(costs[operation][size], cost)
    return {operation: list(by_size.values()) for operation, by_size in costs.items()}


def main() -> int:
    print(f"{'µs a call':<26}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
    worst = 0.0
    for name, make in CACHES.items():
        with tempfile.TemporaryDirectory() as directory:
            for operation, (small, large) in measure(make, directory).items():
                print(f"{f'{name}: {operation}':<26}{small:>10.2f}{large:>10.2f}{large / small:>8.2f}")
                worst = max(worst, large / small)
    print(f"The worst ratio is {worst:.2f}, and the target at most {MOST_GROWTH}.")
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())

"""A parallel map that keeps its order and bounds its memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# Enough that one slow job leaves the other workers something to do.
_AHEAD_PER_WORKER = 4


def ordered_map(work: Callable[[Job], Result], jobs: Iterable[Job], workers: int) -> Generator[Result, None, None]:
    """Close the generator to stop early: jobs that have not begun are dropped, and the rest are awaited."""
    if workers == 1:
        yield from map(work, jobs)
        return
    # Imported here because it takes longer to load than a small bake takes to run.
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) >= workers * _AHEAD_PER_WORKER:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)

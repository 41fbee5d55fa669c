"""Work on every core. The processes are forked, so they share the corpus instead of being sent it."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
_work: dict[str, Callable[[Any], Any]] = {}


def _run(job: object) -> object:
    return _work["function"](job)


def in_order(function: Callable[[Job], Result], jobs: Iterable[Job], ahead: int = 2) -> Iterator[Result]:
    """`function` of each job. Each process gets no more than `ahead` jobs in advance."""
    processes = max(1, len(os.sched_getaffinity(0)) - 1) if hasattr(os, "sched_getaffinity") else 1
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(processes, context, _work.update, ({"function": function},)) as pool:
        started: deque[Future[Any]] = deque()
        for job in jobs:
            started.append(pool.submit(_run, job))
            if len(started) >= ahead * processes:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()

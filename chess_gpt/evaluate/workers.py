"""Spreading a measurement over processes."""

import itertools
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from tqdm import tqdm

from chess_gpt.bundle import Bundle, load_bundle
from chess_gpt.core.prediction import Predict
from chess_gpt.evaluate.batching import LANES, batched, side_by_side

Task = TypeVar("Task")
Result = TypeVar("Result")

# A bundle's folder (None for the shipped one), or a predict function, which keeps the work in one process.
Model = str | Path | Predict | None
MAX_WINDOWS_WORKERS = 61  # ProcessPoolExecutor refuses more
GROUP = 2 * LANES  # tasks to a worker at a time; the batches dwindle as the last of them end


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def bundle_of(model: str | Path | None) -> Bundle:
    """Each process loads a bundle once."""
    return load_bundle(model)


def predict_of(model: Model) -> Predict:
    return batched(model if callable(model) else bundle_of(model).predict)


def chunked(items: Iterable[Task], size: int) -> Iterator[list[Task]]:
    remaining = iter(items)
    return iter(lambda: list(itertools.islice(remaining, size)), [])


def _until(tasks: Iterable[Task], seconds: float | None) -> Iterator[Task]:
    started = time.monotonic()
    for task in tasks:
        yield task
        if seconds is not None and time.monotonic() - started >= seconds:
            return


@contextmanager
def _hiding_main_script() -> Iterator[None]:
    """A spawned process runs the caller's script again, which is fatal unless that checks `__name__`. None needs it."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _start_worker() -> None:
    """Ctrl-C ends a worker without a traceback, and so does the death of its parent, which it would else wait for."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()


def stream_tasks(work: Callable[[Task], Result], tasks: Iterable[Task], *, workers: int = 1) -> Iterator[Result]:
    """The results in the tasks' order, so the same for any number of workers. A task is taken when a worker is free."""
    if workers <= 1:
        yield from map(work, tasks)
        return
    if sys.platform == "win32":
        workers = min(workers, MAX_WINDOWS_WORKERS)
    futures: deque[Future[Result]] = deque()
    running: set[Future[Result]] = set()
    # Forking a process that has onnxruntime's threads is unsafe.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _start_worker) as pool:
        for task in tasks:
            with _hiding_main_script():  # the pool starts its processes as tasks arrive
                futures.append(pool.submit(work, task))
            running.add(futures[-1])
            if len(running) == workers:
                running = wait(running, return_when=FIRST_COMPLETED).not_done
            while futures and futures[0] not in running:
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()


def run_tasks(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    workers: int = 1,
    seconds: float | None = None,
    title: str | None = None,
    total: int | None = None,
) -> list[Result]:
    """All of `stream_tasks`. `title` turns on a progress bar.

    After `seconds` no task is begun, but those under way are finished, lest the short games be favoured.
    """
    results = stream_tasks(work, _until(tasks, seconds), workers=workers)
    progress = tqdm(results, desc=title, total=total, disable=None if title else True, leave=False, unit="task")
    return list(iter(progress))  # list() would set aside room for `total`


def run_side_by_side(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    workers: int = 1,
    seconds: float | None = None,
    title: str | None = None,
) -> list[Result]:
    """`run_tasks`, with several tasks at once in each worker. Under a time limit they run singly, to keep to it."""
    groups = workers * math.ceil(len(tasks) / (workers * GROUP))
    size = 1 if seconds is not None else math.ceil(len(tasks) / max(groups, 1))
    total = math.ceil(len(tasks) / max(size, 1))
    done = run_tasks(
        partial(side_by_side, work),
        chunked(tasks, size),
        workers=min(workers, total),
        seconds=seconds,
        title=title,
        total=total,
    )
    return [result for group in done for result in group]

"""Spreading work over the cores, with results in order."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from gettext import NullTranslations
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

from quizprop import locale
from quizprop.errors import QuizpropError

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

# Starting a worker costs about as much as this many papers.
WORTH_SHARING = 16
MAX_WORKERS = 32
_mask_signals = getattr(signal, "pthread_sigmask", None)  # Windows has none


class Workers:
    """A pool of processes, started only if the job is worth it. Use it as a context manager.

    `size` is the number of papers, or a like measure of the whole job.
    """

    def __init__(self, size: int, cores: int | None = None) -> None:
        self._count = min(cores or _available_cores(), 2 * size // WORTH_SHARING, MAX_WORKERS)
        self._shows_progress = size >= WORTH_SHARING
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, work: Callable[[Item], Result], items: Sequence[Item], label: str = "") -> Iterator[Result]:
        """Apply `work`, a module-level function or a partial of one, to each item. A label shows progress."""
        results = self._share(work, items) if self._count > 1 and items else map(work, items)
        return _with_progress(results, len(items), label) if label and self._shows_progress else results

    def _share(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        self._pool = self._pool or _start_pool(self._count)
        with _starting_workers():
            results = self._pool.map(
                partial(_in_language, locale.current(), work),
                items,
                chunksize=max(1, min(8, len(items) // (16 * self._count))),
            )
        return _explaining_a_kill(results)


def _in_language(catalogue: NullTranslations, work: Callable[[Item], Result], item: Item) -> Result:
    with locale.using(catalogue):
        return work(item)


def _available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_pool(count: int) -> "ProcessPoolExecutor":
    """Make the pool. Call this outside `_starting_workers`, whose hold on Ctrl-C it would lift."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Always spawn: it is all that Windows has, and a fork would inherit Typst's threads half-dead.
    return ProcessPoolExecutor(count, get_context("spawn"), _start_worker)


def _explaining_a_kill(results: Iterator[Result]) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor

    try:
        yield from results
    except BrokenExecutor:
        raise QuizpropError("A worker process was killed, perhaps for lack of memory.") from None


@contextmanager
def _starting_workers() -> Iterator[None]:
    # A spawned worker would run the caller's script again, unless it has a `__main__` guard.
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    # It inherits this, and so prints no traceback for a Ctrl-C that comes while it imports.
    before = _mask_signals(signal.SIG_BLOCK, {signal.SIGINT}) if _mask_signals else set()
    try:
        yield
    finally:
        if _mask_signals:
            _mask_signals(signal.SIG_SETMASK, before)
        sys.modules["__main__"] = main


def _start_worker() -> None:
    import threading
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    os.environ.update(OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")  # each worker has one core
    gc.set_threshold(200_000)  # as on the command line
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # on Ctrl-C end at once, and leave the talking to the parent
    if _mask_signals:
        _mask_signals(signal.SIG_UNBLOCK, {signal.SIGINT})
    threading.Thread(target=end_with_parent, daemon=True).start()


def _with_progress(results: Iterator[Result], total: int, label: str) -> Iterator[Result]:
    """A bar in a terminal; in a log, a line at each quarter."""
    import click

    if sys.stderr.isatty():
        with click.progressbar(results, total, label, show_pos=True, file=sys.stderr) as bar:
            yield from bar
        return
    for done, result in enumerate(results, 1):
        if done * 4 // total > (done - 1) * 4 // total:
            click.echo(f"{label}: {done} of {total}", err=True)
        yield result

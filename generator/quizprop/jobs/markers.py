"""Marking a large class on several cores.

Each helper reads the key for itself while this process does, so only answers and marks travel. Helpers take
batches from the front and this process takes them from the back. It never waits for one: whatever has not
come back when it gets there, it marks itself.
"""

import atexit
import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from quizprop.grading.papers import Papers
from quizprop.grading.records import Records, Script
from quizprop.grading.scores import Marks, ScriptScore, mark_scripts, score_script
from quizprop.jobs.workers import available_cores, start_pool, starting_workers, without_cycle_search
from quizprop.papers.key import read_key

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

BATCH = 25  # scripts
WORTH_SHARING = 8_000_000  # bytes of key: about 150 papers
# Each helper holds the whole key, at four times its size, and more than three would mostly wait.
MAX_HELPERS = 3
MAX_SHARED = 200_000_000  # bytes of key, in all helpers together


class Markers:
    """Use as a context manager, while the course is locked. Until `start` there are no helpers."""

    def __init__(self, key_file: Path) -> None:
        self._key_file = key_file
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def start(self) -> None:
        """Call this just before reading the key."""
        size = self._key_file.stat().st_size if self._key_file.exists() else 0
        if size >= WORTH_SHARING and (count := min(available_cores() - 1, MAX_HELPERS, MAX_SHARED // size)):
            # Where no process can be started, as in a daemon, this one does it all.
            with suppress(AssertionError, NotImplementedError, OSError):
                pool = start_pool(count)
                with starting_workers():
                    for _ in range(count):
                        pool.submit(_mark, self._key_file, [])
                self._pool = pool

    def score(self, papers: Papers, scripts: Sequence[Script], records: Records) -> Iterator[ScriptScore]:
        """In no particular order. The helpers set to work at once."""
        batches = (scripts[start : start + BATCH] for start in range(0, len(scripts), BATCH))
        marked = _as_marked(papers, deque((batch, self._send(batch)) for batch in batches))
        return (score_script(papers, script, records, marks) for script, marks in marked)

    def _send(self, batch: Sequence[Script]) -> "Future[list[Marks]] | None":
        if self._pool:
            with suppress(RuntimeError, OSError), starting_workers():  # a helper was killed
                return self._pool.submit(_mark, self._key_file, batch)
        return None


def _as_marked(
    papers: Papers, waiting: deque[tuple[Sequence[Script], "Future[list[Marks]] | None"]]
) -> Iterator[tuple[Script, Marks]]:
    while waiting:
        first = waiting[0][1]
        batch, sent = waiting.popleft() if first and first.done() else waiting.pop()
        if sent and not sent.cancel() and sent.done() and not sent.exception():
            yield from zip(batch, sent.result(), strict=True)
        else:
            yield from zip(batch, mark_scripts(papers, batch), strict=True)


def _mark(key_file: Path, batch: Sequence[Script]) -> list[Marks]:
    """What a helper does."""
    with without_cycle_search():
        return mark_scripts(_papers(key_file), batch)


@cache
def _papers(key_file: Path) -> Papers:
    atexit.register(os._exit, 0)  # freeing the key object by object would keep the parent waiting
    return Papers(read_key(key_file))

"""Grading a large class on several cores.

While this process loads the key, a helper reads the tables of responses. Helpers then decode just the papers
that they mark, so only answers and marks travel. They take batches from the front and this process takes them
from the back. Whatever has not come back when it gets there, it does itself, unless nothing else is left.
"""

import atexit
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import msgspec

from quizprop.grading.papers import Papers
from quizprop.grading.records import Records, Script
from quizprop.grading.scores import Marks, ScriptScore, mark_scripts, score_script
from quizprop.jobs.ledger import is_as_written
from quizprop.jobs.workers import available_cores, start_pool, starting_workers, without_cycle_search
from quizprop.papers.key import SkimmedKey
from quizprop.tables.read import SUFFIXES, read_tables
from quizprop.tables.table import Table

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Result = TypeVar("Result")

BATCH = 25  # scripts
WORTH_SHARING = 8_000_000  # bytes of key: about 150 papers
MAX_HELPERS = 3  # more would mostly wait
MAX_SHARED = 600_000_000  # bytes of key, which each helper holds as text


class Markers:
    """Use as a context manager, while the course is locked. Until `start` there are no helpers."""

    def __init__(self, key_file: Path) -> None:
        self._key_file = key_file
        self._pool: ProcessPoolExecutor | None = None
        self._tables: dict[Path, Future[list[Table]] | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def start(self, responses: Iterable[Path] = ()) -> None:
        """Call this just before reading the key."""
        size = self._key_file.stat().st_size if self._key_file.exists() else 0
        if size >= WORTH_SHARING and (count := min(available_cores() - 1, MAX_HELPERS, MAX_SHARED // size)):
            with suppress(NotImplementedError, OSError):  # then this process does it all
                self._pool = start_pool(count)
            tables = (path for path in responses if path.suffix.lower() in SUFFIXES and path.is_file())
            self._tables = {path: self._send(read_tables, path) for path in tables}
            for _ in range(count):
                self._send(_mark, self._key_file, [], [])

    def read_tables(self, path: Path) -> list[Table]:
        return _returned(self._tables.pop(path, None), wait=True) or read_tables(path)

    def score(self, papers: Papers, scripts: Sequence[Script], records: Records) -> Iterator[ScriptScore]:
        """In no particular order. The helpers set to work at once."""
        waiting: deque[tuple[Sequence[Script], Future[list[Marks]] | None]] = deque()
        for start in range(0, len(scripts), BATCH):
            batch = scripts[start : start + BATCH]
            places = {papers.place[code] for script in batch for code in script.codes}
            waiting.append((batch, self._send(_mark, self._key_file, places, batch)))
        return (score_script(papers, script, records, marks) for script, marks in _as_marked(papers, waiting))

    def _send(self, work: Callable[..., Result], *arguments: object) -> "Future[Result] | None":
        if self._pool:
            try:
                with starting_workers():
                    return self._pool.submit(work, *arguments)
            except (AssertionError, RuntimeError, OSError):  # a daemon may start none, or one was killed
                self._pool.shutdown(cancel_futures=True)
                self._pool = None
        return None


def _as_marked(
    papers: Papers, waiting: deque[tuple[Sequence[Script], "Future[list[Marks]] | None"]]
) -> Iterator[tuple[Script, Marks]]:
    while waiting:
        first = waiting[0][1]
        batch, sent = waiting.popleft() if first and first.done() else waiting.pop()
        yield from zip(batch, _returned(sent, wait=not waiting) or mark_scripts(papers, batch), strict=True)


def _returned(sent: "Future[Result] | None", wait: bool) -> Result | None:
    """None if no helper has taken the work up, if it failed, or if it is unfinished and not to be waited for."""
    if not sent or sent.cancel() or not (wait or sent.done()) or sent.exception():
        return None
    return sent.result()


def _mark(key_file: Path, places: Iterable[int], batch: Sequence[Script]) -> list[Marks]:
    """What a helper does."""
    with without_cycle_search():
        key, unchanged = _skimmed(key_file)
        return mark_scripts(Papers(key.only(places, unchanged)), batch)


@cache
def _skimmed(key_file: Path) -> tuple[SkimmedKey, bool]:
    atexit.register(os._exit, 0)  # a last search for cycles would keep the parent waiting
    data = key_file.read_bytes()
    return msgspec.json.decode(data, type=SkimmedKey), is_as_written(key_file, data)

"""Grading a large class on several cores.

While this process loads the key, a helper reads the tables of responses. Helpers then decode just the papers
that they mark, so only answers and marks travel. This process marks too, and at the end overtakes a helper that
lags. Whatever a helper fails to return, it does itself.
"""

import atexit
import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import msgspec

from quizprop.grading.records import Records, Script
from quizprop.grading.scores import Marks, ScriptScore, mark_scripts, score_script
from quizprop.papers.index import Papers
from quizprop.papers.key import SkimmedKey
from quizprop.tables.read import SUFFIXES, read_tables
from quizprop.tables.table import Table
from quizprop.workers import available_cores, start_pool, starting_workers

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Result = TypeVar("Result")
Batch = list[Script]
Sent = tuple[Batch, "Future[list[Marks]] | None"]

BATCH = 25  # scripts
# Batches that a helper has at a time. None is taken back: a pool that breaks trips over cancelled work.
IN_HAND = 3
WORTH_SHARING = 8_000_000  # bytes of key: about 150 papers
MAX_HELPERS = 3  # more would mostly wait
MAX_SHARED = 600_000_000  # bytes of key, which each helper holds as text


class Markers:
    """Use as a context manager, while the course is locked. Until `start` there are no helpers."""

    def __init__(self, key_file: Path) -> None:
        self._key_file = key_file
        self._pool: ProcessPoolExecutor | None = None
        self._count = 0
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
                self._pool, self._count = start_pool(count), count
            tables = (path for path in responses if path.suffix.lower() in SUFFIXES and path.is_file())
            self._tables = {path: self._send(read_tables, path) for path in tables}
            for _ in range(count):
                self._send(_mark, self._key_file, [], [])

    def read_tables(self, path: Path) -> list[Table]:
        return _returned(self._tables.pop(path, None)) or read_tables(path)

    def score(self, papers: Papers, scripts: Sequence[Script], records: Records) -> Iterator[ScriptScore]:
        """In no particular order. The helpers set to work at once."""
        answered = [script for script in scripts if script.answers]
        unsent = deque(answered[start : start + BATCH] for start in range(0, len(answered), BATCH))
        sent = deque(self._hand_out(papers, unsent, self._count * IN_HAND))
        # The desk also lists papers with no answers yet, which are not worth sending.
        empty = ((script, None) for script in scripts if not script.answers)
        marked = chain(empty, self._as_marked(papers, unsent, sent))
        return (score_script(papers, script, records, marks) for script, marks in marked)

    def _hand_out(self, papers: Papers, unsent: deque[Batch], count: int) -> Iterator[Sent]:
        for _ in range(min(count, len(unsent))):
            batch = unsent.popleft()
            places = {papers.place[code] for script in batch for code in script.codes}
            yield batch, self._send(_mark, self._key_file, places, batch)

    def _as_marked(
        self, papers: Papers, unsent: deque[Batch], sent: deque[Sent]
    ) -> Iterator[tuple[Script, Marks]]:
        while unsent or sent:
            is_last = len(sent) + len(unsent) == 1  # then waiting is quicker than starting afresh
            if sent and (is_last or not (first := sent[0][1]) or first.done()):
                batch, future = sent.popleft()
                sent += self._hand_out(papers, unsent, 1)
            elif unsent:
                batch, future = unsent.pop(), None
            else:  # overtake the helper
                batch, future = sent.pop()[0], None
            yield from zip(batch, _returned(future) or mark_scripts(papers, batch), strict=True)

    def _send(self, work: Callable[..., Result], *arguments: object) -> "Future[Result] | None":
        if self._pool:
            try:
                with starting_workers():
                    return self._pool.submit(work, *arguments)
            except (AssertionError, RuntimeError, OSError):  # a daemon may start none, or one was killed
                self._pool.shutdown()
                self._pool = None
        return None


def _returned(future: "Future[Result] | None") -> Result | None:
    """Waits for it. None if no helper had the work, or if it failed."""
    return future.result() if future and not future.exception() else None


def _mark(key_file: Path, places: Iterable[int], batch: Batch) -> list[Marks]:
    """What a helper does."""
    gc.collect(0)  # exceptions that were caught hold on to the last batch's papers
    key = _skimmed(key_file)
    return mark_scripts(Papers(key.only(places)), batch)


@cache
def _skimmed(key_file: Path) -> SkimmedKey:
    atexit.register(os._exit, 0)  # a last search for cycles would keep the parent waiting
    data = key_file.read_bytes()
    return msgspec.json.decode(data, type=SkimmedKey)

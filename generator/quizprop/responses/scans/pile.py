"""Reads all the pages of some files, sharing them among the cores."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from quizprop.course.folders import Folders
from quizprop.errors import QuizpropError
from quizprop.responses.scans.files import PageSource, page_sources
from quizprop.responses.scans.page import Page
from quizprop.responses.scans.reading import Sitting, broken_page, read_page
from quizprop.responses.sources import source_name
from quizprop.workers import WORTH_SHARING, Workers


def read_pile(paths: Sequence[Path], sitting: Sitting, folders: Folders, cores: int | None) -> Iterator[Page]:
    """Yield each page in order. Its picture goes to the disk, so that only its text stays in memory."""
    sources = page_sources(paths)
    names = {path: source_name(path, folders) for path in {source.path for source in sources}}
    own = source_name(folders.scans, folders) + "/"  # a folder that was given may hold our own pictures
    jobs = [(source, names[source.path]) for source in sources if not names[source.path].startswith(own)]
    done = 0
    try:
        with Workers(len(jobs), cores) as workers:
            for page in workers.map(partial(read_page, sitting), jobs, "Reading pages"):
                done += 1
                yield page
    except QuizpropError:  # a worker died, as it does if a file crashes its decoder
        yield from _one_by_one(jobs[done:], sitting)


def _one_by_one(jobs: list[tuple[PageSource, str]], sitting: Sitting) -> Iterator[Page]:
    """Give a worker one page at a time, which shows the page that kills it."""
    while jobs:
        with Workers(WORTH_SHARING, cores=2) as workers:
            try:
                while jobs:
                    source, name = job = jobs.pop(0)
                    yield from workers.map(partial(read_page, sitting), [job])
            except QuizpropError:
                cause = f"Page {source.page} of {name} crashed the reader, or took too much memory."
                yield broken_page(source, name, cause)

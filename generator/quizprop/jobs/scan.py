"""Read scanned answer sheets into the logs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from quizprop.course.course import Course
from quizprop.course.folders import Folders
from quizprop.errors import QuizpropError
from quizprop.grading.accounts import Outcome, account_for
from quizprop.grading.class_marks import mark_class
from quizprop.grading.filing import Filed
from quizprop.grading.loose_ends import LooseEnds, Missing, Unplaced
from quizprop.grading.owners import class_list
from quizprop.grading.scanned import Scans
from quizprop.grading.scores import ScriptScore
from quizprop.responses.scans.page import Page
from quizprop.responses.scans.pile import read_pile
from quizprop.responses.scans.reading import Sitting

_BATCH = 200  # pages that are logged at once, which a rerun after a kill need not read again


@dataclass
class Scanned:
    """What a run of `scan` found, and where the sitting stands after it."""

    folder: Path
    pages: list[Outcome]  # one for each page of this run's files, in their order
    scripts: list[ScriptScore]  # all that have a scanned page
    unplaced: list[Unplaced]  # pages that wait for a person, from any run
    missing: list[Missing]
    unnamed: dict[str, str]  # by paper code, why its script has no student
    broken: list[str]  # what is wrong with each of this run's files or pages that gave no picture

    @property
    def counts(self) -> Counter[str]:
        """How many of this run's pages had each outcome."""
        return Counter(page.outcome for page in self.pages)


def scan(
    name: str,
    files: Sequence[Path | str] | Path | str = (),
    *,
    cores: int | None = None,
    root: Path | str = Path(),
) -> Scanned:
    """Read these files and folders, and put their answers on record. With none, say where things stand."""
    folders = Course(root).sitting(name)
    paths = [Path(path) for path in ([files] if isinstance(files, str | Path) else files)]
    with folders.locked():
        sitting, known = _open(folders)
    pages: list[Page] = []
    pile = read_pile(paths, sitting, folders, cores)
    while batch := list(islice(pile, _BATCH)):  # slow, so the course is not locked meanwhile
        with _reopened(folders, sitting) as scans:
            scans.log_new(batch)
        pages += batch
    with _reopened(folders, sitting) as scans:
        scans.file(again={page.digest for page in pages})
    ends = LooseEnds(scans)
    return Scanned(
        folder=folders.keys,
        pages=account_for(pages, known, scans, ends),
        scripts=[script for script in mark_class(scans.register).scripts if scans.pages_of(script.id)],
        unplaced=list(ends.unplaced.values()),
        missing=list(ends.missing.values()),
        unnamed=ends.unnamed,
        broken=[page.cause for page in pages if page.kind == "broken" and page.digest in ends.unplaced],
    )


def _open(folders: Folders) -> tuple[Sitting, set[str]]:
    """Return what the reader is told, and the pages whose answers are on record. Faults show before any reading."""
    scans = Scans(folders)
    if not scans.layouts:
        raise QuizpropError(
            f"{folders.name} has no answer sheet that can be scanned.",
            "Papers get one from `answer_sheet = true` in the exam file, before they are printed.",
        )
    class_list(scans.register)
    folders.scans.mkdir(exist_ok=True)
    return scans.sitting._replace(known=scans.settled()), set(Filed(scans.register.records).live)


@contextmanager
def _reopened(folders: Folders, sitting: Sitting) -> Iterator[Scans]:
    """Lock the course, and take in what other runs have done since."""
    with folders.locked():
        scans = Scans(folders)
        if scans.sitting.exam != sitting.exam:
            raise QuizpropError(f"{folders.name} was replaced while its pages were read.", "Scan them again.")
        yield scans

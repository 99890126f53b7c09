"""A sitting's scanned pages, and what people say of them."""

import shutil
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from quizprop.course.folders import PAGES_LOG, Folders
from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.entries import Answers, ScriptId
from quizprop.grading.filing import Filed, file_pages
from quizprop.grading.logs import append_log, read_pages
from quizprop.grading.owners import Owners
from quizprop.grading.register import Register
from quizprop.papers.sheet_codes import exam_id
from quizprop.papers.sheet_layout import SheetLayout, read_layouts
from quizprop.responses.scans.codes import find_codes
from quizprop.responses.scans.kept import kept_image, picture_file
from quizprop.responses.scans.page import Page
from quizprop.responses.scans.reading import Sitting, broken_digest, read_image


class Scans:
    """The pages as they were when this was made.

    Hold the course's lock to change anything. `register` spares reading the key and the logs again.
    """

    def __init__(self, folders: Folders, register: Register | None = None) -> None:
        self.folders = folders
        self.register = register or Register(folders)
        self.layouts = read_layouts(folders)
        self.pages = read_pages(folders.pages_log)  # by digest

    def entries_of(self, script: ScriptId) -> list[Answers]:
        """The script's entries that come from scanned pages."""
        return [entry for entry in self.register.records.answers_of(script) if entry.scan in self.pages]

    def pages_of(self, script: ScriptId) -> list[Page]:
        """The scanned pages that are filed under a script, in the sheet's order."""
        return sorted((self.pages[entry.scan] for entry in self.entries_of(script)), key=lambda one: one.page)

    # Changes

    def settled(self) -> frozenset[str]:
        """The digests of the pages that need not be read again if they come again."""
        pages = (page for page in self.pages.values() if page.kind not in ("unreadable", "broken"))
        return frozenset(page.digest for page in pages) - Filed(self.register.records).forgotten

    def log_new(self, pages: Iterable[Page]) -> None:
        """Log those of a run's pages that say something new. Their answers wait for `file`."""
        forgotten = Filed(self.register.records).forgotten
        new: dict[str, Page] = {}
        for page in pages:
            old = self.pages.get(page.digest)
            is_back = page.digest in forgotten and page.is_placed  # perhaps in a file of another name
            if not old or _is_better(page, old) or (is_back and not old.is_dismissed):
                new.setdefault(page.digest, page)
            lost = self.pages.get(broken_digest(page.source, page.number))
            if lost and page.kind != "broken" and not lost.is_dismissed:  # the file has been put right
                new[lost.digest] = replace(lost, is_dismissed=True, file_size=None)
        self._log(list(new.values()))

    def file(self, again: Collection[str] = ()) -> None:
        """Put the pages' answers on record. Those of a forgotten file return if its pages came `again`."""
        self._file(back=Filed(self.register.records).forgotten.intersection(again))

    def copy_from(self, folder: Path) -> None:
        """Take the pages that only an assistant's `scans/` has, with their pictures, and what they said of ours."""
        theirs, new = read_pages(folder / PAGES_LOG), []
        for digest, page in theirs.items():
            own, source = self.pages.get(digest), picture_file(folder, digest)
            if not own or (page.is_decided and not own.is_decided):
                new.append(page)
            if not own and digest.isalnum() and source.exists():
                self.folders.scans.mkdir(exist_ok=True)
                shutil.copyfile(source, picture_file(self.folders.scans, digest))
        self._log(new)

    def assign(self, digest: str, paper: str, page: int, student: str = "") -> ScriptId:
        """Say which page of which paper a scan shows and, where the paper cannot tell, whose it is.

        It is read if it can be placed. If not, each of its parts waits for a person, with the whole picture.
        """
        scan, people = self._page(digest), self.register.people
        if not (printed := people.paper(paper)):
            raise QuizpropError(f"No paper has the code {excerpt(paper)}.")
        if not scan.is_placed:
            scan = self._read_as(scan, printed.id, page)
        elif (scan.paper, scan.page) != (printed.id, page):
            raise QuizpropError(f"Its corner codes say that it is page {scan.page} of paper {scan.paper}.")
        scan = replace(scan, is_assigned=True, is_dismissed=False, student=people.anyone(student.strip()))
        filed = Filed(self.register.records)
        sheets = filed.in_play((self.pages | {digest: scan}).values(), [digest])
        owners = Owners(sheets, filed.without(digest), self.register)
        if digest not in owners.scripts:
            raise QuizpropError(owners.waiting[digest], "Give the student's id too.")
        self._log([scan])
        self._file(back=[digest], afresh=digest)
        return owners.scripts[digest]

    def dismiss(self, digest: str) -> None:
        """Say that a page is no part of any script. `assign` brings it back."""
        self._log([replace(self._page(digest), is_dismissed=True, is_assigned=False, student="")])
        self._file()

    @cached_property
    def sitting(self) -> Sitting:
        """What the reader of pages is told."""
        key = self.register.papers.key
        is_named = {paper.id: bool(paper.student) for paper in key.papers}
        return Sitting(exam_id(key), self.layouts, is_named, self.folders.scans)

    @property
    def usual_layout(self) -> SheetLayout | None:
        return next(iter(self.layouts.values()), None)  # sheet.json comes first

    def _log(self, pages: list[Page]) -> None:
        if pages:
            self.folders.scans.mkdir(exist_ok=True)
        append_log(self.folders.pages_log, pages)
        self.pages |= {page.digest: page for page in pages}

    def _file(self, back: Collection[str] = (), afresh: str = "") -> None:
        file_pages(self.pages.values(), self.layouts, self.register, back, afresh)
        self.register.records.save(self.folders)

    def _page(self, digest: str) -> Page:
        if digest not in self.pages:
            raise QuizpropError(f"There is no scanned page {excerpt(digest)}.")
        return self.pages[digest]

    def _read_as(self, scan: Page, paper: str, page: int) -> Page:
        """Try to read a scan as this page, heeding none of the other corner codes in it."""
        if scan.kind == "another exam":
            raise QuizpropError("Its corner codes say that it belongs to another exam.")
        if not (image := kept_image(self.folders.scans, scan.digest)):
            raise QuizpropError(f"There is no picture of {scan.place}.", "Scan it again.")
        wanted = self.sitting.exam, paper, page
        codes = [found for found in find_codes(image) if found.code[:3] == wanted]
        scan = read_image(scan, image, codes, self.sitting) if codes else scan
        layout = self.layouts.get(scan.layout) or self.usual_layout
        if not layout or not 1 <= page <= layout.pages:
            raise QuizpropError(f"The answer sheet has no page {page}.")
        return replace(scan, paper=paper, page=page, layout=layout.id)


def _is_better(page: Page, old: Page) -> bool:
    """Whether a page that no person has dealt with can now be read, or a file of the same name fails anew."""
    if old.kind == "broken":
        return (page.cause, page.file_size) != (old.cause, old.file_size)
    return page.is_placed and not (old.is_placed or old.is_decided)

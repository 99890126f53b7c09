"""A sitting's scanned pages: what became of each, and the handwriting on them."""

import io
import shutil
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from PIL import Image

from quizprop.course.folders import PAGES_LOG, Folders
from quizprop.errors import QuizpropError, excerpt, some
from quizprop.grading.absences import recorded_absences
from quizprop.grading.entries import NOT_ENTERED, Answers, ScriptId
from quizprop.grading.filing import Filed, file_pages
from quizprop.grading.logs import append_log, read_pages
from quizprop.grading.owners import Owners
from quizprop.grading.register import Register
from quizprop.papers.sheet_codes import exam_id
from quizprop.papers.sheet_layout import Box, SheetLayout, bounds, read_layouts
from quizprop.responses.scans.codes import find_codes
from quizprop.responses.scans.cropping import picture
from quizprop.responses.scans.locating import Placement
from quizprop.responses.scans.page import Page
from quizprop.responses.scans.reading import Sitting, broken_digest, picture_file, read_image

# Millimetres of paper shown around handwriting, and around a field that may not be where it should.
ROOM, WIDE_ROOM = 2.5, 12


class Unplaced(NamedTuple):
    """A page that waits for a person to assign or dismiss it."""

    digest: str
    place: str  # its file, and its number there
    why: str
    paper: str  # as its corner codes say; empty if none was read
    page: int  # likewise, or 0


class Missing(NamedTuple):
    """The pages of a student's sheet that no scan has shown."""

    script: ScriptId
    name: str
    pages: list[int]
    is_whole: bool  # nothing is on record, so the student may be absent


class Scans:
    """The pages as they were when this was made. Every picture is a JPEG.

    Hold the course's lock to change anything. `register` spares reading the key and the logs again.
    """

    def __init__(self, folders: Folders, register: Register | None = None) -> None:
        self.folders = folders
        self.register = register or Register(folders)
        self.layouts = read_layouts(folders)
        self.pages = read_pages(folders.pages_log)  # by digest

    # Pictures

    def picture(self, script: ScriptId, part_id: str, *, with_foot: bool = True) -> bytes | None:
        """The handwriting of one answer, from each scan that shows it. A page that was not placed comes whole.

        `with_foot` adds the box at the foot of the page, if it has ink.
        """
        entries = [entry for entry in self._entries(script) if part_id in entry.answers]
        seen = [entry for entry in entries if entry.signs.get(part_id) != NOT_ENTERED] or entries[-1:]
        # Two scans that read alike are one piece of handwriting.
        pages = [self.pages[entry.scan] for entry in {one.answers[part_id]: one for one in seen}.values()]
        images = []
        for page in pages:
            if not page.is_placed or not (layout := self.layouts.get(page.layout)):
                return self.page_image(page.digest)
            cells = [cell for field in layout.parts[part_id].fields for cell in field]
            overflow = [layout.more_room] if with_foot and page.has_overflow else []
            is_seen = all(field.is_seen for field in page.parts[part_id])
            images += self._cut(page, [bounds(cells), *overflow], ROOM if is_seen else WIDE_ROOM)
        return _stacked(images)

    def header(self, script: ScriptId) -> bytes | None:
        """The name and id at the top of a script's first scanned page."""
        pages = self.pages_of(script)
        for page in pages:
            if page.is_placed and (layout := self.layouts.get(page.layout)):
                return _stacked(self._cut(page, [layout.header]))
        return self.page_image(pages[0].digest) if pages else None

    def page_image(self, digest: str) -> bytes | None:
        """A whole page as it was scanned. A broken file has none."""
        path = picture_file(self.folders.scans, digest)
        return path.read_bytes() if digest in self.pages and path.exists() else None

    def pages_of(self, script: ScriptId) -> list[Page]:
        """The scanned pages that are filed under a script, in the sheet's order."""
        return sorted((self.pages[entry.scan] for entry in self._entries(script)), key=lambda one: one.page)

    # What is not in order

    def unplaced(self) -> list[Unplaced]:
        """The pages that wait for a person, in the order in which they came."""
        owners, papers = self.owners(), self.register.papers.by_code
        filed = Filed(self.register.records).live
        shown = {(self.pages[digest].paper, self.pages[digest].page) for digest in owners.scripts}
        found = []
        for page in self.pages.values():
            why = owners.waiting.get(page.digest, "")
            if page.kind in ("unreadable", "broken") and not (page.is_decided or page.digest in filed):
                is_scanned_again = (page.paper, page.page) in shown and papers[page.paper].student
                why = "" if is_scanned_again else page.cause
            if why:
                found.append(Unplaced(page.digest, page.place, why, page.paper, page.page))
        return found

    def missing(self) -> list[Missing]:
        """Each script that lacks a page, and each student of the roster who has no script, in the key's order."""
        records, papers, roster = self.register.records, self.register.papers, self.register.people.roster
        scripts = [id for id in records.script_ids() if id.paper in papers.by_code]
        present = {id.student for id in scripts}
        excused = recorded_absences(records, self.register.people)
        absent = [
            ScriptId(p.id, p.student)
            for p in roster.values()
            if p.student not in present and p.student not in excused and not p.withdrawn
        ]
        found = []
        for script in sorted(scripts + absent, key=lambda id: papers.place[id.paper]) if self.pages else ():
            scanned, entered = self.pages_of(script), records.script(script).answers
            layout = self.layouts.get(scanned[0].layout if scanned else "") or self._usual_layout
            parts = layout.parts.items() if layout else ()
            lacking = {part.page for id, part in parts if id not in entered} - {one.page for one in scanned}
            if lacking:
                name = roster[script.student].name if script.student in roster else ""
                found.append(Missing(script, name, sorted(lacking), script.student not in present))
        return found

    def unnamed(self) -> dict[str, str]:
        """For each paper whose scanned script has no student, why its id was not taken."""
        owners = self.owners()
        nameless = {digest: script.paper for digest, script in owners.scripts.items() if not script.student}
        doubts = {paper: owners.id_doubts[one] for one, paper in nameless.items() if one in owners.id_doubts}
        return {paper: doubts.get(paper, "No student id was read on it.") for paper in nameless.values()}

    def problems(self) -> list[str]:
        """What a teacher who is about to hand out marks should know."""
        owners, filed, name = self.owners().scripts, Filed(self.register.records).live, self.folders.name
        lines = [
            f"No scan shows page {', '.join(map(str, one.pages))} of {one.script}."
            for one in self.missing()
            if self.pages_of(one.script)
        ]
        if waiting := [page.place for page in self.unplaced()]:
            lines.append(
                f"Scanned, but in nobody's marks: {some(waiting, 5, '; ')}. Run: quizprop mark {name}"
            )
        if unfiled := [self.pages[digest].place for digest in owners if digest not in filed]:
            lines.append(
                f"Scanned, but not yet on record: {some(unfiled, 5, '; ')}. Run: quizprop scan {name}"
            )
        return lines

    def owners(self) -> Owners:
        filed = Filed(self.register.records)
        return Owners(filed.in_play(self.pages.values()), filed.live, self.register)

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
                new[lost.digest] = replace(lost, is_dismissed=True)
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
    def _usual_layout(self) -> SheetLayout | None:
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

    def _entries(self, script: ScriptId) -> list[Answers]:
        return [entry for entry in self.register.records.answers_of(script) if entry.scan in self.pages]

    def _read_as(self, scan: Page, paper: str, page: int) -> Page:
        """Try to read a scan as this page, heeding none of the other corner codes in it."""
        if scan.kind == "another exam":
            raise QuizpropError("Its corner codes say that it belongs to another exam.")
        if not (image := _opened(picture_file(self.folders.scans, scan.digest))):
            raise QuizpropError(f"There is no picture of {scan.place}.", "Scan it again.")
        wanted = self.sitting.exam, paper, page
        codes = [found for found in find_codes(image) if found.code[:3] == wanted]
        scan = read_image(scan, image, codes, self.sitting) if codes else scan
        layout = self.layouts.get(scan.layout) or self._usual_layout
        if not layout or not 1 <= page <= layout.pages:
            raise QuizpropError(f"The answer sheet has no page {page}.")
        return replace(scan, paper=paper, page=page, layout=layout.id)

    def _cut(self, page: Page, boxes: list[Box], room: float = ROOM) -> list[Image.Image]:
        if not (image := _opened(picture_file(self.folders.scans, page.digest))):
            return []
        placement = msgspec.json.decode(page.placement, type=Placement)
        roomy = ((x - room, y - room, width + 2 * room, height + 2 * room) for x, y, width, height in boxes)
        return [picture(image, placement, box) for box in roomy]


def _is_better(page: Page, old: Page) -> bool:
    """Whether a page that could not be read now can be, or fails anew, and no person has dealt with it."""
    if old.kind == "broken":
        return old.is_dismissed or page.cause != old.cause
    return page.is_placed and not (old.is_placed or old.is_decided)


def _opened(path: Path) -> Image.Image | None:
    try:
        return _decoded(path)
    except OSError:
        return None


@lru_cache(maxsize=4)  # feedback cuts all of one page's answers in a row
def _decoded(path: Path) -> Image.Image:
    with Image.open(path) as image:
        return image.convert("L")


def _stacked(images: list[Image.Image]) -> bytes | None:
    if not images:
        return None
    whole = Image.new("L", (max(one.width for one in images), sum(one.height for one in images)), 255)
    top = 0
    for image in images:
        whole.paste(image, (0, top))
        top += image.height
    data = io.BytesIO()
    whole.save(data, "JPEG", quality=80)
    return data.getvalue()

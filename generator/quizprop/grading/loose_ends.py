"""What a sitting's scans have left open: pages that are nobody's, and scripts that lack a page or a student."""

from collections.abc import Iterator
from typing import NamedTuple

from quizprop.errors import some
from quizprop.grading.absences import recorded_absences
from quizprop.grading.entries import ScriptId
from quizprop.grading.filing import Filed
from quizprop.grading.owners import Owners
from quizprop.grading.scanned import Scans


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


class LooseEnds:
    """Where the scans stood when this was made."""

    def __init__(self, scans: Scans) -> None:
        self._scans, self.filed = scans, Filed(scans.register.records)
        self.owners = Owners(self.filed.in_play(scans.pages.values()), self.filed.live, scans.register)
        self.unplaced = {page.digest: page for page in self._unplaced()}
        self.missing = {one.script: one for one in self._missing()} if scans.pages else {}

    @property
    def unnamed(self) -> dict[str, str]:
        """For each paper whose scanned script has no student, why its id was not taken."""
        owners = self.owners
        nameless = {digest: script.paper for digest, script in owners.scripts.items() if not script.student}
        doubts = {paper: owners.id_doubts[one] for one, paper in nameless.items() if one in owners.id_doubts}
        return {paper: doubts.get(paper, "No student id was read on it.") for paper in nameless.values()}

    @property
    def incomplete(self) -> list[Missing]:
        """The scripts of which some pages were scanned, and others not."""
        return [one for one in self.missing.values() if self._scans.pages_of(one.script)]

    def problems(self) -> list[str]:
        """Say what a teacher who is about to hand out marks should know."""
        lines = [
            f"No scan shows page {', '.join(map(str, one.pages))} of {one.script}." for one in self.incomplete
        ]
        if waiting := [page.place for page in self.unplaced.values()]:
            name = self._scans.folders.name
            lines.append(
                f"Scanned, but in nobody's marks: {some(waiting, 5, '; ')}. Run: quizprop mark {name}"
            )
        return lines

    def _unplaced(self) -> Iterator[Unplaced]:
        """Yield the pages that wait for a person, in the order in which they came."""
        pages, owners, papers = self._scans.pages, self.owners, self._scans.register.papers.by_code
        shown = {(pages[digest].paper, pages[digest].page) for digest in owners.scripts}
        for page in pages.values():
            why, is_filed = owners.waiting.get(page.digest, ""), page.digest in self.filed.live
            if page.kind in ("unreadable", "broken") and not (page.is_decided or is_filed):
                is_scanned_again = (page.paper, page.page) in shown and papers[page.paper].student
                why = "" if is_scanned_again else page.cause
            elif page.digest in owners.scripts and not is_filed:
                # A run was stopped, or naming one script has settled whose another page is.
                why = f"It seems to belong to {owners.scripts[page.digest]}."
            if why:
                yield Unplaced(page.digest, page.place, why, page.paper, page.page)

    def _missing(self) -> Iterator[Missing]:
        """Yield each script that lacks a page, and each student of the roster with no script, in the key's order."""
        scans, register = self._scans, self._scans.register
        records, papers, roster = register.records, register.papers, register.people.roster
        scripts = [id for id in records.script_ids() if id.paper in papers.by_code]
        present = {id.student for id in scripts}
        excused = recorded_absences(records, register.people)
        absent = [
            ScriptId(p.id, p.student)
            for p in roster.values()
            if p.student not in present and p.student not in excused and not p.withdrawn
        ]
        for script in sorted(scripts + absent, key=lambda id: papers.place[id.paper]):
            scanned, entered = scans.pages_of(script), records.script(script).answers
            layout = scans.layouts.get(scanned[0].layout if scanned else "") or scans.usual_layout
            parts = layout.parts.items() if layout else ()
            lacking = {part.page for id, part in parts if id not in entered} - {one.page for one in scanned}
            if lacking:
                name = roster[script.student].name if script.student in roster else ""
                yield Missing(script, name, sorted(lacking), script.student not in present)

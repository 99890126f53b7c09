"""Putting the answers on scanned pages on record, each page under its script."""

from collections.abc import Collection, Iterable, Mapping

from quizprop.grading.desk_entries import copies_of
from quizprop.grading.entries import BLANK_SIGN, NOT_ENTERED, Answers, Override, ScriptId, Undo
from quizprop.grading.owners import Owners
from quizprop.grading.records import Records
from quizprop.grading.register import Register
from quizprop.papers.index import parts_by_id
from quizprop.papers.sheet_layout import SheetLayout
from quizprop.responses.scans.page import Page
from quizprop.responses.scans.spelling import Spelt, spell

_POOR_SHARE = 0.5  # of the fields in which anything shows
_SPARSE_SHARE = 1 / 3  # of all fields
_CRUMBS = 2  # characters
_NOT_PLACED = "The page could not be read. Type the answer from its picture."


class Filed:
    """What the logs hold about each page, by its digest."""

    def __init__(self, records: Records) -> None:
        self.live: dict[str, Answers] = {}
        self.cleared: set[str] = set()  # a marker cleared its script
        self.forgotten: set[str] = set()  # the teacher took back its file
        entries = records.entries.values()
        unfiled = {id for one in entries if isinstance(one, Undo) and one.by_machine for id in one.entries}
        last = {}
        for entry in entries:
            if isinstance(entry, Answers) and entry.scan:
                last[entry.scan] = entry.id
                if entry.id not in records.undone:
                    self.live[entry.scan] = entry
        for digest, id in last.items():
            if digest not in self.live and id not in unfiled:
                (self.cleared if id in records.clearings else self.forgotten).add(digest)

    def without(self, digest: str) -> dict[str, Answers]:
        """The entries of all other pages."""
        return {other: entry for other, entry in self.live.items() if other != digest}

    def in_play(self, pages: Iterable[Page], back: Collection[str] = ()) -> list[Page]:
        """The sheets that no person has taken out, and those that are brought `back`."""
        out = (self.cleared | self.forgotten).difference(back)
        sheets = (page for page in pages if page.kind == "sheet" or page.is_assigned)
        return [page for page in sheets if not page.is_dismissed and page.digest not in out]


def file_pages(
    pages: Collection[Page],
    layouts: Mapping[str, SheetLayout],
    register: Register,
    back: Collection[str] = (),
    afresh: str = "",
) -> None:
    """Bring the answers on record in step with the pages. Doing so twice changes nothing.

    A later page may show that an earlier one was not whose it seemed, which then leaves that script. One that a
    person placed stays, unless it is the one that they have now assigned `afresh`.
    """
    records = register.records
    filed = Filed(records)
    owners = Owners(filed.in_play(pages, back), filed.without(afresh), register).scripts
    for page in pages:
        entry, owner = filed.live.get(page.digest), owners.get(page.digest)
        is_open_again = page.is_dismissed or page.digest == afresh
        if entry and not is_open_again and (entry.script == owner or not entry.inferred):
            continue
        if owner and page.layout not in layouts:
            continue
        new = _answers(page, owner, layouts[page.layout], register) if owner else None
        if entry:
            _unfile(entry, new, records, by_machine=not page.is_dismissed)
        if new:
            records.add(new)


def _answers(page: Page, owner: ScriptId, layout: SheetLayout, register: Register) -> Answers:
    entry = Answers(
        paper=owner.paper,
        student=owner.student,
        source=page.source,
        answers={},
        scan=page.digest,
        scan_number=page.number,
        caution=_caution(page),
        inferred=not page.is_assigned,
    )
    parts = parts_by_id(register.papers.by_code[owner.paper])
    for id in (id for id, part in layout.parts.items() if part.page == page.page and id in parts):
        fields = page.parts.get(id, [])
        text, doubt = spell(parts[id].rule.input, fields) if fields else Spelt("", _NOT_PLACED)
        entry.answers[id] = text
        if doubt:
            entry.doubts[id] = doubt
        if not fields or not all(field.is_seen for field in fields):
            entry.signs[id] = NOT_ENTERED
        elif not text and not doubt:
            entry.signs[id] = BLANK_SIGN
    return entry


def _caution(page: Page) -> str:
    """Say why a page's blank or wrong answers may not be all that the student wrote."""
    if page.has_overflow:
        return "There may be an answer in the box at the foot of the page."
    if page.is_grainy:
        return "The scan is speckled, which can hide faint writing."
    return (
        "Much of this page is hard to read, so the scan may have lost some writing." if _is_poor(page) else ""
    )


def _is_poor(page: Page) -> bool:
    """Whether most of what shows is in doubt, or little shows but crumbs, as of pencil in black and white."""
    shown = [field for field in page.fields if field.text or field.doubt]
    doubted = sum(field.doubt not in ("", "written") for field in shown)
    characters = sum(len(field.text) or bool(field.doubt) for field in shown)
    is_sparse = 0 < len(shown) < _SPARSE_SHARE * len(page.fields)
    return doubted > _POOR_SHARE * len(shown) or (is_sparse and (doubted > 0 or characters <= _CRUMBS))


def _unfile(entry: Answers, new: Answers | None, records: Records, by_machine: bool) -> None:
    """Take a page off a script. What markers made of it goes with it, unless another scan there shows the same."""
    said, parts = records.answers_of(entry.script), entry.answers.keys()
    scanned = [one for one in said if one.scan == entry.scan]
    worked: list[Answers | Override] = []
    if not any(one.scan not in ("", entry.scan) and parts & one.answers.keys() for one in said):
        worked += [one for one in said[said.index(entry) :] if one.answers and one.answers.keys() <= parts]
        given = records.overrides_of(entry.script)
        worked += [one for one in given if one.part in parts and one.time[:19] >= entry.time[:19]]
        worked = [one for one in worked if not one.source]
    if new and new.paper == entry.paper and new.answers.keys() == parts:
        records.add(*copies_of(records, worked, student=new.student, restores=""))
    reason = "The scanned page was taken off this script."
    for kind in (Answers, Override):  # each log holds the undos of its own entries
        if ids := [one.id for one in (*scanned, *worked) if isinstance(one, kind)]:
            records.add(Undo(entries=ids, reason=reason, by_machine=by_machine))

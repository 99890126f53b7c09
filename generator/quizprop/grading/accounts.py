"""What became of each page that a run of `scan` was given."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from quizprop.course.course import Course
from quizprop.errors import QuizpropError
from quizprop.grading.loose_ends import LooseEnds
from quizprop.grading.scanned import Scans
from quizprop.papers.key import load_key
from quizprop.papers.sheet_codes import exam_id
from quizprop.responses.scans.page import Page

Fate = Literal[
    "read",
    "already read",
    "repeated",  # another scan of a page that is on record, which reads the same
    "repeated with differences",
    "waiting",  # it was read, and a person has to say whose it is or that it counts
    "left out",  # by a person
    "blank",
    "not a sheet",
    "another exam's",
    "unreadable",
]


class Outcome(NamedTuple):
    digest: str
    source: str  # the file
    number: int  # within it
    place: str  # both, as text
    outcome: Fate
    detail: str = ""  # the script, the other exam's name if the course has it, or the cause


def account_for(
    pages: Sequence[Page], known: Collection[str], scans: Scans, ends: LooseEnds
) -> list[Outcome]:
    """Give each page its outcome. `known` are the digests of those whose answers were on record before."""
    filed, waiting = ends.filed, ends.owners.waiting
    has_foreign = any(scans.pages[page.digest].kind == "another exam" for page in pages)
    exams = _exam_names(scans) if has_foreign else {}
    firsts: dict[object, Page] = {}  # the earliest scan of each page of each script
    for page in scans.pages.values():
        if (entry := filed.live.get(page.digest)) and page.is_placed:
            firsts.setdefault((entry.script, page.page), page)
    seen = set(known)

    def fate(page: Page) -> tuple[Fate, str]:
        if entry := filed.live.get(page.digest):
            first = firsts.get((entry.script, page.page), page)
            if page.digest in seen:
                return "already read", str(entry.script)
            if first.digest == page.digest:
                return "read", str(entry.script)
            repeat = f"{entry.script}, as in {first.place}"
            return "repeated with differences" if _differ(first, page) else "repeated", repeat
        if page.is_dismissed or page.digest in filed.cleared:
            return (
                "left out",
                "It was dismissed." if page.is_dismissed else "Its script was cleared at the desk.",
            )
        match page.kind:
            case "sheet":
                return ("waiting", waiting[page.digest]) if page.digest in waiting else ("blank", "")
            case "another exam":
                return "another exam's", exams.get(page.exam, "")
            case "unreadable" | "broken":
                return "unreadable", page.cause
        return page.kind, ""

    outcomes = []
    for page in pages:
        outcomes.append(
            Outcome(page.digest, page.source, page.number, page.place, *fate(scans.pages[page.digest]))
        )
        seen.add(page.digest)
    return outcomes


def _differ(one: Page, other: Page) -> bool:
    """Whether a field that shows in both scans reads differently, other than by a comma for a point."""
    pairs = (
        pair
        for id, fields in one.parts.items()
        for pair in zip(fields, other.parts.get(id, ()), strict=False)
    )
    return any(
        a.is_seen and b.is_seen and a.text.replace(",", ".") != b.text.replace(",", ".") for a, b in pairs
    )


def _exam_names(scans: Scans) -> dict[str, str]:
    """The name of each sitting of the course, by its id in the corner codes."""
    names = {}
    for folders in Course(scans.folders.root).sittings():
        with suppress(QuizpropError):  # a damaged key owns nothing
            names[exam_id(load_key(folders))] = folders.name
    return names

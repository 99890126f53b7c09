"""A Moodle assignment's grading worksheet, which adds to its zip each student's address and the teacher's clock."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from quizprop.responses.submission import Submission
from quizprop.responses.timestamps import read_times
from quizprop.tables.people import heading, person_columns
from quizprop.tables.table import Table

_IDENTIFIER = re.compile(r"\D{2,40}?(\d{1,18})")
_CLOCK = re.compile(r"\d{4}.*\d[:.]\d\d")
_FEWEST_COLUMNS = 5


class Participant(NamedTuple):
    id: str
    contact: str
    submitted: datetime | None


def participant_number(identifier: str) -> str:
    """The number in `Participant 12`, in any language. Empty if the text is not of that form."""
    return match[1] if (match := _IDENTIFIER.fullmatch(identifier)) else ""


def read_participants(table: Table, deadline: datetime | None) -> dict[str, Participant] | None:
    """The worksheet's rows, by the number in each student's folder name. None if the table is no such worksheet."""
    header, *rows = table.rows
    if len(header.cells) < _FEWEST_COLUMNS or not all(participant_number(row.cell(0)) for row in rows):
        return None
    if (modified := _submission_column(header.cells)) is None:
        return None
    # A sheet of answers may have such headings too: `Q1 (a)` and `Q1 (b)`.
    if not all(row.cell(modified) == "-" or _CLOCK.search(row.cell(modified)) for row in rows):
        return None
    roles = {role: x + 1 for role, x in person_columns(header.cells[1:]).items()}
    times = read_times([row.cell(modified) for row in rows], deadline)
    return {
        participant_number(row.cell(0)): Participant(
            str(row.cell(roles.get("id"))), str(row.cell(roles.get("email", roles.get("login")))), time
        )
        for row, time in zip(rows, times, strict=True)
    }


def add_participants(submissions: Iterable[Submission], participants: Mapping[str, Participant]) -> int:
    """Give the submissions from Moodle their senders' ids, addresses and times. Returns how many were listed."""
    by_sender = defaultdict(list)
    for one in submissions:
        if one.sender and one.sender.platform == "Moodle" and one.sender.number in participants:
            by_sender[one.sender].append(one)
    for sender, own in by_sender.items():
        id, contact, submitted = participants[sender.number]
        latest = max((one.handed_in for one in own if one.handed_in), default=None)
        for one in own:
            one.sender = sender._replace(id=id, contact=contact)
            # The worksheet has the time of the last change. Earlier files stand as far before it as in the zip.
            one.submitted = submitted and submitted - (
                latest - one.handed_in if latest and one.handed_in else timedelta()
            )
            one.handed_in = one.handed_in or submitted
    return len(by_sender)


def _submission_column(titles: list[str]) -> int | None:
    """`Last modified (submission)`. In any language it is the first of two that differ only in their brackets."""
    stems = [heading(re.split("[(（]", title)[0]) if re.search("[(（]", title) else "" for title in titles]
    return next((x for x, stem in enumerate(stems) if stem and stems.count(stem) == 2), None)

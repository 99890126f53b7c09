"""What one student is to be given."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from quizprop.course.roster import Student
from quizprop.errors import one_line, some


class Parcel(NamedTuple):
    student: Student
    label: str  # names it among the class's, and is safe in a path
    files: dict[str, bytes]  # by the name that the student sees
    marks: tuple[Decimal, Decimal] | None = None  # a final total, and what it is out of


class LeftOut(NamedTuple):
    """Somebody who is given nothing."""

    who: str
    why: str

    @classmethod
    def of(cls, student: Student, why: str) -> "LeftOut":
        return cls(" ".join(dict.fromkeys(filter(None, [student.id, student.name]))), why)


@dataclass
class Delivery:
    """Parcels in the form that one way of delivering them needs."""

    files: dict[str, bytes] = field(default_factory=dict)  # by path in its folder
    students: list[str] = field(default_factory=list)  # the ids of those who get something
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def left_out_lines(left_out: list[LeftOut]) -> list[str]:
    """A line for each reason, with those whom it is about."""
    people = defaultdict(list)
    for who, why in left_out:
        people[why].append(one_line(who))
    return [f"Left out, as {why}: {some(listed)}." for why, listed in people.items()]

"""An exam file's `deadline`, as the last moment at which a submission is on time."""

import shlex
import tomllib
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from quizprop.course.settings_file import read_text
from quizprop.errors import QuizpropError, excerpt

_YEARS = range(2000, 2200)  # a Buddhist year, such as 2570, would make nobody late


def read_deadline(typed: object) -> datetime:
    """The moment that a TOML date, time or text stands for.

    A date alone lasts to the end of its day. Without an offset, it is in this computer's time zone.
    """
    text = str(typed).strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise QuizpropError(
            f"{excerpt(text)} is not a deadline.", "Write it as 2027-02-01T23:59:00+07:00, or as 2027-02-01."
        ) from None
    if moment.year not in _YEARS:
        raise QuizpropError(f"the deadline is in the year {moment.year}.", "Give the year as in 2027.")
    if len(text) <= len("2027-02-01"):
        moment = moment.replace(hour=23, minute=59)
    return moment if moment.tzinfo else moment.astimezone()


def unsaved_deadline_notes(exam_file: Path, saved: datetime | None) -> list[str]:
    """A line if the exam file has another deadline than its key. The file may be gone, or kept elsewhere."""
    with suppress(OSError, ValueError, QuizpropError):
        typed = tomllib.loads(read_text(exam_file)).get("deadline")
        if (typed and read_deadline(typed)) != saved:
            command = shlex.join(["quizprop", "exam", exam_file.name])
            return [
                f"The deadline in {exam_file.name} is not the one in force. To change that, run: {command}"
            ]
    return []


def is_after(moment: datetime, deadline: datetime) -> bool:
    """Whether the moment is past the deadline's minute. Some platforms show no seconds, so none count."""
    return in_zone_of(deadline, moment) >= deadline.replace(second=0, microsecond=0) + timedelta(minutes=1)


def in_zone_of(other: datetime, moment: datetime) -> datetime:
    """The moment, with the other's time zone if it has none of its own."""
    return moment if moment.tzinfo else moment.replace(tzinfo=other.tzinfo)


def show_time(moment: datetime) -> str:
    """Such as `2027-02-01 23:59+07:00`."""
    return moment.isoformat(" ", "minutes")

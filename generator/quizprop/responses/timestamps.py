"""The times at which a form or a platform says that its rows were handed in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

from quizprop.errors import some
from quizprop.papers.deadline import in_zone_of, show_time
from quizprop.responses.submission import Submission
from quizprop.tables.table import folded

_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?|(?<=\s)(\d\d?)\.(\d\d)\.(\d\d)(?![\d.])")
_ZONE = re.compile(r"(?:gmt|utc|(?<=\d)z\b|(?=[+−-]\d))(?:([+−-])(\d\d?)(?::?(\d\d))?)?")
_MORNING = re.compile(r"(?<![a-z])a\.? ?m\b|上午|凌晨|午前|오전|ก่อนเที่ยง")
_AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m\b|下午|晚上|午後|오후|หลังเที่ยง")
# How each month's name starts, in English, German, French, Spanish, Portuguese, Italian, Thai and Khmer.
_MONTHS = [
    re.compile(rf"(?<![a-zà-ÿ])(?:{names})")
    for names in (
        "jan|ene|genn|มกรา|ม\\.ค|មករា",
        "f[eé][bv]|กุมภา|ก\\.พ|កុម្ភ",
        "m[aä]r(?!tes|di|ted)|มีนา|มี\\.ค|មីនា|មិនា",
        "a[pvb]r|เมษา|เม\\.ย|មេសា",
        "ma[iy]|magg|พฤษภา|พ\\.ค|ឧសភា",
        "jun|juin|giug|มิถุนา|มิ\\.ย|មិថុនា",
        "jul|juil|lug|กรกฎา|ก\\.ค|កក្កដា",
        "aug|aoû|ago|สิงหา|ส\\.ค|សីហា",
        "se[pt]|กันยา|ก\\.ย|កញ្ញា",
        "o[ck]t|out|ott|ตุลา|ต\\.ค|តុលា",
        "nov|พฤศจิกา|พ\\.ย|វិច្ឆិកា",
        "d[eéi][cz]|ธันวา|ธ\\.ค|ធ្នូ",
    )
]
_BUDDHIST_ERA = 543
SERIAL = re.compile(r"[45]\d{4}[.,]\d+")  # a time that has lost its format in a spreadsheet: days from day 0
_DAY_0 = datetime(1899, 12, 30)


def read_times(texts: Sequence[str], deadline: datetime | None) -> list[datetime | None]:
    """Read a column of times, with None for a cell that is none.

    Whether 1/2/2027 is in January or February is settled for the whole column: by the order in which most
    cells are dates, and then by which lies nearer to the deadline, or to today.
    """
    near = deadline or datetime.now(UTC)

    def misfit(times: list[datetime | None]) -> tuple[int, float]:
        return times.count(None), sum(
            abs((in_zone_of(near, time) - near).total_seconds()) for time in times if time
        )

    orders = ([_time(text, day_first) for text in texts] for day_first in (True, False))
    return min(orders, key=misfit)


def clock_notes(files: Mapping[str, list[Submission]], deadline: datetime) -> Iterator[str]:
    """A line for each download in which the deadline cannot be checked, or only by taking a time zone."""
    for source, submissions in files.items():
        untimed = [one for one in submissions if not (one.handed_in or one.is_empty or one.variants)]
        if senders := [one.sender.name for one in untimed if one.sender and one.sender.platform == "Moodle"]:
            yield (
                f"{source} does not say when {some(senders, 3)} handed in, so the deadline is not checked. "
                "Give Moodle's grading worksheet together with it."
            )
        elif rows := [str(one.row) for one in untimed if one.row and not one.by_marker]:
            yield f"{source} has no time that can be read in row {some(rows)}, so the deadline is not checked there."
        elif any(not (one.row or one.sender) for one in untimed):
            yield f"{source} does not say when it was handed in, so the deadline is not checked."
        times = (one.handed_in for one in submissions if not one.submitted)
        if local := [time for time in times if time and not time.tzinfo]:
            is_moodle = bool(submissions[0].sender)
            remedy = "give Moodle's grading worksheet too" if is_moodle else "write the deadline in theirs"
            yield (
                f"The times in {source}, from {show_time(min(local))} to {show_time(max(local))}, are taken to be "
                f"in the deadline's zone, {deadline:%z}. If they are not, {remedy}."
            )


def _time(text: str, day_first: bool) -> datetime | None:
    text = folded(text[:100])
    if SERIAL.fullmatch(text):
        return _DAY_0 + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if not (clock := _CLOCK.search(text)):
        return None
    hour, minute, second = [*(int(group) for group in clock.groups() if group), 0][:3]
    if _AFTERNOON.search(text):
        hour = hour % 12 + 12
    elif _MORNING.search(text):
        hour %= 12
    zone = None
    with suppress(ValueError, OverflowError):
        if offset := _ZONE.search(text, clock.end()):
            ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
            zone = timezone(ahead if offset[1] == "+" else -ahead)
        return datetime(*_date(text[: clock.start()], day_first), hour, minute, second, tzinfo=zone)
    return None


def _date(text: str, day_first: bool) -> tuple[int, int, int]:
    """The year, month and day. Raises ValueError if the text does not have them."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if len(numbers) == 2:
        (month,) = (number for number, names in enumerate(_MONTHS, 1) if names.search(text))
        day, year = numbers[::-1] if numbers[0] > 31 else numbers
    else:
        first, second, third = numbers
        if first > 31:
            year, month, day = first, second, third
        else:
            year, month, day = (third, second, first) if day_first else (third, first, second)
    year += 2000 if year < 100 else 0
    return year - _BUDDHIST_ERA if year > 2400 else year, month, day

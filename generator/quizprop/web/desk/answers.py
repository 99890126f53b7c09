"""Answers that a marker types, or chooses from rival readings. A student's id or name is refused."""

import re
from collections import defaultdict
from typing import NamedTuple

from quizprop.course.identity import name_words
from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.entries import ScriptId
from quizprop.grading.points import NOTE_SIGN
from quizprop.grading.scores import PartScore
from quizprop.jobs.mark import Desk, Tally
from quizprop.questions.question import Part
from quizprop.web.desk.finding import exact_matches, listed_scripts

CHOICE = re.compile(r":\s*(\d{1,3})")
# A leading backslash means "this is what the student wrote", unless it may start a LaTeX command.
_ESCAPE = re.compile(r"^\\(?![A-Za-z(\[{])\s*")
_SURE_LETTERS, _SURE_DIGITS = 3, 4  # fewer are part of somebody's name or id by chance


class Reading(NamedTuple):
    """One version of what a student wrote."""

    text: str  # empty for a blank
    places: list[str]  # the files and copies that have it


def readings(desk: Desk, script: ScriptId, score: PartScore) -> list[Reading]:
    """List what each source says that the student wrote, while that is in doubt."""
    places = defaultdict(list)
    for entry in desk.records.readings(script, score.id) if score.needs_reading else ():
        places[entry.answers[score.id]].append(entry.place)
    # By source, so that `:1` is the same marker's reading from one conflict to the next.
    return sorted((Reading(*item) for item in places.items()), key=lambda reading: min(reading.places))


def read_answer(desk: Desk, script: ScriptId, score: PartScore, text: str) -> str:
    """Turn a typed line into an answer. Raises QuizpropError if it may be meant as something else."""
    if choice := CHOICE.fullmatch(text):
        rivals = readings(desk, script, score)
        if not 1 <= int(choice[1]) <= len(rivals):
            raise QuizpropError(f"Part {score.label} has no reading {choice[1]} to choose.")
        return rivals[int(choice[1]) - 1].text
    if _ESCAPE.match(text):
        return _ESCAPE.sub("", text)
    if text.startswith("\\") and _scripts_meant(desk, text[1:], score.part):
        return text[1:]
    if NOTE_SIGN in text:
        raise QuizpropError(
            "A note goes with points, as in #1 Right method ## Ask the head.",
            "If the student wrote this, put a backslash and a space in front.",
        )
    refuse_student_name(desk, text, score.part, f"If the student wrote this, type “\\{text}”.")
    return text


def refuse_student_name(desk: Desk, text: str, part: Part, otherwise: str) -> None:
    """Raise QuizpropError if the line may be meant to open a script."""
    if found := _scripts_meant(desk, text, part):
        raise QuizpropError(
            f"{excerpt(text)} also finds the script of {_whose(found)}, so it is not saved.",
            f"To open that script, type “:o {text}”. {otherwise}",
        )


def id_warning(desk: Desk, text: str) -> str:
    """Word a warning if a saved answer is a short number that is also an id without its zeros."""
    if found := _is_short_number(text) and exact_matches(desk, text):
        return f"{text} was saved as the answer. If you meant {_whose(found)}, undo it and type “:o {text}”."
    return ""


def _scripts_meant(desk: Desk, text: str, part: Part) -> list[Tally]:
    """List the scripts that the marker may have meant to open by typing this in place of an answer."""
    if found := exact_matches(desk, text):
        return [tally for tally in found if not _is_short_number(text) or tally.score.id.student == text]
    letters = "".join(filter(str.isalpha, text))
    if len(letters) < 2 or not (found := listed_scripts(desk, text)):
        return []
    verdict = part.rule.mark(text).verdict
    if verdict == "right" or (part.options and verdict != "review"):
        return []
    words = set(name_words(text))
    if not letters.isascii() or max(map(len, words)) >= _SURE_LETTERS:
        return found
    return [tally for tally in found if words <= set(name_words(tally.score.name or tally.score.id.student))]


def _is_short_number(text: str) -> bool:
    return text.isdigit() and len(text) < _SURE_DIGITS


def _whose(found: list[Tally]) -> str:
    script = found[0].score
    others = f" and {len(found) - 1} more" if found[1:] else ""
    return f"{script.name} {script.id}".strip() + others

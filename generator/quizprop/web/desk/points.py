"""Points as a marker types them: a number or a rubric's ticks, then a comment, then `##` and a note."""

import re

from quizprop.errors import QuizpropError, excerpt
from quizprop.grading.comments import warning
from quizprop.grading.entries import Decision
from quizprop.grading.points import Award, earned, split_note, split_points
from quizprop.grading.review import Group
from quizprop.grading.rubric import criteria, findings_for
from quizprop.grading.scores import PartScore
from quizprop.jobs.mark import Desk
from quizprop.questions.question import Part
from quizprop.web.desk.answers import CHOICE, refuse_student_name
from quizprop.web.desk.finding import exact_matches
from quizprop.web.desk.steps import Step

_MOST_CRITERIA = 9  # a digit each
_PARTED_TICKS = re.compile(r"(\d(?: *\d)*) *(?:[:;](?!\d)\s*(.*))?", re.S)  # alone, or up to a colon
_JOINED_TICKS = re.compile(r"(\d+)\s+(.*)", re.S)
# After a number, these make it a count or an amount, or go on with more numbers.
_COUNTED = re.compile(
    r"\W*\d|[%½]|(?:and|or|to|of|out of|plus) (?:\d|the\b|a half)|(?:more|is|are)\b"
    r"|(?-i:[a-z]+ )?(?:marks?|points?|pts?|sentences?|words?|lines?|reasons?|errors?|mistakes?|examples?|steps?"
    r"|things?|ideas?|parts?|criteri(?:on|a))\b",
    re.I,
)


def keyed_criteria(part: Part) -> list[str]:
    """List the rubric's criteria if a digit can tick each, or else none. They share the points equally."""
    rubric = criteria(part)
    return rubric if len(rubric) <= _MOST_CRITERIA else []


def gives_points(step: Step, score: PartScore) -> bool:
    """Say whether the step gives points, as against saying what the student wrote."""
    if step.key == "blank" or CHOICE.fullmatch(step.text):
        return False
    return step.text.startswith("#") or score.part.rule.needs_marker


def read_award(desk: Desk, score: PartScore, text: str) -> Award:
    """Read typed points or ticks. Raises QuizpropError if they are unclear, or the answer is in conflict."""
    is_written = score.part.rule.needs_marker
    if score.conflict and score.needs_reading and not is_written:
        raise QuizpropError(
            f"Sources disagree on what {score.label} says, and later parts may follow from it.",
            "Choose a reading with :1 or :2, or type what the script says. You can give points after that.",
        )
    if text.startswith("##"):
        raise QuizpropError(
            "A note goes after the points.", "For example, “#1 Right method ## Ask the head”."
        )
    if text.startswith("#"):
        return split_points(text)
    if is_written:
        if exact_matches(desk, text) or not text[:1].isdigit():  # a comment after ticks may well hold a name
            refuse_student_name(desk, text, score.part, "For ticks, put a colon after them.")
        return _by_rubric(text, score.part)
    if re.match(r"0\d", text):  # an id, since the review list opens no scripts
        raise QuizpropError(f"{excerpt(text)} is not a number of points.", "To open a script, type :o first.")
    award = split_points(text)
    after_number = re.fullmatch(r"[\d.,]+\s+(.*)", text, re.S)
    if award.reason and after_number and _COUNTED.match(after_number[1]):
        raise QuizpropError(
            f"It is not clear whether {excerpt(text)} starts with points or is all a comment.",
            "Put # before the points, as in “#1 2 steps are missing”.",
        )
    return award


def comment_warning(desk: Desk, group: Group, reason: str) -> str:
    """Word a warning if one of these students will not be shown the comment."""
    named = (desk.comments.other_named(Decision(reason=reason), *member) for member in group)
    return next(map(warning, filter(None, named)), "")


def _by_rubric(text: str, part: Part) -> Award:
    """Read ticks as points: `13` meets the first and third criteria, and `0 Off the topic` none."""
    rubric = keyed_criteria(part)
    line, note = split_note(text)
    match = _PARTED_TICKS.fullmatch(line)
    if not match and (match := _JOINED_TICKS.fullmatch(line)) and _COUNTED.match(match[2]):
        raise QuizpropError(
            f"It is not clear where the ticks end and the comment starts in {excerpt(line)}.",
            "Put a colon after the ticks, as in “1: 2 sentences are not enough”. For points, start with #.",
        )
    ticks = [int(digit) for digit in match[1].replace(" ", "")] if match else []
    met = set(ticks)
    if not rubric or not match or max(met) > len(rubric) or len(met) < len(ticks) or (0 in met and ticks[1:]):
        how = f"the numbers of the criteria that it meets (1 to {len(rubric)}, or 0 for none), or "
        raise QuizpropError(
            f"This part is written, and {excerpt(text)} does not mark it."
            if text
            else "This part is written, so it cannot just match the key.",
            f"Type {how if rubric else ''}# and its points.",
        )
    points = earned(part.points, len(met - {0}) / len(rubric))
    return Award(f"{points:f}", (match[2] or "").strip(), note, findings_for(part, met))

"""One student's marked paper as Typst source. It holds nothing about anyone else."""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from quizprop.grading.points import show_points
from quizprop.grading.scores import PartScore, ScriptScore
from quizprop.locale import gettext, ngettext
from quizprop.papers.settings import Settings
from quizprop.questions.question import Question
from quizprop.render.document import content, document, masthead, question_heading, with_figures
from quizprop.render.typst_math import string
from quizprop.render.wording import short_question_name
from quizprop.reports.marked_parts import MarkedParts, fraction, labelled, wrappable
from quizprop.reports.revision import Advice, WeakSpot, lost_points, weak_spots
from quizprop.reports.verdicts import verdict_name

SIZE = 10  # of the type, in points
_LINK = re.compile(r"(https?://[!-~]*[\w/])", re.A)


class Feedback(NamedTuple):
    """What one student's PDF shows."""

    script: ScriptScore
    comments: Mapping[str, list[str]]  # from `Comments.for_feedback`
    advice: Mapping[str, Advice]  # by template
    crops: Mapping[str, bytes]  # from `OwnCrops.pictures`


def feedback_source(feedback: Feedback, settings: Settings, printable: Callable[[str], str] = str) -> str:
    """Write a script's feedback in the current language. `printable` is applied to all that anybody typed."""
    script = feedback.script
    questions = [list(group) for _, group in groupby(script.parts, lambda score: score.question.slot)]
    numbers = {scores[0].question.slot: number for number, scores in enumerate(questions, 1)}
    who = printable(" · ".join(dict.fromkeys(filter(None, [script.name, script.id.student]))))
    parts = MarkedParts(feedback.comments, feedback.crops, printable)

    def body() -> Iterator[str]:
        subtitle = gettext("Feedback for {student}", student=who) if who else gettext("Feedback")
        yield masthead(settings.title, subtitle, script.id.paper)
        total = fraction(script.total, script.out_of) if script.out_of else verdict_name("dropped")
        bars = "".join(_bar(number, scores) for number, scores in enumerate(questions, 1))
        note = gettext("Provisional") if script.provisional else ""
        yield f"#overview({string(total)}, {string(note)}, {bars})"
        if spots := weak_spots(script):
            yield f"#to-revise({string(gettext('What to revise'))})"
        for rank, spot in enumerate(spots, 1):
            yield _weak_spot(rank, spot, numbers, feedback.advice[spot.template], printable)
        for number, scores in enumerate(questions, 1):
            yield _question(number, scores, parts)

    footer = " · ".join(filter(None, [settings.title, who]))
    return document(settings, body(), footer=footer, code=script.id.paper, layout="feedback", size=SIZE)


def _sums(scores: list[PartScore]) -> tuple[Decimal, Decimal]:
    points = sum((score.points for score in scores if score.points), Decimal(0))
    return points, sum((score.out_of for score in scores), Decimal(0))


def _result(scores: list[PartScore]) -> str:
    """A question's points, as plain text. One that nobody has marked yet does not read as 0."""
    points, out_of = _sums(scores)
    if not out_of:
        return verdict_name("dropped")
    return fraction(points if any(score.points is not None for score in scores) else None, out_of)


def _bar(number: int, scores: list[PartScore]) -> str:
    """Give one question's entry in the overview."""
    points, out_of = _sums(scores)
    return (
        f"({string(short_question_name(number))}, {string(_result(scores))}, {points / (out_of or 1):.3f}),"
    )


def _weak_spot(
    rank: int, spot: WeakSpot, numbers: Mapping[int, int], advice: Advice, printable: Callable[[str], str]
) -> str:
    lost = ngettext(
        "{points} point lost in {parts}",
        "{points} points lost in {parts}",
        float(spot.lost),
        points=show_points(spot.lost),
        parts=", ".join(f"{numbers[score.question.slot]}{score.part.letter}" for score in spot.parts),
    )
    lines = [f"#hint({string(lost)})"]
    if advice.reading:
        lines.append(labelled(gettext("Read"), _with_links(printable(advice.reading))))
    if advice.command:
        lines.append(labelled(gettext("Practise"), f"mono({string(advice.command)})"))
    return f"#weak-spot({rank}, {string(spot.parts[0].question.about)})[{''.join(lines)}]"


def _with_links(text: str) -> str:
    """Plain text as Typst content, in which web addresses can be clicked."""
    pieces = (
        f"#link({string(piece)}, {string(wrappable(piece))})" if is_link % 2 else f"#{string(piece)}"
        for is_link, piece in enumerate(_LINK.split(text))
    )
    return f"[{''.join(pieces)}]"


def _question(number: int, scores: list[PartScore], parts: MarkedParts) -> str:
    """A question's heading and its parts. Its text and solution are there only to explain lost points."""
    question, lost = scores[0].question, list(filter(lost_points, scores))
    blocks, solutions = [question_heading(number, question.about, _result(scores))], {}
    if lost:
        blocks.append(f"#{content(question.text)}\n")
        solutions = _solutions(question, lost)
    for place, score in enumerate(scores):
        # A prompt may carry on from an earlier one, as in "And after the second batch?"
        leads_to_a_loss = any(map(lost_points, scores[place:]))
        blocks.append(parts.source(score, solutions.get(score.id, ""), with_prompt=leads_to_a_loss))
    return with_figures(question, "\n".join(blocks))


def _solutions(question: Question, lost: list[PartScore]) -> dict[str, str]:
    """Share out the solution among the lost parts, as Markdown by their ids. Each piece stands once."""
    last_with = {score.part.working: score.id for score in lost}
    pieces = {score.id: [score.part.working] for score in lost if score.id in last_with.values()}
    first, last, introduction = next(iter(pieces)), lost[-1].id, question.solution
    has_own_working = "" not in last_with
    repeats_listing = "⟦" in question.text and introduction.startswith("```") and introduction.endswith("```")
    if not (has_own_working and repeats_listing):
        pieces[first].insert(0, introduction)
    if not has_own_working or "![" in question.closing:  # or else it is a remark on the whole question
        pieces[last].append(question.closing)
    return {id: "\n\n".join(filter(None, texts)) for id, texts in pieces.items()}

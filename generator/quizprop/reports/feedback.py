"""One student's marked paper as Typst source. It holds nothing about anyone else."""

import base64
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import groupby

from PIL import Image

from quizprop.answers.inputs import Prose
from quizprop.grading.points import show_points
from quizprop.grading.scores import PartScore, ScriptScore
from quizprop.locale import gettext, sentences, translated
from quizprop.papers.settings import Settings
from quizprop.questions.question import Question
from quizprop.render.document import content, document, masthead, question_heading, with_figures
from quizprop.render.typst_math import string
from quizprop.render.wording import short_question_name
from quizprop.reports.verdicts import carried_verdict_name, verdict_name
from quizprop.responses.scans.crop import PIXELS_PER_MM

MAX_SHOWN = 5000  # characters of one answer
CROP_SCALE, WIDEST_CROP = 0.75, 135  # of its size on the sheet; in millimetres


def feedback_source(
    script: ScriptScore,
    comments: Mapping[str, Sequence[str]],
    settings: Settings,
    printable: Callable[[str], str] = str,
    crops: Mapping[str, bytes] | None = None,
) -> str:
    """Write a script's feedback in the current language.

    `comments` are from `Comments.for_feedback`. `printable` is applied to all that anybody typed.
    `crops` are from `OwnCrops.pictures`.
    """
    crops = crops or {}
    questions = [list(group) for _, group in groupby(script.parts, lambda score: score.question.slot)]
    who = printable(" · ".join(dict.fromkeys(filter(None, [script.name, script.id.student]))))

    def body() -> Iterator[str]:
        subtitle = gettext("Feedback for {student}", student=who) if who else gettext("Feedback")
        yield masthead(settings.title, subtitle, script.id.paper)
        total = _fraction(script.total, script.out_of)
        bars = "".join(_bar(number, scores) for number, scores in enumerate(questions, 1))
        note = gettext("Provisional") if script.provisional else ""
        yield f"#overview({string(total)}, {string(note)}, {bars})"
        for number, scores in enumerate(questions, 1):
            question = scores[0].question
            blocks = [
                question_heading(number, question.about, _fraction(*_sums(scores))),
                f"#{content(question.text)}\n",
                *(
                    _part(score, comments.get(score.id, ()), printable, crops.get(score.id))
                    for score in scores
                ),
                _worked_solution(question),
            ]
            yield with_figures(question, "\n".join(blocks))

    footer = " · ".join(filter(None, [settings.title, who]))
    return document(settings, body(), footer=footer, code=script.id.paper, layout="feedback")


def _sums(scores: list[PartScore]) -> tuple[Decimal, Decimal]:
    return sum((s.points for s in scores if s.points), Decimal(0)), sum(
        (s.out_of for s in scores), Decimal(0)
    )


def _fraction(points: Decimal | None, out_of: Decimal) -> str:
    return f"{show_points(points) or '–'} / {show_points(out_of)}"


def _bar(number: int, scores: list[PartScore]) -> str:
    """Give one question's entry in the overview."""
    points, out_of = _sums(scores)
    label = short_question_name(number)
    return f"({string(label)}, {string(_fraction(points, out_of))}, {points / (out_of or 1):.3f}),"


def _worked_solution(question: Question) -> str:
    if not question.whole_solution:
        return ""
    heading = gettext("Worked solution")
    return f"#worked({string(heading)}, {content(question.whole_solution)})\n"


def _part(
    score: PartScore, comments: Sequence[str], printable: Callable[[str], str], crop: bytes | None
) -> str:
    part = score.part
    prompt = content(part.prompt or gettext("Blank ({letter})", letter=part.letter))
    if part.options:
        across = 2 if max(map(len, part.options)) <= 30 else 1
        prompt = f'[#{prompt}#options("none", {across}, {", ".join(map(content, part.options))})]'
    words = carried_verdict_name(score.verdict) if score.carried else verdict_name(score.verdict)
    lines = "".join(f"({string(what)}, {text})," for what, text in _lines(score, comments, printable, crop))
    points = string(_fraction(score.points, score.out_of))
    return f'#marked("{part.letter}", {prompt}, "{score.verdict}", {string(words)}, {points}, {lines})'


def _lines(
    score: PartScore, comments: Sequence[str], printable: Callable[[str], str], crop: bytes | None
) -> Iterator[tuple[str, str]]:
    """Give what stands under a part, as pairs of a plain label and Typst content."""
    part = score.part
    if crop:
        yield gettext("Your answer"), _picture(crop)
    is_a_guess = score.doubted and not score.conflict and (score.by_machine or crop)
    if score.answer and not is_a_guess:
        # One of two rival answers may be another student's, entered under the wrong id.
        answer = (
            gettext("(entered in more than one way)") if score.conflict else printable(_cut(score.answer))
        )
        shown = string(_wrappable(answer))
        label = gettext("Read as") if crop else gettext("Your answer")
        yield label, shown if isinstance(part.rule.input, Prose) else f"mono({shown})"
    yield gettext("Right answer"), content(part.rule.shown(part.answer))
    if score.explanation:
        yield gettext("Mistake"), content(score.explanation)
    if score.verdict == "review":
        yield gettext("Rule"), string(gettext("This answer waits for the teacher."))
    elif score.decisions or not score.explanation:
        asked = ""
        if part.rule.instruction and not score.decisions:
            asked = gettext("Asked for: {instruction}.", instruction=part.rule.instruction)
        yield gettext("Rule"), string(translated(sentences(printable(translated(score.reason)), asked)))
    for comment in comments:
        yield gettext("Comment"), string(_wrappable(printable(translated(comment))))


def _picture(jpeg: bytes) -> str:
    """Give a crop as Typst content. Source is text, so the JPEG travels inside an SVG."""
    width, height = Image.open(io.BytesIO(jpeg)).size
    size = f'width="{width}" height="{height}"'
    data = base64.b64encode(jpeg).decode()
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="data:image/jpeg;base64,{data}"/></svg>'
    millimetres = min(width / PIXELS_PER_MM * CROP_SCALE, WIDEST_CROP)
    return f"image(bytes({string(svg)}), width: {millimetres:.1f}mm)"


def _cut(answer: str) -> str:
    return answer if len(answer) <= MAX_SHOWN else f"{answer[:MAX_SHOWN]}…"


def _wrappable(text: str) -> str:
    """Remove control characters, and let very long words break."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
    return re.sub(r"([!-~]{40})(?=\S)", "\\1\u200b", text)

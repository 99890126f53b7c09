"""What a student should revise: the templates that cost them most, with what to read and how to practise."""

from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from quizprop.course.course import Course
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.frameworks import KERAS
from quizprop.grading.scores import PartScore, ScriptScore
from quizprop.questions.bank import Bank, template_id

MOST_TO_REVISE = 3


class Advice(NamedTuple):
    """How to get better at one template. Either may be empty."""

    reading: str = ""  # the teacher's words
    command: str = ""


class WeakSpot(NamedTuple):
    template: str
    parts: list[PartScore]  # those that lost points
    lost: Decimal


def lost_points(score: PartScore) -> Decimal:
    """Nothing is lost on a part that is open or dropped."""
    return Decimal(0) if score.points is None else score.out_of - score.points


def weak_spots(script: ScriptScore) -> list[WeakSpot]:
    """The templates on which the script lost most, the worst first."""
    lost = defaultdict(list)
    for score in filter(lost_points, script.parts):
        lost[score.question.template].append(score)
    spots = (WeakSpot(id, parts, sum(map(lost_points, parts), Decimal(0))) for id, parts in lost.items())
    return sorted(spots, key=lambda spot: -spot.lost)[:MOST_TO_REVISE]


def advice_on(templates: set[str], course: Course, framework: str) -> tuple[dict[str, Advice], list[str]]:
    """The advice for each of these templates, and what is wrong with the course's `[reading]`."""
    bank = Bank(course, framework)
    reading, problems = _reading(course, {*templates, *bank.all_ids})
    return {
        id: Advice(reading.get(id) or reading.get(_topic(id), ""), _command(id, bank)) for id in templates
    }, problems


def _reading(course: Course, templates: set[str]) -> tuple[dict[str, str], list[str]]:
    """The reading by the id of its topic or template. A fault in it must not stop the marks."""
    known, reading, problems = templates | set(map(_topic, templates)), {}, []
    try:
        entries = course.settings.reading
    except QuizpropError as error:
        return {}, [f"{error.message} So feedback suggests no reading."]
    for name, text in entries.items():
        reading[template_id(name)] = " ".join(text.split())
        if template_id(name) not in known:
            hint = did_you_mean(name, known) or "`quizprop list` shows them all."
            problems.append(
                f"{course.settings_file}, [reading]: there is no topic or template {name!r}. {hint}"
            )
    return reading, problems


def _command(id: str, bank: Bank) -> str:
    """Students cannot draw a template that is kept for exams, so its topic stands in, if they have that."""
    if _is_offered(id, bank):
        command, framework = f"quizprop quiz {id} -n 3", bank.read(id).framework
    elif any(_is_offered(other, bank) for other in bank.ids if _topic(other) == _topic(id)):
        command, framework = f"quizprop quiz {_topic(id)}", bank.framework
    else:
        return ""
    # A student need not have the course's settings.
    return command if framework is KERAS else f"{command} --framework {framework.id}"


def _is_offered(id: str, bank: Bank) -> bool:
    try:
        return id in bank.all_ids and (bank.read(id).front.practice or not bank.is_own(id))
    except QuizpropError:  # it has been broken since the papers were made
        return False


def _topic(id: str) -> str:
    return id.partition("/")[0]

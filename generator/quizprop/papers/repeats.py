"""Telling the teacher what new papers repeat, because a topic, a template or a pool has run out."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from quizprop.answers.numeric import Numeric
from quizprop.errors import QuizpropError, counted
from quizprop.papers.past import Past
from quizprop.papers.slots import Slot
from quizprop.papers.variety import fingerprint, is_computed, is_fixed, statement_digests
from quizprop.questions.drawing import draw
from quizprop.questions.limits import NO_LIMITS
from quizprop.questions.question import Question

SAMPLES = 20


def fixed_slots(
    papers: Sequence[Sequence[Question]], slots: Sequence[Slot], spent: Collection[str]
) -> set[int]:
    """Of the slots whose templates are `spent`, those that are fixed by their template or their terms."""
    fixed = set()
    for place, slot in enumerate(slots):
        if slot.id in spent and slot.template:
            is_shaped = bool(slot.terms.pin or slot.terms.network or slot.terms.parts)
            if is_fixed(slot.template) or (
                is_shaped and len({fingerprint(paper[place]) for paper in papers}) == 1
            ):
                fixed.add(place)
    return fixed


def earlier_notes(
    papers: Sequence[Sequence[Question]], past: Past, fixed: Collection[int] = ()
) -> Iterator[str]:
    """A line for each question that repeats an earlier assessment, given each paper's in the exam file's order."""
    used = set(past.statements)
    for asked in zip(*papers, strict=True):
        first = asked[0]
        if first.is_pool and used:
            statements = {digest for question in asked for digest in statement_digests(question)}
            if again := len(statements & used):
                yield (
                    f"{_name(first)} has run out of new statements: an earlier assessment had {again} of the "
                    f"{len(statements)} that it asks. Add some to the pool, or ask another."
                )
        given = set(past.answers.get(first.template, ()))
        if given and (count := sum(fingerprint(question) in given for question in asked)):
            is_spent = is_computed(first) and first.slot not in fixed
            cause = "has run out of new answers" if is_spent else "hardly varies"
            yield f"{_name(first)} {cause}: it repeats an earlier assessment on {counted(count, 'paper')}."


def shared_answer_notes(slots: Sequence[Slot]) -> Iterator[str]:
    """A line for each question whose pins or model give every paper the same answer to a computed part."""
    for number, slot in enumerate(slots, 1):
        if not (slot.recipe and (slot.terms.pin or slot.terms.network)):
            continue
        # Not the papers themselves, since a draft or a small class would share answers by chance.
        samples = [draw(slot.recipe, paper).parts for paper in range(SAMPLES)]
        letters = [
            f"({parts[0].letter})"
            for parts in zip(*samples, strict=False)
            if isinstance(parts[0].number or parts[0].rule, Numeric)
            and len({(part.number or part.rule).text for part in parts}) == 1
        ]
        if letters:
            cause = "on your model" if slot.terms.network else "with those pins"
            yield f"Question {number} ({slot.id}) {cause} has the same answer on every paper in {', '.join(letters)}."


def short_pool_notes(paper: Sequence[Question], slots: Sequence[Slot]) -> Iterator[str]:
    """A line for each pool that has fewer parts than it would have with all its statements."""
    for question, slot in zip(paper, slots, strict=True):
        if question.is_pool and len(question.parts) == 1 and slot.recipe:
            with suppress(QuizpropError):
                if len(draw(replace(slot.recipe, limits=NO_LIMITS)).parts) > 1:
                    yield (
                        f"{_name(question)} has statements for only one part. The others were asked before, "
                        "need a topic that is not taught, or overlap with another question."
                    )


def _name(question: Question) -> str:
    return f"Question {question.slot + 1} ({question.template})"

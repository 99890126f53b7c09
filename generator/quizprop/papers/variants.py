"""The questions of each paper of an exam."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct

from quizprop.papers.assembly import numbered, worth
from quizprop.papers.exam_file import Slot
from quizprop.papers.variety import Variety, fingerprint, is_computed
from quizprop.questions.drawing import draw, replay
from quizprop.questions.question import Question
from quizprop.questions.stream import Stream


class Drawn(Struct):
    """Enough of a first draw to find out whether it repeats another."""

    slot: int
    paper: int
    attempt: int
    fingerprint: bytes


class Blueprint(Struct, frozen=True):
    """What all papers share. Each method depends on its arguments alone, so any worker can run it."""

    slots: list[Slot]
    seed: str
    shuffle: bool

    def draw(self, paper: int) -> list[Question]:
        """In the order of the exam file."""
        return [self._placed(index, draw(slot.recipe, paper)) for index, slot in enumerate(self.slots)]

    def replay(self, saved: tuple[int, Sequence[Question]]) -> list[Question]:
        """A printed paper's questions by today's exam file and templates, in the order of the exam file."""
        paper, questions = saved[0], {question.slot: question for question in saved[1]}
        replayed = []
        for index, slot in enumerate(self.slots):
            old = questions.get(index)
            again = (
                replay(slot.recipe, paper, old) if old and old.template == slot.recipe.template.id else None
            )
            replayed.append(self._placed(index, again or draw(slot.recipe, paper)))
        return replayed

    def keep_apart(
        self, work: tuple[Sequence[Drawn], set[bytes]]
    ) -> tuple[dict[tuple[int, int], Question], bool]:
        """For one template's draws: the questions that replace repeats, and whether it ran out."""
        variety, replacements = Variety(work[1]), {}
        for drawn in work[0]:
            recipe = self.slots[drawn.slot].recipe
            if question := variety.fresh(recipe, drawn.paper, drawn.attempt, drawn.fingerprint):
                replacements[drawn.paper, drawn.slot] = self._placed(drawn.slot, question)
        return replacements, variety.ran_out

    def arrange(self, paper: int, questions: Sequence[Question]) -> list[Question]:
        """As printed: shuffled within each section if the exam says so, and labelled."""
        if not self.shuffle:
            return numbered(questions)
        stream = Stream(self.seed, "order", self.slots[0].recipe.sitting, paper)
        sections = groupby(questions, lambda question: question.section)
        return numbered([question for _, section in sections for question in stream.shuffled(section)])

    def _placed(self, index: int, question: Question) -> Question:
        question.slot, question.section = index, self.slots[index].section
        return worth(question, self.slots[index].points)


def by_template(
    new: dict[int, list[Question]], existing: Iterable[Question]
) -> dict[str, tuple[list[Drawn], set[bytes]]]:
    """The work of `keep_apart`. Templates cannot repeat each other's answers, so each is a job of its own."""
    work: dict[str, tuple[list[Drawn], set[bytes]]] = {}
    for paper, questions in new.items():
        for question in questions:
            drawn = Drawn(question.slot, paper, question.attempt, fingerprint(question))
            work.setdefault(question.template, ([], set()))[0].append(drawn)
    for question in existing if work else ():
        if question.template in work:
            work[question.template][1].add(fingerprint(question))
    return work


def repeats_note(template: str, questions: Sequence[Question]) -> str:
    """For a computed template whose answers repeat over these papers; else empty."""
    different = len(set(map(fingerprint, questions)))
    if not is_computed(questions[0]) or different == len(questions):
        return ""
    return (
        f"{template} ran out of new answers: {len(questions):,} questions share {different:,} different ones."
    )

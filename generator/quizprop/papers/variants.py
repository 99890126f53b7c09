"""The questions of each paper of an exam."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from quizprop.errors import QuizpropError
from quizprop.papers.assembly import numbered, shares_by_effort, worth
from quizprop.papers.slots import Slot
from quizprop.papers.variety import Variety, fingerprint, is_computed
from quizprop.questions.drawing import Recipe, draw, replay
from quizprop.questions.question import Question
from quizprop.questions.stream import Stream

DRAFT_PAPER = -1  # nobody's real paper


class Drawn(Struct):
    """Enough of a first draw to find out whether it repeats another."""

    slot: int
    paper: int
    attempt: int
    fingerprint: bytes


class Batch(Struct):
    """One template's new draws, and the fingerprints that they must not repeat."""

    new: list[Drawn]
    used: set[bytes]  # on the exam's other papers
    earlier: Sequence[bytes]  # in earlier assessments


class Blueprint(Struct, frozen=True):
    """What all papers share. Each method depends on its arguments alone, so any worker can run it."""

    slots: list[Slot]
    seed: str
    sitting: int
    shuffle: bool
    shares: dict[int, list[float]] = {}  # by slot, the points of each part

    def with_shares(self, printed: Sequence[Question]) -> "Blueprint":
        """Settle each part's points for all papers: those of a printed paper, or else by one sample's effort."""
        shares = {question.slot: [part.points for part in question.parts] for question in printed}
        for index, slot in enumerate(self.slots):
            if index not in shares and slot.terms.points:
                shares[index] = shares_by_effort(draw(self._recipe(index), DRAFT_PAPER), slot.terms.points)
        return replace(self, shares=shares)

    def draw(self, paper: int) -> list[Question]:
        """Draw one paper's questions, in the order of the exam file."""
        return [self._draw(index, paper) for index in range(len(self.slots))]

    def try_to_draw(self, paper: int) -> list[Question | str]:
        """As `draw`, with the fault in place of each question that today's template cannot give."""
        drawn: list[Question | str] = []
        for index in range(len(self.slots)):
            try:
                drawn.append(self._draw(index, paper))
            except QuizpropError as error:
                drawn.append(error.message)
        return drawn

    def replay(self, saved: Question, sitting: int, paper: int) -> Question | str:
        """A question that was drawn for that sitting and paper, by today's template; or else why not."""
        try:
            again = replay(replace(self._recipe(saved.slot), sitting=sitting), paper, saved)
            return self._placed(saved.slot, again) if again else ""
        except QuizpropError as error:
            return error.message

    def keep_apart(self, work: Batch) -> tuple[dict[tuple[int, int], Question], bool]:
        """Redraw the repeats among one template's draws. Returns the new questions, and whether it ran out."""
        variety, replacements = Variety(work.used, work.earlier, len(work.new)), {}
        for drawn in work.new:
            recipe = self._recipe(drawn.slot)
            if question := variety.replace_if_repeated(recipe, drawn.paper, drawn.attempt, drawn.fingerprint):
                replacements[drawn.paper, drawn.slot] = self._placed(drawn.slot, question)
        return replacements, variety.ran_out

    def try_to_keep_apart(self, work: Batch) -> tuple[dict[tuple[int, int], Question], bool]:
        """As `keep_apart`, but a template that fails on the way has merely run out."""
        with suppress(QuizpropError):
            return self.keep_apart(work)
        return {}, True

    def with_slot(self, index: int, slot: Slot) -> "Blueprint":
        return replace(self, slots=[*self.slots[:index], slot, *self.slots[index + 1 :]])

    def arrange(self, paper: int, questions: Sequence[Question]) -> list[Question]:
        """Order and label questions as they are printed: shuffled within each section if the exam says so."""
        if not self.shuffle:
            return numbered(questions)
        stream = Stream(self.seed, "order", self.sitting, paper)
        sections = groupby(questions, lambda question: question.section)
        return numbered([question for _, section in sections for question in stream.shuffled(section)])

    def _draw(self, index: int, paper: int) -> Question:
        return self._placed(index, draw(self._recipe(index), paper))

    def _recipe(self, index: int) -> Recipe:
        slot = self.slots[index]
        if slot.recipe is None:
            raise QuizpropError(*slot.fault)
        return slot.recipe

    def _placed(self, index: int, question: Question) -> Question:
        question.slot, question.section = index, self.slots[index].section
        return worth(question, self.slots[index].terms.points, self.shares.get(index, ()))


def by_template(
    new: Iterable[tuple[int, Question]], existing: Iterable[Question], earlier: Mapping[str, Sequence[bytes]]
) -> dict[str, Batch]:
    """The work of `keep_apart`. Templates cannot repeat each other's answers, so each is a job of its own."""
    work: dict[str, Batch] = {}
    for paper, question in new:
        if question.template not in work:
            work[question.template] = Batch([], set(), earlier.get(question.template, ()))
        work[question.template].new.append(
            Drawn(question.slot, paper, question.attempt, fingerprint(question))
        )
    for question in existing if work else ():
        if question.template in work:
            work[question.template].used.add(fingerprint(question))
    return work


def repeats_note(template: str, questions: Sequence[Question]) -> str:
    """A note if a computed template's answers repeat over these papers; else empty."""
    different = len(set(map(fingerprint, questions)))
    if not is_computed(questions[0]) or different == len(questions):
        return ""
    return (
        f"{template} ran out of new answers: {len(questions):,} questions share {different:,} different ones."
    )

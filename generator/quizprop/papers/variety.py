"""How much a template's questions vary: keeping them apart, and telling when practice shows an exam's."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec

from quizprop.answers import Choice
from quizprop.errors import QuizpropError
from quizprop.papers.key import Paper
from quizprop.questions.bank import Bank, Template
from quizprop.questions.declarations import Redraw
from quizprop.questions.drawing import Recipe, draw, new_draft
from quizprop.questions.limits import statement_digest
from quizprop.questions.loading import run_build
from quizprop.questions.question import Part, Question

# A template has run out once this many draws in a row are repeats: more if it has given many.
MIN_PATIENCE, MAX_PATIENCE = 200, 1000
CONSTANT_AFTER = 30  # draws that are all alike, as when every number is pinned
PRACTICE_DRAWS = 100  # how often a keen student might practise one template
VARIED_AFTER = 20  # a template that repeats nothing in this many draws needs no more


def fingerprint(question: Question) -> bytes:
    """What a neighbour could copy: the computed answers, or else the question itself."""
    answers = [answer for part in question.parts if (answer := _computed_answer(part)) is not None]
    content: object = answers or [
        question.text,
        question.figures,
        [(p.prompt, sorted(p.options)) for p in question.parts],
    ]
    return hashlib.blake2b(msgspec.json.encode([question.template, content]), digest_size=12).digest()


def is_computed(question: Question) -> bool:
    return any(_computed_answer(part) is not None for part in question.parts)


def statement_digests(question: Question) -> set[str]:
    """Those of the statements, and of any written question, that a pool has asked."""
    return {statement_digest(text) for part in question.parts for text in part.options or [part.prompt]}


def is_fixed(template: Template) -> bool:
    """Whether it is meant to be the same on every paper: it says so, or its Python draws nothing."""
    if template.front.fixed or not template.code:
        return True
    q = new_draft(Recipe(template, ""), 0, 0, strict=False)
    with suppress(Redraw):
        run_build(template, q)
    return not (q.form.calls or q.draw.calls)


class Variety:
    """Remembers the fingerprints that papers have, so that no question repeats another.

    Those of `earlier` assessments are avoided too, until only they are left: a neighbour is the easier to copy.
    """

    def __init__(self, used: Iterable[bytes] = (), earlier: Iterable[bytes] = (), coming: int = 0) -> None:
        """`coming` is how many questions are still to be admitted, if that is known."""
        self._used, self._earlier = set(used), set(earlier)
        self._wanted = len(self._used) + coming
        self._spent: set[str] = set()
        self.ran_out = False

    def replace_if_repeated(self, recipe: Recipe, paper: int, attempt: int, digest: bytes) -> Question | None:
        """Admit the question with this fingerprint, or return a new one to take its place."""
        if self._admit(digest) or recipe.seed in self._spent:
            return None
        last, varies = attempt, False
        # A long search finds only the last few answers, which cannot keep many more papers apart.
        taken, missing = len(self._used) + len(self._earlier), max(self._wanted - len(self._used), 1)
        for tries in range(1, min(MIN_PATIENCE + 6 * taken // missing, MAX_PATIENCE) + 1):
            question = draw(recipe, paper, last + 1)
            last, other = question.attempt, fingerprint(question)
            if self._admit(other):
                return question
            varies = varies or other != digest
            if tries == CONSTANT_AFTER and not varies:
                break
        if self._earlier and varies:
            self._earlier.clear()
            return self.replace_if_repeated(recipe, paper, attempt, digest)
        self._spent.add(recipe.seed)
        self.ran_out = True
        return None

    def _admit(self, digest: bytes) -> bool:
        """Remember the fingerprint if it is new, and say whether it was."""
        if digest in self._used or digest in self._earlier:
            return False
        self._used.add(digest)
        return True


def public_notes(papers: Sequence[Paper], bank: Bank) -> list[str]:
    """A line for each question that most of these papers share with a student who practises its template."""
    notes = []
    practised: dict[str, set[bytes]] = {}
    for questions in zip(*(paper.by_slot for paper in papers), strict=True):
        id = questions[0].template
        if id not in practised:
            practised[id] = _shown_in_practice(bank, id)
        if practised[id] and 2 * sum(_pieces(q) <= practised[id] for q in questions) >= len(questions):
            notes.append(
                f"Question {questions[0].slot + 1} ({id}) hardly varies, so it is public: "
                "a student who practises it sees what the exam asks."
            )
    return notes


def _shown_in_practice(bank: Bank, id: str) -> set[bytes]:
    """The pieces that practising shows again and again. Every student has the bundled template."""
    try:
        template = bank.template(id)
        offered = template if template.front.practice else bank.bundled(id)
        return _recurring_pieces(offered) if offered else set()
    except QuizpropError:  # what cannot be drawn cannot be practised
        return set()


def _recurring_pieces(template: Template) -> set[bytes]:
    shown: set[bytes] = set()
    repeats = False
    for number in range(PRACTICE_DRAWS):
        if number == VARIED_AFTER and not repeats:
            return set()
        pieces = _pieces(draw(Recipe(template, f"practice-{number}")))
        repeats = repeats or not shown.isdisjoint(pieces)
        shown |= pieces
    return shown


def _pieces(question: Question) -> set[bytes]:
    """Each prompt and option with the text above it: a pool's statements recur though their mix does not."""
    stem = msgspec.json.encode([question.text, question.figures])
    options = [option for part in question.parts if not part.option_values for option in part.options]
    return {stem + text.encode() for text in [*options, *(part.prompt for part in question.parts)]}


def _computed_answer(part: Part) -> str | None:
    """The key, if it is worked out. For a number that is set as multiple choice, its option's text."""
    if part.option_values and isinstance(part.rule, Choice):
        return part.rule.options[part.rule.right[0]]
    return None if part.options or part.rule.needs_marker else part.answer

"""Keeping questions from one template apart, for as long as it has answers to spare."""

import hashlib
from collections.abc import Iterable

import msgspec

from quizprop.answers import Choice
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.question import Part, Question

# A template has run out once this many draws in a row are repeats: more if it has given many.
MIN_PATIENCE, MAX_PATIENCE = 200, 1000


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


class Variety:
    def __init__(self, used: Iterable[bytes] = ()) -> None:
        self._used = set(used)
        self._spent: set[str] = set()
        self.ran_out = False

    def fresh(self, recipe: Recipe, paper: int, attempt: int, mark: bytes) -> Question | None:
        """Admit the question with this fingerprint, or return a new one to take its place."""
        if mark not in self._used or recipe.seed in self._spent:
            self._used.add(mark)
            return None
        for _ in range(min(MIN_PATIENCE + 6 * len(self._used), MAX_PATIENCE)):
            question = draw(recipe, paper, attempt + 1)
            attempt, mark = question.attempt, fingerprint(question)
            if mark not in self._used:
                self._used.add(mark)
                return question
        self._spent.add(recipe.seed)
        self.ran_out = True
        return None


def _computed_answer(part: Part) -> str | None:
    if isinstance(part.rule, Choice):
        return part.rule.options[part.rule.right[0]] if part.option_values else None
    return None if part.kind in ("order", "written") else part.answer

"""The templates on offer, and the questions that links stand for."""

import hashlib
import secrets
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

import msgspec

from quizprop.errors import QuizpropError
from quizprop.papers.reserved import Reserved
from quizprop.questions.bank import Bank, FrontMatter, Template
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.question import Question
from quizprop.render.markup import FIGURE_SCHEME


class Catalogue:
    """What the course has taught, but for templates that are kept for exams or cannot be read.

    `notes` tells of the first kind, and `problems` of the second.
    """

    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self.fronts: dict[str, FrontMatter] = {}
        self.problems: list[str] = []
        reserved = Reserved(bank)
        offered = reserved.leave_out(bank.taught)
        self.notes = reserved.notes()
        for id in offered:
            try:
                self.fronts[id] = bank.template(id).front
            except QuizpropError as error:
                self.problems.append(error.message)
        self.topics = {
            topic: list(ids) for topic, ids in groupby(self.fronts, lambda id: id.partition("/")[0])
        }

    def select(self, topics: Iterable[str], level: int | None) -> list[str]:
        """No topics means all of them."""
        ids = [id for topic in dict.fromkeys(topics) or self.topics for id in self.topics.get(topic, [])]
        return [id for id in ids if level in (None, self.fronts[id].level)]

    def question(self, id: str, seed: str, use: str = "practice") -> Question:
        """Each `use` has questions of its own, so that the solutions of one give none of another away.

        The seed of a quiz's or an exam's question always ends in a number (`question_seed`). This one
        ends in a word, so no link can reach theirs, whatever seeds are typed on either side.
        """
        if id not in self.fronts:
            raise QuizpropError(f"There is no template {id!r} in this course.")
        return _draw(self._bank.template(id), f"{seed}/{id}/{use}")


def new_seed() -> str:
    return secrets.token_hex(4)


def identity(question: Question) -> str:
    """A digest of what is asked, and of nothing secret. The order of options makes no difference."""
    asked = [question.text, [(part.prompt, sorted(part.options)) for part in question.parts]]
    figures = {
        name: figure for name, figure in question.figures.items() if f"{FIGURE_SCHEME}{name})" in str(asked)
    }
    content = msgspec.json.encode([question.template, asked, figures])
    return hashlib.blake2b(content, digest_size=12).hexdigest()


@lru_cache(maxsize=256)
def _draw(template: Template, seed: str) -> Question:
    return draw(Recipe(template, seed))

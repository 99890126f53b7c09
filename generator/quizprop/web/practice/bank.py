"""The templates on offer, and the questions that links stand for."""

import hashlib
import secrets
from collections.abc import Iterable
from itertools import groupby

import msgspec

from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.papers.look import topic_names
from quizprop.papers.reserved import Reserved
from quizprop.questions.bank import Bank, FrontMatter
from quizprop.questions.drawing import Recipe, draw
from quizprop.questions.figures import FIGURE_SCHEME
from quizprop.questions.limits import Limits
from quizprop.questions.question import Question


class PracticeBank:
    """The templates that the course has taught, without those that are kept for exams or cannot be read.

    `notes` lists what is kept for exams, and `problems` what cannot be read.
    """

    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self.front_matter: dict[str, FrontMatter] = {}
        self.topic_names = topic_names(bank.course)
        self.problems: list[str] = []
        reserved = Reserved(bank)
        offered = reserved.leave_out(bank.taught)
        self.notes = reserved.notes()
        for id in offered:
            try:
                self.front_matter[id] = bank.template(id).front
            except QuizpropError as error:
                self.problems.append(error.message)
        self.topics = {
            topic: list(ids) for topic, ids in groupby(self.front_matter, lambda id: id.partition("/")[0])
        }

    def select(self, topics: Iterable[str], level: int | None) -> list[str]:
        """List the templates of these topics at this level. No topics means all of them."""
        ids = [id for topic in dict.fromkeys(topics) or self.topics for id in self.topics.get(topic, [])]
        return [id for id in ids if level in (None, self.front_matter[id].level)]

    def question(self, id: str, seed: str, use: str = "practice") -> Question:
        """Draw the question that a link stands for.

        Each `use` has questions of its own, so that the solutions of one give none of another away. The seed
        of a quiz's or an exam's question always ends in a number (`question_seed`). This one ends in a word,
        so no link can reach theirs, whatever seeds are typed on either side.
        """
        if id not in self.front_matter:
            raise QuizpropError(gettext("There is no template {id} in this course.", id=repr(id)))
        limits = Limits(self._bank.taught_names)
        return draw(Recipe(self._bank.template(id), f"{seed}/{id}/{use}", limits=limits))


def new_seed() -> str:
    return secrets.token_hex(4)


def question_digest(question: Question) -> str:
    """Hash what is asked, and nothing secret. The order of options makes no difference."""
    asked = [question.text, [(part.prompt, sorted(part.options)) for part in question.parts]]
    figures = {
        name: figure for name, figure in question.figures.items() if f"{FIGURE_SCHEME}{name})" in str(asked)
    }
    content = msgspec.json.encode([question.template, asked, figures])
    return hashlib.blake2b(content, digest_size=12).hexdigest()

"""Drawing a worksheet for each student, on the templates that they most need."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from quizprop.course.roster import Student
from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.papers.codes import MAX_PAPERS, paper_codes
from quizprop.papers.giveaways import Giveaways
from quizprop.papers.key import Key
from quizprop.papers.look import Look
from quizprop.papers.quiz import quiz_paper
from quizprop.papers.reserved import Reserved
from quizprop.questions.bank import Bank

QUESTIONS = 4


def revision_key(
    bank: Bank,
    reserved: Reserved,
    students: Sequence[Student],
    needs: Mapping[str, Sequence[str]],
    secret: str,
) -> Key:
    """Draw the worksheets. `needs` ranks templates by student; the same needs and secret give the same key."""
    if len(students) > MAX_PAPERS:
        raise QuizpropError(f"Worksheets can be made for at most {MAX_PAPERS:,} students.")
    seed = hashlib.sha256(f"{secret}{needs}".encode()).hexdigest()
    giveaways = Giveaways(bank, seed)

    @cache
    def on_offer(id: str) -> list[str]:
        """The template; or if it is gone or kept for exams, the others of its topic."""
        for name in (id, id.partition("/")[0]):
            with suppress(QuizpropError):
                return reserved.leave_out(bank.taught_among(bank.named(name)))
        return []

    papers = []
    for student in students:
        chosen: list[str] = []
        for need in needs[student.id]:
            fitting = (id for id in on_offer(need) if id not in chosen and not giveaways.clashes(id, chosen))
            if len(chosen) < QUESTIONS and (id := next(fitting, "")):
                chosen.append(id)
        if not chosen:
            raise QuizpropError(
                "No template of this term's topics is open to practice.", *reserved.notes()[-1:]
            )
        paper = quiz_paper(bank, reserved, chosen, None, f"{seed}/{student.id}")
        papers.append(replace(paper, student=student.id, name=student.name, aliases=student.aliases))
    # The codes follow from the questions, so that an answered copy never fits a key with other answers.
    codes = paper_codes(seed + "".join(paper.id for paper in papers), 0)
    papers = [replace(paper, id=next(codes)) for paper in papers]
    settings, _ = Look().settings(bank.course.settings_file, "", bank.course)
    settings = replace(settings, title=gettext("Your revision worksheet"), framework=bank.framework.id)
    return Key(seed=seed, settings=settings, papers=papers)

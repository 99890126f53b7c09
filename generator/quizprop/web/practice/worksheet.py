"""A PDF worksheet on given templates, and its solutions. The link holds all that is needed to draw it."""

from collections.abc import Sequence
from contextlib import suppress

from quizprop.errors import QuizpropError
from quizprop.locale import gettext, ngettext
from quizprop.papers.assembly import numbered
from quizprop.papers.codes import paper_codes
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.web.practice.bank import PracticeBank, question_digest

MAX_TEMPLATES = 8


def worksheet_pdf(bank: PracticeBank, ids: Sequence[str], seed: str, solutions: bool) -> bytes:
    from quizprop.render.pages import paper_source, solutions_source
    from quizprop.render.pdf import compile_pdf

    source = solutions_source if solutions else paper_source
    settings = Settings(title=gettext("Your weak spots"), topics=bank.topic_names)
    return compile_pdf(source(worksheet_paper(bank, ids, seed), settings))


def worksheet_paper(bank: PracticeBank, ids: Sequence[str], seed: str) -> Paper:
    """Draw a paper on these templates. If they are few, each is asked twice."""
    if not 1 <= len(ids) <= MAX_TEMPLATES:
        raise QuizpropError(
            ngettext(
                "A worksheet of weak spots covers {count} template.",
                "A worksheet of weak spots covers 1 to {count} templates.",
                MAX_TEMPLATES,
            )
        )
    questions = {}
    for id in ids:
        for turn in range(2 if 2 * len(ids) <= MAX_TEMPLATES else 1):
            with suppress(QuizpropError):  # one broken template should not cost the whole sheet
                question = bank.question(id, f"{seed}-{turn}", "worksheet")
                questions[question_digest(question)] = question
    if not questions:
        raise QuizpropError(gettext("None of these templates can be drawn."))
    return Paper(id=next(paper_codes("".join(questions), 0)), questions=numbered(list(questions.values())))

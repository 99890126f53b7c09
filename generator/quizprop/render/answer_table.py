"""Every paper's answers in one compact table, for markers."""

from collections.abc import Sequence

from quizprop.answers.escaping import literal
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.questions.question import Question
from quizprop.render.document import document, masthead
from quizprop.render.typst_math import string


def answer_table_source(papers: Sequence[Paper], settings: Settings) -> str:
    """The table as Typst source."""
    span = f"Answers of papers {papers[0].id} to {papers[-1].id}"
    rows = (
        f"#answer-row({string(paper.id)}, {string(paper.name)}, "
        f"{''.join(f'{string(_answers(question))},' for question in paper.questions)})"
        for paper in papers
    )
    body = [masthead(settings.title, span), *rows]
    return document(settings, body, footer=f"{settings.title} · {span}", size=8.5)


def answer_table_markdown(papers: Sequence[Paper], settings: Settings) -> str:
    """The table as Markdown."""
    header = ["Paper", "Name", *(str(number + 1) for number in range(len(papers[0].questions)))]
    rows = [header, *([paper.id, paper.name, *map(_answers, paper.questions)] for paper in papers)]
    lines = [f"| {' | '.join(map(literal, row))} |" for row in rows]
    lines.insert(1, "|" + "---|" * len(header))
    return f"# {literal(settings.title)}: answers\n\n" + "\n".join(lines) + "\n"


def _answers(question: Question) -> str:
    return "\u2003".join(
        f"({part.letter})\xa0{'written' if part.rule.needs_marker else part.answer}"
        for part in question.parts
    )

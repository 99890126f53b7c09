"""Typesetting a question, to find text and maths that fail or misprint."""

import re
from collections.abc import Iterator
from itertools import islice

from quizprop.checks.figures import drawn_figures, figure_faults
from quizprop.checks.misprints import misprints
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.questions.bank import Template
from quizprop.questions.figures import FIGURE_LINK
from quizprop.questions.loading import locate
from quizprop.questions.question import Question
from quizprop.render import wording
from quizprop.render.errors import TypesettingError
from quizprop.render.pages import paper_source, solutions_source
from quizprop.render.pdf import compile_pdf
from quizprop.render.spans import SPANS
from quizprop.render.svg import sketch_of
from quizprop.render.typst_text import to_typst

_OTHER_IMAGE = re.compile(r"<img\b|(?<!\\)!\[", re.I)  # as HTML, or as a reference or a wiki link


def typesetting_faults(
    template: Template, question: Question, typeset: set[str], as_pdf: bool
) -> Iterator[str]:
    """Typeset a question, and describe what fails or misprints.

    `typeset` holds the characters that have been in a PDF already, and is added to. `as_pdf` makes one in any case.
    """
    texts = [question.text, wording.worked_solution(question), *prompts_and_options(question)]
    texts += [part.hint for part in question.parts if part.hint]
    texts += [mistake.explanation for part in question.parts for mistake in part.mistakes]
    characters = set("".join(texts))
    if re.search(r"\$\S[^$]*\$|\\[A-Za-z(\[]", question.about):
        yield f"{template.prose_file}: `about` is plain text, and prints LaTeX as it is; type the signs themselves"
    try:
        for text in texts:
            to_typst(text)
            if other := _OTHER_IMAGE.search(SPANS.sub(" ", FIGURE_LINK.sub(" ", text))):
                yield f"{locate(template, other[0])}: {other[0]!r} is printed as it is; write ![description](file)"
            yield from islice(misprints(template, text), 1)
        for figure in drawn_figures(question):
            labels = sketch_of(figure).labels
            characters.update(*(label.text for label in labels))
            yield from figure_faults(template, figure, labels)
        # Only a PDF shows a missing glyph, so any question that brings a new character is made into one.
        if as_pdf or any(not character.isascii() for character in characters - typeset):
            typeset |= characters
            for source in (paper_source, solutions_source):
                compile_pdf(source(Paper(id="", questions=[question]), Settings(title="")))
    except TypesettingError as error:
        yield f"{_locate_culprit(template, error.culprit)}: {error.message}"


def _locate_culprit(template: Template, culprit: str) -> str:
    """Find the template's line for printed text, which may have had values filled in."""
    if culprit not in template.prose + template.code and (start := re.search(r"\D{1,12}", culprit)):
        culprit = start[0]
    return locate(template, culprit)


def prompts_and_options(question: Question) -> Iterator[str]:
    """The Markdown of a question's parts, whatever the order of their options."""
    for part in question.parts:
        yield part.prompt
        yield from sorted(part.options)

"""Typesetting a question, to find text and maths that fail or misprint."""

import re
from collections.abc import Iterator
from itertools import islice

from quizprop.checks.misprints import misprints
from quizprop.errors import QuizpropError
from quizprop.papers.key import Paper, Settings
from quizprop.questions.bank import Template
from quizprop.questions.loading import locate
from quizprop.questions.question import Question
from quizprop.render import wording
from quizprop.render.pages import paper_source, solutions_source
from quizprop.render.pdf import compile_pdf
from quizprop.render.typst_text import to_typst

# What a typesetting error quotes: an unknown command, a missing glyph, an image, the start of a formula.
_CLUES = [r"\\[A-Za-z]+(?= is not)", "(?<=character ').", "(?<=image ')[^']+", r"(?<=\$)[^\d$]{1,12}"]


def typesetting_faults(
    template: Template, question: Question, typeset: set[str], as_pdf: bool
) -> Iterator[str]:
    texts = [question.text, wording.worked_solution(question), *prompts_and_options(question)]
    texts += [part.hint for part in question.parts if part.hint]
    texts += [mistake.explanation for part in question.parts for mistake in part.mistakes]
    characters = set("".join(texts))
    if re.search(r"\$\S[^$]*\$|\\[A-Za-z(\[]", question.about):
        yield f"{template.prose_file}: `about` is plain text, and prints LaTeX as it is; type the signs themselves"
    try:
        for text in texts:
            to_typst(text)
            yield from islice(misprints(template, text), 1)
        # Only a PDF shows a missing glyph, so any question that brings a new character is made into one.
        if as_pdf or any(not character.isascii() for character in characters - typeset):
            typeset |= characters
            for source in (paper_source, solutions_source):
                compile_pdf(source(Paper(id="", questions=[question]), Settings(title="")))
    except QuizpropError as error:
        clues = (clue[0] for pattern in _CLUES if (clue := re.search(pattern, error.message)))
        yield f"{locate(template, next(clues, ''))}: {error.message}"


def prompts_and_options(question: Question) -> Iterator[str]:
    for part in question.parts:
        yield part.prompt
        yield from sorted(part.options)

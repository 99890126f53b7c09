"""A paper and its solutions as Typst source, for the functions of `layouts/paper.typ`."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from quizprop.answers import Array, Choice, Code, Formula, Order, Written
from quizprop.papers.key import Paper, Settings
from quizprop.questions.question import Part, Question
from quizprop.render import answer_sheet, wording
from quizprop.render.height import height_bound, options_across
from quizprop.render.svg import to_svg
from quizprop.render.typst_math import string
from quizprop.render.typst_text import to_typst

_TYPST_PAPER = {"a4": "a4", "letter": "us-letter"}
NORMAL_SIZE, LARGE_SIZE = 10.5, 16
MOST_ROOM = 4.5  # em
_FITS_HALF_A_LINE = 24  # handwritten characters
_SURELY_FITS = 60  # em, of the 65 on a Letter page


def document(
    settings: Settings,
    body: Iterable[str],
    *,
    footer: str,
    code: str = "",
    layout: str = "paper",
    size: float = NORMAL_SIZE,
    watermark: str = "",
) -> str:
    """A whole Typst source. `footer` is plain text."""
    options = (
        f"title: {string(settings.title)}, footer: {string(footer)}, code: {string(code)}, size: {size}pt, "
        f"paper: {string(_TYPST_PAPER[settings.paper])}, watermark: {string(watermark) if watermark else 'none'}"
    )
    source = "\n".join([f"#show: sheet.with({options})", *body])
    return f'#import "/{layout}.typ" as module\n#module.typeset(module, {string(source)})'


def content(markdown: str) -> str:
    return f"[{to_typst(markdown)}]"


def with_figures(question: Question, source: str) -> str:
    """Typst source made from the question's Markdown, after the figures that it places."""
    entries = ", ".join(
        f"{string(name)}: {string(to_svg(figure))}"
        for name, figure in question.figures.items()
        if f"figures.at({string(name)})" in source
    )
    return f"#let figures = ({entries})\n{source}" if entries else source


def question_heading(number: int, question: Question, title: str) -> str:
    points = wording.points(question.points)
    return f"#question-heading({number}, {string(title)}, {string(points)})\n"


def paper_source(paper: Paper, settings: Settings, *, size: float = NORMAL_SIZE, watermark: str = "") -> str:
    def body() -> Iterator[str]:
        summary = wording.paper_summary(paper, settings)
        yield f"#masthead({string(settings.title)}, {string(summary)}, {string(paper.id)})"
        yield f"#name-line({string(paper.name)}, {string(paper.student if paper.student != paper.name else '')})"
        where = answer_sheet.NOTICE if settings.answer_sheet else ""
        if notice := "\n\n".join([settings.instructions, where, wording.marking_rules(paper.parts)]).strip():
            yield f"#notice({content(notice)})"
        section = ""
        for number, question in enumerate(paper.questions, 1):
            title = f"#section({string(question.section)})\n" if question.section not in ("", section) else ""
            section = question.section
            yield question_source(number, question, title, always_measure=size > NORMAL_SIZE)
        if settings.answer_sheet:
            yield f'{answer_sheet.IMPORT}\n#pagebreak(to: "odd")'  # on a leaf of its own, to be handed in
            yield from answer_sheet.sheet_source(
                paper, keyed=False, title=settings.title, zoom=size / NORMAL_SIZE
            )

    footer = " · ".join(filter(None, [settings.title, paper.name]))
    return document(settings, body(), footer=footer, code=paper.id, size=size, watermark=watermark)


def key_sheet_source(paper: Paper, settings: Settings) -> str:
    body = answer_sheet.sheet_source(paper, keyed=True, title=settings.title)
    footer = f"{settings.title} · Key sheet"
    return document(settings, body, footer=footer, code=paper.id, layout="answer_sheet")


def solutions_source(paper: Paper, settings: Settings, *, watermark: str = "") -> str:
    def body() -> Iterator[str]:
        subtitle = " · ".join(filter(None, ["Answers and worked solutions", paper.name]))
        yield f"#masthead({string(settings.title)}, {string(subtitle)}, {string(paper.id)})"
        yield _answer_table(paper)
        for number, question in enumerate(paper.questions, 1):
            yield question_heading(number, question, question.about)
            yield with_figures(question, to_typst(wording.worked_solution(question))) + "\n"
            if mistakes := [_mistake(*mistake) for mistake in wording.common_mistakes(question)]:
                yield with_figures(question, f"#mistakes({', '.join(mistakes)})")

    return document(
        settings, body(), footer=f"{settings.title} · Solutions", code=paper.id, watermark=watermark
    )


def _answer_table(paper: Paper) -> str:
    rows = (
        f'[#strong("{number}")], [{"".join(_keyed(part) for part in question.parts)}]'
        for number, question in enumerate(paper.questions, 1)
    )
    return f"#answer-table({', '.join(rows)})"


def _keyed(part: Part) -> str:
    return f'#keyed("({part.letter})", {content(wording.short_key(part))})'


def _mistake(answers: list[tuple[str, str]], explanation: str) -> str:
    keyed = "".join(
        f'#hint("({letter})")~{to_typst(answer)}#h(0.7em, weak: true)#" "' for letter, answer in answers
    )
    return f"[{keyed}{to_typst(explanation)}]"


def question_source(
    number: int, question: Question, section_title: str = "", always_measure: bool = False
) -> str:
    parts = []
    for is_blank, group in groupby(question.parts, lambda part: part.kind == "code" and not part.prompt):
        if is_blank:
            parts.append(_blanks(list(group)))
        else:
            parts += map(_part, group)
    computed = sum(
        part.kind in ("integer", "number", "array", "shape", "formula") or bool(part.option_values)
        for part in question.parts
    )
    # The least room to work. Asking for more would push questions on and leave pages half empty.
    room = round(min(2 + question.minutes / 3, MOST_ROOM), 1) if computed else 1
    tall = always_measure or height_bound(question, NORMAL_SIZE) + room > _SURELY_FITS
    heading = question_heading(number, question, wording.topic_title(question.topic))
    body = "\n".join([f"{section_title}{heading}{to_typst(question.text)}\n#v(0.95em, weak: true)", *parts])
    return with_figures(question, f"#question({room}em, {str(tall).lower()})[{body}]")


def _blanks(parts: list[Part]) -> str:
    """All of a listing's boxes are alike, so that none hints at the length of its answer."""
    across = 1 if any(len(part.answer) > _FITS_HALF_A_LINE for part in parts) else 2
    boxes = (f'("{part.letter}", "{wording.amount(part.points)}")' for part in parts)
    return f"#blanks({across}, {', '.join(boxes)})"


def _part(part: Part) -> str:
    instruction = part.rule.instruction.replace(" ", "\xa0").replace(",\xa0", ", ")
    hint = f'#" "#hint({string(f"({instruction})")})' if instruction else ""
    prompt = f"[{to_typst(part.prompt)}{hint}]"
    return f'#part("{part.letter}", {prompt}, "{wording.amount(part.points)}", {_answer_space(part)})'


def _answer_space(part: Part) -> str:
    names = answer_sheet.names_argument(part)
    match rule := part.rule:
        case Array():
            rows, columns = _grid(rule)
            width = min(
                5.4 if rule.digits or rule.decimals or names else 3.2, 27 / columns if columns < 7 else 99
            )
            if columns * width <= 17:
                return f"beside: answer-grid({rows}, {columns}, {width}em{names})"
            cell = f"{width}em" if columns < 7 else "1fr"
            return f"below: align(right, answer-grid({rows}, {columns}, {cell}{names}))"
        case Choice():
            return f"below: {_options(rule.options, 'square' if rule.many else 'round')}"
        case Order():
            boxes = f"align(right, answer-grid(1, {len(rule.items)}, 2.3em))"
            return f"below: {{{_options(rule.items, 'none')}; {boxes}}}"
        case Written():
            return f"below: answer-lines({min(2 + len(rule.rubric), 5)})"
        case Formula() | Code():
            return "below: answer-box(100%)"
    return f"beside: answer-box({11 if part.kind == 'shape' else 9}em{names})"


def _grid(rule: Array) -> tuple[int, int]:
    shape = np.shape(rule.value)
    return int(np.prod(shape[:-1])), shape[-1]


def _options(texts: list[str], shape: str) -> str:
    return f'options("{shape}", {options_across(texts)}, {", ".join(map(content, texts))})'

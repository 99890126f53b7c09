"""A paper, its key sheet and its solutions as Typst source, for the functions of `layouts/paper.typ`."""

from collections.abc import Iterator
from itertools import groupby
from typing import assert_never

from quizprop.answers.inputs import Grid, Line, Ordering, Prose, Selection, is_code, names_in, options_in
from quizprop.locale import gettext
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.papers.sheet_plan import plan_sheet
from quizprop.questions.question import Part, Question
from quizprop.render import answer_sheet, wording
from quizprop.render.answer_sheet import Sheet
from quizprop.render.document import (
    NORMAL_SIZE,
    content,
    document,
    masthead,
    question_heading,
    student_fields,
    with_figures,
)
from quizprop.render.height import SHORT_LINE, height_bound, options_across
from quizprop.render.typst_math import string
from quizprop.render.typst_text import to_typst

MOST_ROOM = 4.5  # em, for a student's working
_CHARACTER_EM = 0.75  # the width of a handwritten character
_FITS_HALF_A_LINE = 24  # handwritten characters
_SURELY_FITS = 60  # em, of the 65 on a Letter page


def paper_source(
    paper: Paper,
    settings: Settings,
    *,
    size: float = NORMAL_SIZE,
    watermark: str = "",
    sheet: Sheet | None = None,
) -> str:
    """The paper that a student answers, followed by its answer sheet if it has one.

    Without the sitting's `sheet`, as in a draft, the answer sheet has no QR codes.
    """

    def body() -> Iterator[str]:
        yield masthead(settings.title, wording.paper_summary(paper, settings), paper.id)
        yield f"#name-line({student_fields(paper.name, paper.student)})"
        if notice := _notice(paper, settings):
            yield f"#notice({content(notice)})"
        section = ""
        for number, question in enumerate(paper.questions, 1):
            title = f"#section({string(question.section)})\n" if question.section not in ("", section) else ""
            section = question.section
            yield question_source(
                number, question, title, always_measure=size > NORMAL_SIZE, boxes=not settings.answer_sheet
            )
        if settings.answer_sheet:
            yield f'{answer_sheet.IMPORT}\n#pagebreak(to: "odd")'  # on a leaf of its own, to be handed in
            printed = sheet or Sheet(plan_sheet([paper], settings.paper, large=size > NORMAL_SIZE))
            yield from answer_sheet.sheet_source(paper, printed, keyed=False, title=settings.title)

    footer = " · ".join(filter(None, [settings.title, paper.name]))
    return document(settings, body(), footer=footer, code=paper.id, size=size, watermark=watermark)


def key_sheet_source(paper: Paper, settings: Settings, sheet: Sheet | None = None) -> str:
    """The paper's answer sheet with the keys filled in, for the marker."""
    sheet = sheet or Sheet(plan_sheet([paper], settings.paper))
    body = answer_sheet.sheet_source(paper, sheet, keyed=True, title=settings.title)
    footer = f"{settings.title} · Key sheet"
    return document(settings, body, footer=footer, code=paper.id, layout="answer_sheet")


def solutions_source(paper: Paper, settings: Settings, *, watermark: str = "") -> str:
    """A table of the paper's keys, then each question's worked solution and common mistakes."""

    def body() -> Iterator[str]:
        subtitle = " · ".join(filter(None, [gettext("Answers and worked solutions"), paper.name]))
        yield masthead(settings.title, subtitle, paper.id)
        yield _table_of_keys(paper)
        for number, question in enumerate(paper.questions, 1):
            yield question_heading(number, question.about, wording.points(question.points))
            yield with_figures(question, to_typst(wording.worked_solution(question))) + "\n"
            if mistakes := [_mistake(*mistake) for mistake in wording.common_mistakes(question)]:
                heading = string(gettext("Common mistakes"))
                yield with_figures(question, f"#mistakes({heading}, {', '.join(mistakes)})")

    footer = f"{settings.title} · {gettext('Solutions')}"
    return document(settings, body(), footer=footer, code=paper.id, watermark=watermark)


def question_source(
    number: int, question: Question, section_title: str = "", always_measure: bool = False, boxes: bool = True
) -> str:
    """One question of a paper, with room to work. `boxes` is false if the answers go on a sheet."""
    parts = []
    for is_blank, group in groupby(question.parts, lambda part: is_code(part.rule.input) and not part.prompt):
        if is_blank:
            parts.append(_blanks(list(group), boxes))
        else:
            parts += (_part(part, boxes) for part in group)
    # The least room to work. Asking for more would push questions on and leave pages half empty.
    room = round(min(2 + question.minutes / 3, MOST_ROOM), 1) if any(map(_is_computed, question.parts)) else 1
    if not boxes:  # about half of what the boxes would take
        room += min(sum(map(_is_computed, question.parts)) / 2, MOST_ROOM)
    tall = always_measure or height_bound(question, NORMAL_SIZE) + room > _SURELY_FITS
    heading = question_heading(number, wording.topic_title(question.topic), wording.points(question.points))
    body = "\n".join([f"{section_title}{heading}{to_typst(question.text)}\n#v(0.95em, weak: true)", *parts])
    # Translators: the heading of the space in which a student calculates.
    label = string(gettext("Working"))
    return with_figures(question, f"#question({label}, {room}em, {str(tall).lower()})[{body}]")


def _notice(paper: Paper, settings: Settings) -> str:
    """What a student reads before the first question, as Markdown."""
    paragraphs = [settings.instructions]
    if settings.answer_sheet:
        paragraphs.append(
            gettext("**Write every final answer on the answer sheet at the end.** Only that sheet is marked.")
        )
    paragraphs.append(wording.marking_rules(paper.parts))
    return "\n\n".join(paragraphs).strip()


def _table_of_keys(paper: Paper) -> str:
    rows = (
        f'[#strong("{number}")], [{"".join(map(_labelled_key, question.parts))}]'
        for number, question in enumerate(paper.questions, 1)
    )
    return f"#answer-table({', '.join(rows)})"


def _labelled_key(part: Part) -> str:
    return f'#keyed("({part.letter})", {content(wording.short_key(part))})'


def _mistake(answers: list[tuple[str, str]], explanation: str) -> str:
    labelled = "".join(
        f'#hint("({letter})")~{to_typst(answer)}#h(0.7em, weak: true)#" "' for letter, answer in answers
    )
    return f"[{labelled}{to_typst(explanation)}]"


def _is_computed(part: Part) -> bool:
    """Whether a student needs room to work this part out."""
    input = part.rule.input
    if isinstance(input, Line | Grid):
        return input.characters not in ("code", "text")
    return bool(part.option_values)


def _blanks(parts: list[Part], boxes: bool) -> str:
    """The boxes for a listing's blanks. All are alike, so that none hints at the length of its answer."""
    labels = ", ".join(f'("{part.letter}", "{wording.amount(part.points)}")' for part in parts)
    if not boxes:
        return f"#blank-points({labels})"
    across = 1 if any(len(part.answer) > _FITS_HALF_A_LINE for part in parts) else 2
    return f"#blanks({across}, {labels})"


def _part(part: Part, boxes: bool) -> str:
    instruction = part.rule.instruction.replace(" ", "\xa0").replace(
        ",\xa0", ", "
    )  # it wraps only at a comma
    hint = f'#" "#hint({string(f"({instruction})")})' if instruction else ""
    if not boxes and (names := names_in(part.rule.input)):
        listed = content(f"({', '.join(names)})")
        hint += f'#" "#hint({listed})'
    prompt = f"[{to_typst(part.prompt)}{hint}]"
    space = _answer_space(part) if boxes else _options_alone(part)
    return f'#part("{part.letter}", {prompt}, "{wording.amount(part.points)}", {space})'


def _options_alone(part: Part) -> str:
    """A part's options with nothing to mark, as the argument that places them."""
    options = options_in(part.rule.input)
    return f"below: {_options(options, 'none')}" if options else "beside: []"


def _answer_space(part: Part) -> str:
    """Draw the part's input, as the argument that places it beside or below the prompt."""
    names = _names_argument(part)
    match input := part.rule.input:
        case Line() if input.length <= SHORT_LINE:
            return f"beside: answer-box({round(input.length * _CHARACTER_EM)}em{names})"
        case Line():
            return f"below: answer-box(100%{names})"
        case Grid():
            return _grid(input, names)
        case Selection():
            return f"below: {_options(input.options, 'square' if input.many else 'round')}"
        case Ordering():
            boxes = f"align(right, answer-grid(1, {len(input.options)}, 2.3em))"
            return f"below: {{{_options(input.options, 'none')}; {boxes}}}"
        case Prose():
            return f"below: answer-lines({input.lines})"
    assert_never(input)


def _names_argument(part: Part) -> str:
    """The last argument of a layout function that draws the part's boxes; empty if they have no names."""
    names = "".join(f"{content(name)}," for name in wording.box_names(part))
    return f", names: ({names})" if names else ""


def _grid(grid: Grid, names: str) -> str:
    rows, columns = grid.rows, grid.columns
    if columns >= 7:  # as wide as the page
        return f"below: align(right, answer-grid({rows}, {columns}, 1fr{names}))"
    width = min(3.2 if grid.characters == "digits" and not names else 5.4, 27 / columns)
    cells = f"answer-grid({rows}, {columns}, {width}em{names})"
    return f"beside: {cells}" if columns * width <= 17 else f"below: align(right, {cells})"


def _options(texts: list[str], shape: str) -> str:
    return f'options("{shape}", {options_across(texts)}, {", ".join(map(content, texts))})'

"""A paper, its key sheet and its solutions as Typst source, for the functions of `layouts/paper.typ`."""

from collections.abc import Iterator

from quizprop.locale import gettext
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.papers.sheet_plan import plan_sheet
from quizprop.questions.question import Part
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
from quizprop.render.errors import TypesettingError
from quizprop.render.height import markdown_bound
from quizprop.render.markup import split_title
from quizprop.render.question_block import Style, question_source
from quizprop.render.typst_math import string
from quizprop.render.typst_text import to_typst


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

    style = Style.of(settings, size)

    def body() -> Iterator[str]:
        if style.compact:
            yield "#show: compact"
        yield from _opening(paper, settings)
        for number, (previous, question) in enumerate(
            zip([None, *paper.questions], paper.questions, strict=False), 1
        ):
            yield question_source(
                number, question, style, wording.printed_topic(question, settings), previous
            )
        for_working = gettext("This space is for working.")
        yield f"#spare-room({string(wording.paragraph(gettext('No more questions.'), for_working))}, 1e-3fr)"
        if settings.appendix:
            yield f"{_appendix(settings, style)}\n#spare-room({string(for_working)}, 1e-6fr)"
        if settings.answer_sheet:
            yield f"{answer_sheet.IMPORT}\n#new-leaf({string(for_working)})"
            printed = sheet or Sheet(plan_sheet([paper], settings.paper, large=size > NORMAL_SIZE))
            yield from answer_sheet.sheet_source(paper, printed, keyed=False, settings=settings)

    footer = " · ".join(filter(None, [settings.title, paper.name]))
    return document(settings, body(), footer=footer, code=paper.id, size=style.size, watermark=watermark)


def key_sheet_source(paper: Paper, settings: Settings, sheet: Sheet | None = None) -> str:
    """The paper's answer sheet with the keys filled in, for the marker."""
    sheet = sheet or Sheet(plan_sheet([paper], settings.paper))
    body = answer_sheet.sheet_source(paper, sheet, keyed=True, settings=settings)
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


def _opening(paper: Paper, settings: Settings) -> Iterator[str]:
    """All that stands above the first question."""
    head = masthead(settings.title, wording.paper_summary(paper, settings), paper.id)
    if settings.logo or settings.header:
        logo = content(settings.logo) if settings.logo else "none"
        head = with_figures(settings, f"#letterhead({logo}, {string(settings.header)})[{head}]")
    yield head
    yield f"#name-line({student_fields(paper.name, paper.student)})"
    _check_markdown(settings, "instructions")
    if notice := _notice(paper, settings):
        yield with_figures(settings, f"#notice({content(notice)})")


def _appendix(settings: Settings, style: Style) -> str:
    """The appendix, under its own title if it starts with one."""
    _check_markdown(settings, "appendix")
    title, text = split_title(settings.appendix)
    source = f"#appendix({string(gettext('Appendix'))}, {content(title)}, {content(text)})"
    height = markdown_bound(settings.appendix, settings.figures)
    return with_figures(settings, style.kept_whole(height, source, spare=0.6))


def _check_markdown(settings: Settings, name: str) -> None:
    """Raise, with the place, if the Markdown of this setting cannot be typeset."""
    markdown = getattr(settings, name)
    try:
        to_typst(markdown)
    except TypesettingError as error:
        line = markdown.count("\n", 0, max(markdown.find(error.culprit), 0)) + 1
        file = settings.sources.get(name, "")
        where = file if file and "![" not in file else f"The exam file's {name}"
        raise TypesettingError(f"{where}, line {line}: {error.message}", error.hint) from None


def _notice(paper: Paper, settings: Settings) -> str:
    """What a student reads before the first question, as Markdown."""
    paragraphs = [settings.instructions]
    if settings.appendix:
        paragraphs.append(gettext("An appendix follows the last question."))
    if settings.answer_sheet:
        paragraphs.append(
            gettext("**Write every final answer on the answer sheet at the end.** Only that sheet is marked.")
        )
    paragraphs.append(wording.marking_rules(paper.parts))
    return "\n\n".join(paragraphs).strip()


def _table_of_keys(paper: Paper) -> str:
    rows = (
        f'#key-row("{number}")[{"".join(map(_labelled_key, question.parts))}]'
        for number, question in enumerate(paper.questions, 1)
    )
    return f"#whole-maths[{''.join(rows)}]"


def _labelled_key(part: Part) -> str:
    return f'#keyed("({part.letter})", {content(wording.short_key(part))})'


def _mistake(answers: list[tuple[str, str]], explanation: str) -> str:
    labelled = "".join(
        f'#hint("({letter})")~{to_typst(answer)}#h(0.7em, weak: true)#" "' for letter, answer in answers
    )
    return f"[{labelled}{to_typst(explanation)}]"

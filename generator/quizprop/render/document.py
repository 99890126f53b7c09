"""The Typst source that all our PDFs share: the page, its masthead and question headings. See `layouts/prose.typ`."""

from collections.abc import Iterable

from quizprop.locale import gettext
from quizprop.papers.settings import Settings
from quizprop.questions.question import Question
from quizprop.render.typst_figures import typst_figure
from quizprop.render.typst_math import string
from quizprop.render.typst_text import to_typst

NORMAL_SIZE, LARGE_SIZE = 10.5, 16  # of the type, in points
_TYPST_PAPER = {"a4": "a4", "letter": "us-letter"}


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
    """Make a whole Typst source of the lines of its body. `footer` is plain text, and `code` is the paper's."""
    page_label = gettext("Page {page} of {pages}", page="{page}", pages="{pages}")  # Typst fills these in
    options = (
        f"title: {string(settings.title)}, footer: {string(footer)}, code: {string(code)}, size: {size}pt, "
        f"code-label: {code_label()}, page-label: {string(page_label)}, "
        f"paper: {string(_TYPST_PAPER[settings.paper])}, watermark: {string(watermark) if watermark else 'none'}"
    )
    source = "\n".join([f"#show: sheet.with({options})", *body])
    return f'#import "/{layout}.typ" as module\n#module.typeset(module, {string(source)})'


def masthead(title: str, subtitle: str, code: str = "") -> str:
    """The head of the first page. All three are plain text."""
    return f"#masthead({string(title)}, {string(subtitle)}, {string(code)}, {code_label()})"


def question_heading(number: int, title: str, points: str) -> str:
    """The line above a question. `title` and `points` are plain text."""
    name = gettext("Question {number}", number=number)
    return f"#question-heading({string(name)}, {string(title)}, {string(points)})\n"


def content(markdown: str) -> str:
    """Markdown as an argument of a layout's function."""
    return f"[{to_typst(markdown)}]"


def with_figures(owner: Question | Settings, source: str) -> str:
    """Put the figures that Typst source shows before it. It must be made from the owner's Markdown."""
    entries = ", ".join(
        f"{string(name)}: {typst_figure(figure)}"
        for name, figure in owner.figures.items()
        if f"figures.at({string(name)})" in source
    )
    return f"#let figures = ({entries})\n{source}" if entries else source


def code_label() -> str:
    """The words around a paper's code, as an argument. The layout sets the code itself, in another font."""
    return string(gettext("Paper {code}", code="{code}"))


def student_fields(name: str, student: str) -> str:
    """The labels and texts of the fields for a student's name and id, as two arguments."""
    fields = [(gettext("Name"), name), (gettext("Student ID"), student if student != name else "")]
    return ", ".join(f"({string(label)}, {string(text)})" for label, text in fields)

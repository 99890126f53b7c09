"""A paper and its solutions as Markdown that GitHub renders, maths and figures included."""

import re
from collections.abc import Iterator, Mapping
from string import ascii_uppercase

from quizprop.answers.escaping import literal
from quizprop.answers.inputs import options_in
from quizprop.locale import gettext, message, translated
from quizprop.papers.key import Paper
from quizprop.papers.settings import Settings
from quizprop.questions.figures import FIGURE_LINK, FIGURE_SCHEME, Figure, Picture
from quizprop.questions.question import BLANK, Part, Question
from quizprop.render import emphasis, wording
from quizprop.render.markup import split_title
from quizprop.render.pictures import image_file
from quizprop.render.spans import SPANS

# GitHub reads Markdown before maths, and would eat these. Its $`…`$ form keeps them.
_FRAGILE = re.compile(r"\\[^A-Za-z]|[*<>_\[\n]")


def paper_markdown(paper: Paper, settings: Settings) -> str:
    """The paper as a worksheet to type answers into. `responses/worksheet.py` reads it back."""

    def blocks() -> Iterator[str]:
        yield _link_figures(letterhead_markdown(settings), settings.figures)
        yield f"# {literal(settings.title)}"
        yield f"{gettext('Paper {code}', code=f'`{paper.id}`')} · {wording.paper_summary(paper, settings)}"
        yield f"{_field_label(message('Name'))} {literal(paper.name)}"
        yield _link_figures(settings.instructions, settings.figures)
        yield wording.paragraph(
            gettext("Type each answer after its label."), wording.marking_rules(paper.parts)
        )
        section = ""
        for number, question in enumerate(paper.questions, 1):
            if question.section not in ("", section):
                yield f"# {literal(question.section)}"
            section = question.section
            topic = literal(wording.printed_topic(question, settings))
            yield f"{_question_heading(number, topic)} ({wording.points(question.points)})"
            yield _link_figures(
                question_markdown(question, answer_lines=True), question.figures, f"{paper.id}-{number}"
            )
        if settings.appendix:
            yield "---"  # it ends the last answer
            yield _link_figures(appendix_markdown(settings), settings.figures)

    return _for_github(blocks())


def letterhead_markdown(settings: Settings) -> str:
    """The logo and the header. The header is quoted, so that a line such as "Name:" is not read back as one."""
    header = "  \n".join(f"> {literal(line)}" for line in settings.header.splitlines())
    return "\n\n".join(filter(None, [settings.logo, header]))


def appendix_markdown(settings: Settings) -> str:
    """The appendix under its heading; empty if there is none."""
    title, text = split_title(settings.appendix)
    return f"{_heading(gettext('Appendix'), title)}\n\n{text.strip()}" if settings.appendix else ""


def solutions_markdown(paper: Paper, settings: Settings) -> str:
    """A table of the paper's keys, then each question's solution."""

    def blocks() -> Iterator[str]:
        yield f"# {gettext('{title}: solutions', title=literal(settings.title))}"
        yield " · ".join(
            filter(None, [gettext("Solutions of paper {code}", code=paper.id), literal(paper.name)])
        )
        rows = (
            f"| {number} | {_table_cell(question)} |" for number, question in enumerate(paper.questions, 1)
        )
        yield "\n".join([f"| {gettext('Question')} | {gettext('Answers')} |", "|---|---|", *rows])
        for number, question in enumerate(paper.questions, 1):
            yield _question_heading(number, literal(question.about))
            yield _link_figures(solution_markdown(question), question.figures, f"{paper.id}-{number}")

    return _for_github(blocks())


def figure_files(paper: Paper, settings: Settings, markdown: str) -> dict[str, bytes]:
    """The files that this Markdown links to, and no others: a solution's figure may show the answer."""
    owners = {f"{paper.id}-{number}": question.figures for number, question in enumerate(paper.questions, 1)}
    return {
        path: image_file(figure).data
        for owner, figures in {"": settings.figures, **owners}.items()
        for name, figure in figures.items()
        if f"({(path := _figure_path(owner, name, figure))})" in markdown
    }


def question_markdown(question: Question, answer_lines: bool = False) -> str:
    """A question's text and parts. With `answer_lines`, each part ends in a label to type after."""
    blocks = [_with_blanks(question.text)]
    for part in question.parts:
        blocks += _part(part)
        if answer_lines:
            blocks.append(f"**{_field_label(message('Answer {label}', label=part.label))}** ")
    return "\n\n".join(filter(None, blocks))


def solution_markdown(question: Question) -> str:
    """A question's worked solution and common mistakes."""
    mistakes = [
        f"- {', '.join(f'({letter}) {answer}' for letter, answer in answers)}: {_indented(explanation)}"
        for answers, explanation in wording.common_mistakes(question)
    ]
    listed = f"**{gettext('Common mistakes')}**\n\n" + "\n".join(mistakes) if mistakes else ""
    return "\n\n".join(filter(None, [wording.worked_solution(question), listed]))


def key_line(question: Question) -> str:
    """The keys of a question's parts, on one line."""
    return " · ".join(f"**({part.letter})** {wording.short_key(part)}" for part in question.parts)


def _question_heading(number: int, title: str) -> str:
    return _heading(gettext("Question {number}", number=number), title)


def _heading(name: str, title: str) -> str:
    return f"## {name}: {title}" if title else f"## {name}"


def _field_label(english: str) -> str:
    """Translate a message that a student types after. It is found again by its English, or else by a pencil."""
    label = translated(english)
    return f"{label}:" if label == english else f"{wording.PENCIL} {label}:"


def _with_blanks(markdown: str) -> str:
    return BLANK.sub(r"___(\1)___", markdown)


def _part(part: Part) -> Iterator[str]:
    yield _with_blanks(wording.asking(part, literal(part.rule.instruction), wording.points(part.points)))
    if options := options_in(part.rule.input):
        yield "\n".join(
            f"- **{ascii_uppercase[i]}.** {_indented(option)}" for i, option in enumerate(options)
        )


def _indented(text: str) -> str:
    return ("\n" + text if text.startswith("```") else text).replace("\n", "\n  ")


def _table_cell(question: Question) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", key_line(question))


def _figure_path(owner: str, name: str, figure: Figure) -> str:
    """Where a figure's file is, from its Markdown. All papers share a picture's."""
    if isinstance(figure, Picture):
        return f"figures/{figure.id}.{'jpeg' if figure.format == 'jpeg' else 'png'}"
    return f"figures/{owner}-{re.sub(r'[^A-Za-z0-9_]', '-', name)}.svg"


def _link_figures(markdown: str, figures: Mapping[str, Figure], owner: str = "") -> str:
    """Point each figure's link at its file. `owner` tells one question's files from another's."""

    def linked(link: re.Match[str]) -> str:
        name = link["name"]
        if name not in figures:
            return link[0]
        return link[0].replace(f"{FIGURE_SCHEME}{name}", _figure_path(owner, name, figures[name]))

    return FIGURE_LINK.sub(linked, markdown) if figures else markdown


def _for_github(blocks: Iterator[str]) -> str:
    """Join the blocks, and respell their maths and emphasis for GitHub."""
    portable = (SPANS.sub(_github_math, emphasis.for_other_parsers(block)) for block in blocks if block)
    return "\n\n".join(portable) + "\n"


def _github_math(span: re.Match[str]) -> str:
    if not span["math"]:
        return span[0]
    display = span["display"] or span["square"]
    latex = (display or span["inline"] or span["round"]).strip()
    latex = latex.replace(r"\operatorname", r"\mathrm")  # GitHub bans it
    before, after = span.string[: span.start()].rpartition("\n")[2], span.string[span.end() : span.end() + 1]
    if display and not before.strip() and after in ("", "\n"):
        return "\n".join(["```math", *(before + line.strip() for line in latex.splitlines()), f"{before}```"])
    if display or _FRAGILE.search(latex) or before[-1:] not in ("", " ") or after.isalnum():
        return f"$`{' '.join(latex.split())}`$"
    return f"${latex}$"

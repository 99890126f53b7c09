"""A template's Markdown: filled in by Jinja and split into sections."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import dropwhile, pairwise, tee
from typing import Any

import jinja2
import numpy as np

from quizprop.questions.markdown import template_parser
from quizprop.questions.outline import ProseError, outline, split_sections, stray_heading, text_of
from quizprop.questions.printing import (
    KEEP_EXACT,
    Joined,
    Place,
    Rounded,
    print_argument,
    print_value,
    settle_signs,
    table,
    without_loss,
)
from quizprop.questions.withheld import Environment, Withheld

SECTIONS = ["Parts", "Solution", "Hints", "Mistakes", "True", "False", "Written"]
SECTIONS += ["Exam true", "Exam false", "Exam written"]
SOLVED = {"Solution", "Mistakes"}  # students see these only after they have answered

_TAG = re.compile(r"<<(?P<left>-?)(?P<value>.+?)(?P<right>-?)>>|<%.+?%>|<#.*?#>", re.S)
# While the Markdown is parsed, each value is its position between two marks, and any other tag is _STATEMENT.
_MARK = "\ue004"
_VALUE_MARK = re.compile(rf"{_MARK}(\d+){_MARK}")
_STATEMENT = "\ue005"
_OUTER_STATEMENTS = re.compile(rf"^[ \t]*{_STATEMENT}+[ \t]*\n|^{_STATEMENT}+|{_STATEMENT}+$", re.M)
# What takes one character unless braces follow: a script, a root, or either half of a fraction.
_WANTS_ARGUMENT = re.compile(
    r"(?:(?<!\\)[\^_]|\\sqrt|\\[cdt]?(?:frac|binom)"
    rf"(?:\s*(?:\{{[^{{}}]*\}}|{_MARK}\d+{_MARK}|[a-z\d]))?)\s*$"
)
# Indentation makes no code block here, since a list's items may come from a loop.
_MARKDOWN = template_parser().disable(["code", "table"])


def fill(
    prose: str, filename: str, values: Mapping[str, Any], withheld: Mapping[str, Withheld] | None = None
) -> dict[str, str]:
    """Fill the prose in, and return its sections by title. The question's own text has the title "".

    In all but the solution and the mistakes, the values that are answers give way to `withheld`.
    """
    template = _compile(prose, filename)
    if not withheld:
        return _sections(template.render(values))
    known, public = dict(values), {**values, **withheld}
    for name, value in values.items():
        if isinstance(value, Iterator):  # such as a zip, which the first filling would use up
            known[name], public[name] = tee(value)
    sections = _sections(template.render(known))
    if _asks_after_solving(sections):
        asked = _sections(_compile(_without_solved(prose), filename).render(public))
        if unclear := (asked.keys() ^ sections.keys()) - SOLVED:
            heading = f"## {min(unclear)}"
            raise ProseError(
                f"{heading!r} cannot be told apart from the solution; put it above that", heading
            )
    else:
        asked = _sections(_until_solved(template.generate(public)))
    return asked | {title: text for title, text in sections.items() if title in SOLVED}


def _sections(text: str) -> dict[str, str]:
    sections = {}
    for section in split_sections(settle_signs(text)):
        title, heading = section.title, section.heading
        if heading and (title not in SECTIONS or title in sections):
            known = ", ".join(SECTIONS)
            raise ProseError(f"{heading!r} is unknown or repeated; the sections are {known}", heading)
        sections[title] = text_of(section)
        if title not in SOLVED and (stray := stray_heading(sections[title], SOLVED)):
            raise ProseError(f"{stray!r} would be shown to students; start the section with '## '", stray)
    _refuse_open_fence(sections[title])
    return sections


def _refuse_open_fence(last_section: str) -> None:
    """Refuse a code block that has swallowed the sections below it, and would print them."""
    if "\n## " in last_section and not outline(f"{last_section}\n## end").headings:
        raise ProseError("a code block is never closed", "```")


def _asks_after_solving(titles: Iterable[str]) -> bool:
    """Whether a section that students see before answering stands below one that they do not."""
    return not SOLVED.issuperset(dropwhile(lambda title: title not in SOLVED, titles))


def _until_solved(pieces: Iterable[str]) -> str:
    """Join what Jinja yields, and stop it at the first section that may hold answers."""
    text = ""
    for piece in pieces:
        text += piece
        if "## " in piece and (solved := [one for one in split_sections(text) if one.title in SOLVED]):
            return "\n".join(text.split("\n")[: solved[0].start])
    return text


@lru_cache(maxsize=512)
def _without_solved(prose: str) -> str:
    """The unfilled prose with blank lines for the sections that may hold answers."""
    # A statement that shares a line with a fence or a heading must not hide it.
    bare = _TAG.sub(lambda tag: tag[0] if tag["value"] else "\n" * tag[0].count("\n"), prose)
    lines, sections = prose.split("\n"), list(split_sections(bare))
    cuts = [
        len("\n".join([*lines[: one.start], lines[one.start].partition("## ")[0]])) for one in sections[1:]
    ]
    pieces = (prose[start:end] for start, end in pairwise([0, *cuts, len(prose)]))
    return "".join(
        "\n" * piece.count("\n") if section.title in SOLVED else piece
        for section, piece in zip(sections, pieces, strict=True)
    )


@lru_cache(maxsize=512)
def _compile(prose: str, filename: str) -> jinja2.Template:
    """Compile the prose, sending each `<< value >>` through the printer for the place where it stands."""
    places = _places(prose)

    def route(tag: re.Match[str]) -> str:
        if not tag["value"]:
            return tag[0]
        return f"<<{tag['left']} ({tag['value']})|in_{places.get(tag.start(), 'text')} {tag['right']}>>"

    code = _JINJA.compile(_TAG.sub(route, prose), filename=filename)
    return jinja2.Template.from_code(_JINJA, code, _JINJA.globals)


def _places(prose: str) -> dict[int, str]:
    """By position, the values that stand in "code", in "math", or as a LaTeX command's "argument"."""
    marked = _TAG.sub(lambda tag: f"{_MARK}{tag.start()}{_MARK}" if tag["value"] else _STATEMENT, prose)
    places = {}
    # A statement that begins or ends a line must not hide a fence or a bullet.
    for block in _MARKDOWN.parse(_OUTER_STATEMENTS.sub("", marked)):
        for token in block.children or [block]:
            for value in _VALUE_MARK.finditer(token.content):
                if token.type in ("fence", "code_inline"):
                    places[int(value[1])] = "code"
                elif token.type.startswith("math"):
                    is_argument = _WANTS_ARGUMENT.search(token.content, 0, value.start())
                    places[int(value[1])] = "argument" if is_argument else "math"
    return places


def _rounded(
    context: jinja2.runtime.Context, value: Any, digits: int | None = None, decimals: int | None = None
) -> Rounded:
    """Round a value for print. Where numbers are pinned, a short one keeps all its digits."""
    rounded = Rounded(value, digits, decimals)
    return without_loss(rounded) if context.get(KEEP_EXACT) and not isinstance(value, Withheld) else rounded


_JINJA = Environment("<%", "%>", "<<", ">>", "<#", "#>", undefined=jinja2.StrictUndefined, optimized=False)
_JINJA.globals.update(zip=zip, enumerate=enumerate, len=len, abs=abs)
_PLACES: tuple[Place, ...] = ("text", "math", "code")
_JINJA.filters.update(
    {f"in_{place}": partial(print_value, place=place) for place in _PLACES},
    in_argument=print_argument,
    decimals=jinja2.pass_context(
        lambda context, value, decimals: _rounded(context, value, decimals=decimals)
    ),
    digits=jinja2.pass_context(lambda context, value, digits: _rounded(context, value, digits=digits)),
    join=lambda values, separator=", ": Joined(values, separator),
    column=lambda values: np.reshape(values, (-1, 1)),
    table=table,
)

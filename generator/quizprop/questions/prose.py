"""A template's Markdown: filled in by Jinja, then split into sections and lists."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import tee
from typing import Any, NamedTuple

import jinja2
import numpy as np

from quizprop.questions.printing import (
    Joined,
    Place,
    Rounded,
    print_argument,
    print_value,
    settle_signs,
    table,
)
from quizprop.questions.withheld import Environment, Withheld

SECTIONS = ["Parts", "Solution", "Hints", "Mistakes", "True", "False", "Written"]
SECTIONS += ["Exam true", "Exam false", "Exam written"]
SOLVED = {"Solution", "Mistakes"}  # students see these only after they have answered
_ASKED = set(SECTIONS) - SOLVED

# Maths as LaTeX writes it: \[…\] and \(…\), within one paragraph.
BRACKETED_MATH = (
    r"\\\[(?P<square>(?:\\[^[]|[^\\\n]|\n(?!\n))+?)\\\]|\\\((?P<round>(?:\\[^(]|[^\\\n]|\n(?!\n))+?)\\\)"
)
# The stretches of Markdown that are not plain text.
SPANS = re.compile(
    r"\\[$`\\]"
    r"|(?P<code>(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<math>\$\$(?P<display>.+?)\$\$|\$(?P<inline>(?!\s)(?:\\.|[^$\\\n]|\n(?!\n))+?(?<!\s))\$"
    rf"|{BRACKETED_MATH})",
    re.S,
)
_TAG = re.compile(r"<<(?P<left>-?)(?P<value>.+?)(?P<right>-?)>>|<%.+?%>", re.S)
# What takes one character unless braces follow: a script, a root, or either half of a fraction.
_WANTS_ARGUMENT = re.compile(
    r"(?:(?<!\\)[\^_]|\\sqrt|\\[cdt]?(?:frac|binom)(?:\s*(?:\{[^{}]*\}|x+|\d))?)\s*$"
)
_HEADING = re.compile(r"^```.*?^```|^## +(?P<title>[^\n]+?)[ \t]*$", re.S | re.M)
_BULLET = re.compile(r"^[-*] +", re.M)
_NAMED = re.compile(r"([\w-]+):(?:\s+|$)(.*)", re.S)


class ProseError(ValueError):
    """A fault in a template's Markdown. `near` is text on the line to blame."""

    def __init__(self, message: str, near: str = "") -> None:
        super().__init__(message)
        self.near = near


class Item(NamedTuple):
    text: str
    children: tuple[str, ...]


def fill(
    prose: str, filename: str, values: Mapping[str, Any], withheld: Mapping[str, Withheld] | None = None
) -> dict[str, str]:
    """The sections by title. The question's own text has the title "".

    In all but the solution and the mistakes, the values that are answers give way to `withheld`.
    """
    template = _compile(prose, filename)
    if not withheld:
        return _sections(template.render(values))
    known, public, again = dict(values), {**values, **withheld}, {}
    for name, value in values.items():
        if isinstance(value, Iterator):  # such as a zip, which the first filling would use up
            known[name], public[name], again[name] = tee(value, 3)
    asked = _sections(_until_solved(template.generate(public)))
    sections = _sections(template.render(known))
    if sections.keys() - asked.keys() - SOLVED:  # the solution stands above the parts or hints
        asked = _sections(_compile(_without_solved(prose), filename).render(public | again))
    return asked | {title: text for title, text in sections.items() if title in SOLVED}


def _sections(text: str) -> dict[str, str]:
    text = settle_signs(text)
    sections, title, start = {}, "", 0
    for heading in _HEADING.finditer(text):
        if heading["title"]:
            sections[title] = text[start : heading.start()].strip()
            title, start = heading["title"].capitalize(), heading.end()
            if title not in SECTIONS or title in sections:
                known = ", ".join(SECTIONS)
                raise ProseError(
                    f"{heading[0]!r} is unknown or repeated; the sections are {known}", heading[0]
                )
    sections[title] = text[start:].strip()
    return sections


def _until_solved(pieces: Iterable[str]) -> str:
    """Join what Jinja yields, and stop it at the first section that may hold answers."""
    text = ""
    for piece in pieces:
        text += piece
        if "## " in piece:
            for heading in _HEADING.finditer(f"{text}\n```"):  # a listing may still be open
                if heading["title"] and heading["title"].capitalize() not in _ASKED:
                    return text[: heading.end()]
    return text


def _without_solved(prose: str) -> str:
    """The prose with blank lines for the sections that may hold answers."""
    headings = [heading for heading in _HEADING.finditer(prose) if heading["title"]]
    end = len(prose)
    for heading in reversed(headings):
        start = heading.start()
        if heading["title"].capitalize() in SOLVED:
            prose = prose[:start] + "\n" * prose.count("\n", start, end) + prose[end:]
        end = start
    return prose


@lru_cache(maxsize=1024)
def items(section: str) -> tuple[Item, ...]:
    """A bullet list, each item with the bullets nested below it."""
    stray, *entries = _BULLET.split(section)
    if stray.strip():
        raise ProseError(
            f"expected a list item that starts with '- ': {stray.strip()[:50]!r}", stray.strip()[:30]
        )
    parsed = (_BULLET.split("." + _unindent(entry)) for entry in entries)
    return tuple(
        Item(text[1:].strip(), tuple(_unindent(c).strip() for c in nested)) for text, *nested in parsed
    )


@lru_cache(maxsize=1024)
def named_items(section: str) -> dict[str, Item]:
    """A list of `- name: text` items."""
    found = {}
    for item in items(section):
        name, text = split_name(item.text)
        if name in found:
            raise ProseError(f"{name!r} is listed twice", f"{name}:")
        found[name] = Item(text, item.children)
    return found


def split_list(section: str) -> tuple[str, list[str], str]:
    """The text before a section's bullet list, the list's items, and the paragraphs after it."""
    before, *entries = _BULLET.split(section)
    after = ""
    if entries:
        entries[-1], after = [*re.split(r"\n\s*\n(?=\S)", entries[-1], maxsplit=1), ""][:2]
    return before.strip(), [_unindent(entry).strip() for entry in entries], after


def split_name(text: str) -> tuple[str, str]:
    match = _NAMED.fullmatch(text)
    if not match:
        raise ProseError(f"expected '- name: text', not {text[:50]!r}", text[:30])
    return match[1], match[2]


def _unindent(entry: str) -> str:
    indents = re.findall(r"\n([ \t]+)(?=\S)", entry)
    return entry.replace("\n" + min(indents, key=len), "\n") if indents else entry


@lru_cache(maxsize=512)
def _compile(prose: str, filename: str) -> jinja2.Template:
    """Send each `<< value >>` through the printer for the place where it stands."""
    without_tags = _TAG.sub(lambda tag: "x" * len(tag[0]), prose)
    spans = [span for span in SPANS.finditer(without_tags) if span.lastgroup]

    def route(tag: re.Match[str]) -> str:
        if not tag["value"]:
            return tag[0]
        place = next((span.lastgroup for span in spans if span.start() < tag.start() < span.end()), "text")
        if place == "math" and _WANTS_ARGUMENT.search(without_tags, max(tag.start() - 80, 0), tag.start()):
            place = "argument"
        return f"<<{tag['left']} ({tag['value']})|in_{place} {tag['right']}>>"

    code = _JINJA.compile(_TAG.sub(route, prose), filename=filename)
    return jinja2.Template.from_code(_JINJA, code, _JINJA.globals)


_JINJA = Environment("<%", "%>", "<<", ">>", "<#", "#>", undefined=jinja2.StrictUndefined, optimized=False)
_JINJA.globals.update(zip=zip, enumerate=enumerate, len=len, abs=abs)
_PLACES: tuple[Place, ...] = ("text", "math", "code")
_JINJA.filters.update(
    {f"in_{place}": partial(print_value, place=place) for place in _PLACES},
    in_argument=print_argument,
    decimals=lambda value, decimals: Rounded(value, decimals=decimals),
    digits=lambda value, digits: Rounded(value, digits=digits),
    join=lambda values, separator=", ": Joined(values, separator),
    column=lambda values: np.reshape(values, (-1, 1)),
    table=table,
)

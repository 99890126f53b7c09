"""The sections and lists of a template's Markdown. markdown-it finds them, and their text is kept as written."""

import re
import textwrap
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

_BLOCKS = MarkdownIt("zero").enable(["fence", "heading", "hr", "list"]).disable("inline")
_WORDS = re.compile(r"[^\s#*`~-][^`\n]*")  # from the first character that marks no block
_FENCE_INDENT = re.compile(r"^[ \t]+(?=```|~~~)", re.M)
_NAMED = re.compile(r"([\w-]+):(?:\s+|$)(.*)", re.S)


class ProseError(ValueError):
    """A fault in a template's Markdown. `near` is text on the line to blame."""

    def __init__(self, message: str, near: str = "") -> None:
        super().__init__(message)
        self.near = near

    def line_in(self, text: str) -> int:
        """The number of the line to blame; 1 if it cannot be found."""
        return text.count("\n", 0, max(text.find(self.near), 0)) + 1


class Outline(NamedTuple):
    """The lines, counted from 0, on which blocks start. Only fences may be indented."""

    headings: list[int]  # of the second level
    bullets: list[int]
    paragraphs: list[int]
    fences: list[range]  # all the lines of each


class Item(NamedTuple):
    text: str
    children: tuple[str, ...]


def outline(text: str) -> Outline:
    """Find the text's blocks. Its words and numbers are left out, so that a template's draws share one parse."""
    # A value that is printed inside an indented fence is not itself indented, yet must not end the fence.
    return _parse(_WORDS.sub("x", _FENCE_INDENT.sub("", text) if "```" in text or "~~~" in text else text))


@lru_cache(maxsize=4096)
def _parse(text: str) -> Outline:
    found, lines = Outline([], [], [], []), text.split("\n")
    for token in _BLOCKS.parse(text):
        if not token.map:
            continue
        line = lines[first := token.map[0]]
        if token.type == "fence":
            found.fences.append(range(*token.map))
        elif token.type == "heading_open" and line.startswith("## "):
            found.headings.append(first)
        elif token.type == "list_item_open" and token.level == 1 and line.startswith(("- ", "* ")):
            found.bullets.append(first)
        elif token.type == "paragraph_open" and token.level == 0 and not line.startswith(" "):
            found.paragraphs.append(first)
    return found


class Section(NamedTuple):
    title: str  # capitalized; empty for the text above the first heading
    heading: str  # the line as written
    lines: list[str]  # those below the heading
    start: int  # the heading's line, counted from 0


def split_sections(text: str) -> Iterator[Section]:
    """Split Markdown at its `## ` headings."""
    lines = ["", *text.split("\n")]  # an empty heading for the text at the top
    starts = [0, *(line + 1 for line in outline(text).headings), len(lines)]
    for start, end in pairwise(starts):
        heading = lines[start]
        yield Section(heading[3:].strip().capitalize(), heading, lines[start + 1 : end], max(start - 1, 0))


def text_of(section: Section) -> str:
    """A section's text. A list may be indented as a whole, so indentation that all its lines share is dropped."""
    text = "\n".join(section.lines)
    is_indented_list = re.match(r"\n* +[-*] ", text)
    return (textwrap.dedent(text) if is_indented_list else text).strip()


def stray_heading(text: str, titles: Collection[str]) -> str:
    """The first line outside code that has one of these titles as a heading of another level, if any."""
    lines = text.split("\n")
    headings = [number for number, line in enumerate(lines) if line.startswith("#")]
    meant = [number for number in headings if lines[number].strip("#: ").capitalize() in titles]
    return next((lines[n] for n in meant if not any(n in fence for fence in outline(text).fences)), "")


def split_list(section: str) -> tuple[str, list[str], str]:
    """The text before a section's bullet list, the list's items, and the paragraphs after it."""
    lines, blocks = section.split("\n"), outline(section)
    after = [line for line in blocks.paragraphs if blocks.bullets and line > blocks.bullets[-1]]
    # Tables and figures are printed without indentation, wherever they are placed.
    end = next((line for line in after if not lines[line].startswith(("|", "!["))), len(lines))
    return *_split_at_bullets("\n".join(lines[:end])), "\n".join(lines[end:])


@lru_cache(maxsize=1024)
def items(section: str) -> tuple[Item, ...]:
    """Read a bullet list: each item with the bullets nested below it."""
    stray, entries = _split_at_bullets(section)
    if stray:
        raise ProseError(f"expected a list item that starts with '- ': {stray[:50]!r}", stray[:30])
    # The dot keeps an item's own first line from counting as a bullet.
    split = (_split_at_bullets(f".{entry}") for entry in entries)
    return tuple(Item(text[1:].strip(), tuple(children)) for text, children in split)


@lru_cache(maxsize=1024)
def named_items(section: str) -> dict[str, Item]:
    """Read a list of `- name: text` items."""
    found = {}
    for item in items(section):
        name, text = split_name(item.text)
        if name in found:
            raise ProseError(f"{name!r} is listed twice", f"{name}:")
        found[name] = Item(text, item.children)
    return found


def split_name(text: str) -> tuple[str, str]:
    """Split `name: text`."""
    match = _NAMED.fullmatch(text)
    if not match:
        raise ProseError(f"expected '- name: text', not {text[:50]!r}", text[:30])
    return match[1], match[2]


def _split_at_bullets(text: str) -> tuple[str, list[str]]:
    """The text before the first bullet, and all that stands between each bullet and the next."""
    if "\n" not in text and not text.startswith(("- ", "* ")):
        return text.strip(), []
    lines, blocks = text.split("\n"), outline(text)
    printed_code = {line for fence in blocks.fences if lines[fence.start][0] != " " for line in fence}
    starts = [*blocks.bullets, len(lines)]
    entries = []
    for start, end in pairwise(starts):
        _unindent(lines, [line for line in range(start + 1, end) if line not in printed_code])
        entries.append("\n".join(lines[start:end])[2:].strip())
    return "\n".join(lines[: starts[0]]).strip(), entries


def _unindent(lines: list[str], chosen: list[int]) -> None:
    """Take the least indentation of the chosen lines off each of them. Some may have none at all."""
    indents = [lines[line].removesuffix(lines[line].lstrip()) for line in chosen if lines[line].strip()]
    indent = min(filter(None, indents), key=len, default="")
    for line in chosen:
        lines[line] = lines[line].removeprefix(indent)

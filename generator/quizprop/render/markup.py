"""The one Markdown parser, and the one code highlighter, behind both HTML and PDF."""

import keyword
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from quizprop.questions.markdown import template_parser
from quizprop.questions.question import BLANK
from quizprop.render import emphasis

_CODE = re.compile(
    r"(?P<blank>⟦[a-z]⟧)"
    r"|(?P<comment>#[^⟦]*)"
    r"""|(?P<string>'[^'⟦]*'|"[^"⟦]*"|['"](?=⟦)|(?<=⟧)['"])"""
    r"|(?P<number>(?<![\w.])\d+\.?\d*(?:e-?\d+)?)"
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)"
)


def parser() -> MarkdownIt:
    """Make a parser of templates' Markdown that also reads emphasis in scripts without spaces."""
    markdown = template_parser()
    markdown.inline.ruler.at("emphasis", emphasis.tokenize)
    return markdown


def split_title(markdown: str) -> tuple[str, str]:
    """The `# Title` that a document starts with, if any, and the rest of it."""
    titled = re.fullmatch(r"\s*# +([^\n]+)\n(.*)", markdown, re.S)
    return (titled[1].strip(), titled[2]) if titled else ("", markdown)


def code_tokens(line: str, language: str) -> Iterator[tuple[str, str]]:
    """A line in pieces: (blank, comment, string, number, keyword or "" for the rest; its text)."""
    start = 0
    for match in (_CODE if language == "python" else BLANK).finditer(line):
        if match.start() > start:
            yield "", line[start : match.start()]
        yield match.lastgroup or "blank", match[0]
        start = match.end()
    if start < len(line):
        yield "", line[start:]

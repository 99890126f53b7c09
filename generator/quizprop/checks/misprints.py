"""Text that typesets without an error, but not as its author meant."""

import re
from collections.abc import Iterator

from quizprop.questions.bank import Template
from quizprop.questions.loading import locate, locate_text
from quizprop.render.latex import unbraced_argument
from quizprop.render.markup import parser
from quizprop.render.spans import SPANS

_PARSER = parser()
_NOT_A_NUMBER = re.compile(
    r"(?<![\w\\.-])(?<!float\(['\"])(?:nan|inf)\b|np\.(?:float|int)\d+\(\d| object at 0x"
)
_OTHER_BRACES = re.compile(r"\{\{ *[A-Za-z_][\w.]+ *\}\}|\{\{ +\w +\}\}|\{% ")
_STRAY = re.compile(r"\\[A-Za-z]{2,}|\\\(|\$\S|\$ [^$\n]*[\^_=][^$\n]*\$|[⟦⟧]")
# What Python and Jinja make of "\alpha", "\beta", "\vec", "\frac", "\rho", "\times" and "\nabla".
_EATEN = re.compile(r"[\a\b\v\f\r][a-z]+|\t(?:imes|heta|au|anh|ext|frac|ilde)\b|\nabla\b")


def misprints(template: Template, text: str) -> Iterator[str]:
    """Describe each misprint in a text that this template made, after its file and line."""
    if odd := _NOT_A_NUMBER.search(text):
        yield f"{locate_text(template, text, odd.start())}: {odd[0]!r} is printed, which is not a finite number"
    if braces := _OTHER_BRACES.search(text):
        yield f"{locate(template, braces[0])}: {braces[0]!r} is printed as it is; write << value >>"
    if eaten := _EATEN.search(text):
        where = locate(template, eaten[0][1:])
        yield f"{where}: a string has lost the backslash before {eaten[0][1:]!r}; write it twice"
    if stray := _STRAY.search(plain := SPANS.sub(lambda span: " " * len(span[0]), text)):
        hint = "; for a dollar sign, write \\$" if stray[0].startswith("$") else ""
        yield f"{locate_text(template, plain, stray.start())}: {stray[0]!r} is outside $maths$ or code{hint}"
    for math in (span for span in SPANS.finditer(text) if span["math"]):
        if unbraced := unbraced_argument(math[0]):
            where = locate_text(template, text, text.index(unbraced, math.start()))
            yield f"{where}: LaTeX takes only one character after the command in {unbraced}; add braces"
    if "$$" in text and _prints(text, "$$"):
        where = locate_text(template, text, text.index("$$"))
        yield f"{where}: '$$' is printed as it is; put blank lines around the formula, and none inside it"


def _prints(markdown: str, mark: str) -> bool:
    """Whether the parser leaves this in plain text."""
    inline = (child for token in _PARSER.parse(markdown) for child in token.children or ())
    return any(token.type == "text" and mark in token.content for token in inline)

"""Typed text as source: its quotes straightened, repeats trimmed, and parsed within bounds."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from functools import lru_cache

from quizprop.answers.typed.remarks import TAKES_BACK

_STRAIGHT = {
    **dict.fromkeys(map(ord, "‘’‚‛′´"), "'"),
    **dict.fromkeys(map(ord, "“”„‟″«»"), '"'),
    **dict.fromkeys(map(ord, "−–—‐‑"), "-"),
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), " "),
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    ord("×"): "*",
    ord("÷"): "/",
    ord("\r"): "",
}
_FENCED = re.compile(r"```(?:(?:python|py)?[ \t]*\n)?(.*?)```|`([^`]*)`", re.DOTALL)
_COMMENTED = re.compile(r"""((?:[^#'"\n]|'[^'\n]*'|"[^"\n]*")+)\s#(.*)""")
TOKEN = re.compile(r"\w+|\S")
_LEXEME = re.compile(r"""'[^'"\n]*'|"[^'"\n]*"|[\w.]+|[-+*/<>=!]+|[^ \t]""")


def straighten(text: str) -> str:
    text = text if text.isascii() and "\r" not in text else text.translate(_STRAIGHT)
    if fenced := _FENCED.fullmatch(text.strip()):
        text = textwrap.dedent(fenced[1] or fenced[2] or "")
    # A comment would swallow the rest of the line. One that takes the code back stays, and is looked at.
    commented = "#" in text and _COMMENTED.fullmatch(text.strip())
    return commented[1].strip() if commented and not TAKES_BACK.search(commented[2]) else text.strip()


@lru_cache(maxsize=256)  # the blanks of a listing share its tree, so nobody may change one
def parse(source: str) -> ast.Module | None:
    """The tree of a fragment, which may be indented or end in a colon; None if it is not Python."""
    if source[:1] in (" ", "\t"):
        source = f"if 1:\n{source}"
        tree = parse(source)
        outer = tree.body[0] if tree and len(tree.body) == 1 else None
        return ast.Module(outer.body, []) if isinstance(outer, ast.If) and not outer.orelse else None
    try:
        return syntax_tree(f"{source.rstrip()} pass" if source.rstrip().endswith(":") else source)
    except SyntaxError:
        return None


def syntax_tree(source: str) -> ast.Module:
    """Parse quietly. Every way that can fail is a SyntaxError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (RecursionError, MemoryError):
        raise SyntaxError("it is nested too deeply") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text.replace('"', "'"))


@lru_cache(maxsize=1024)
def lexemes(text: str) -> list[str]:
    """Equal for texts that differ only in spacing and in the style of their quotes."""
    return [f"'{word[1:-1]}'" if len(word) > 1 and word[0] == '"' else word for word in _LEXEME.findall(text)]


def trimmed(text: str, before: list[str], after: list[str]) -> Iterator[str]:
    """The text less whatever it repeats of the tokens `before` and `after` the blank."""
    spans = [match.span() for match in TOKEN.finditer(text)]
    words = tokens(text)
    count = len(words)
    # A minus alone is never a repeat: `-m` after `z - ` is a mistake.
    starts = [
        n for n in range(1, min(count, len(before) + 1)) if words[:n] == before[-n:] and words[:n] != ["-"]
    ]
    ends = [n for n in range(1, min(count, len(after) + 1)) if words[-n:] == after[:n]]
    for start in [*starts[::-1][:2], 0]:
        for end in [*ends[::-1][:2], 0]:
            if 0 < start + end < count:
                yield text[spans[start][0] : spans[count - end - 1][1]]

"""Emphasis in scripts that put no spaces between words.

CommonMark ends `**注意：**` only if a space or punctuation follows. Beside those scripts we drop that rule.
"""

import re

from markdown_it.common.utils import isPunctChar
from markdown_it.rules_inline import StateInline, emphasis

from quizprop.locale.writing_systems import UNSPACED
from quizprop.render.spans import SPANS

# The punctuation, full-width forms and rarer letters that stand in Chinese, Japanese and Korean text.
_CJK_SIGNS = (
    "\u1100-\u11ff\u2e80-\u303f\u3100-\u33ff\ua000-\uabff\ud7b0-\ud7ff\uf900-\ufaff\ufe10-\ufe6f\uff00-\uffef"
)
_UNSPACED = re.compile(f"[{UNSPACED}{_CJK_SIGNS}]")
_EMPHASIS = re.compile(r"(?<![*\\])(\*{1,3})(?![\s*])((?:(?!\n\n).)+?)(?<![\s*\\])\1(?!\*)", re.S)
_TAGS = {"*": "<em>{}</em>", "**": "<strong>{}</strong>", "***": "<em><strong>{}</strong></em>"}


def tokenize(state: StateInline, silent: bool) -> bool:
    """The parser's rule for a run of stars, which may also open or close where `_is_freed`."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    stars = state.src[start : state.pos]
    before, after = state.src[start - 1 : start], state.src[state.pos : min(state.pos + 1, state.posMax)]
    if stars[0] == "*":
        for star in state.delimiters[-len(stars) :]:
            star.open |= _is_freed(stars, after, before)
            star.close |= _is_freed(stars, before, after)
    return True


def for_other_parsers(markdown: str) -> str:
    """The Markdown with HTML tags for the emphasis that only our parser would see."""
    if not _UNSPACED.search(markdown):
        return markdown
    masked = SPANS.sub(lambda span: "$" * len(span[0]), markdown)
    pieces, done = [], 0
    for found in _EMPHASIS.finditer(masked):
        (start, end), stars = found.span(), found[1]
        inside = for_other_parsers(markdown[found.start(2) : found.end(2)])
        before, after = masked[start - 1 : start], masked[end : end + 1]
        freed = _is_freed(stars, inside[0], before) or _is_freed(stars, inside[-1], after)
        pieces += [markdown[done:start], _TAGS[stars].format(inside) if freed else stars + inside + stars]
        done = end
    return "".join([*pieces, markdown[done:]])


def _is_freed(stars: str, inner: str, outer: str) -> bool:
    """Whether stars between punctuation and a letter count, although CommonMark says that they do not."""
    if not inner or not outer.strip() or not isPunctChar(inner) or isPunctChar(outer):
        return False
    if stars == "*" and outer.isascii():  # 2*（3+4）*5 is a product
        return False
    return bool(_UNSPACED.search(inner + outer))

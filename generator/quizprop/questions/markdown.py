"""The Markdown that templates are written in: CommonMark with tables and LaTeX maths."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Maths as LaTeX writes it: \[…\] and \(…\), within one paragraph.
BRACKETED_MATH = (
    r"\\\[(?P<square>(?:\\[^[]|[^\\\n]|\n(?!\n))+?)\\\]|\\\((?P<round>(?:\\[^(]|[^\\\n]|\n(?!\n))+?)\\\)"
)
_BRACKETED_MATH = re.compile(BRACKETED_MATH)


def template_parser() -> MarkdownIt:
    """Make a parser of this Markdown. Raw HTML and links stay text."""
    markdown = (
        MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "autolink", "reference"])
    )
    markdown.block.ruler.before("fence", "bracketed_math", _bracketed_block, {"alt": ["paragraph"]})
    markdown.inline.ruler.before("escape", "bracketed_math", _bracketed_inline)
    return markdown.use(dollarmath_plugin, allow_labels=False, allow_space=False, double_inline=True)


def _bracketed_inline(state: StateInline, silent: bool) -> bool:
    math = _BRACKETED_MATH.match(state.src, state.pos, state.posMax)
    if not math or not (latex := (math["square"] or math["round"]).strip()):
        return False
    if not silent:
        state.push("math_inline_double" if math["square"] else "math_inline", "math", 0).content = latex
    state.pos = math.end()
    return True


def _bracketed_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Displayed maths on lines of its own, one of which might otherwise start a list or underline a heading."""
    if state.is_code_block(first) or not state.src.startswith(
        r"\[", state.bMarks[first] + state.tShift[first]
    ):
        return False
    source = state.getLines(first, end, state.blkIndent, False).lstrip()
    math = _BRACKETED_MATH.match(source)
    if not math or source[math.end() :].partition("\n")[0].strip():
        return False
    if not silent:
        state.push("math_block", "math", 0).content = math["square"]
        state.line = first + math[0].count("\n") + 1
    return True

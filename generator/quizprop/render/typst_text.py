"""Markdown for Typst, as calls to the functions of `layouts/prose.typ`."""

import re
from itertools import zip_longest

from markdown_it.token import Token

from quizprop.questions.figures import FIGURE_SCHEME
from quizprop.render.errors import TypesettingError
from quizprop.render.markup import code_tokens, parser
from quizprop.render.skeleton import STAND_INS, blocks, once_per_skeleton
from quizprop.render.typst_math import string, to_typst_math

_PARSER = parser()
_TAGS = {
    "strong_open": "#strong[",
    "em_open": "#emph[",
    "heading_open": "#subheading[",
    "blockquote_open": "#pad(left: 1em)[",
    "th_open": "[#strong[",
    "th_close": "]],",
    "td_open": "[",
    "td_close": "],",
    "softbreak": '#" "',
    "hardbreak": "#linebreak()",
    "hr": "#line(length: 100%)",
    **dict.fromkeys(
        ["strong_close", "em_close", "heading_close", "blockquote_close", "list_item_close"], "]"
    ),
    **dict.fromkeys(["bullet_list_close", "ordered_list_close"], "\n\n"),
    "table_close": ")\n",
}
# Measuring costs a second layout, so only maths that could overrun the line is fitted to it.
_WIDE_LATEX = 90
_SHORT_LATEX = 40
_MATRIX = re.compile(r"\\begin\{\w?matrix\}(.*?)\\end\{\w?matrix\}", re.S)
_FRACTION = re.compile(r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}")


def convert(markdown: str) -> str:
    """Convert Markdown to Typst markup. Figures are looked up in `figures`, which the caller defines."""
    return _tokens(_PARSER.parse(markdown)).removesuffix("\n\n")


_convert_block = once_per_skeleton(convert)


def to_typst(markdown: str) -> str:
    """Like `convert`, but faster: it remembers single blocks, which recur far more often than whole texts."""
    return "\n\n".join(map(_convert_block, blocks(markdown)))


def _tokens(tokens: list[Token]) -> str:
    return "".join(_token(token, tokens, index) for index, token in enumerate(tokens))


def _token(token: Token, tokens: list[Token], index: int) -> str:
    match token.type:
        case "inline":
            return _tokens(token.children or [])
        case "text" if _is_in_row(tokens, index):
            return ""
        case "text":
            return f"#{string(token.content)}" if token.content else ""
        case "softbreak" if tokens[index - 1].type == "math_inline_double":
            return ""
        case "paragraph_close":
            return "" if token.hidden else "\n\n"
        case "code_inline":
            return f"#mono({string(_breakable(token.content, token.content))})"
        case "fence" | "code_block":
            lines = token.content.rstrip("\n").split("\n")
            return f"#listing({''.join(_code_line(line, token.info.strip()) for line in lines)})\n"
        case "math_inline":
            math = f"${to_typst_math(token.content)}$"
            if "matrix}" in token.content:
                math = f"#tall({math})"
            elif token.content.count("=") == 1 and _width(token.content) <= _SHORT_LATEX:
                math = f"#box({math})"  # a name stays on the line of its value
            return f"#fit-inline[{math}]" if token.content.count("&") > 8 else math
        case "math_block" | "math_inline_double":
            math = f"$ {to_typst_math(token.content.strip())} $"
            return f"#fit({math})" if _could_overrun(token.content) else math
        case "image":
            opening = "" if _is_in_row(tokens, index - 1) else "#pictures("
            return f"{opening}{_figure(token)}{', ' if _is_in_row(tokens, index + 1) else ')'}"
        case "list_item_open":
            return f"#enum.item({int(token.info)})[" if token.info else "#list.item["
        case "table_open":
            header = next(end for end in range(index, len(tokens)) if tokens[end].type == "thead_close")
            return f"#data-table({sum(cell.type == 'th_open' for cell in tokens[index:header])}, "
    return _TAGS.get(token.type, "")


def _figure(image: Token) -> str:
    source = str(image.attrs["src"])
    if not source.startswith(FIGURE_SCHEME):
        raise TypesettingError(f"Cannot show the image {source!r} here.", culprit=source)
    return f"figures.at({string(source.removeprefix(FIGURE_SCHEME))})"


def _is_in_row(tokens: list[Token], index: int) -> bool:
    """Whether this token is a space between two images, which then stand side by side."""
    if not 0 < index < len(tokens) - 1 or tokens[index].type != "text" or tokens[index].content.strip():
        return False
    return tokens[index - 1].type == tokens[index + 1].type == "image"


def _could_overrun(latex: str) -> bool:
    """Whether displayed maths may be wider than the line."""
    # Aligned lines share their columns, so the widest cells add up.
    rows = [line.split("&") for line in latex.split(r"\\")] if "matrix" not in latex else [[latex]]
    return sum(max(map(_width, cells)) for cells in zip_longest(*rows, fillvalue="")) > _WIDE_LATEX


def _width(latex: str) -> int:
    """Estimate maths' width in characters. Of a matrix or a simple fraction only the longest row counts."""
    latex = _MATRIX.sub(lambda matrix: max(matrix[1].split(r"\\"), key=len), latex)
    latex = _FRACTION.sub(lambda fraction: max(fraction.groups(), key=len), latex)
    return len(re.sub(r"\\[a-zA-Z]+|\\,|[{}^_]", "", STAND_INS.sub("0.000", latex)))


def _code_line(line: str, language: str) -> str:
    line = line.expandtabs(4)
    code = line.lstrip(" ")
    pieces = (_code_piece(kind, text, code) for kind, text in code_tokens(code, language))
    return f"({len(line) - len(code)}, [{''.join(pieces)}]),"


def _code_piece(kind: str, text: str, line: str) -> str:
    text = string(text[1] if kind == "blank" else _breakable(text, line))
    return f"#code-{kind}({text})" if kind else f"#{text}"


def _breakable(code: str, line: str) -> str:
    """If the line has a long stretch without spaces, let it wrap anywhere, so that no code is clipped."""
    crowded = re.search(r"\S{50}", STAND_INS.sub("0000", line))
    return re.sub(r"(\D)", "\\1\u200b", code) if crowded else code

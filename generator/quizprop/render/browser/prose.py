"""A question's Markdown for our own pages, with maths that wraps and brackets that need no special font."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from quizprop.answers.inputs import Grid
from quizprop.errors import QuizpropError
from quizprop.locale import gettext
from quizprop.questions.figures import Figure
from quizprop.questions.question import Part
from quizprop.render.html import BROWSER, Style, to_html
from quizprop.render.mathml import for_browsers, parse

_BRACKETS = {("[", "]"): "square", ("(", ")"): "round", ("|", "|"): "bars"}
_RELATIONS = set("=≈≤≥<>→⇒")
_SIGNS = set("+−-")
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:?)]+")  # or a line could start with the stop
_SHORT = 18  # characters that stay on one line


def prose(
    markdown: str, figures: Mapping[str, Figure] | None = None, blank: Callable[[str], str] = BROWSER.blank
) -> Markup:
    """Convert Markdown to HTML. `blank` turns a part's letter into the HTML for its gap in a listing."""
    html = to_html(markdown, figures, Style(math=_maths, blank=blank))
    return Markup(_PUNCTUATED.sub(r'<span class="together">\g<0></span>', html))


def shown_key(part: Part, figures: Mapping[str, Figure] | None = None) -> Markup:
    """Show a part's key as HTML, with a matrix set as a matrix."""
    rule, input = part.rule, part.rule.input
    if isinstance(input, Grid) and len(input.shape) == 2:
        key = _matrix(rule.cells, input.columns)
    else:
        key = rule.shown(part.answer)
    return prose(gettext("e.g. {answer}", answer=key) if rule.is_example else key, figures)


def _matrix(cells: list[str], columns: int) -> str:
    """Set numbers as a matrix in Markdown."""
    rows = [" & ".join(cells[start : start + columns]) for start in range(0, len(cells), columns)]
    body = re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", r" \\ ".join(rows))
    return rf"$\begin{{bmatrix}}{body}\end{{bmatrix}}$"


def _maths(latex: str, display: bool) -> str:
    """Convert LaTeX to MathML that can wrap, with matrices marked for the style sheet to draw their brackets."""
    try:
        tree = for_browsers(parse(latex))
    except QuizpropError:  # one bad formula should not cost the reader the page
        return f"<code>{escape(latex)}</code>"
    for node in tree.iter("mrow"):
        if len(node) == 3 and node[1].tag == "mtable":
            shape = _BRACKETS.get((node[0].text or "", node[2].text or ""))
            node.attrib |= {"class": f"matrix {shape}"} if shape else {}
    row = tree[0] if len(tree) == 1 and tree[0].tag == "mrow" and not tree[0].get("class") else tree
    html = "<wbr>".join(_math_element(piece, display) for piece in _pieces(list(row)))
    return f'<span class="formula">{html}</span>' if display else html


def _pieces(nodes: list[Element]) -> Iterator[list[Element]]:
    """Split a long formula at relations, signs and gaps, since browsers never break a line inside `<math>`."""
    piece: list[Element] = []
    depth = 0
    for node in nodes:
        sign = node.text if node.tag == "mo" else ""
        length = sum(len(text) for earlier in piece for text in earlier.itertext())
        after_operand = bool(piece) and (piece[-1].tag != "mo" or piece[-1].text in (")", "]"))
        if (
            after_operand
            and node.get("form") != "prefix"
            and (
                (sign in _RELATIONS and not depth and length > _SHORT / 3)
                or (sign in _SIGNS and length > _SHORT)
            )
        ):
            yield [*piece]
            piece = [Element("mrow")]  # so that the sign keeps the space around it
        piece.append(node)
        depth += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        is_gap = node.tag == "mspace" and node.get("width") in ("1em", "2em")
        if is_gap or (sign == "," and length > _SHORT):
            yield [*piece, Element("mrow")]
            piece = []
    if piece:
        yield piece


def _math_element(nodes: list[Element], display: bool) -> str:
    math = Element("math", {"displaystyle": "true"} if display else {})
    math.extend(nodes)
    return tostring(math, encoding="unicode")

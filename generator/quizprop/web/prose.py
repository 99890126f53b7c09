"""A question's Markdown for our own pages, with maths that wraps and brackets that need no special font."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from quizprop.answers import Array
from quizprop.answers.numeric import shape_of
from quizprop.errors import QuizpropError
from quizprop.questions.figures import Figure
from quizprop.questions.question import Part
from quizprop.render.html import BROWSER, Style, to_html
from quizprop.render.mathml import for_browsers, parse
from quizprop.render.wording import short_key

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


def shown_key(part: Part) -> Markup:
    """The key of any part but a written one, with a matrix set as a matrix."""
    if isinstance(part.rule, Array) and len(shape_of(part.rule.value)) == 2:
        rows = part.answer[2:-2].replace("], [", r" \\ ").replace(", ", " & ")
        cells = re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", rows)
        return prose("e.g. " * bool(part.rule.accept) + rf"$\begin{{bmatrix}}{cells}\end{{bmatrix}}$")
    return prose(short_key(part))


@lru_cache(maxsize=4096)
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

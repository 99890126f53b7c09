"""Markdown as HTML. Raw HTML in the source stays text."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from markdown_it.token import Token
from msgspec import Struct

from quizprop.questions.figures import FIGURE_SCHEME, Figure, Picture
from quizprop.render.markup import code_tokens, parser
from quizprop.render.mathml import to_mathml
from quizprop.render.pictures import image_file
from quizprop.render.svg import figure_size, to_svg

PIXELS_PER_POINT = 1.5  # a screen is read from further away than paper


def image_tag(figure: Figure, source: str, attributes: str) -> str:
    """An `<img>` that shows a figure from this address."""
    alt = escape(figure.alt, quote=False).replace('"', "&quot;")
    width = round(figure_size(figure)[0] * PIXELS_PER_POINT)
    return f'<img src="{source}" alt="{alt}" width="{width}" {attributes}>'


def _embedded(figure: Figure) -> str:
    """A figure inside the page itself, so that it has no address at which a student could look for it."""
    if isinstance(figure, Picture):
        return image_tag(figure, image_file(figure).data_uri, 'class="picture"')
    return f'<span class="figure" role="img" aria-label="{escape(figure.alt)}">{to_svg(figure)}</span>'


def _labelled_blank(letter: str) -> str:
    return f'<span class="blank">({letter})</span>'


class Style(Struct, frozen=True):
    """How a destination wants its maths, figures and code blanks. Each function returns HTML."""

    math: Callable[[str, bool], str] = to_mathml  # LaTeX, and whether displayed
    figure: Callable[[Figure], str] = _embedded
    blank: Callable[[str], str] = _labelled_blank


BROWSER = Style()


def to_html(markdown: str, figures: Mapping[str, Figure] | None = None, style: Style = BROWSER) -> str:
    """Convert Markdown to HTML. A lone paragraph comes without its `<p>`, so that it can stand in a label or a cell."""
    tokens = _PARSER.parse(markdown)
    tokens = tokens[1:2] if len(tokens) == 3 and tokens[0].type == "paragraph_open" else tokens
    html: str = _PARSER.renderer.render(tokens, _PARSER.options, {"style": style, "figures": figures or {}})
    return html


def _math(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    style: Style = env["style"]
    return style.math(tokens[index].content.strip(), tokens[index].type != "math_inline")


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    style: Style = env["style"]
    name = str(tokens[index].attrs["src"]).removeprefix(FIGURE_SCHEME)
    return style.figure(env["figures"][name]) if name in env["figures"] else escape(tokens[index].content)


def _listing(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    style: Style = env["style"]

    def piece(kind: str, text: str) -> str:
        if kind == "blank":
            return style.blank(text[1])
        return (
            f'<span class="{kind}">{escape(text, quote=False)}</span>' if kind else escape(text, quote=False)
        )

    language, lines = tokens[index].info.strip(), tokens[index].content.rstrip("\n").split("\n")
    code = "\n".join("".join(piece(*token) for token in code_tokens(line, language)) for line in lines)
    return f"<pre><code>{code}</code></pre>\n"


def _cell(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    """Open a table cell. The parser would align it with `style`, which a strict Content-Security-Policy blocks."""
    side = str(tokens[index].attrs.get("style", "")).removeprefix("text-align:")
    return f'<{tokens[index].tag} align="{side}">' if side else f"<{tokens[index].tag}>"


_PARSER = parser()
for _type in ("math_inline", "math_inline_double", "math_block"):
    _PARSER.add_render_rule(_type, _math)
for _type in ("fence", "code_block"):
    _PARSER.add_render_rule(_type, _listing)
for _type in ("th_open", "td_open"):
    _PARSER.add_render_rule(_type, _cell)
_PARSER.add_render_rule("image", _image)

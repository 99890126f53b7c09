"""Maths for Typst: a walk over the MathML. Every symbol is escaped, so none can become Typst code."""

import re
from xml.etree.ElementTree import Element

from quizprop.render.mathml import parse

_ACCENTS = {
    "^": "hat",
    "¯": "macron",
    "―": "overline",
    "~": "tilde",
    "˙": "dot",
    "¨": "dot.double",
    "→": "arrow",
    "←": "arrow.l",
    "ˇ": "caron",
    "˘": "breve",
    "´": "acute",
    "`": "grave",
}
_BRACES = {"⏟": "underbrace", "⏞": "overbrace"}
_VARIANTS = {
    "normal": "upright({})",
    "bold": "bold(upright({}))",
    "bold-italic": "bold({})",
    "monospace": "std.math.mono({})",
    "italic": "italic({})",
    "sans-serif": "sans(upright({}))",
    "fraktur": "frak({})",
    "script": "cal({})",
    "double-struck": "bb({})",
}
_ENCLOSURES = {
    "box": "#box(stroke: 0.5pt, inset: (x: 0.25em), outset: (y: 0.3em), ${}$)",
    "updiagonalstrike": "cancel({})",
    "downdiagonalstrike": "cancel({}, inverted: #true)",
    "horizontalstrike": "cancel({}, angle: #90deg)",
    "updiagonalstrike downdiagonalstrike": "cancel({}, cross: #true)",
}
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt"}
_BAR = re.compile(r"(attach\()?(\\u\{(?:7c|2016)\})")


def string(text: str) -> str:
    """A Typst string literal. It is the only way in which text enters a document."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + escaped.replace("\r", "").replace("\t", "    ") + '"'


def to_typst_math(latex: str) -> str:
    """Convert LaTeX to what stands between Typst's dollar signs."""
    return _walk(parse(latex))


def _walk(node: Element) -> str:
    match node.tag:
        case "mi" | "mo" | "mn" | "mtext":
            token = _token(node)
            return token and _VARIANTS.get(node.get("mathvariant", ""), "{}").format(token)
        case "mspace":
            width = re.fullmatch(r"-?\d*\.?\d+(em|pt|mm|cm|in)", node.get("width", ""))
            return "\\ " if node.get("linebreak") else f"#h({width[0] if width else '0em'})"
        case "mfrac":
            return f"{'mat(delim: #none, ' if node.get('linethickness') == '0' else 'frac('}{_pair(node)})"
        case "msqrt":
            return f"sqrt({_row(node)})"
        case "mroot":
            return f"root({_argument(node[1])}, {_argument(node[0])})"
        case "menclose":
            return _ENCLOSURES.get(node.get("notation", ""), "{}").format(_row(node))
        case "mphantom":
            return f"#hide(${_row(node)}$)"
        case "mtable":
            return _table(node)
        case "mstyle" if node.get("displaystyle"):
            return f"{'display' if node.get('displaystyle') == 'true' else 'inline'}({_row(node)})"
        case tag if tag in _SCRIPTS:
            return _scripts(node)
    fenced = len(node) > 1 and node[0].get("form") == "prefix"
    return f"lr({_row(node)})" if fenced else _row(node)


def _row(node: Element) -> str:
    # Typst keeps a space that stands beside a string, and needs one between any other two tokens.
    row = ""
    open_bars: set[str] = set()
    for token in filter(None, map(_walk, node)):
        if bar := _BAR.match(token):  # bars open and close in turn, which decides the space around them
            open_bars ^= {bar[2]}
            side = "opening" if bar[2] in open_bars else "closing"
            token = f'{bar[1] or ""}class("{side}", {bar[2]}){token[bar.end() :]}'
        row += token if not row or row[-1] == '"' or token[0] == '"' else f" {token}"
    return row or '""'


def _argument(node: Element) -> str:
    return _walk(node) or '""'


def _pair(node: Element) -> str:
    return ("; " if node.get("linethickness") == "0" else ", ").join(map(_argument, node))


def _token(node: Element) -> str:
    """Convert a name, a number, a sign or some text."""
    text = node.text or ""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?|[A-Za-z]|", text) and (node.tag != "mtext" or not text):
        return text
    if text == "\xa0":
        return "space"
    if re.fullmatch(r"[A-Za-z]\w+", text) and node.tag != "mtext":
        return f"op({string(text)}{', limits: #true' if node.tag == 'mo' else ''})"
    if len(text) > 1 or node.tag == "mtext":
        return string(text)
    symbol = f"\\u{{{ord(text):x}}}"
    if size := re.fullmatch(r"\d*\.?\d+em", node.get("minsize", "")):
        return f"stretch({symbol}, size: #{size[0]})"
    return symbol


def _scripts(node: Element) -> str:
    """Convert a node that has an accent, a brace, limits, a subscript or a superscript."""
    base, mark = _argument(node[0]), node[1].text or ""
    if node.tag == "mover" and mark in _ACCENTS:
        return f"{_ACCENTS[mark]}({base})"
    if node.tag == "munder" and mark == "―":
        return f"underline({base})"
    if node.tag in ("mover", "munder") and mark in _BRACES:
        return f"{_BRACES[mark]}({base})"
    if node.tag.startswith(("mover", "munder")):
        base = f"limits({base})"
    places = zip(_SCRIPTS[node.tag], node[1:], strict=True)
    return f"attach({base}, {', '.join(_script(place, script) for place, script in places)})"


def _script(place: str, script: Element) -> str:
    primes = "′″‴".find(script.text or "?") + 1
    return f"tr: primes(#{primes})" if primes else f"{place}: {_argument(script)}"


def _spaced_pair(column: int, cell: str) -> str:
    return f"wide {cell}" if column and column % 2 == 0 else cell


def _table(node: Element) -> str:
    rows = [[_row(cell) for cell in row] for row in node]
    align = node[0][0].get("columnalign") if rows and rows[0] else None
    if align == "right" and node.get("displaystyle"):  # aligned equations
        return " \\ ".join(" & ".join(map(_spaced_pair, range(len(row)), row)) for row in rows)
    cells = "; ".join(", ".join(row) for row in rows)
    align = "left" if align == "left" else "right"
    return f"thin display(mat(delim: #none, align: #{align}, column-gap: #0.9em, {cells})) thin"

"""LaTeX to tidy MathML, which browsers show as it is and `typst_math` translates."""

import html
import re
import unicodedata
from contextlib import suppress
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from quizprop.render.errors import TypesettingError
from quizprop.render.latex import respelled

_VARIANTS = ("bold", "bold-italic", "monospace", "sans-serif", "double-struck", "script", "fraktur")
_CLOSERS = (")", "]", "}", "|", "‖", "⌉", "⌋", "!", "%", "′", "…", "⋯")
_ARITY = {
    "mfrac": 2,
    "mroot": 2,
    "msub": 2,
    "msup": 2,
    "msubsup": 3,
    "mover": 2,
    "munder": 2,
    "munderover": 3,
}
# Anything else, such as `href` or `style`, would let text become more than text.
_ATTRIBUTES = {
    *("accent", "columnalign", "displaystyle", "fence", "form", "linethickness"),
    *("linebreak", "mathvariant", "minsize", "maxsize", "notation", "stretchy", "width"),
}


def parse(latex: str) -> Element:
    """Convert LaTeX to a MathML tree. Raises TypesettingError."""
    source = respelled(latex)
    bare = re.sub(r"\\[\\{}]", "", source)
    try:
        if bare.count("{") != bare.count("}") or bare.count(r"\begin") != bare.count(r"\end"):
            raise ValueError("its braces or environments do not pair up")
        tree = convert_to_element(source)
        _tidy(tree)
    except Exception as error:  # the converter has an exception class for each fault, and leaks others
        culprit = error.culprit if isinstance(error, TypesettingError) else ""
        reason = str(error) or type(error).__name__
        raise TypesettingError(f"Cannot typeset ${latex}$: {reason}.", culprit=culprit or latex) from None
    return tree


def to_mathml(latex: str, display: bool = False) -> str:
    """Convert LaTeX to a `<math>` element for a browser."""
    tree = for_browsers(parse(latex))
    tree.attrib = {"display": "block"} if display else {}
    return tostring(tree, encoding="unicode")


def for_browsers(tree: Element) -> Element:
    """Spell out what TeX and Typst do unasked, and browsers do not."""
    for parent in list(tree.iter()):
        for node in parent:
            _respell(node, parent)
        if parent.tag in ("mrow", "mtd", "mstyle", "msqrt"):
            _space(parent)
    return tree


def _respell(node: Element, parent: Element) -> None:
    """Rewrite a symbol that browsers would set otherwise than TeX."""
    text = node.text or ""
    if node.tag in ("mi", "mn") and node.get("mathvariant") in _VARIANTS:
        variant = node.attrib.pop("mathvariant").replace("bold-", "bold ").upper()
        node.text = "".join(_styled(character, variant) for character in text)
    elif node.tag != "mo":
        return
    elif text == "^" and parent.tag == "mover":  # a caret is too large, and touches its letter
        node.text, node.attrib = "ˆ", {"stretchy": "false"}
    elif text == "|":
        node.attrib |= {"lspace": "0", "rspace": "0"}
    elif text in ("∞", "∂", "∇", "/") or (text in ("max", "min") and parent.tag != "munder"):
        node.tag, node.attrib = "mi", {"mathvariant": "normal"}  # an operator would get space around it


def _space(row: Element) -> None:
    """Mark the signs of negative numbers, and add the thin space beside a function's name."""
    for index in range(len(row) - 1, 0, -1):
        before, node = row[index - 1], row[index]
        seen = next((other for other in reversed(row[:index]) if not _is_space(other)), before)
        if seen.tag == "mo" and seen.text not in _CLOSERS and node.text in ("−", "+"):
            node.set("form", "prefix")  # the sign of x = −2 is no subtraction
        elif (_is_function(before) and not _is_sign(node)) or (_is_function(node) and _is_operand(before)):
            row.insert(index, Element("mspace", width="0.17em"))


def _styled(character: str, variant: str) -> str:
    """The Unicode form of a character in a mathematical style, such as bold. The same one if it has none."""
    name = re.sub(r"^(LATIN|GREEK) (\w+) LETTER", r"\2", unicodedata.name(character, ""))
    for styled in (f"MATHEMATICAL {variant} {name}", f"{variant} {name}"):  # ℝ and ℒ have the shorter names
        with suppress(KeyError):
            return unicodedata.lookup(styled)
    return character


def _is_function(node: Element) -> bool:
    """Whether the node names a function, such as log or log₂."""
    base = node[0] if node.tag in ("msub", "msup", "msubsup") else node
    return base.tag == "mi" and len(base.text or "") > 1


def _is_space(node: Element) -> bool:
    return node.tag == "mspace" or (node.tag == "mtext" and not (node.text or "").strip())


def _is_sign(node: Element) -> bool:
    return node.tag in ("mo", "mspace")


def _is_operand(node: Element) -> bool:
    return not _is_sign(node) or node.text in _CLOSERS


def _tidy(node: Element) -> None:
    """Keep only safe attributes, unescape the text, and refuse what the converter did not understand."""
    node.attrib = {name: value for name, value in node.attrib.items() if name in _ATTRIBUTES}
    node.text = html.unescape(node.text or "")
    if node.tag == "mtext":
        node.text = re.sub(r"\\([_%&#$])", r"\1", node.text)
    command = re.search(r"\\[A-Za-z]+", node.text)
    if command or (node.tag == "mi" and node.text == "&"):
        raise TypesettingError(f"{node.text} is not understood here", culprit=command[0] if command else "")
    if len(node) != _ARITY.get(node.tag, len(node)):
        raise ValueError("a command lacks an argument")
    if node.tag in ("mi", "mo") and len(node):  # as from \mathop{…}
        node.tag, node.attrib = "mrow", {}
    for child in node:
        _tidy(child)
    _join_negations(node)
    _join_grouped_digits(node)


def _join_negations(row: Element) -> None:
    """Make one sign of `\\not=`, which arrives as a slash and then the sign."""
    for slash, sign in list(pairwise(row)):
        if slash.tag == "mpadded" and "".join(slash.itertext()) == "⧸" and sign.text:
            sign.text = unicodedata.normalize("NFC", f"{sign.text}\u0338")
            row.remove(slash)


def _join_grouped_digits(row: Element) -> None:
    """Make one number of `1{,}000`, which arrives as three nodes."""
    for index in range(len(row) - 3, -1, -1):
        before, comma, after = row[index : index + 3] if index + 3 <= len(row) else (row, row, row)
        if before.tag == after.tag == "mn" and len(comma) == 1 and comma[0].text == ",":
            before.text = f"{before.text},{after.text}"
            del row[index + 1 : index + 3]

"""SVG files made fit to typeset. Only Typst ever reads one: browsers get a PNG of it."""

import base64
import math
import re
from xml.etree.ElementTree import Element, fromstring, tostring

from quizprop.errors import QuizpropError, excerpt
from quizprop.questions.pictures.pixels import clean_embedded
from quizprop.questions.pictures.sizes import POINTS, Size, printed_size

MAX_BYTES = 2_000_000
_SVG = "{http://www.w3.org/2000/svg}"
_NOT_DRAWN = ("script", "metadata", "title", "desc", "foreignObject", "namedview")
_LENGTH = re.compile(r" *(\d*\.?\d+(?:e[+-]?\d+)?) *(mm|cm|in|pt|pc|px|) *")
_EMBEDDED = re.compile(r"data:(?:image/(?:png|jpe?g)|img/png);base64,(.*)", re.S)
_AS_PNG = "Export it as PNG instead."


def clean_drawing(source: bytes, room: Size | None) -> tuple[bytes, Size]:
    """The bytes and printed size of an SVG's cleaned copy, which has no scripts and links to no other file."""
    if len(source) > MAX_BYTES:
        raise QuizpropError(f"is larger than an SVG's limit of {MAX_BYTES // 10**6} MB", _AS_PNG)
    try:
        root = fromstring(source)
        if _name(root.tag) != "svg":
            raise ValueError("it is not an SVG drawing")
        if root.tag == "svg":
            root.set("xmlns", _SVG.strip("{}"))  # a browser would forgive its absence in a page
        _clean(root)
        natural = _natural_size(root)
        size = printed_size(natural, room)
        root.attrib.setdefault("viewBox", "0 0 {} {}".format(*(side / POINTS["px"] for side in natural)))
        root.attrib |= {"width": f"{size.width}pt", "height": f"{size.height}pt"}
        return tostring(root, encoding="unicode").encode(), size
    except (ValueError, LookupError, OSError, SyntaxError, RecursionError) as error:
        raise QuizpropError(f"is damaged: {error}", _AS_PNG) from None


def _clean(node: Element) -> None:
    """Take out of an element all that is not drawn, and refuse what would be missing in print."""
    for name, value in list(node.attrib.items()):
        if name.startswith("on") or (_name(name) == "href" and _name(node.tag) == "a"):
            del node.attrib[name]
        elif _name(name) == "href" and not value.startswith("#"):
            node.set(name, _embedded_picture(value))
    for child in list(node):
        _require_printable_text(child, node)
    for child in list(node):
        # draw.io ends its files with a notice for programs that lack this feature.
        is_notice = _name(child.tag) == "switch" and len(child) and _is_feature_test(child[0])
        if _name(child.tag) in _NOT_DRAWN or is_notice:
            node.remove(child)
        else:
            _clean(child)


def _is_feature_test(node: Element) -> bool:
    return _name(node.tag) == "g" and not len(node) and "requiredFeatures" in node.attrib


def _require_printable_text(node: Element, parent: Element) -> None:
    """Refuse words that only a browser or Inkscape can set, unless the file has them in a plain form too."""
    if _name(node.tag) in ("foreignObject", "flowRoot") and (words := _words(node)):
        others = [other for other in parent if other is not node] if _name(parent.tag) == "switch" else []
        if not any(_name(other.tag) == "image" or _words(other) == words for other in others):
            raise QuizpropError(f"has text that would not print ({excerpt(words)})", _AS_PNG)


def _embedded_picture(link: str) -> str:
    """A link that holds its own picture, without a photograph's metadata. Any other link is refused."""
    embedded = _EMBEDDED.fullmatch(link.strip())
    if not embedded:
        raise QuizpropError(
            f"links to {excerpt(link)}, and nothing is fetched",
            "Embed that as PNG or JPEG, or export the whole as PNG.",
        )
    format, data = clean_embedded(base64.b64decode(embedded[1]))
    return f"data:image/{format};base64,{base64.b64encode(data).decode()}"


def _natural_size(root: Element) -> Size:
    lengths = [_LENGTH.fullmatch(root.get(side, "")) for side in Size._fields]
    sides = [float(length[1]) * POINTS[length[2]] for length in lengths if length]
    if len(sides) < 2:
        sides = [float(side) * POINTS["px"] for side in root.get("viewBox", "").replace(",", " ").split()[2:]]
    if len(sides) != 2 or not all(0 < side < math.inf for side in sides):
        raise ValueError("it has neither a width and height nor a viewBox")
    return Size(*sides)


def _words(node: Element) -> str:
    return "".join("".join(node.itertext()).split())


def _name(tag: str) -> str:
    """A tag's or attribute's name without its namespace."""
    return tag.rpartition("}")[2]

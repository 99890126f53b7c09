"""LaTeX as people write it: respelled where the converter would misread it, and searched for missing braces."""

import re

_FENCES = {"b": ("[", "]"), "p": ("(", ")"), "v": ("|", "|")}
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align|split)\}")
_MATRIX = re.compile(r"\\(begin|end)\{([bpv])matrix\}")
_WORD = re.compile(r"\\(?:mathrm|operatorname\*?)\{((?:[A-Za-z]|\\_)(?:[A-Za-z0-9]|\\_)+)\}|\\(arg)(?![a-z])")
_RAISED_THOUSANDS = re.compile(r"(?<![\d.])\d+(?:\{,\}\d+)+(?:\.\d+)?(?=\^)")
_ROW_GAP = re.compile(r"\\\\\[ *-?[\d.]+ *[a-z]{2} *\]")
_BINOMIAL = re.compile(r"(\\[dt]?binom) *(\d)(?=\d)")

_GROUP = r"\{(?:\\.|[^{}\\])*\}"
for _ in range(3):  # braces may nest this much deeper
    _GROUP = rf"\{{(?:\\.|[^{{}}\\]|{_GROUP})*\}}"
_TEXT = re.compile(rf"(\\(?:text(?:bf|it|rm|sf|tt|normal)?|mbox)) *({_GROUP})")
_IN_TEXT = re.compile(r"\$(?P<math>[^$]+)\$|(?P<brace>\\[{}])|(?P<space>\\[ ,;:]|~)|(?P<escape>\\.)|[{}]")

_NUMBER = r"\d+(?:\.\d+|\{,\}\d+)+|\d{2,}|\.\d+"
_LONG = rf"(?:{_NUMBER}|[-−][\d.A-Za-z]+|\()"  # it reads as one thing, and is several characters
_FRACTION = r"\\[cdt]?(?:frac|binom)(?![A-Za-z])"
_UNBRACED = re.compile(
    rf"{_TEXT.pattern}|(?P<found>(?:[\^_]|\\sqrt)\s*{_LONG}"
    rf"|{_FRACTION}\s*(?!\d\d(?!\s*[\d{{]|\.\d)){_LONG}"  # but \frac12 is a half
    rf"|{_FRACTION}\s*(?:{_GROUP}|\\[A-Za-z]+|\d\s|[A-Za-z])\s*{_LONG})|\\."
)


def respelled(latex: str) -> str:
    """The same formula, in spellings that the converter reads as TeX does."""
    source = _TEXT.sub(_flat_text, latex)
    source = _ALIGNED.sub(r"\1{align*}", source).replace("{dcases}", "{cases}")
    source = _MATRIX.sub(_stretched_matrix, _ROW_GAP.sub(r"\\\\", source))
    source = _RAISED_THOUSANDS.sub(r"{\g<0>}", source)
    source = _BINOMIAL.sub(r"\1{\2}", source)
    source = _WORD.sub(lambda word: rf"\text{{{word[1] or word[2]}}}", source)
    return re.sub(r"(?<!\\)%", r"\\%", source)  # nobody means a comment by 5%


def unbraced_argument(latex: str) -> str:
    """The first stretch such as `x^10`, of which TeX would take only one character. Empty if there is none."""
    return next((match["found"] for match in _UNBRACED.finditer(latex) if match["found"]), "")


def _stretched_matrix(match: re.Match[str]) -> str:
    left, right = _FENCES[match[2]]
    return rf"{{\left{left}\begin{{matrix}}" if match[1] == "begin" else rf"\end{{matrix}}\right{right}}}"


def _flat_text(text: re.Match[str]) -> str:
    """Rewrite `\\text{…}` without inner braces or maths: the converter would stop at them, or print them."""
    command, words = text[1], text[2][1:-1]

    def plain(match: re.Match[str]) -> str:
        if outside := match["math"] or match["brace"]:
            return f"}}{outside}{command}{{"
        return " " if match["space"] else match["escape"] or ""

    flat = _IN_TEXT.sub(plain, words)
    return f"{{{command}{{{flat}}}}}" if "{" in flat else f"{command}{{{flat}}}"

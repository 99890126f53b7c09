"""Unicode, LaTeX and Markdown spellings, brought to one plain form."""

import re
import unicodedata

from quizprop.answers.answer import Unreadable
from quizprop.answers.formulas.latex import GREEK
from quizprop.locale import message

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵀᵃ-ᵛʰ-ʸˡ-ˣᶻ]+(?:[.·˙][⁰¹²³⁴-⁹]+(?![⁰¹²³⁴-⁹]))?")
_SUBSCRIPTS = re.compile("[₀-₉ₐ-ₜᵢⱼ]+")
_FRACTION = re.compile(r"(?:(?<!\d)(\d+) ?)?([¼-¾⅐-⅞])")
_RAISED_FRACTION = re.compile("[⁰¹²³⁴-⁹]{1,9}[⁄/][₀-₉]+")
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‒―‐‑ー➖˗", "-"),
        **dict.fromkeys("·⋅∙•∗✱", "*"),
        **dict.fromkeys("✕✖⨯", "×"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("’‘ʼ′٬", "'"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("≃≅≐≒∼", "≈"),
        **dict.fromkeys("⇒⟶⟹➔➜∴", "→"),
        **dict.fromkeys("✓✔☑✅👍🙏🙂😊", " "),
        **dict.fromkeys("٫。។", "."),
        **dict.fromkeys("、،", ","),
        **dict.fromkeys("⟨〈【", "["),
        **dict.fromkeys("⟩〉】", "]"),
        **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
        **{
            "؛": ";",
            "៖": ":",
            "٪": "%",
            "\t": " ",
            "ŷ": "y_hat",
            "\u0302": "_hat",
            "\u0304": "_bar",
            "⊤": "T",
        },
        **{letter: f" {name}" for letter, name in GREEK.items()},
    }
)
_COMMANDS = {
    **dict.fromkeys(["left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "displaystyle"], ""),
    **dict.fromkeys(["!", "(", ")", "[", "]"], ""),
    **dict.fromkeys([",", ";", ":", " ", "quad", "qquad"], " "),
    **dict.fromkeys(["approx", "simeq", "sim"], "≈"),
    **dict.fromkeys(["to", "rightarrow", "Rightarrow", "implies"], "→"),
    **dict.fromkeys(["dots", "ldots", "cdots"], "..."),
    **dict.fromkeys(["lvert", "rvert", "vert"], "|"),
    **{"cdot": "*", "ast": "*", "times": "×", "div": "/", "top": "T", "\\": ";", "varepsilon": " epsilon"},
    **dict.fromkeys(["circ", "degree"], "°"),
    **{"lceil": "⌈", "rceil": "⌉", "lfloor": "⌊", "rfloor": "⌋", "langle": "[", "rangle": "]"},
    **{"ne": "≠", "neq": "≠", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "lt": "<", "gt": ">"},
}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(?:[bpB]?matrix|smallmatrix|array)\}(?:\{[lcr]+\})?")
_ONE_CHARACTER = re.compile(r"\\([dt]?frac) *(\d) *(\d)")
_BARE_ACCENT = re.compile(r"\\(hat|bar) +([A-Za-z])")
_BRACED = re.compile(r"\\([A-Za-z]+)(?:\[(\d+)\])? *\{([^{}]*)\}(?: *\{([^{}]*)\})?|([_^])\{([^{}]*)\}")
_STYLES = re.compile(r"text\w*|math\w+|operatorname|boxed|boldsymbol|bm|vec|mbox")
_WRAPPED = re.compile(r"(\*{1,3}|_{1,2}|\"|')(.+?)\1\.?", re.DOTALL)
_BOLD = re.compile(r"(?:^|(?<=[=:≈] ))\*\*([^*]+)\*\*")
_ORDINARY = re.compile(r"[0-9A-Za-z(\[-][0-9A-Za-z .,;()\[\]+*/^=-]*")
_NORM_BARS = re.compile(r"\|\||[lr]Vert")
_LAYOUT = re.compile(r"[\s_(){}\[\]]")
_SPACES = re.compile(" {2,}")
_LINE_BREAKS = re.compile(" ?\n[\n ]*")
_MAX_BRACES = 12
_MAX_LENGTH = 5000


def plain_spelling(text: str) -> str:
    """Respell text in ASCII digits and operators, without markup or runs of spaces. × stays, for shapes."""
    if "  " not in text and "= *" not in text and _ORDINARY.fullmatch(text):
        return text.rstrip()
    if not text.isascii():
        text = _from_unicode(text)
        if len(text) > _MAX_LENGTH:  # one character can stand for a whole phrase
            raise Unreadable(message("The answer is too long."))
    text = text.translate(_SIGNS).replace("{,}", ",").replace("$", "").replace("`", "")
    if "\\" in text or "{" in text:
        text = _from_latex(text)
    text = _LINE_BREAKS.sub("\n", _SPACES.sub(" ", text)).strip()
    for _ in range(3):
        if (wrapped := _WRAPPED.fullmatch(text)) and wrapped[1] not in wrapped[2]:
            text = wrapped[2].strip()
    # A leading apostrophe is how one tells a spreadsheet that a cell is text.
    return _BOLD.sub(r"\1", text).removeprefix("'")


def _from_unicode(text: str) -> str:
    # These come first because NFKC would turn 10² into 102, and 1½ into 11/2.
    text = text.replace("º", "°").replace("˚", "°")
    text = _RAISED_FRACTION.sub(lambda match: f"({_compatible(match[0])})", text)
    text = _SUPERSCRIPTS.sub(lambda match: f"^({_compatible(re.sub('[·˙]', '.', match[0]))})", text)
    text = _SUBSCRIPTS.sub(lambda match: f"_{_compatible(match[0])} ", text)
    text = _FRACTION.sub(lambda match: f"({match[1]}+{match[2]})" if match[1] else f"({match[2]})", text)
    return re.sub(r"(?![0-9])\d", lambda match: str(int(match[0])), _compatible(text))


def _compatible(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _from_latex(text: str) -> str:
    text = _ENVIRONMENT.sub(lambda match: "[" if match[1] == "begin" else "]", text)
    text = _ONE_CHARACTER.sub(r"\\\1{\2}{\3}", text).replace("&", ", ")
    text = _BARE_ACCENT.sub(r"\\\1{\2}", text)
    for _ in range(_MAX_BRACES):  # from the inside out
        text, before = _BRACED.sub(_unbrace, text), text
        if text == before:
            break
    text = _COMMAND.sub(_spell_command, text)
    return text.replace("^(°)", "°").replace("^°", "°")


def _spell_command(match: re.Match[str]) -> str:
    name = match[1]
    return _COMMANDS.get(name, f" {name}" if name.isalpha() else name)


def _unbrace(match: re.Match[str]) -> str:
    command, degree, first, second, script, scripted = match.groups()
    if script:
        return f"^({scripted})" if script == "^" else f"_{scripted.strip()} "
    if command.endswith("frac"):
        return match[0] if second is None else f"(({first})/({second}))"
    rest = "" if second is None else f"({second})"
    if degree:
        return f"(({first})^(1/{degree})){rest}"
    if command in ("hat", "widehat", "bar"):
        return f" {first}_{command[-3:]}{rest}"
    return f" {first}{rest}" if _STYLES.fullmatch(command) else f"\\{command}({first}){rest}"


def compact(text: str) -> str:
    """Respell plain text so that symbols can be compared: `w_(1)` is `w1`, and `∂L/∂w` is `dL/dw`."""
    return _LAYOUT.sub("", _NORM_BARS.sub("‖", text).replace("partial", "d").replace("∂", "d"))


def compact_maths(maths: str) -> str:
    """Respell printed maths in the same way."""
    return compact(plain_spelling(maths))


def sides_of(maths: str) -> list[str]:
    """Split a printed equation into its sides, each in compact spelling."""
    return list(map(compact_maths, maths.split("=")))

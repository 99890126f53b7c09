"""Finding LaTeX in a TOML string that TOML would read as an escape: `"\\beta"` is a backspace and "eta"."""

import re

_STRING_OR_COMMENT = re.compile(
    r"#[^\n]*|'{3}.*?'{3,5}|'[^'\n]*'" r'|(?P<escaping>"{3}(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*")', re.S
)
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[A-Za-z]+|.)", re.S)
_MATH = re.compile(r"\$\$.+?\$\$|\$[^\s$](?:[^$]*[^\s$])?\$|\\\\\(.+?\\\\\)|\\\\\[.+?\\\\\]", re.S)
# What TOML knows, less a backspace or a form feed before a letter, which nobody means.
_KNOWN = re.compile(r'\\(?:[\\"\sbf]|[tnr][A-Za-z]*|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})')
# After a tab or a line break these letters are no word, so they are LaTeX wherever they stand.
_COMMAND = re.compile(
    r"\\(?:t(?:imes|heta|au|anh|frac|binom|ilde|riangle\w*|ext(?:bf|it|rm|sf|tt|style))"
    r"|r(?:ho|ight\w*|angle|ceil|floor|[vV]ert)|n(?:abla|eq|otin|ewline))"
)
# Elsewhere these may be a line that starts "e.g." or "less than".
_COMMAND_IN_MATH = re.compile(
    r"\\(?:[tr][A-Za-z]+|n(?:[uei]|eg|ot|mid|[lg]eq\w*|less|gtr|sim|cong|exists|parallel|su[bp]set\w*"
    r"|\w+arrow|olimits|onumber|atural))"
)


def eaten_backslash(toml: str) -> re.Match[str] | None:
    """The first backslash, with its command, that is meant to be printed and would not be."""
    for string in _STRING_OR_COMMENT.finditer(toml):
        if string["escaping"]:
            maths = list(_MATH.finditer(toml, *string.span()))
            for escape in _ESCAPE.finditer(toml, *string.span()):
                if not _KNOWN.fullmatch(escape[0]) or _is_command(escape, maths):
                    return escape
    return None


def _is_command(escape: re.Match[str], maths: list[re.Match[str]]) -> bool:
    if _COMMAND.fullmatch(escape[0]) or escape.string.startswith(r"\text{", escape.start()):
        return True
    if not _COMMAND_IN_MATH.fullmatch(escape[0]):
        return False
    math = next((math for math in maths if math.start() < escape.start() < math.end()), None)
    if math is None:
        return False
    # In "$$\nu = 1\n$$" the formula has a line of its own.
    return not (escape.start() == math.start() + 2 and escape[0][1] == "n" and math[0].endswith(r"\n$$"))

"""Keeping our text from the filters that Moodle runs by default.

They turn `(h)` and `f(n)` into emoticons, and addresses and the names of activities into links. All of them
skip a `nolink` span, but only as far as the first `</span>`, and the MathJax filter puts a span around each
formula. So a span of ours holds no other, and ends with its formula.
"""

import re

_MATH = r"\\\((?:(?!\\\))[^<])*\\\)|\$\$[^<]+?\$\$"
_WORDS = rf"(?:[^<\\$]|(?!{_MATH})[\\$])"
# No group stands in here, since Python 3.11 loses track of one inside `++`.
_INLINE = (
    "|".join(rf"<{tag}>{_WORDS}*+</{tag}>" for tag in ("strong", "em", "b", "code", "sup")) + "|<img [^>]*>"
)
_RUN = re.compile(rf"(?P<run>(?:{_WORDS}|{_INLINE})++(?:{_MATH})?|{_MATH})|<[^>]*>")
# The MathJax filter escapes any tag between { and the next }.
_OPEN_BRACE = re.compile(r"\{(?![^<}]*\})")


def unfiltered(html: str) -> str:
    """The same HTML, with each run of text marked to be left alone."""

    def wrapped(match: re.Match[str]) -> str:
        if not match["run"] or match[0].isspace():
            return match[0]
        return f'<span class="nolink">{_OPEN_BRACE.sub("&#123;", match[0])}</span>'

    return _RUN.sub(wrapped, html)

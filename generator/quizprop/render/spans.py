"""Where code and maths stand in Markdown that is to be rewritten in place, which a parser does not tell."""

import re

from quizprop.questions.markdown import BRACKETED_MATH

SPANS = re.compile(
    r"\\[$`\\]"
    r"|(?P<code>(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<math>\$\$(?P<display>.+?)\$\$|\$(?P<inline>(?!\s)(?:\\.|[^$\\\n]|\n(?!\n))+?(?<!\s))\$"
    rf"|{BRACKETED_MATH})",
    re.S,
)

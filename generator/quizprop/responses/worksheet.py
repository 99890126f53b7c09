"""A Markdown worksheet with the answers typed in.

English lines are found by their words. Those in any other language are found by their form, and by the pencil
that `render/markdown.py` puts before a translated label.
"""

import re
from string import ascii_lowercase

from quizprop.render.wording import PENCIL
from quizprop.responses.submission import Submission

_ANSWER = re.compile(
    rf"\s*(?P<bold>\*\*)?(?:Answer\s+|(?P<pencil>{PENCIL})[^:*\d]*)(?P<label>\d{{1,9}}(?a:[a-z]+))(?(pencil)[^:*]*)"
    r"(?:(?P<closed>: ?\*\*|\*\*:?)|:)(?P<rest>.*)",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,3})(?![\s*_])((?:(?!\1).|(?<=\w)\1(?=[\w(-]))+)\1", re.DOTALL)
_PROMPT = re.compile(r"\s*\*\*\(([a-z])\)\*\*\s+\S")
_NEXT_QUESTION = re.compile(r"^(?:# .*\n\s*)?#{2,3} |^-{3,}\s*$", re.MULTILINE)  # perhaps in a new section
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[\w+-]*\s*")
_PAPER = re.compile(r"Paper\s+`([^`\n]+)`", re.IGNORECASE)
_TRANSLATED_PAPER = re.compile(r"^[^`#\n]*`([A-Za-z0-9]+)`[^`\n]* · .* · ", re.MULTILINE)  # then the summary
_NAME = re.compile(rf"^\s*(?:\*\*)?(?:Name|{PENCIL}[^:\n]*):(?:\*\*)?(.*)", re.IGNORECASE | re.MULTILINE)
_CODE_SPAN = re.compile(r"(`+)(?:python\s)?([^`]*)\1")


def read_worksheet(text: str, place: str) -> list[Submission] | None:
    """None if the text has no answer lines. A label that is answered twice gives a second submission."""
    lines = text.split("\n")
    starts = [(number, match) for number, line in enumerate(lines) if (match := _ANSWER.match(line))]
    if not starts:
        return None
    top = "\n".join(lines[: starts[0][0]])
    paper = _found(_PAPER, top) or _found(_TRANSLATED_PAPER, top)
    name = re.sub(r"\\([^\w\s]|_)", r"\1", _found(_NAME, top)).strip(" \t_*\\")
    submissions: list[Submission] = []
    for (start, match), end in zip(starts, [*(number for number, _ in starts[1:]), len(lines)], strict=True):
        label = match["label"].lower()
        if not submissions or label in submissions[-1].answers:
            submissions.append(Submission(place, paper=paper, name=name))
        inside_bold = bool(match["bold"]) and not match["closed"]
        submissions[-1].answers[label] = _answer(
            [match["rest"], *_own_lines(lines[start + 1 : end], label)], inside_bold
        )
    return submissions


def _found(pattern: re.Pattern[str], text: str) -> str:
    return match[1] if (match := pattern.search(text)) else ""


def _own_lines(lines: list[str], label: str) -> list[str]:
    """The lines below a label, up to the next question or the next part's prompt."""
    letter, following = label[-1], int(label.rstrip(ascii_lowercase)) + 1
    # It ends an unclosed listing.
    heading = re.compile(rf"## (?:Question|\D*{following}\D*(?:: .*)? \(.*\d.*\)\s*$)")
    fenced = False
    for number, line in enumerate(lines):
        fenced ^= bool(_FENCE.fullmatch(line))
        is_comment = fenced and line.startswith("#") and not heading.match(line)
        if not is_comment and _NEXT_QUESTION.match("\n".join(lines[number : number + 3])):
            lines = lines[:number]
            break
    # An answer such as `**(b)** He` looks like a prompt, but the prompt of (b) comes after it.
    prompts = {match[1]: number for number, line in enumerate(lines) if (match := _PROMPT.match(line))}
    return lines[: min((number for later, number in prompts.items() if later > letter), default=None)]


def _answer(lines: list[str], inside_bold: bool) -> str:
    """The text without the Markdown that only dresses it."""
    text = "\n".join(line.rstrip() for line in lines if not _FENCE.fullmatch(line)).strip()
    if inside_bold:  # the last stars close the label's, and any others are a power
        text = "".join(text.rsplit("**", 1)).strip()
    elif stressed := _EMPHASIS.fullmatch(text):
        text = stressed[2]
    return match[2].strip() if (match := _CODE_SPAN.fullmatch(text)) else text

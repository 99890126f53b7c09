"""A Markdown worksheet with the answers typed in."""

import re

from quizprop.grading.submission import Submission

_ANSWER = re.compile(
    r"\s*(?P<bold>\*\*)?Answer\s+(?P<label>\d+[a-z]+)(?:(?P<closed>: ?\*\*|\*\*:?)|:)(?P<rest>.*)",
    re.IGNORECASE,
)
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_END = re.compile(r"\s*\*\*\(|#{1,6} |---")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[\w+-]*\s*")
_PAPER = re.compile(r"Paper\s+`([^`\n]+)`", re.IGNORECASE)
_NAME = re.compile(r"^\s*(?:\*\*)?Name:(?:\*\*)?(.*)", re.IGNORECASE | re.MULTILINE)
_CODE_SPAN = re.compile(r"(`+)(?:python\s)?([^`]*)\1")


def read_worksheet(text: str, place: str) -> list[Submission] | None:
    """None if the text has no answer lines. A label that is answered twice gives a second submission."""
    lines = text.split("\n")
    starts = [(number, match) for number, line in enumerate(lines) if (match := _ANSWER.match(line))]
    if not starts:
        return None
    top = "\n".join(lines[: starts[0][0]])
    paper, name = (match[1] if (match := pattern.search(top)) else "" for pattern in (_PAPER, _NAME))
    name = re.sub(r"\\([^\w\s]|_)", r"\1", name).strip(" \t_*\\")
    submissions: list[Submission] = []
    for (start, match), end in zip(starts, [*(number for number, _ in starts[1:]), len(lines)], strict=True):
        label = match["label"].lower()
        if not submissions or label in submissions[-1].answers:
            submissions.append(Submission(place, paper=paper, name=name))
        inside_bold = bool(match["bold"]) and not match["closed"]
        submissions[-1].answers[label] = _answer([match["rest"], *lines[start + 1 : end]], inside_bold)
    return submissions


def _answer(lines: list[str], inside_bold: bool) -> str:
    kept = []
    fenced = False
    for number, line in enumerate(lines):
        if _FENCE.fullmatch(line):
            fenced = not fenced
        elif number and _END.match(line) and not (fenced and line.startswith("#")):
            break
        else:
            kept.append(line.rstrip())
    text = "\n".join(kept).strip()
    if inside_bold:  # the last stars close the label's, and any others are a power
        text = "".join(text.rsplit("**", 1)).strip()
    elif bold := _BOLD.fullmatch(text):
        text = bold[1].strip()
    return match[2].strip() if (match := _CODE_SPAN.fullmatch(text)) else text

"""The student's answer sheet and the marker's key sheet, for the functions of `layouts/answer_sheet.typ`.

A box's place and size follow from `papers.printed.structure` and from which parts name their entries. So they
are the same on every paper of an exam and on its key sheet, and say nothing about the answer.
"""

import re
from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from quizprop.answers import Array, Choice, Order, Written
from quizprop.papers.key import Paper
from quizprop.questions.question import Part, Question
from quizprop.render import wording
from quizprop.render.typst_math import string
from quizprop.render.typst_text import to_typst

IMPORT = '#import "/answer_sheet.typ": *'
NOTICE = "**Copy every final answer to the answer sheet at the end.** Only that sheet is marked."

_COLUMNS = 12
_COLUMN_EM, _LABEL_EM = 3.5, 2.6  # at the normal size of type
_CELL_EM, _LETTER_EM = 4.2, 1.95
_SPANS = {"integer": 3, "number": 3, "shape": 3, "code": 6}
_MOST_ACROSS = 12


def sheet_source(paper: Paper, *, keyed: bool, title: str, zoom: float = 1) -> Iterator[str]:
    """`zoom` is how much larger than normal the type is."""
    student = paper.student if paper.student != paper.name else ""
    texts = ", ".join(map(string, (title, paper.id, paper.name, student)))
    yield f"#sheet-head({str(keyed).lower()}, {texts})[{to_typst(_advice(paper, keyed))}]"
    numbers = {question.slot: number for number, question in enumerate(paper.questions, 1)}
    for question in paper.by_slot:
        yield _question(numbers[question.slot], question, keyed, zoom)
    if keyed:
        yield "#long-keys"


def names_argument(part: Part) -> str:
    """The last argument of a layout function that draws the part's boxes; empty if they have no names."""
    names = "".join(f"[{to_typst(name)}]," for name in wording.box_names(part))
    return f", names: ({names})" if names else ""


def _advice(paper: Paper, keyed: bool) -> str:
    if keyed:
        return "For the marker only. It matches the answer sheet of this paper, box for box."
    advice = (
        "Write one final answer in each box, rounded as the question asks. Fill in the bubbles you choose."
    )
    if [question.slot for question in paper.questions] != list(range(len(paper.questions))):
        advice += " **The rows are not in the order of your paper: find each by its question number.**"
    return advice


def _question(number: int, question: Question, keyed: bool, zoom: float) -> str:
    cells = []
    for line in _lines(question.parts, zoom):
        has_names = str(any(part.entry_names for part, _ in line)).lower()
        cells += [
            f'slot({span}, "{part.label}", {has_names}, {_space(part, keyed, zoom)})' for part, span in line
        ]
        if spare := _COLUMNS - sum(span for _, span in line):
            cells.append(f"gap({spare})")
    return f"#sheet-question({number}, {string(wording.topic_title(question.topic))}, {', '.join(cells)})"


def _lines(parts: list[Part], zoom: float) -> list[list[tuple[Part, int]]]:
    """The parts that stand side by side, each with its width in columns."""
    lines: list[list[tuple[Part, int]]] = []
    for part in parts:
        span = min(ceil(_span(part) * zoom), _COLUMNS)
        if not lines or span + sum(used for _, used in lines[-1]) > _COLUMNS:
            lines.append([])
        lines[-1].append((part, span))
    return lines


def _span(part: Part) -> int:
    """In columns, rounded up to quarters of the row so that the boxes line up."""
    if isinstance(part.rule, Array):
        width = np.shape(part.rule.value)[-1] * _CELL_EM
    elif names := part.entry_names:
        width = len(names) * _CELL_EM
    elif part.options:
        width = len(part.options) * _LETTER_EM
    else:
        return _SPANS.get(part.kind, _COLUMNS)
    return min(3 * ceil((width + _LABEL_EM) / _COLUMN_EM / 3), _COLUMNS)


def _space(part: Part, keyed: bool, zoom: float) -> str:
    label, across, names = string(part.label), int(_MOST_ACROSS / zoom), names_argument(part)
    match rule := part.rule:
        case Choice():
            chosen = "".join(f"{index}," for index in rule.right if keyed)
            return f"bubbles({len(rule.options)}, {str(rule.many).lower()}, ({chosen}))"
        case Order():
            return _cells(label, part.answer.split(", "), across, "2.4em", keyed)
        case Array():
            entries = re.findall(r"[^\[\]\s]+?(?=, |\])", rule.text)
            cells = _cells(label, entries, min(np.shape(rule.value)[-1], across), "5.4em", keyed, names)
            return f"example({cells})" if keyed and rule.accept else cells
        case Written():
            criteria = (f"**{number}.** {text}" for number, text in enumerate(rule.rubric, 1))
            key = "#linebreak()".join(map(to_typst, criteria)) or to_typst(rule.model)
            return f"ruled({label}, {f'[{key}]' if keyed else 'none'})"
    return f"cells({label}, 1, 100%, {_key(part) if keyed else 'none'}{names})"


def _cells(label: str, entries: Sequence[str], across: int, widest: str, keyed: bool, names: str = "") -> str:
    texts = (string(entry.replace("-", "−")) if keyed else "none" for entry in entries)
    return f"cells({label}, {min(across, len(entries))}, {widest}, {', '.join(texts)}{names})"


def _key(part: Part) -> str:
    if part.kind == "code":  # a long line needs places where it may wrap
        code = re.sub(r"(\S{60})(?=\S)", "\\1\u200b", " ".join(part.answer.split()))
        return f"mono({string(code)})"
    return f"[{to_typst(part.rule.shown(part.answer))}]"

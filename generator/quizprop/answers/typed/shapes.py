"""Typed shapes: `(None, 16)`, `60000 x 784`, `32 rows and 10 columns`."""

import re
from collections.abc import Iterator
from typing import Any

from quizprop.answers.answer import Unreadable
from quizprop.answers.typed.arrays import cells_of, splits, unlabelled
from quizprop.answers.typed.entry_labels import in_key_order, with_english_names
from quizprop.answers.typed.harmless import may_follow
from quizprop.answers.typed.numbers import read_bare
from quizprop.answers.typed.remarks import read_among_remarks
from quizprop.answers.typed.style import Style
from quizprop.locale import message

_SIZE = "(?:None|[1-9][0-9]{0,14})"
# Three digits after a bare comma or space may be a group of thousands, which takes the long way.
_PLAIN_SHAPE = re.compile(rf"\(?{_SIZE}(?:(?:, |[, ](?![0-9]{{3}}\b)){_SIZE}){{0,20}},?\)?")
_DIMENSION = re.compile(
    r"(?<=[\d)?]) ?[x×] ?| [x×] |×| by |(?<=none)x|(?<=batch)x|(?<=\b[nbm])x", re.IGNORECASE
)
_ROWS_AND_COLUMNS = re.compile(
    r"(\d[\d,]*) (?:rows?|line)(?:,| x| ×| by| and)? (\d[\d,]*) col(?:umn)?s?", re.IGNORECASE
)
# Nouns that do not say which axis they are.
_COUNTED = re.compile(
    r"(?<=\d) (?!row|col|channel|filter|feature map|batch|dim)[a-z]{3,}s(?=$|[,)]| (?:x|×|by|and) )"
)
_KIND = re.compile(
    r"^(?:an? )?(?:\d-?d )?(?:vector|array|tensor)(?:,| of| with) (?:length|size|shape) ", re.IGNORECASE
)
_AROUND_SHAPE = re.compile(r"^[Aa]n? (?=\d)|^(?:\w{1,12} ?∈ ?)?R\^(?=\()|(?<=[\d)]) (?:matrix|array|tensor)$")
_OPERAND = r"(?:\([\d, ]{1,30}\)|\w{1,12})"
_WORKING = re.compile(
    rf"^(?:{_OPERAND} ?(?:[-+*/]|and|with) ?{_OPERAND}|it|they) (?:is |are )?broadcasts? (?:to|into) "
    r"|^(?:the )?same (?:shape )?as (?!\d)\w+ ?(?:, i\.e\.,?|[,:=]) ",
    re.IGNORECASE,
)
_NESTED = re.compile(r"[(\[][^()\[\]]*, ?[^()\[\], ][^()\[\]]*[)\]] ?, ?\w|\w ?, ?[(\[][^()\[\]]*,")
_BATCH = re.compile(
    r"none|null|[?_*]|batch(?:[_ -]?size)?|bs|[nbm]|-1|(?:n_|num_)?(?:samples|examples)", re.IGNORECASE
)


def _read_plain(text: str) -> list[tuple[Any, ...]]:
    """Read sizes in a usual layout, as most answers are. Empty for other text."""
    if not _PLAIN_SHAPE.fullmatch(text) or (text[0] == "(") != (text[-1] == ")"):
        return []
    typed = text.strip("()").replace(",", " ").split()
    return [tuple([None if size == "None" else int(size) for size in typed])]


def read_shapes(text: str, axes: int, style: Style) -> list[tuple[Any, ...]]:
    """Read text as tuples: the readings with this many axes if any has, and otherwise one other."""
    if plain := _read_plain(text):
        return plain
    text, style = with_english_names(text, style)
    text = _WORKING.sub("", text)
    return read_among_remarks(
        text,
        style,
        lambda core: _read_shape(core, axes, style),
        lambda shape: list(shape) if len(shape) == axes else [],
    )


def _read_shape(text: str, axes: int, style: Style) -> list[tuple[Any, ...]]:
    is_joined = re.search(r"\d ?[-/=] ?\d", text)
    if axes < 3:
        text = _ROWS_AND_COLUMNS.sub(r"\1, \2", text)
    if not style.names:
        text = _COUNTED.sub(lambda noun: "" if may_follow(noun[0], style) else noun[0], text)
    text, places = unlabelled(_KIND.sub("", text), axes, style)
    text = re.sub("(?i)batch size", "batch", _AROUND_SHAPE.sub("", text))
    if not text.strip("()[] ") or text.lower() == "scalar":
        return [()]
    if _NESTED.search(text):
        raise Unreadable(message("The answer has a shape within a shape."))
    spellings = [_DIMENSION.sub(", ", text)]
    if re.search(r", |;", text) or (text[0] in "([" and "," in text):  # (60000, 28x28)
        spellings.append(_DIMENSION.sub("*", text))
    elif "*" in text:  # 31*12*24
        spellings.insert(0, re.sub(r" ?\* ?", ", ", spellings[0]))
    readings = [shape for spelling in dict.fromkeys(spellings) for shape in _read_sizes(spelling)]
    if not readings or (is_joined and len(readings[0]) == 1 < axes):  # 12-15-32 is no subtraction
        raise Unreadable(message("The answer could not be read as a shape."))
    readings = [shape for shape in dict.fromkeys(readings) if len(shape) == axes] or readings[:1]
    return [tuple(in_key_order(list(shape), places)) for shape in readings] if places else readings


def _read_sizes(text: str) -> Iterator[tuple[Any, ...]]:
    for split in splits(text):
        try:
            sizes = [[None] if _BATCH.fullmatch(cell) else _sizes(cell) for cell in cells_of(split)]
        except Unreadable:
            continue
        yield from (tuple(size[choice] for size in sizes) for choice in (0, -1))


def _sizes(cell: str) -> list[Any]:
    return [reading.value for reading in read_bare(cell, Style(exact=True))]

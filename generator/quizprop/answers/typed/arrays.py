"""Typed arrays. Commas and spaces may or may not separate, so each way is tried."""

import math
import re
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import numpy as np

from quizprop.answers.answer import Unreadable
from quizprop.answers.formulas.evaluator import FormulaError, build, run
from quizprop.answers.numeric import entries, shape_of
from quizprop.answers.typed.entry_labels import Places, in_key_order, with_english_names, without_labels
from quizprop.answers.typed.expressions import parse_typed, vocabulary
from quizprop.answers.typed.harmless import is_printed
from quizprop.answers.typed.plain import PLAIN, read_decimal
from quizprop.answers.typed.remarks import read_among_remarks
from quizprop.answers.typed.roles import without_leading_noun, without_printing
from quizprop.answers.typed.single_value import read_value
from quizprop.answers.typed.style import Style
from quizprop.answers.typed.wording import final_value, split_outside_brackets, without_nouns
from quizprop.locale import message

MAX_DEPTH = 8
MAX_PIECES = 350  # separators and brackets
MAX_WORKING = 1000  # characters in entries that are not plain numbers
_SPACE = r"(?<![-+*/^×x√,]) (?![*/^×x%]|[-+] )"  # `1 -2` is two entries and `1 - 2` is one
_ROWS = re.compile(r",?[;\n]+|(?<=\]),? ?(?=\[)")
_SEPARATORS = [
    re.compile(source)
    for source in (
        r",(?!0[0-9])",  # no entry starts with 00, so 60,000,784 is two
        r", ",  # 1,5, 2,5
        rf",? (?<=, )|{_SPACE}",  # 1,5 2,5
        rf", ?|{_SPACE}",  # 1,2 3,4
        r"(?!)",  # 1,5; 2,5
    )
]
_NUMERAL = re.compile(r"(-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?)")
_FIRST, _LAST = itemgetter(0), itemgetter(-1)
_WRAPPER = re.compile(
    r"(?:(?:np|numpy|tf|torch|jnp)\.)?(?:array|tensor|constant|matrix|size|tensorshape|shape) ?(?=[(\[])",
    re.I,
)
_NONE_OF = re.compile(
    r"\b(?:none|zero)(?= (?:of|in|from|for) [a-z]+ \d)|\bno(?= (?:true|false) (?:pos|neg))", re.IGNORECASE
)
_SLASHED = re.compile(r"-?[\d.]+%?(?:(?: / -?[\d.]+%?)+|(?:/-?[\d.]+%?){2,})")
_PARTICIPLE_ASIDE = re.compile(r"(?<=\d) \(([a-z]+ed|kept)\)")
_ALL_ALIKE = re.compile(
    r"(?:they are |they're )?(?:both|all)(?: of them| \w+s)?(?: are| is| equal| =)? (-?[\d.]*\d|zero(?:e?s)?)\.?"
    r"|(-?[\d.]*\d|zero) (?:for )?(?:both|all|everywhere)",
    re.IGNORECASE,
)
_ENTRY_END = re.compile(r",? and |, |[;\n]")
_WORKED = re.compile(
    r" ?-?(?:(?:ln|log|exp|sqrt|tanh|sigma|sin|cos|max|relu) ?\(|(?:ln |e\^|√)?\(*-?[\d.]+\)* ?[-+*/×x^=≈])",
    re.IGNORECASE,
)
_BITS = re.compile(r"[(\[]?([01]+(?:[ ;\n]+[01]{2,})*)[)\]]?")
_TRANSPOSED = re.compile(r"(?<=[)\]]) ?(?:\^ ?\(? ?T\)?|\.?T|')$", re.IGNORECASE)
_SCALED = re.compile(r"([^\[\],;\n]{0,40}?) ?[*×]? ?(\[.*\])(?: ?([*/×][^\[\],;\n]+))?", re.DOTALL)
_FUNCTION_SPACE = re.compile(r"\b(ln|log|exp|sqrt|tanh) (?=[\d.(])")


def read_arrays(text: str, shape: tuple[int, ...], style: Style) -> list[Any]:
    """Read text as nested lists: the readings that have `shape` if any does, and otherwise one other."""
    if plain := _read_plain(text, shape, style.exact):
        return plain
    lines = [line.strip() for line in text.splitlines()]
    if len(lines) > 1 and all(line.startswith(("- ", "* ")) for line in lines):  # a list, or minus signs
        listed = _read(";".join(line[2:] for line in lines), shape, style)
        return listed + _read(text, shape, style) if "- -" not in text and "* " not in text else listed
    return _read(text, shape, style)


def _read_plain(text: str, shape: tuple[int, ...], exact: bool) -> list[Any]:
    """Read the right count of plain numbers in a usual layout, as most answers are. Empty for others."""
    pieces = _NUMERAL.split(text.replace("−", "-"))
    numerals = pieces[1::2]
    if len(numerals) != math.prod(shape) or not numerals or "0".join(pieces[::2]) not in _layouts(shape):
        return []
    if exact:
        return [] if "." in text else [_folded(list(map(int, numerals)), shape)]
    values = list(map(read_decimal, numerals))
    likeliest, other = list(map(_FIRST, values)), list(map(_LAST, values))
    return [_folded(likeliest, shape)] + ([_folded(other, shape)] if other != likeliest else [])


def _folded(flat: list[Any], shape: tuple[int, ...]) -> list[Any]:
    """Nest a flat list, row after row."""
    for width in shape[:0:-1]:
        flat = [flat[start : start + width] for start in range(0, len(flat), width)]
    return flat


def _read(text: str, shape: tuple[int, ...], style: Style) -> list[Any]:
    text, style = with_english_names(without_printing(text), style)
    return read_among_remarks(
        text,
        style,
        lambda core: _read_array(core, shape, style),
        lambda reading: entries(reading) if shape_of(reading) == shape else [],
    )


def _read_array(text: str, shape: tuple[int, ...], style: Style) -> list[Any]:
    text, places = unlabelled(text, math.prod(shape), style)
    readings = _read_entries(_spaced_out(text, shape), shape, style)
    if not places:
        return readings
    return [_folded(in_key_order(entries(reading), places), shape) for reading in readings]


def _spaced_out(text: str, shape: tuple[int, ...]) -> str:
    """Respell `00100` with an entry for each digit. Other digits that run together are unreadable."""
    count = math.prod(shape)
    if count > 1 and (bits := _BITS.fullmatch(text)):
        rows = re.findall("[01]+", bits[1])
        is_regular = len(rows) == 1 or len(shape) == 1 or {len(row) for row in rows} == {shape[-1]}
        if is_regular and len(digits := "".join(rows)) == count:
            return ", ".join(digits)
    if count > 2 and re.fullmatch(rf"\[?\d{{{count}}}\]?", text):
        raise Unreadable(message("The answer does not separate its entries."))
    return text


def _read_entries(text: str, shape: tuple[int, ...], style: Style) -> list[Any]:
    """Read entries that have no labels, under each way of separating them."""
    text, transposed = _TRANSPOSED.subn("", text)
    if style.allow and (computed := _computed(text, style)):
        return computed
    cells = _Cells(style)
    if (scaled := _SCALED.fullmatch(text)) and (scaled[1] or scaled[3]):  # 1/3 * [1, 2] or [1, 2] / 3
        before, text, after = scaled.groups("")
        cells.before, cells.after = "-(" if before == "-" else f"({before or 1})*(", f"){after}"

    grids = [_grid(split, wraps=len(shape) == 1) for split in splits(text)]
    grids = [grid.T if transposed else grid for grid in grids if grid is not None]
    readings = [
        r for grid in grids if _passes_for(grid.shape, shape) for r in cells.read(grid.reshape(shape))
    ]
    if readings:
        return [reading for i, reading in enumerate(readings) if reading not in readings[:i]]
    # The wrong size is a wrong answer only if the size is beyond doubt. 0,27,0,73 may be two entries.
    for grid in grids:
        in_doubt = grid.size > math.prod(shape) and re.search(r"\d,\d+,-?\d+,\d", text) and text[0] != "["
        if not in_doubt and all(map(PLAIN.fullmatch, grid.flat)) and (readings := cells.read(grid)):
            return readings[:1]
    raise cells.problem


class _Cells:
    """Reads entries, each text once, within one allowance of work for the whole answer."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.before = self.after = ""
        self.known: dict[str, list[Any]] = {}
        self.allowance = MAX_WORKING
        self.problem = Unreadable(message("The answer could not be read as an array of the size asked for."))

    def read(self, grid: Any) -> list[Any]:
        try:
            values = [self.known.get(cell) or self.value(cell) for cell in grid.flat]
        except Unreadable as problem:
            self.problem = problem
            return []
        # One convention for 1,234 holds throughout.
        choices = (0, -1) if max(map(len, values)) > 1 else (0,)
        return [np.array([v[i] for v in values], dtype=object).reshape(grid.shape).tolist() for i in choices]

    def value(self, cell: str) -> list[Any]:
        text = self.before + cell + self.after
        if not PLAIN.fullmatch(text.replace(",", ".")):
            self.allowance -= len(text)
        if self.allowance < 0:
            raise Unreadable(message("The answer holds too much working."))
        self.known[cell] = [reading.value for reading in read_value(text, self.style)]
        return self.known[cell]


def _layouts(shape: tuple[int, ...]) -> set[str]:
    """List the usual layouts of this shape, with 0 for each entry. Each has only one reading."""
    printed = str(np.zeros(shape, dtype=int).tolist())
    spacings = [printed, printed.replace(" ", ""), printed.replace(",", "")]
    return {*spacings, *(text[1:-1] for text in spacings)}


def unlabelled(text: str, count: int, style: Style) -> tuple[str, Places]:
    """Strip labels, working and units. Returns the entries' text, and the places that labels give them."""
    text = _PARTICIPLE_ASIDE.sub(lambda aside: "" if is_printed(aside[1], style.asked) else aside[0], text)
    text = _NONE_OF.sub("0", text)
    if _SLASHED.fullmatch(slashed := text.replace("|", "/")) and slashed.count("/") == count - 1:
        text = slashed.replace("/", ";")
    text = re.sub(r"(?<=\d)\.\.\.|(?:(?<=\[)|(?<=, ))[≈~]", "", text)
    text = re.sub(r"<([^<>=]+)>$", r"[\1]", text)
    if " | " in text:  # a Markdown table
        text = re.sub(r"(?m)^[-|: ]+\n", "", text)
        text = "\n".join(row.strip("| ").replace(" |", ",").replace("|", ",") for row in text.split("\n"))
    if (same := _ALL_ALIKE.fullmatch(text)) and ("both" not in text.lower() or count == 2):
        return ", ".join([re.sub("(?i)zero.*", "0", same[1] or same[2])] * count), []
    text, places = without_labels(text, count, style)
    text = _without_working(text, count, style)
    text = without_leading_noun(_WRAPPER.sub("", final_value(text, style)), style)
    if style.unit not in ("", "%"):
        text = re.sub(rf"(?<=\d) ?{re.escape(style.unit)}(?=$|[,;\n)\]])", "", text)
    if re.search(r"[)\]] (?:[^\W\d]{2}|°)|[, ]\d+ [a-z]{3,}s$", text):
        text = without_nouns(text, style)
    text = re.sub(r",? and ", ", ", _FUNCTION_SPACE.sub(r"\1", text))
    return re.sub(r" (?=[,;\n)\]])|(?<=[;\n(\[]) ", "", text), places


def _without_working(text: str, count: int, style: Style) -> str:
    """Respell `1/4 = 0.25, 1/2 = 0.5` as `0.25; 0.5`."""
    if len(re.findall("[=≈]", text)) < count:
        return text
    pieces = split_outside_brackets(text[1:-1] if _is_enclosed(text) else text, _ENTRY_END)
    if len(pieces) != count or count == 1 or not all(map(_WORKED.match, pieces)):
        return text
    return "; ".join(without_nouns(final_value(piece.strip(), style), style) for piece in pieces)


def _computed(text: str, style: Style) -> list[Any]:
    """Evaluate a call that the part allows and that gives the whole array, such as softmax([1, 2])."""
    if not text.lower().startswith(style.allow) or len(text) > 200 or re.search(r"\d{4}|\de|\^|\*", text):
        return []
    try:
        value = run(build(parse_typed(text, vocabulary((), style.allow), float)[0]), {})
    except (Unreadable, FormulaError):
        return []
    return [value.tolist()] if isinstance(value, np.ndarray) and value.size < 1000 else []


def splits(text: str) -> Iterator[Any]:
    """Yield each way to cut the text into nested lists of entries."""
    seen = []
    if len(re.findall(r"[,;\n ]+|[(\[{]", text)) > MAX_PIECES:
        raise Unreadable(message("The answer has too many entries."))
    if ",," in text:
        raise Unreadable(message("The answer leaves an entry empty."))
    for separator in _SEPARATORS:
        if (split := _nest(text, separator, 0)) not in seen:
            seen.append(split)
            yield split
        if not re.search(r",[^ ]|[^,] ", text):  # every comma is followed by a space, and nothing else is
            return


def _nest(text: str, separator: re.Pattern[str], depth: int) -> Any:
    """Cut the text into nested lists of the entries' texts."""
    if depth > MAX_DEPTH:
        raise Unreadable(message("The answer is nested too deeply."))
    text = text.strip(" ;\n").rstrip(",")
    for divider in (_ROWS, separator):
        if len(pieces := split_outside_brackets(text, divider)) > 1:
            return [_nest(piece, separator, depth + 1) for piece in pieces]
    return _nest(text[1:-1], separator, depth + 1) if _is_enclosed(text) else text


def _is_enclosed(text: str) -> bool:
    """Whether one pair of brackets encloses the whole text."""
    if text[:1] + text[-1:] not in ("()", "[]", "{}"):
        return False
    depth = 0
    for bracket in re.findall(r"[][(){}]", text[1:-1]):
        depth += 1 if bracket in "([{" else -1
        if depth < 0:  # (1 + 2)/(3 + 4)
            return False
    return True


def cells_of(nested: Any) -> list[str]:
    """Flatten nested lists of texts."""
    return [nested] if isinstance(nested, str) else [cell for item in nested for cell in cells_of(item)]


def _grid(nested: Any, wraps: bool) -> Any:
    """Make an array of texts, or None if rows are uneven. With `wraps`, they are one row that ran over."""
    cells = cells_of(nested)
    grid = np.array(nested if isinstance(nested, list) else cells, dtype=object)
    if all(isinstance(cell, str) for cell in grid.flat):
        return grid
    return np.array(cells, dtype=object) if wraps else None


def _passes_for(typed: tuple[int, ...], shape: tuple[int, ...]) -> bool:
    """Whether a typed shape will do: a column passes for a vector, and a matrix may be one long row."""
    return [n for n in typed if n != 1] == [n for n in shape if n != 1] or typed == (math.prod(shape),)

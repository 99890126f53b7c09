"""Arranging an answer sheet: which cells, bubbles and boxes each part gets, and where they stand.

Only the parts' inputs are looked at, so a sheet says nothing about its keys. Lengths are in millimetres.
"""

from collections.abc import Sequence
from math import ceil, prod
from typing import NamedTuple, assert_never

import msgspec

from quizprop.answers.inputs import Grid, Input, Line, Ordering, Prose, Selection, names_in
from quizprop.papers.key import Paper
from quizprop.papers.sheet_codes import LAYOUT_ID_LENGTH, short_hash
from quizprop.papers.sheet_layout import Box, FieldType, PartLayout, SheetLayout
from quizprop.questions.question import Part

# Both paper sizes print the same frame, which still lies whole on the other size if a printer does not scale.
WIDTH, HEIGHT = 190, 259
_PAGES = {"a4": ((210.0, 297.0), 15.0), "letter": ((215.9, 279.4), 10.0)}  # the size, and the frame's top
CODE_SIZE, QUIET_ZONE = 12.6, 3.4
CLEARANCE = 1.7  # around a field nothing else is printed, since it would look like stray ink
_COLUMNS = 6  # fields start on these, so that they line up
_ID_CELLS = 13
_COMB_CHARACTERS = ("digits", "decimal", "tuple")


class Style(NamedTuple):
    """The sizes of a sheet's fields."""

    cell: float  # the width of a comb's cell
    entry_cell: float  # the same in an array
    height: float
    number_cells: int
    shape_cells: int
    gap: float  # between rows
    zoom: float = 1  # of type and bubbles

    @property
    def gutter(self) -> float:
        """The room for a label, to the left of each field."""
        return 8.3 * self.zoom

    @property
    def caption(self) -> float:
        """The room for a name, above a field."""
        return 4.2 * self.zoom


ROOMY = Style(cell=7, entry_cell=5.5, height=9, number_cells=12, shape_cells=16, gap=3)
TIGHT = Style(cell=5.5, entry_cell=5.5, height=8, number_cells=10, shape_cells=15, gap=2.2)
LARGE = Style(cell=10, entry_cell=8, height=13, number_cells=12, shape_cells=17, gap=4, zoom=1.5)
_ENTRY_CELLS, _WHOLE_ENTRY_CELLS = 10, 6
_BUBBLE, _BUBBLE_PITCH = 5, 7
_PROSE_ROWS = 3


class Frame(NamedTuple):
    """The regions that every page has."""

    corners: list[Box]
    heading: Box
    name: Box
    student: list[Box]
    advice: Box
    body: Box
    more_room: Box


class SheetPlan(NamedTuple):
    """A layout, with what else it takes to print it."""

    layout: SheetLayout
    frame: Frame
    style: Style
    rules: list[tuple[int, float]]  # the page and height of each line between two questions


class _Fields(NamedTuple):
    """What a part needs: `number` fields that are all alike."""

    type: FieldType
    boxes: int  # in each field
    width: float  # of a box
    height: float
    pitch: float  # from one box to the next
    number: int = 1
    per_line: int = 0  # a matrix starts a new line after this many
    has_names: bool = False

    @property
    def length(self) -> float:
        return (self.boxes - 1) * self.pitch + self.width


class _Placed(NamedTuple):
    part: str
    fields: _Fields
    column: int
    span: int


_Row = list[_Placed]


def plan_sheet(papers: Sequence[Paper], paper_size: str, *, large: bool = False) -> SheetPlan:
    """Arrange one sheet for all these papers: the roomiest that takes the fewest pages."""
    inputs: dict[str, list[Input]] = {}
    for paper in papers:
        for id, part in parts_by_id(paper).items():
            if (input := part.rule.input) not in inputs.setdefault(id, []):
                inputs[id].append(input)
    choices = (
        [(LARGE, False)]
        if large
        else [(style, run_on) for style in (ROOMY, TIGHT) for run_on in (False, True)]
    )
    plans = (_plan(inputs, paper_size, style, run_on) for style, run_on in choices)
    return min(plans, key=lambda plan: plan.layout.pages)


def parts_by_id(paper: Paper) -> dict[str, Part]:
    """A paper's parts as the exam file orders and numbers them, whatever its own order."""
    return {
        f"{number}{part.letter}": part
        for number, question in enumerate(paper.by_slot, 1)
        for part in question.parts
    }


def bounds(boxes: Sequence[Box]) -> Box:
    """The smallest box around these."""
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right, bottom = max(x + width for x, _, width, _ in boxes), max(y + height for _, y, _, height in boxes)
    return _box(left, top, right - left, bottom - top)


def _plan(inputs: dict[str, list[Input]], paper_size: str, style: Style, run_on: bool) -> SheetPlan:
    """Arrange the parts in one style. If `run_on`, a question may start on the row where another ends."""
    size, top = _PAGES[paper_size]
    frame = _frame((size[0] - WIDTH) / 2, top, style)
    left, body_top, _, room = frame.body
    needs = {id: _fields_for(seen, style, room) for id, seen in inputs.items()}
    parts: dict[str, PartLayout] = {}
    rules = []
    page, y = 1, body_top
    for rows in _paginate(needs, style, room, run_on):
        for number, row in enumerate(rows):
            if number and not run_on and _question_of(row[0].part) != _question_of(rows[number - 1][-1].part):
                rules.append((page, round(y + (_rule_room(style) - style.gap) / 2, 2)))
                y += _rule_room(style)
            field_top = y + _caption_room(row, style)
            for placed in row:
                layout = parts.setdefault(placed.part, PartLayout(page, [], placed.fields.type))
                layout.fields.append(_boxes(placed, placed is row[-1], left, field_top, style))
            y += _row_height(row, style) + style.gap
        page, y = page + 1, body_top
    header = bounds([frame.heading, frame.name, *frame.student])
    sheet = SheetLayout(
        pages=page - 1,
        parts=parts,
        id="",
        size=size,
        corners=frame.corners,
        student=frame.student,
        header=header,
        more_room=frame.more_room,
    )
    sheet.id = short_hash(msgspec.json.encode(sheet), LAYOUT_ID_LENGTH)
    return SheetPlan(sheet, frame, style, rules)


def _frame(left: float, top: float, style: Style) -> Frame:
    right, foot = left + WIDTH - CODE_SIZE, top + HEIGHT - CODE_SIZE
    corners = [
        _box(x, y, CODE_SIZE, CODE_SIZE) for x, y in [(left, top), (right, top), (right, foot), (left, foot)]
    ]
    inner, between = left + CODE_SIZE + QUIET_ZONE, WIDTH - 2 * (CODE_SIZE + QUIET_ZONE)
    if style.zoom > 1:  # the id has a line of its own
        heading, name = _box(inner, top, between, 7), _box(inner, top + 8, between, 11)
        cell, height, id_top, advice_height = style.cell, style.height, top + 21, 38.0
    else:
        heading, name = _box(inner, top, between, 5), _box(inner, top + 7, 72, 8)
        cell, height, id_top, advice_height = TIGHT.cell, TIGHT.height, top + 7, 15.5
    id_left = inner + between - _ID_CELLS * cell
    student = [_box(id_left + index * cell, id_top, cell, height) for index in range(_ID_CELLS)]
    advice = _box(left, id_top + height + 2, WIDTH, advice_height)
    body_top = advice[1] + advice_height + 2.5
    body = _box(left, body_top, WIDTH, foot - QUIET_ZONE - body_top)
    return Frame(corners, heading, name, student, advice, body, _box(inner, foot, between, CODE_SIZE))


def _fields_for(inputs: list[Input], style: Style, room: float) -> _Fields:
    """The fields that suit a part on every paper, and fit one page."""
    has_names = any(map(names_in, inputs))
    for sizes in (style, TIGHT):
        options = [_fields(input, sizes) for input in inputs]
        if len({(option.type, option.number) for option in options}) > 1:
            break
        fields = max(options, key=lambda option: option.length)._replace(has_names=has_names)
        fits_across = style.gutter + fields.length <= WIDTH
        if fits_across and _height(_added([], "", fields, style), style, run_on=True) <= room:
            return fields
    height = min(
        room, max(_PROSE_ROWS, *(_fields(input, style).number / 4 for input in inputs)) * style.height
    )
    return _plain_box(_COLUMNS, height, style)


def _fields(input: Input, style: Style) -> _Fields:
    bubble, pitch = _BUBBLE * style.zoom, _BUBBLE_PITCH * style.zoom
    match input:
        case Line() if input.characters in _COMB_CHARACTERS:
            cells = style.shape_cells if input.characters == "tuple" else style.number_cells
            return _Fields("comb", cells, style.cell, style.height, style.cell)
        case Line():
            is_short = input.length <= 30 and style.zoom == 1
            return _plain_box(_COLUMNS // 2 if is_short else _COLUMNS, style.height, style)
        case Grid():
            count, per_line = prod(input.shape), input.columns if input.rows > 1 and input.columns > 1 else 0
            if input.characters not in _COMB_CHARACTERS:
                return _plain_box(_COLUMNS, max(1, input.rows) * style.height, style)
            cells = _WHOLE_ENTRY_CELLS if input.characters == "digits" else _ENTRY_CELLS
            return _Fields("comb", cells, style.entry_cell, style.height, style.entry_cell, count, per_line)
        case Selection():
            return _Fields("bubbles", len(input.options), bubble, bubble, pitch)
        case Ordering():
            return _Fields("bubbles", len(input.options), bubble, bubble, pitch, number=len(input.options))
        case Prose():  # its `lines` may follow the length of the model answer
            return _plain_box(_COLUMNS, _PROSE_ROWS * style.height, style)
    assert_never(input)


def _plain_box(span: int, height: float, style: Style) -> _Fields:
    return _Fields("box", 1, span * WIDTH / _COLUMNS - style.gutter, height, 0)


def _paginate(needs: dict[str, _Fields], style: Style, room: float, run_on: bool) -> list[list[_Row]]:
    """Fill rows and pages with the parts in order. A part is never split between pages."""
    pages: list[list[_Row]] = [[]]
    for id, fields in needs.items():
        rows = pages[-1]
        new_row = bool(rows) and not run_on and _question_of(rows[-1][-1].part) != _question_of(id)
        longer = _added(rows, id, fields, style, new_row)
        if _height(longer, style, run_on) <= room:
            pages[-1] = longer
        else:
            pages.append(_added([], id, fields, style))
    return pages


def _added(rows: list[_Row], id: str, fields: _Fields, style: Style, new_row: bool = False) -> list[_Row]:
    """These rows with a part's fields after them."""
    span = min(ceil((style.gutter + fields.length) * _COLUMNS / WIDTH - 1e-6), _COLUMNS)
    rows = [*rows[:-1], list(rows[-1])] if rows else []
    column = rows[-1][-1].column + rows[-1][-1].span if rows else _COLUMNS
    breaks_needlessly = _COLUMNS - column < span * fields.number <= _COLUMNS
    for index in range(fields.number):
        starts_line = fields.per_line and index % fields.per_line == 0
        if starts_line or column + span > _COLUMNS or (index == 0 and (new_row or breaks_needlessly)):
            rows.append([])
            column = 0
        rows[-1].append(_Placed(id, fields, column, span))
        column += span
    return rows


def _height(rows: list[_Row], style: Style, run_on: bool) -> float:
    rules = 0 if run_on else len({_question_of(row[0].part) for row in rows}) - 1
    return sum(_row_height(row, style) + style.gap for row in rows) - style.gap + rules * _rule_room(style)


def _row_height(row: _Row, style: Style) -> float:
    return _caption_room(row, style) + max(placed.fields.height for placed in row)


def _caption_room(row: _Row, style: Style) -> float:
    """Where one field has a name over it, the whole row makes room, so that its fields stay level."""
    return style.caption if any(placed.fields.has_names for placed in row) else 0


def _rule_room(style: Style) -> float:
    return max(2 * CLEARANCE + 0.4 - style.gap, style.gap / 2)


def _boxes(placed: _Placed, ends_row: bool, left: float, top: float, style: Style) -> list[Box]:
    fields = placed.fields
    x = left + placed.column * WIDTH / _COLUMNS + style.gutter
    if fields.type == "box" and ends_row:
        return [_box(x, top, left + WIDTH - x, fields.height)]
    return [_box(x + index * fields.pitch, top, fields.width, fields.height) for index in range(fields.boxes)]


def _question_of(part_id: str) -> str:
    return part_id.rstrip("abcdefghijklmnopqrstuvwxyz")


def _box(x: float, y: float, width: float, height: float) -> Box:
    return round(float(x), 2), round(float(y), 2), round(float(width), 2), round(float(height), 2)

"""Arranging an answer sheet: which cells, bubbles and boxes each part gets, and where they stand.

Only the parts' inputs are looked at, so a sheet says nothing about its keys. Fields fill rows, and rows fill
pages, in several styles, of which the best is kept. Lengths are in millimetres.
"""

from collections.abc import Sequence
from enum import Enum, auto
from math import ceil, prod
from typing import NamedTuple, assert_never

import msgspec

from quizprop.answers.inputs import Grid, Input, Line, Ordering, Prose, Selection, names_in
from quizprop.papers.index import parts_by_id
from quizprop.papers.key import Paper
from quizprop.papers.sheet_codes import LAYOUT_ID_LENGTH, short_hash
from quizprop.papers.sheet_layout import Box, FieldType, PartLayout, SheetLayout, bounds

# Both paper sizes print the same frame, which still lies whole on the other size if a printer does not scale.
WIDTH, HEIGHT = 190, 259
_PAGES = {"a4": ((210.0, 297.0), 15.0), "letter": ((215.9, 279.4), 10.0)}  # the size, and the frame's top
CODE_SIZE, QUIET_ZONE = 12.6, 3.4
CLEARANCE = 1.7  # around a field nothing else is printed, since it would look like stray ink
_COLUMNS = 12  # fields start on these, so that they line up
_ID_CELLS = 13
_COMB_CHARACTERS = ("digits", "decimal", "tuple")


class Style(NamedTuple):
    """The sizes of a sheet's fields."""

    cell: float  # the width of a comb's cell
    entry_cell: float  # the same in an array
    height: float
    gap: float  # between rows
    number_cells: int
    shape_cells: int
    entry_cells: int = 10
    whole_entry_cells: int = 7  # in an array of whole numbers
    line_span: int = _COLUMNS  # of the plain box for a formula or a line of code
    zoom: float = 1  # of type and bubbles

    @property
    def gutter(self) -> float:
        """The room for a label, to the left of each field."""
        return 8.3 * self.zoom

    @property
    def caption(self) -> float:
        """The room for a name, above a field."""
        return 4.2 * self.zoom


_ROOMY = Style(cell=6.1, entry_cell=5.5, height=9, gap=2.6, number_cells=14, shape_cells=19)
_TIGHT = Style(cell=5.5, entry_cell=5.5, height=8, gap=2, number_cells=10, shape_cells=15, line_span=6)
_TIGHTER = _TIGHT._replace(whole_entry_cells=4)
_CRAMPED = _TIGHTER._replace(entry_cells=7)
_LARGE = Style(
    cell=10, entry_cell=8, height=13, gap=4, number_cells=17, shape_cells=17, whole_entry_cells=6, zoom=1.5
)
_BUBBLE, _BUBBLE_PITCH = 5, 7
_PROSE_ROWS = 3
_MOST_EXTRA_GAP, _MOST_EXTRA_PROSE = 2.5, 30  # what a page with room to spare adds


class _Breaks(Enum):
    """What starts a new row, from the tidiest to the densest."""

    QUESTIONS = auto()  # and arrays; a line then separates the questions
    ARRAYS = auto()
    NONE = auto()  # other than the rows of a matrix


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
    captions: int = 0  # so many fields, from the first, have words over them
    grows: bool = False  # taller, if the page has room

    @property
    def length(self) -> float:
        return (self.boxes - 1) * self.pitch + self.width


class _Placed(NamedTuple):
    part: str
    fields: _Fields
    column: int
    span: int
    has_caption: bool


_Row = list[_Placed]


def plan_sheet(papers: Sequence[Paper], paper_size: str, *, large: bool = False) -> SheetPlan:
    """Arrange one sheet for all these papers: the roomiest that takes the fewest pages."""
    inputs: dict[str, list[Input]] = {}
    for paper in papers:
        for id, part in parts_by_id(paper).items():
            if (input := part.rule.input) not in inputs.setdefault(id, []):
                inputs[id].append(input)
    if large:
        return _plan(inputs, paper_size, _LARGE, _Breaks.QUESTIONS)
    plans = [_plan(inputs, paper_size, style, breaks) for style in (_ROOMY, _TIGHT) for breaks in _Breaks]
    # An array's entries give up their room for corrections only to keep the sheet to one side.
    squeezed = (_plan(inputs, paper_size, style, _Breaks.NONE) for style in (_TIGHTER, _CRAMPED))
    return min([*plans, *(plan for plan in squeezed if plan.layout.pages == 1)], key=_cost)


def _cost(plan: SheetPlan) -> tuple[int, int]:
    """Count the plain boxes, which a person has to read, and the pages."""
    return sum(part.type == "box" for part in plan.layout.parts.values()), plan.layout.pages


def _plan(inputs: dict[str, list[Input]], paper_size: str, style: Style, breaks: _Breaks) -> SheetPlan:
    size, top = _PAGES[paper_size]
    frame = _frame((size[0] - WIDTH) / 2, top, style)
    left, body_top, _, room = frame.body
    needs = {id: _fields_for(seen, style, room) for id, seen in inputs.items()}
    pages = _paginate(needs, style, room, breaks)
    parts: dict[str, PartLayout] = {}
    rules = []
    printed = [_head_and_foot(frame) for _ in pages]
    for page, rows in enumerate(pages, 1):
        rows, gap = _spread(rows, style, room - _height(rows, style, breaks))
        y = body_top
        for number, row in enumerate(rows):
            if breaks is _Breaks.QUESTIONS and number and _starts_question(row[0].part, rows[:number]):
                rules.append((page, round(y + (_rule_room(style) - gap) / 2, 2)))
                printed[page - 1].append(_box(left, rules[-1][1], WIDTH, 0))
                y += _rule_room(style)
            for placed in row:
                layout = parts.setdefault(placed.part, PartLayout(page, [], placed.fields.type))
                layout.fields.append(_boxes(placed, row, left, y, style))
                printed[page - 1] += _printed(placed, layout.fields[-1], style)
            y += _row_height(row, style) + gap
    header = _box(*bounds([frame.heading, frame.name, *frame.student]))
    sheet = SheetLayout(
        pages=len(pages),
        parts=parts,
        id="",
        size=size,
        corners=frame.corners,
        student=frame.student,
        header=header,
        more_room=frame.more_room,
        printed=printed,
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
        cell, height, id_top, advice_height = style.cell, style.height, top + 21, 33.0
    else:
        heading, name = _box(inner, top, between, 5), _box(inner, top + 7, 72, 8)
        cell, height, id_top, advice_height = _TIGHT.cell, _TIGHT.height, top + 7, 11.5
    id_left = inner + between - _ID_CELLS * cell
    student = [_box(id_left + index * cell, id_top, cell, height) for index in range(_ID_CELLS)]
    advice = _box(left, id_top + height + 2, WIDTH, advice_height)
    body_top = advice[1] + advice_height + 2.2
    body = _box(left, body_top, WIDTH, foot - QUIET_ZONE - body_top)
    return Frame(corners, heading, name, student, advice, body, _box(inner, foot, between, CODE_SIZE))


def _head_and_foot(frame: Frame) -> list[Box]:
    return [_box(*bounds([*frame.corners[:2], frame.advice])), _box(*bounds(frame.corners[2:]))]


def _printed(placed: _Placed, field: list[Box], style: Style) -> list[Box]:
    """The regions that a field takes with its label, and with any words over it."""
    x, y, width, height = bounds(field)
    caption = _box(x, y - style.caption, placed.span * WIDTH / _COLUMNS - style.gutter, style.caption)
    labelled = _box(x - style.gutter, y, width + style.gutter, height)
    return [labelled, caption] if placed.has_caption else [labelled]


def _fields_for(inputs: list[Input], style: Style, room: float) -> _Fields:
    """The fields that suit a part on every paper, and fit one page. The last resort is a plain box."""
    for sizes in (style, _TIGHT, _CRAMPED):
        options = [_fields(input, sizes) for input in inputs]
        if len({(option.type, option.number) for option in options}) > 1:
            break
        fields = max(options, key=lambda option: option.length)
        if any(map(names_in, inputs)):
            fields = fields._replace(captions=fields.number)
        rows = _added([], "", fields, style, _Breaks.NONE)
        if style.gutter + fields.length <= WIDTH and _height(rows, style, _Breaks.NONE) <= room:
            return fields
    entries = max(option.number for option in options)
    height = min(max(_PROSE_ROWS, entries / 6) * style.height, room - style.caption)
    return _plain_box(_COLUMNS, height, style)._replace(captions=int(any(map(names_in, inputs))))


def _fields(input: Input, style: Style) -> _Fields:
    bubble, pitch = _BUBBLE * style.zoom, _BUBBLE_PITCH * style.zoom
    match input:
        case Line() if input.characters in _COMB_CHARACTERS:
            cells = style.shape_cells if input.characters == "tuple" else style.number_cells
            return _Fields("comb", cells, style.cell, style.height, style.cell)
        case Line():
            return _plain_box(style.line_span, style.height, style)
        case Grid() if input.characters in _COMB_CHARACTERS:
            return _entries(input, style)
        case Grid():
            return _plain_box(_COLUMNS, input.rows * style.height, style)
        case Selection():
            return _Fields("bubbles", len(input.options), bubble, bubble, pitch)
        case Ordering():
            places = len(input.options)
            return _Fields("bubbles", places, bubble, bubble, pitch, number=places, captions=1)
        case Prose():  # not by its `lines`, which tell how long the rubric is
            return _plain_box(_COLUMNS, _PROSE_ROWS * style.height, style)._replace(grows=True)
    assert_never(input)


def _entries(grid: Grid, style: Style) -> _Fields:
    """A comb for each entry of an array."""
    per_line = grid.columns if grid.rows > 1 and grid.columns > 1 else 0
    if grid.characters != "digits":
        cells = style.entry_cells
    elif per_line in (5, 6):  # shorter combs let such a matrix keep its shape
        cells = _CRAMPED.whole_entry_cells
    else:
        cells = style.whole_entry_cells
    return _Fields(
        "comb", cells, style.entry_cell, style.height, style.entry_cell, prod(grid.shape), per_line
    )


def _plain_box(span: int, height: float, style: Style) -> _Fields:
    return _Fields("box", 1, span * WIDTH / _COLUMNS - style.gutter, height, 0)


def _paginate(needs: dict[str, _Fields], style: Style, room: float, breaks: _Breaks) -> list[list[_Row]]:
    """Fill rows and pages with the parts in order. A part is never split between pages."""
    pages: list[list[_Row]] = [[]]
    for id, fields in needs.items():
        longer = _added(pages[-1], id, fields, style, breaks)
        if _height(longer, style, breaks) <= room:
            pages[-1] = longer
        else:
            pages.append(_added([], id, fields, style, breaks))
    return pages


def _added(rows: list[_Row], id: str, fields: _Fields, style: Style, breaks: _Breaks) -> list[_Row]:
    """These rows with a part's fields after them."""
    span = _span(fields, style, breaks)
    column = rows[-1][-1].column + rows[-1][-1].span if rows else _COLUMNS
    if breaks is not _Breaks.NONE and _COLUMNS % span == 0:
        column = span * ceil(column / span)
    if (breaks is _Breaks.QUESTIONS and _starts_question(id, rows)) or (
        breaks is not _Breaks.NONE and fields.number > 1
    ):
        column = _COLUMNS
    rows = [list(row) for row in rows]
    for index in range(fields.number):
        if column + span > _COLUMNS or (fields.per_line and index % fields.per_line == 0):
            rows.append([])
            column = 0
        rows[-1].append(_Placed(id, fields, column, span, has_caption=index < fields.captions))
        column += span
    return rows


def _span(fields: _Fields, style: Style, breaks: _Breaks) -> int:
    """How many columns a field takes with its label. It is rounded up, so that fields line up."""
    columns = ceil(round((style.gutter + fields.length) * _COLUMNS / WIDTH, 6))
    if fields.type == "comb" and fields.number > 1:
        return columns
    spans = (3, 4, 6, 8) if breaks is _Breaks.NONE and not fields.captions else (4, 6, 8)
    return next((span for span in spans if span >= columns), _COLUMNS)


def _spread(rows: list[_Row], style: Style, spare: float) -> tuple[list[_Row], float]:
    """Share a page's spare height between its boxes for prose and its gaps. Returns the rows and the gap."""
    growing = sum(row[0].fields.grows for row in rows)
    extra = min(spare / 2 / growing, _MOST_EXTRA_PROSE) if growing else 0

    def grown(placed: _Placed) -> _Placed:
        return placed._replace(fields=placed.fields._replace(height=placed.fields.height + extra))

    gap = style.gap + min((spare - growing * extra) / max(len(rows), 1), _MOST_EXTRA_GAP)
    return [[grown(row[0])] if row[0].fields.grows else row for row in rows], gap


def _height(rows: list[_Row], style: Style, breaks: _Breaks) -> float:
    rules = len({_question_of(row[0].part) for row in rows}) - 1 if breaks is _Breaks.QUESTIONS else 0
    return sum(_row_height(row, style) + style.gap for row in rows) - style.gap + rules * _rule_room(style)


def _row_height(row: _Row, style: Style) -> float:
    return _caption_room(row, style) + max(placed.fields.height for placed in row)


def _caption_room(row: _Row, style: Style) -> float:
    """Where one field has words over it, the whole row makes room, so that its fields stay level."""
    return style.caption if any(placed.has_caption for placed in row) else 0


def _rule_room(style: Style) -> float:
    return max(2 * CLEARANCE + 0.4 - style.gap, style.gap / 2)


def _boxes(placed: _Placed, row: _Row, left: float, row_top: float, style: Style) -> list[Box]:
    """The cells or bubbles of one field. A plain box takes whatever is left of its row."""
    fields = placed.fields
    x = left + placed.column * WIDTH / _COLUMNS + style.gutter
    y = row_top + (_caption_room(row, style) + _row_height(row, style) - fields.height) / 2
    if fields.type == "box" and placed is row[-1]:
        return [_box(x, y, left + WIDTH - x, fields.height)]
    return [_box(x + index * fields.pitch, y, fields.width, fields.height) for index in range(fields.boxes)]


def _starts_question(part_id: str, above: list[_Row]) -> bool:
    return not above or _question_of(above[-1][-1].part) != _question_of(part_id)


def _question_of(part_id: str) -> str:
    return part_id.rstrip("abcdefghijklmnopqrstuvwxyz")


def _box(x: float, y: float, width: float, height: float) -> Box:
    return round(float(x), 2), round(float(y), 2), round(float(width), 2), round(float(height), 2)

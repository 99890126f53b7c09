"""The student's answer sheet and the marker's key sheet, for the functions of `layouts/answer_sheet.typ`.

Everything is placed where `papers/sheet_plan.py` says, so the print and `sheet.json` cannot differ.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from string import ascii_uppercase
from typing import NamedTuple

from quizprop.answers.inputs import Grid, Line, Ordering, Prose, Selection, is_code, names_in
from quizprop.errors import some
from quizprop.frameworks import FRAMEWORKS, Framework
from quizprop.locale import gettext
from quizprop.papers.index import parts_by_id
from quizprop.papers.key import Key, Paper
from quizprop.papers.settings import Settings
from quizprop.papers.sheet_codes import CornerCode, exam_id
from quizprop.papers.sheet_layout import Box, PartLayout, bounds
from quizprop.papers.sheet_plan import CLEARANCE, SheetPlan, plan_sheet
from quizprop.questions.figures import without_figures
from quizprop.questions.question import Part
from quizprop.render import sheet_lines as draw
from quizprop.render import wording
from quizprop.render.document import code_label, content
from quizprop.render.typst_math import string
from quizprop.render.typst_text import to_typst

IMPORT = '#import "/answer_sheet.typ": *'
_KEY_COLOUR = "#a31515"
_LONGEST_UNIT = 4  # characters that fit under a label; the question names the unit too
_ORDER_CAPTION_WIDTH = 48  # millimetres; a row of bubbles has at least that room
_WITH_EXPONENT = re.compile(r"-?\d+(\.\d*)?e[-+]?\d+")


class Sheet(NamedTuple):
    """What all answer sheets of a sitting share."""

    plan: SheetPlan
    exam: str = ""  # without it no QR codes are printed, so that a draft is never read as a script


def sheet_of(key: Key, *, large: bool = False) -> Sheet:
    """Plan the answer sheet of a sitting."""
    return Sheet(plan_sheet(key.papers, key.settings.paper, large=large), exam_id(key))


def sheet_source(paper: Paper, sheet: Sheet, *, keyed: bool, settings: Settings) -> Iterator[str]:
    """The pages of the answer sheet, or of the key sheet if `keyed`."""
    parts = parts_by_id(paper)
    for number in range(1, sheet.plan.layout.pages + 1):
        page = _Page(paper, sheet, number, keyed)
        page.add_head(settings.title)
        page.add_advice(FRAMEWORKS[settings.framework])
        for id, layout in sheet.plan.layout.parts.items():
            if layout.page == number:
                page.add_part(parts[id], layout)
        page.add_foot()
        yield page.source()
    if keyed:
        yield "#long-keys"


class _Page:
    """Gathers the lines and words of one page."""

    def __init__(self, paper: Paper, sheet: Sheet, number: int, keyed: bool) -> None:
        self.paper, self.exam, self.number, self.keyed = paper, sheet.exam, number, keyed
        self.layout, self.frame, self.style, rules = sheet.plan
        left, _, width, _ = self.frame.body
        self.lines = [draw.level_line(left, y, width) for page, y in rules if page == number]
        self.filled: list[str] = []
        self.words: list[str] = []

    def source(self) -> str:
        colour = _KEY_COLOUR if self.keyed else "#000"
        picture = draw.page_svg(self.layout.size, "".join(self.lines), "".join(self.filled), colour)
        return f"#sheet-page({self.style.zoom}, {string(picture)}, {{{';'.join(self.words)}}})"

    def put(self, function: str, box: Box, *arguments: str) -> None:
        """Call a function of the layout that sets something in a box."""
        self.words.append(f"{function}({', '.join([*(f'{edge:g}' for edge in box), *arguments])})")

    def add_head(self, title: str) -> None:
        """Add the heading, and the student's name and id or the places for them."""
        paper, zoom = self.paper, self.style.zoom
        heading = "Key sheet" if self.keyed else gettext("Answer sheet")
        pages = self.layout.pages
        page = gettext("Page {page} of {pages}", page=self.number, pages=pages) if pages > 1 else ""
        self.put(
            "sheet-heading", self.frame.heading, *map(string, (heading, title, page, paper.id)), code_label()
        )

        x, y, width, height = self.frame.name
        label = 10 * zoom
        self.put("field-name", (x, y, label - 1, height), string(gettext("Name")))
        self.put("field-text", (x + label, y, width - label, height), string(paper.name))
        self.lines.append(draw.level_line(x + label, y + height, width - label))

        x, y, width, height = bounds(self.frame.student)
        label = 11 * zoom**2
        self.put("field-name", (x - CLEARANCE - label, y, label, height), string(gettext("Student ID")))
        if self.number == 1 and not paper.student:
            self.lines.append(draw.comb(self.frame.student))
        else:
            student = paper.student if paper.student != paper.name else ""
            self.put("field-text", (x, y, width, height), string(student))
            self.lines.append(draw.level_line(x, y + height, width))

    def add_advice(self, framework: Framework) -> None:
        """Add how to write, fill and correct, in words and by example."""
        if self.keyed:
            advice = "For the marker only. It matches the answer sheet of this paper, box for box."
            self.put("advice", self.frame.advice, content(advice), "()")
            return
        sentences = [
            gettext("One character to a cell: no units, % signs, brackets or thousands separators."),
            gettext("Write 0.00002, not 2e-5."),
        ]
        if self.paper.questions != self.paper.by_slot:
            sentences.append(gettext("**The labels are not in your paper's order.**"))
        # Translators: `None` is Python's, and stays as it is.
        shape, cells = gettext("The shape (None,\xa08)"), "−,8 "
        if framework.batch:
            shape, cells = gettext("The shape (4,\xa08)"), "4,8 "
        captions = [
            gettext("A number"),
            gettext("To correct, cross out and write on"),
            shape,
            gettext("Choose B"),
            gettext("Not A, but C"),
        ]
        examples = f"({', '.join(map(string, captions))})"
        self.put(
            "advice",
            self.frame.advice,
            content(wording.paragraph(*sentences)),
            examples,
            f"shape: {string(cells)}",
        )

    def add_foot(self) -> None:
        """Add the box for answers that do not fit, and the corner codes."""
        self.lines.append(draw.rectangle(self.frame.more_room))
        if self.keyed:  # with codes, a key sheet left in the pile would be read as a perfect script
            return
        more_room = gettext(
            "**No room?** Cross out the answer's boxes, and write its label and your answer here."
        )
        self.put("more-room", self.frame.more_room, content(more_room))
        for corner, box in enumerate(self.layout.corners):
            if self.exam:
                code = CornerCode(self.exam, self.paper.id, self.number, self.layout.id, corner)
                self.filled.append(draw.qr_code(str(code), box))
            else:
                self.lines.append(draw.rectangle(box) + draw.cross(box))

    def add_part(self, part: Part, layout: PartLayout) -> None:
        """Add a part's fields with their labels, and its key on a key sheet."""
        gutter, above = self.style.gutter, self.style.caption
        for caption, field in zip(_captions(part, layout), layout.fields, strict=False):
            x, y, width, _ = bounds(field)
            room = max(width, _ORDER_CAPTION_WIDTH) if layout.type == "bubbles" else width
            self.put("caption", (x, y - above, room, above - CLEARANCE), content(caption))
        for index, field in enumerate(layout.fields):
            x, y, _, height = field[0]
            label_box = (x - gutter + CLEARANCE, y, gutter - 2 * CLEARANCE, min(height, self.style.height))
            rank = "entry" if index else "question" if part.letter == "a" else "part"
            note = _note(part, index, len(layout.fields))
            texts = (part.label, note)
            if layout.type == "bubbles":  # their rows are too low for two lines
                texts = (note if index else part.label, "")
            self.put("tag", label_box, *map(string, texts), string(rank))
            if layout.type == "bubbles":
                self._add_bubbles(part, index, field)
            else:
                self.lines.append(draw.comb(field))
        if self.keyed:
            self._add_key(part, layout)

    def _add_key(self, part: Part, layout: PartLayout) -> None:
        if layout.type == "comb":
            for field, key in zip(layout.fields, comb_keys(part), strict=True):
                self._add_comb_key(part, field, key)
        elif layout.type == "box":
            is_prose = isinstance(part.rule.input, Prose | Grid)
            function, key = ("prose-key", _prose_key(part)) if is_prose else ("line-key", _line_key(part))
            self.put(function, layout.fields[0][0], string(part.label), key)

    def _add_bubbles(self, part: Part, index: int, field: list[Box]) -> None:
        input = part.rule.input
        shape = draw.rectangle if isinstance(input, Selection) and input.many else draw.circle
        self.lines += map(shape, field)
        pitch = field[1][0] - field[0][0] if len(field) > 1 else 0
        chosen = ""
        if self.keyed:
            chosen = part.rule.cells[index] if isinstance(input, Ordering) else "".join(part.rule.cells)
        self.filled += (shape(field[ascii_uppercase.index(letter)]) for letter in chosen)
        self.put("letters", field[0], f"{pitch:g}", string(ascii_uppercase[: len(field)]), string(chosen))

    def _add_comb_key(self, part: Part, field: list[Box], key: str) -> None:
        if len(key) > len(field):
            self.put("line-key", bounds(field), string(part.label), string(key))
        else:
            self.put("comb-key", field[0], string(key.replace("-", "−")))
        if part.rule.is_example:
            self.put("example-mark", field[-1])


def comb_keys(part: Part) -> list[str]:
    """The key as it is written in each of a part's combs."""
    input = part.rule.input
    if isinstance(input, Line) and input.characters == "tuple":
        return [re.sub(r"[() ]", "", part.rule.text).replace("None", "-").rstrip(",")]
    keys = [
        re.sub(r"[,% ]", "", key)
        for key in (part.rule.cells if isinstance(input, Grid) else [part.rule.text])
    ]
    return [f"{Decimal(key):f}" if _WITH_EXPONENT.fullmatch(key) else key for key in keys]


def overlong_notes(papers: Sequence[Paper], sheet: Sheet) -> list[str]:
    """Tell the teacher of keys that have more characters than their combs have cells."""
    combs = {id: len(part.fields[0]) for id, part in sheet.plan.layout.parts.items() if part.type == "comb"}
    overlong = {
        id
        for paper in papers
        for id, part in parts_by_id(paper).items()
        if id in combs and max(map(len, comb_keys(part))) > combs[id]
    }
    if not overlong:
        return []
    return [
        f"Some keys of {some([id for id in combs if id in overlong])} are too long for the answer sheet's cells. "
        "Students must use the box at its foot, which a person has to read."
    ]


def _captions(part: Part, layout: PartLayout) -> Sequence[str]:
    """What stands over a part's fields, from the first, as Markdown."""
    if isinstance(part.rule.input, Ordering) and layout.type == "bubbles":
        return [gettext("One letter for each place, first to last")]
    names = wording.box_names(part)
    return [", ".join(names)] if names and len(layout.fields) == 1 else names


def _note(part: Part, index: int, fields: int) -> str:
    """What stands under a field's label: which entry or place it is for, or else a short unit."""
    input = part.rule.input
    if fields > 1 and not names_in(input):
        if isinstance(input, Grid) and input.rows > 1 and input.columns > 1:
            row, column = divmod(index, input.columns)
            return f"{row + 1},{column + 1}"
        return f"{index + 1}/{fields}"
    return input.unit if isinstance(input, Line | Grid) and len(input.unit) <= _LONGEST_UNIT else ""


def _line_key(part: Part) -> str:
    if is_code(part.rule.input):  # a long line needs places where it may wrap
        code = re.sub(r"(\S{60})(?=\S)", "\\1\u200b", " ".join(part.answer.split()))
        return f"mono({string(code)})"
    return content(part.rule.shown(part.answer))


def _prose_key(part: Part) -> str:
    """The numbered criteria, or the model answer if there are none."""
    criteria = [f"**{number}.** {text}" for number, text in enumerate(part.rule.criteria, 1)]
    texts = map(without_figures, criteria or [part.rule.shown(part.answer)])
    return f"[{'#linebreak()'.join(map(to_typst, texts))}]"

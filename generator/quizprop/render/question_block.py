"""One question of a paper as Typst source: its text, its parts with their boxes, and its room to work."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, assert_never

from quizprop.answers.inputs import Grid, Line, Ordering, Prose, Selection, is_code, names_in, options_in
from quizprop.locale import gettext
from quizprop.papers.settings import Settings
from quizprop.questions.question import Part, Question
from quizprop.render import wording
from quizprop.render.document import NORMAL_SIZE, content, question_heading, with_figures
from quizprop.render.height import SHORT_LINE, options_across, parts_bound, printed_width, stem_bound
from quizprop.render.typst_math import string
from quizprop.render.typst_text import to_typst

COMPACT_SIZE = 9  # of the type, in points
MOST_ROOM = 4.5  # em that are kept for a student's working. What is left of a page is added to it
_PAGE = 65  # em of normal type on a Letter page
_FITS_HALF_A_LINE = 24  # handwritten characters


class Style(NamedTuple):
    """How a paper sets its questions."""

    size: float  # of the type, in points
    boxes: bool  # false if the answers go on a sheet
    compact: bool

    @classmethod
    def of(cls, settings: Settings, size: float = NORMAL_SIZE) -> "Style":
        """The style of these settings. Large print is never compact."""
        compact = settings.layout == "compact" and size <= NORMAL_SIZE
        return cls(COMPACT_SIZE if compact else size, not settings.answer_sheet, compact)

    @property
    def character(self) -> float:
        """The width of a handwritten character, in em."""
        return 0.65 if self.compact else 0.75

    def function(self, name: str) -> str:
        """The layout's function of this name, or its compact form."""
        return f"tight-{name}" if self.compact else name

    def share_of_page(self, height: float) -> float:
        """The most of a page that a height takes. Larger type needs higher lines, and more of them."""
        return height / _PAGE * (self.size / NORMAL_SIZE) ** 2

    def kept_whole(self, height: float, source: str, spare: float) -> str:
        """Keep a block on one page, unless that could leave more than about `spare` of a page empty."""
        gap = 1 if self.compact else 1.5
        if self.share_of_page(height) <= spare * 1.3:  # heights are upper bounds
            return f"#whole({gap}em)[{source}]"
        return f"#starting-with({spare:.0%}, {gap}em)[{source}]"


def question_source(
    number: int, question: Question, style: Style, topic: str = "", previous: Question | None = None
) -> str:
    """One question of a paper, after the title of its section if it starts one."""
    starts_section = question.section not in ("", previous.section if previous else "")
    title = f"#section({string(question.section)})\n" if starts_section else ""
    heading = question_heading(number, topic, wording.points(question.points))
    stem_height = stem_bound(question)
    may_break = style.share_of_page(stem_height) > (0.38 if style.compact else 0.55)
    stem = f"#stem({str(may_break).lower()})[{title}{heading}{to_typst(question.text)}]"
    *parts, last = _rows(question.parts, style)
    if room := _working_room(question, style):
        # Translators: the heading of the space in which a student calculates.
        last = f"#with-room({string(gettext('Working'))}, {room:g}em)[{last}]"
    height = stem_height + parts_bound(question) + room
    # Space that is left above it is less of a waste if it is room to work.
    spare = 0.12 if style.compact else 0.55 if previous and _working_room(previous, style) else 0.35
    source = style.kept_whole(height, "\n".join([stem, *parts, last]), spare)
    # What is left of a page is shared out by the time that its questions take.
    return with_figures(
        question, f"{source}\n#room-frame({room:g}em, {question.minutes:.2f}fr)" if room else source
    )


def _working_room(question: Question, style: Style) -> float:
    """The least room to work, in em, or 0 for none. Asking for more would push questions on, and take more pages."""
    computed = sum(map(_is_computed, question.parts))
    if style.compact or not computed:
        return 0
    for_boxes = 0 if style.boxes else min(computed / 2, MOST_ROOM)  # about half of what they would take
    return round(min(2 + question.minutes / 3, MOST_ROOM), 1) + for_boxes


def _rows(parts: list[Part], style: Style) -> Iterator[str]:
    """The parts from top to bottom. The compact layout sets short ones side by side."""
    for is_blank, group in groupby(parts, lambda part: is_code(part.rule.input) and not part.prompt):
        if is_blank:
            yield _blanks(list(group), style)
            continue
        for is_short, run in groupby(group, lambda part: style.compact and _is_short(part, style)):
            sources = [_part(part, style) for part in run]
            while is_short and len(sources) > 1:
                yield f"#side-by-side({'horizon' if style.boxes else 'top'}, {sources.pop(0)}, {sources.pop(0)})"
            yield from (f"#{source}" for source in sources)


def _is_short(part: Part, style: Style) -> bool:
    """Whether the part fits half the width of a compact page."""
    input = part.rule.input
    if options_in(input) or any(
        block in part.prompt for block in ("\n\n", "```", "$$", "\\[", "![", "matrix}")
    ):
        return False
    width = printed_width(f"{part.prompt} {part.rule.instruction}")
    if not style.boxes:
        return width <= 110
    is_small = isinstance(input, Grid) and input.columns * _cell_width(input, style) <= 10
    return (is_small or (isinstance(input, Line) and input.length <= SHORT_LINE)) and width <= 100


def _is_computed(part: Part) -> bool:
    """Whether a student needs room to work this part out."""
    input = part.rule.input
    if isinstance(input, Line | Grid):
        return input.characters not in ("code", "text")
    return bool(part.option_values)


def _blanks(parts: list[Part], style: Style) -> str:
    """The boxes for a listing's blanks. All are alike, so that none hints at the length of its answer."""
    labels = ", ".join(f'("{part.letter}", "{wording.amount(part.points)}")' for part in parts)
    if not style.boxes:
        return f"#blank-points({labels})"
    longest = max(len(part.answer) for part in parts)
    across = 1 if longest > _FITS_HALF_A_LINE * (1.25 if style.compact else 1) else 2
    return f"#blanks({across}, {labels})"


def _part(part: Part, style: Style) -> str:
    instruction = part.rule.instruction.replace(" ", "\xa0").replace(
        ",\xa0", ", "
    )  # it wraps only at a comma
    hint = f'#" "#hint({string(f"({instruction})")})' if instruction else ""
    if not style.boxes and (names := names_in(part.rule.input)):
        listed = content(f"({', '.join(names)})")
        hint += f'#" "#hint({listed})'
    prompt = f"[{to_typst(part.prompt)}{hint}]"
    space = _answer_space(part, style) if style.boxes else _options_alone(part, style)
    return f'{style.function("part")}("{part.letter}", {prompt}, "{wording.amount(part.points)}", {space})'


def _options_alone(part: Part, style: Style) -> str:
    """A part's options with nothing to mark, as the argument that places them."""
    options = options_in(part.rule.input)
    return f"below: {_options(options, 'none', style)}" if options else "beside: []"


def _answer_space(part: Part, style: Style) -> str:
    """Draw the part's input, as the arguments that place it beside or below the prompt."""
    names = _names_argument(part)
    match input := part.rule.input:
        case Line() if input.length <= SHORT_LINE:
            width = round(input.length * style.character)
            return f"beside: answer-box({width}em{names}), width: {width}em"
        case Line():
            return f"below: answer-box(100%{names})"
        case Grid():
            return _grid(input, names, style)
        case Selection():
            return f"below: {_options(input.options, 'square' if input.many else 'round', style)}"
        case Ordering():
            boxes = f"align(right, answer-grid(1, {len(input.options)}, 2.3em))"
            return f"below: {{{_options(input.options, 'none', style)}; {boxes}}}"
        case Prose():
            return f"below: answer-lines({input.lines})"
    assert_never(input)


def _names_argument(part: Part) -> str:
    """The last argument of a layout function that draws the part's boxes; empty if they have no names."""
    names = "".join(f"{content(name)}," for name in wording.box_names(part))
    return f", names: ({names})" if names else ""


def _grid(grid: Grid, names: str, style: Style) -> str:
    rows, columns = grid.rows, grid.columns
    if columns >= 7:  # as wide as the page
        return f"below: align(right, answer-grid({rows}, {columns}, 1fr{names}))"
    width = _cell_width(grid, style)
    cells = f"answer-grid({rows}, {columns}, {width:g}em{names})"
    return (
        f"beside: {cells}, width: {columns * width:g}em"
        if columns * width <= (27 if style.compact else 17)
        else f"below: align(right, {cells})"
    )


def _cell_width(grid: Grid, style: Style) -> float:
    """In em: enough for handwriting, and for the longest name above a cell."""
    written = 3.2 if grid.characters == "digits" and not grid.names else 7.2 * style.character
    named = round(0.42 * max(map(printed_width, grid.names), default=0), 1)
    return min(max(written, named), 27 / grid.columns)


def _options(texts: list[str], shape: str, style: Style) -> str:
    across = options_across(texts, 1.3 if style.compact else 1)
    return f'{style.function("options")}("{shape}", {across}, {", ".join(map(content, texts))})'

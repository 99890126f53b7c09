"""A table's columns under its header: what they are headed, what they hold, and which the teacher named."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from quizprop.errors import QuizpropError
from quizprop.tables.people import NAME_ROLES, ROLES, heading, known_heading, person_columns
from quizprop.tables.table import HEADER_ROWS, DateCell, Row, Table, column_letters, column_number, folded

NONE = -1  # the column of a role that the teacher has named no column for
_SAMPLE = 300  # rows by which a column is judged
_ID = re.compile(
    r"(?!\d+[.,]\d\d?$|\d\d?[-./]\d\d?[-./]\d{2,4}$|\d{4}[-./]\d\d?[-./]\d\d?$)#?[\w\-./,]*\d[\w\-./]*"
)
_SERIAL = re.compile(r"[1-9]\d{0,4}")
_TIME = re.compile(r"\d[-./年] ?\d.*\d[:.]\d\d")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
# What class lists hold besides, which could pass for an id or a name.
_OTHER = re.compile(
    r"phone|mobile|^t[eé]l|birth|^dob|date|year|room|seat|score|mark|grade|points|total|zip|postal|address|city|"
    r"country|program|major|course|class|faculty|department|institution|campus|tutor|advis|status|role|gender|"
    r"\d|feedback|^sex|title|note|comment|nick|preferred|middle|โทร|ชื่อเล่น|สาขา|คณะ|คำนำหน้า|หมายเหตุ|电话|专业|班级|性别|备注"
)


def headers(table: Table, is_known: Callable[[str], object]) -> list[Row]:
    """The rows near the top, each followed by the header that it makes with the next, if the two are one."""
    top = table.rows[:HEADER_ROWS]
    found = []
    for upper, lower in zip(top, [*top[1:], None], strict=False):
        found.append(upper)
        if lower and lower.number == upper.number + 1 and (both := _stacked(upper, lower, is_known)):
            found.append(both)
    return found


def _stacked(upper: Row, lower: Row, is_known: Callable[[str], object]) -> Row | None:
    """Two rows are one header if together they say more than either, and the lower names no student."""
    first = next(x for x, cell in enumerate(upper.cells) if cell)
    has_merge = not lower.cell(first) or any(cell and not upper.cell(x) for x, cell in enumerate(lower.cells))
    if not has_merge or not all(any(map(str.isalpha, cell)) for cell in lower.cells if cell):
        return None
    cells, merged = [], ""
    for x in range(max(len(upper.cells), len(lower.cells))):
        above, below = upper.cell(x), lower.cell(x)
        merged = above or merged  # a merged cell holds its text in its first column
        joined = f"{merged} {below}"
        title = next(filter(is_known, (below, joined)), below) if below else above
        if known_heading(above) and not is_known(title):
            return None
        # A label may be followed by any text, so `1a` over `110` is known as `1a 110` too.
        cells.append(above if title == joined and is_known(above) == is_known(joined) else title)
    both, *each = (len(set(filter(None, map(is_known, row)))) for row in (cells, upper.cells, lower.cells))
    return Row(lower.number, cells) if both > max(each) else None


def named_columns(table: Table, header: Row) -> dict[str, int]:
    """Where this header has the columns that the teacher named, by their headings or else their letters."""
    found = {}
    for role, name in table.named.items():
        if not name:
            found[role] = NONE
        elif (column := _headed(header, name)) is not None:
            found[role] = column
        elif re.fullmatch("[A-Z]{1,2}", name) and column_number(name) < len(header.cells):
            found[role] = column_number(name)
    return found


def named_headings(table: Table, header: Row) -> int:
    """How many of the headings that the teacher named stand in this row."""
    return sum(_headed(header, name) is not None for name in table.named.values() if name)


def _headed(header: Row, name: str) -> int | None:
    for plain in (folded, heading):
        if plain(name) and plain(name) in (titles := [plain(cell) for cell in header.cells]):
            return titles.index(plain(name))
    return None


def check_named(named: Mapping[str, str], found: Iterable[str], where: str) -> None:
    """Refuse a named column that was not found, since another would silently be read in its place."""
    if missing := [f"{name!r}" for role, name in named.items() if name and role not in found]:
        raise QuizpropError(
            f"There is no column {' or '.join(missing)} in {where}.",
            "Give --column the heading as it stands in the table, or the column's letter in capitals.",
        )


def is_id(text: str) -> bool:
    return len(text) <= 40 and not isinstance(text, DateCell) and bool(_ID.fullmatch(text))


def is_email(text: str) -> bool:
    return len(text) <= 254 and bool(_EMAIL.fullmatch(text))


def is_words(text: str) -> bool:
    """Whether the text could be a name, or half of one."""
    return any(map(str.isalpha, text)) and not (is_id(text) or "@" in text or _TIME.search(text[:100]))


class Columns:
    """Which column has each role. It starts from the headings, and its methods look at the contents."""

    def __init__(self, table: Table, header: Row, rows: Sequence[Row]) -> None:
        self.table, self.header = table, header
        self.rows = rows[:_SAMPLE]
        self.width = max(len(row.cells) for row in (header, *self.rows))
        self.named = named_columns(table, header)
        self.ignored = self._form_counter() - set(self.named.values())
        taken = self.ignored | set(self.named.values())
        self.roles = person_columns(["" if x in taken else cell for x, cell in enumerate(header.cells)])
        if "name" in self.named:  # the whole name, unless a half is named too
            self.roles = {role: x for role, x in self.roles.items() if role not in NAME_ROLES}
        self.roles |= {role: x for role, x in self.named.items() if role in ROLES}

    def values(self, column: int) -> list[str]:
        return [text for row in self.rows if (text := row.cell(column))]

    def mostly(self, column: int, test: Callable[[str], object]) -> bool:
        values = self.values(column)
        return 2 * sum(1 for text in values if test(text)) > len(values)

    def free(self, columns: Iterable[int]) -> list[int]:
        """Those that have no role yet, and hold something."""
        taken = {*self.ignored, *self.roles.values(), *self.named.values()}
        return [x for x in columns if x not in taken and self.values(x)]

    def counts_rows(self, column: int) -> bool:
        """Whether it holds small numbers, as a list's own numbering does in whatever order it is sorted."""
        largest = max(999, 2 * len(self.table.rows))
        return self.mostly(
            column, lambda text: re.fullmatch(r"[1-9]\d{0,5}\.?", text) and float(text) <= largest
        )

    def holds_times(self, column: int) -> bool:
        return self.mostly(column, lambda text: isinstance(text, DateCell) or _TIME.search(text[:100]))

    def is_bare_id(self, column: int) -> bool:
        """Whether it is headed just `ID`, which does not say of what."""
        return known_heading(self.header.cell(column)) in ("id", "รหัส")

    def find_email(self, columns: Iterable[int]) -> None:
        if found := [x for x in self.free(columns) if self.mostly(x, is_email) and self._varies(x, 2)]:
            self.roles.setdefault("email", found[0])

    def like_ids(self, columns: Iterable[int]) -> list[int]:
        """The free columns that hold a code of its own for nearly every row."""
        return [
            x
            for x in self._unexplained(columns)
            if self.mostly(x, lambda text: len(text) > 3 and is_id(text))
            and self._varies(x, 1.5)
            and not self.counts_rows(x)
        ]

    def like_names(self, columns: Iterable[int]) -> list[int]:
        """The free columns of words that differ from row to row, as a subject or a sex does not."""
        return [
            x
            for x in self._unexplained(columns)
            if self.mostly(x, lambda text: is_words(text) and not (len(text) == 1 and text.isascii()))
            and self._varies(x, 4)
        ]

    def title(self, column: int) -> str:
        text = self.header.cell(column)
        return f"'{text}'" if text else f"column {column_letters(column)}"

    def settled(self) -> dict[str, int]:
        """The roles' columns, which go on the table's record of what was read, with the rows above the header."""
        roles = {role: x for role, x in sorted(self.roles.items(), key=lambda pair: pair[1]) if x != NONE}
        self.table.summary.columns = {
            role: self.title(x) for role, x in (roles | self.named).items() if x != NONE
        }
        height = 1 if self.header in self.table.rows[:HEADER_ROWS] else 2
        for row in self.table.rows[:HEADER_ROWS]:
            if row.number <= self.header.number - height:
                self.table.summary.leave_out(row.number, row.cells)
        return roles

    def _unexplained(self, columns: Iterable[int]) -> list[int]:
        titles = {x: self.header.cell(x) for x in self.free(columns)}
        return [
            x for x, text in titles.items() if not known_heading(text) and not _OTHER.search(heading(text))
        ]

    def _varies(self, column: int, repeats: float) -> bool:
        """Whether most rows fill it, and a value stands in fewer than `repeats` rows on average."""
        values = Counter(self.values(column))
        is_constant = len(values) == 1 < values.total()
        return (
            2 * values.total() >= len(self.rows)
            and values.total() < repeats * len(values)
            and not is_constant
        )

    def _form_counter(self) -> set[int]:
        """A form numbers its responses just before their times, under `ID` or that word's translation."""
        return {
            x
            for x in range(self.width - 1)
            if (self.is_bare_id(x) or (x == 0 and not known_heading(self.header.cell(x))))
            and self.holds_times(x + 1)
            and (self.counts_rows(x) or (self.holds_times(x + 2) and self.mostly(x, _SERIAL.fullmatch)))
        }

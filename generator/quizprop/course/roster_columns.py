"""Where a class list's header is, and which of its columns hold the ids and the names."""

from quizprop.errors import QuizpropError
from quizprop.tables.columns import Columns, check_named, headers, is_email, is_id, is_words, named_headings
from quizprop.tables.people import NAME_ROLES, known_heading, person_columns, person_name
from quizprop.tables.table import HEADER_ROWS, Row, Table

NAMING = {"id", *NAME_ROLES, "email", "login"}
NO_HEADER = Row(0, [])
HINT = "Head the columns 'id' and 'name', or name them: --column id=HEADING --column name=HEADING."


def known_header(table: Table) -> Row | None:
    """The row near the top that names most columns. What stands above it is a title."""

    def strength(row: Row) -> tuple[int, int]:
        columns = person_columns(row.cells)
        names_people = columns.keys() & NAMING and not _is_student(table, row, columns)
        return named_headings(table, row), len(columns) if names_people else 0

    best = max(headers(table, known_heading), key=strength)
    return best if any(strength(best)) else None


def _is_student(table: Table, row: Row, columns: dict[str, int]) -> bool:
    """One known word among other cells may be somebody's name, if the row looks like those around it."""
    if len(columns) > 1 or row.filled == 1:
        return False
    [column] = columns.values()
    others = [other for other in table.rows if other.cells != row.cells]
    return (
        any(cell.isdigit() for cell in row.cells)
        or any(other.cell(column) == row.cell(column) for other in others)
        or any(other.filled >= row.filled for other in others if other.number < row.number)
    )


def unknown_header(table: Table) -> Row:
    """The fullest row above the first that has an id or an email where the list's later rows have theirs."""
    top = table.rows[: 2 * HEADER_ROWS]
    fullest = min(2, max(row.filled for row in top))
    full = [row for row in top if row.filled >= fullest]
    later = full[len(full) // 2 :]
    width = max(len(row.cells) for row in later)
    marks = [x for x in range(width) if 2 * sum(_is_code(row.cell(x)) for row in later) > len(later)]
    first = next((row.number for row in full if any(_is_code(row.cell(x)) for x in marks)), 0)
    above = [row for row in full if row.number < first and any(row.cell(x) for x in marks)]
    return max(reversed(above), key=lambda row: row.filled, default=NO_HEADER)


def _is_code(text: str) -> bool:
    return is_id(text) or is_email(text)


def roster_columns(table: Table, header: Row, rows: list[Row]) -> Columns:
    """Headings come first, and contents settle what they leave open."""
    if header is NO_HEADER:
        header = Row(0, [""] * max(len(row.cells) for row in rows))
    columns = Columns(table, header, [row for row in rows if row.filled > 1] or rows)
    check_named(table.named, columns.named, table.name)
    is_headed = bool(columns.roles.keys() & NAMING)
    columns.find_email(range(columns.width))
    if header.number:
        _find_id(columns)
        _find_name(columns)
    else:
        _find_without_header(columns)
    if header.number and not is_headed:
        _check_header(columns)
    return columns


def _check_header(columns: Columns) -> None:
    """An unknown header must stand over ids or emails, and must not look like a student with a login."""
    place, header, roles = columns.table.place(columns.header), columns.header, columns.roles
    if not roles.keys() & {"id", "email"}:
        raise QuizpropError(f"{place} is no known header, and no column holds ids.", HINT)
    if header.cell(roles.get("id")).islower() and person_name(header, roles).istitle():
        raise QuizpropError(f"{place} has no id like the others, and is no known header.", HINT)


def _find_id(columns: Columns) -> None:
    """A bare `ID` that only numbers the rows gives way to a column of real ids."""
    if (headed := columns.roles.get("id")) is not None:
        is_bare = columns.is_bare_id(headed) or known_heading(columns.header.cell(headed)) == "student"
        if "id" in columns.named or not is_bare:
            return
        if not columns.roles.keys() & set(NAME_ROLES) and columns.mostly(headed, _is_several_words):
            if columns.like_ids(range(columns.width)):  # `Student` heads the names
                columns.roles["name"] = columns.roles.pop("id")
        elif not columns.counts_rows(headed):
            return
    found = columns.like_ids(range(columns.width))
    if len(found) == 1:
        columns.roles["id"] = found[0]
    elif found and (headed is not None or "email" not in columns.roles):
        raise _unsure(columns, "id", found)


def _find_name(columns: Columns) -> None:
    have = columns.roles.keys() & set(NAME_ROLES)
    if "id" in columns.roles and columns.mostly(columns.roles["id"], _is_several_words):
        return  # the names are the ids
    found = columns.like_names(range(columns.width))
    if have in ({"first"}, {"last"}):
        [half] = have
        if beside := [x for x in found if abs(x - columns.roles[half]) == 1]:
            columns.roles["last" if half == "first" else "first"] = beside[-1]
    elif not have and found:
        whole = [x for x in found if columns.mostly(x, _is_several_words)]
        if whole == found:  # a subject or a tutor is shared by several students
            found = [x for x in found if len(set(columns.values(x))) == len(columns.values(x))] or found
        if len(found) == 1:
            columns.roles["name"] = found[0]
        elif found == [found[0], found[0] + 1] and not whole:
            columns.roles["first"], columns.roles["last"] = found
        else:
            raise _unsure(columns, "name", found)


def _find_without_header(columns: Columns) -> None:
    """Ids are the column with digits, and the rest is the name."""
    filled = [x for x in columns.free(range(columns.width)) if 2 * len(columns.values(x)) > len(columns.rows)]
    ids = [x for x in filled if columns.mostly(x, _has_digit_and_no_space)]
    names = [x for x in filled if x not in ids and not columns.roles.keys() & set(NAME_ROLES)]
    if "id" in columns.roles:
        ids = []
    elif len(ids) > 1 and columns.counts_rows(ids[0]):
        del ids[0]
    if not ids and not columns.roles:
        columns.roles["name"] = 0
    elif len(ids) > 1 or len(names) > 2:
        raise QuizpropError(f"{columns.table.name} has no header that says which column is which.", HINT)
    else:
        columns.roles |= zip(("first", "last") if len(names) == 2 else ("name",), names, strict=False)
        columns.roles |= zip(["id"], ids, strict=False)


def _is_several_words(text: str) -> bool:
    return " " in text and is_words(text)


def _has_digit_and_no_space(text: str) -> bool:
    return " " not in text and any(map(str.isdigit, text))


def _unsure(columns: Columns, role: str, found: list[int]) -> QuizpropError:
    return QuizpropError(
        f"In {columns.table.name}, the {role}s could be in {' or '.join(map(columns.title, found[:6]))}.",
        f"Say which with --column {role}=HEADING."
        + (" For a name in two columns, give first= and last=." if role == "name" else ""),
    )

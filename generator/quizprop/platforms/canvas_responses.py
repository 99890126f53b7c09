"""Canvas's Student Analysis: a row for each attempt, and for each variant a column of responses and one of points."""

from quizprop.errors import QuizpropError, counted
from quizprop.papers.index import Papers
from quizprop.platforms.attempts import Attempt, Tags, submissions_of
from quizprop.platforms.canvas_answers import is_essay, read_cell
from quizprop.platforms.canvas_reports import DOWNLOAD, QUESTION, tags_in
from quizprop.responses.respondents import find_respondents
from quizprop.responses.submission import Submission
from quizprop.tables.columns import Columns
from quizprop.tables.people import known_heading, person_id, person_name
from quizprop.tables.table import Row, Table

_NAME, _CANVAS_ID = 0, 1  # these columns lead in every language


def read_analysis(table: Table, header: Row, papers: Papers) -> list[Submission]:
    """Read each student's one attempt."""
    rows = [row for row in table.below(header) if row.filled > 1]
    if not rows:
        raise QuizpropError(f"{table.name} lists no attempts.", DOWNLOAD)
    reader = _Reader(table, header, rows, papers)
    attempts = map(reader.identified, rows)
    return submissions_of(table, attempts, reader.add_answers, "Delete the rows that do not count.")


class _Reader:
    """Reads the rows of one report."""

    def __init__(self, table: Table, header: Row, rows: list[Row], papers: Papers) -> None:
        self._header, self._tagged, self._tags = header, tags_in(header), Tags(papers)
        questions = [column for column, cell in enumerate(header.cells) if QUESTION.match(cell)]
        self._totals = questions[-1] + 2
        if foreign := len(questions) - len(self._tagged):
            table.summary.problems.append(
                f"{table.name} has {counted(foreign, 'question')} with no quizprop tag, which quizprop does not grade."
            )
        self._by_canvas_id = {
            paper.aliases["canvas_id"]: paper.student
            for paper in papers.key.papers
            if "canvas_id" in paper.aliases
        }
        columns = Columns(table, header, rows)
        is_there = columns.is_bare_id(_CANVAS_ID) or not known_heading(header.cell(_CANVAS_ID))
        self._canvas_id = _CANVAS_ID if is_there and _CANVAS_ID not in columns.named.values() else None
        if self._canvas_id:  # Canvas's own number for one student may be the id of another
            columns.roles = {role: x for role, x in columns.roles.items() if x != _CANVAS_ID}
            columns.ignored.add(_CANVAS_ID)
        columns.roles.setdefault("name", _NAME)
        find_respondents(columns, papers.key, range(questions[0]), ())
        self._people = columns.settled()

    def identified(self, row: Row) -> Attempt:
        """Start an attempt with who made it."""
        student = self._by_canvas_id.get(row.cell(self._canvas_id)) or str(person_id(row, self._people))
        contact = row.cell(self._people.get("email")) or row.cell(self._people.get("login"))
        return Attempt(row, student, str(contact), person_name(row, self._people))

    def add_answers(self, attempt: Attempt) -> None:
        """Fill in an attempt's answers. Raises QuizpropError if it cannot be graded."""
        row = attempt.row
        if self._header.cell(self._totals) and not row.cell(self._totals):
            raise QuizpropError("the row is cut short.")
        # A variant that the student was given has points, even if it was left blank.
        drawn = {
            x: self._tags.asked(tag) for x, tag in self._tagged.items() if row.cell(x) or row.cell(x + 1)
        }
        for column, asked in sorted(drawn.items(), key=lambda pair: is_essay(pair[1])):
            attempt.add(asked, read_cell(row.cell(column), asked, self._header.cells[column]))

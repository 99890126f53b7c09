"""The readers of the platforms' reports. Each imports its slow part only once it has seen its kind of table."""

from quizprop.papers.index import Papers
from quizprop.platforms.canvas_reports import analysis_header
from quizprop.platforms.moodle_reports import first_attempt
from quizprop.responses.submission import Submission
from quizprop.tables.table import Table


def read_canvas(table: Table, papers: Papers) -> list[Submission] | None:
    """The attempts in Canvas's Student Analysis. None if the table is not one."""
    if not (header := analysis_header(table)):
        return None
    from quizprop.platforms.canvas_responses import read_analysis

    return read_analysis(table, header, papers)


def read_moodle(table: Table, papers: Papers) -> list[Submission] | None:
    """The attempts in Moodle's Responses report. None if the table is not one."""
    if not (first := first_attempt(table)):
        return None
    from quizprop.platforms.moodle_responses import read_attempts

    return read_attempts(table, first, papers)


PLATFORM_READERS = (read_canvas, read_moodle)

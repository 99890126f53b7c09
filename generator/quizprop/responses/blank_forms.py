"""Whether anything has been typed into a form of ours, for when no ledger can tell."""

from pathlib import Path

from quizprop.errors import QuizpropError

_OWNER_COLUMNS = 3  # paper, student and name


def is_blank(form: Path) -> bool:
    """Whether a Markdown paper or `responses.xlsx` holds no answer. One that cannot be read is not blank."""
    # The readers are slow to import, and seldom needed.
    from quizprop.responses.worksheet import read_worksheet
    from quizprop.tables.read import read_tables, read_text

    try:
        if form.suffix == ".md":
            scripts = read_worksheet(read_text(form), str(form)) or []
            return bool(scripts) and all(script.is_empty for script in scripts)
        rows = [row for table in read_tables(form) for row in table.rows[1:]]
        return form.suffix == ".xlsx" and not any(any(row.cells[_OWNER_COLUMNS:]) for row in rows)
    except QuizpropError:
        return False

"""Telling a sheet that was corrected from another marker's copy of it, saved under the same name."""

from collections import Counter
from collections.abc import Iterable

from quizprop.grading.entries import NOT_ENTERED, Answers, ScriptId

Cells = dict[tuple[ScriptId, str], str]


def filled_cells(entries: Iterable[Answers]) -> Cells:
    """What is typed in each script's parts, with later entries over earlier ones."""
    cells = {
        (entry.script, part): text or entry.signs.get(part, "")
        for entry in entries
        for part, text in entry.answers.items()
    }
    return {cell: text for cell, text in cells.items() if text not in ("", NOT_ENTERED)}


def is_another_copy(before: Cells, now: Cells, listed: set[ScriptId]) -> bool:
    """Whether the sheet has cells of its own and lacks more of the earlier ones than a correction would."""
    added = {cell: text for cell, text in now.items() if cell not in before}
    emptied = {cell: text for cell, text in before.items() if cell not in now and cell[0] in listed}
    if not added or not emptied or _has_moved(emptied, added):
        return False
    return len({script for script, _ in emptied}) > 1 or len(emptied) > len(before) / 2


def _has_moved(emptied: Cells, added: Cells) -> bool:
    """Whether the same texts now stand in other columns, or in the rows of other papers."""
    if {script.paper for script, _ in emptied}.isdisjoint(script.paper for script, _ in added):
        return Counter(emptied.values()) == Counter(added.values())
    were, are = (Counter((script, text) for (script, _), text in cells.items()) for cells in (emptied, added))
    return were <= are

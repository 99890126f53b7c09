"""Telling a sheet that was corrected from another marker's copy of it, saved under the same name."""

from collections import Counter, defaultdict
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
    """Whether the sheet has cells of its own, and lacks earlier ones that have not just moved."""
    added = _by_script({cell: text for cell, text in now.items() if cell not in before})
    emptied = _by_script(
        {cell: text for cell, text in before.items() if cell not in now and cell[0] in listed}
    )
    lost = sum(texts.total() for script, texts in emptied.items() if not _has_moved(script, texts, added))
    return bool(added) and lost >= (2 if len(before) > 2 else 1)  # one cell among many is a correction


def _by_script(cells: Cells) -> dict[ScriptId, Counter[str]]:
    texts: dict[ScriptId, Counter[str]] = defaultdict(Counter)
    for (script, _), text in cells.items():
        texts[script][text] += 1
    return texts


def _has_moved(script: ScriptId, texts: Counter[str], added: dict[ScriptId, Counter[str]]) -> bool:
    """Whether the same texts now stand further along the row, or in the row of another paper."""
    elsewhere = (new == texts for other, new in added.items() if other.paper != script.paper)
    return texts <= added.get(script, Counter()) or any(elsewhere)

"""Which column of a table of responses holds each part."""

import re
from collections import defaultdict

from quizprop.errors import excerpt
from quizprop.papers.index import read_label
from quizprop.tables.columns import Columns
from quizprop.tables.people import heading, known_heading
from quizprop.tables.table import Row, folded

_FORM_EXTRAS = re.compile(r"\[(score|feedback)\]$|^(points|feedback) - ", re.IGNORECASE)
_UNUSED = re.compile(
    r"|id|no|timestamp|ประทับเวลา|date|(total)?(score|points)|คะแนน|quizfeedback|comments?|notes?"
    r"|(start|completion|lastmodified|gradeposted)time"
)
_WORD_AND_LABEL = re.compile(r"(\D{2,20}?)[\s.:_]*(\d{1,4}[\s.(\-]*[a-z].*)", re.DOTALL)
_NOT_ANSWERS = re.compile(
    r"score|p[ou]i?n[kt]|pts|mark|grade|not[ae]|key|max|comment|feedback|คะแนน|เฉลย|分|点|점"
)


def labels_of(header: Row, known: set[str]) -> dict[int, str]:
    """The part that each column is headed with.

    Where no heading starts with a label, all may start with one word for `question` that we do not know.
    """
    titles = _questions(header)
    if labels := {x: label for x, title in titles.items() if (label := read_label(title, known))}:
        return labels
    by_word: dict[str, dict[int, str]] = defaultdict(dict)
    for x, title in titles.items():
        match = _WORD_AND_LABEL.match(folded(title[:200]))
        if match and not _NOT_ANSWERS.search(match[1]) and (label := read_label(match[2], known)):
            by_word[match[1]][x] = label
    return next(iter(by_word.values())) if len(by_word) == 1 else {}


def _questions(header: Row) -> dict[int, str]:
    """The headings, without the points and feedback that a quiz form adds to each in its own language."""
    titles = set(header.cells) - {""}
    return {
        x: title
        for x, title in enumerate(header.cells)
        if not _FORM_EXTRAS.search(title)
        and not (re.match(r"\D+? - ", title) and title.partition(" - ")[2] in titles)
        and not (title.endswith("]") and title.rpartition(" [")[0] in titles)
    }


def part_columns(columns: Columns, labels: dict[int, str]) -> dict[str, int]:
    """One column for each part. Those that are neither a part's nor a person's are reported."""
    header, place = columns.header, columns.table.place(columns.header)
    problems = columns.table.summary.problems
    for x, title in _questions(header).items():
        if x in labels or x in columns.roles.values() or x in columns.ignored or columns.holds_times(x):
            continue
        if not title and any(row.cell(x) for row in columns.table.below(header)):
            problems.append(
                f"{place}: column number {x + 1}, which has no heading, matches no part, and is not graded."
            )
        elif not _UNUSED.fullmatch(heading(title)) and not known_heading(title):
            problems.append(f"{place}: column {excerpt(title)} matches no part, and is not graded.")
    rivals = defaultdict(list)
    for x, label in labels.items():
        rivals[label].append(x)
    chosen = {}
    for label, found in rivals.items():
        bare = [x for x in found if len(header.cell(x)) <= len(label) + 4]
        if len(best := bare or found) == 1:
            chosen[label] = best[0]
        if len(found) > 1:
            used = f"column {best[0] + 1} is used" if label in chosen else "none is used"
            numbers = " and ".join(str(x + 1) for x in found)
            problems.append(f"{place}: columns {numbers} are all headed {label}; {used}.")
    return chosen

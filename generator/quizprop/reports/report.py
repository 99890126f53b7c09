"""report.html, which may be shown to the class, and decisions.csv, which is for the teacher alone."""

from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import fmean, median

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from quizprop.errors import counted
from quizprop.grading.class_marks import ClassMarks
from quizprop.grading.entries import Decision
from quizprop.grading.scores import PartScore
from quizprop.locale import ENGLISH, using
from quizprop.render.html import to_html
from quizprop.render.wording import topic_title
from quizprop.reports import statistics

MISTAKES_SHOWN = 12
_MEASURES: dict[str, Callable[[list[float]], float]] = {
    "Mean": fmean,
    "Median": median,
    "Lowest": min,
    "Highest": max,
}


def _asked(score: PartScore) -> str:
    """What a part asked, as Markdown. A blank with no prompt is shown in its line of code."""
    part = score.part
    lines = [line.strip() for line in score.question.text.splitlines() if f"⟦{part.letter}⟧" in line]
    return part.prompt or "\n".join([f"The blank for `{part.name}`:", "```python", *lines, "```"])


layouts = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("layouts")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
layouts.filters |= {
    "markdown": to_html,
    "topic": topic_title,
    "counted": counted,
    "percent": "{:.0%}".format,
    "asked": _asked,
}


@using(ENGLISH)
def report_html(book: ClassMarks, reviews: int) -> str:
    """Write the class report as one page that needs no other file. It holds nothing that anyone typed."""
    shares = list(map(float, statistics.marked_shares(book)))
    parts = statistics.part_statistics(book)
    return layouts.get_template("report.html").render(
        title=book.papers.key.settings.title,
        book=book,
        provisional=sum(script.provisional for script in book.scripts),
        reviews=reviews,
        summary={name: measure(shares) for name, measure in _MEASURES.items()} if shares else {},
        histogram=statistics.histogram(book),
        parts=parts,
        topics=statistics.topic_results(parts),
        topic_names=book.papers.key.settings.topics,
        mistakes=statistics.common_mistakes(book)[:MISTAKES_SHOWN],
    )


def decision_rows(decisions: list[Decision], kept_back: Mapping[str, str]) -> list[list[str]]:
    """Tabulate the decisions with their comments and notes. `kept_back` says, by id, why one is not shown."""
    rows = [
        [one.id, one.time, str(one), one.remark, one.note, kept_back.get(one.id, ""), one.place]
        for one in decisions
    ]
    return [["id", "time", "decision", "reason", "note", "warning", "made in"], *rows]

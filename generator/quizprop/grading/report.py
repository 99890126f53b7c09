"""report.html: one page about the class, which needs no other file."""

from pathlib import Path
from statistics import fmean, median

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from quizprop import render
from quizprop.grading import statistics
from quizprop.grading.entries import Decision
from quizprop.grading.gradebook import Gradebook
from quizprop.render.html import to_html
from quizprop.render.wording import counted, topic_title

MISTAKES_SHOWN = 12

_layouts = Environment(
    loader=FileSystemLoader(Path(render.__file__).with_name("layouts")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_layouts.filters |= {
    "markdown": to_html,
    "topic": topic_title,
    "counted": counted,
    "percent": "{:.0%}".format,
}
_REPORT = _layouts.get_template("report.html")


def report_html(book: Gradebook, decisions: list[Decision], reviews: int) -> str:
    shares = [float(script.total / script.out_of) for script in book.scripts if script.out_of]
    parts = statistics.part_statistics(book)
    return _REPORT.render(
        title=book.papers.key.settings.title,
        book=book,
        provisional=sum(script.provisional for script in book.scripts),
        reviews=reviews,
        summary={
            "Mean": fmean(shares),
            "Median": median(shares),
            "Lowest": min(shares),
            "Highest": max(shares),
        }
        if shares
        else {},
        histogram=statistics.histogram(book),
        parts=parts,
        topics=statistics.topic_results(parts),
        mistakes=statistics.common_mistakes(book)[:MISTAKES_SHOWN],
        decisions=decisions,
    )

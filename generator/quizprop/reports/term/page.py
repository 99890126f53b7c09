"""gradebook.html, which names students and is for the teacher alone."""

from collections.abc import Mapping

from quizprop.locale import ENGLISH, using
from quizprop.render.wording import topic_title
from quizprop.reports.report import MISTAKES_SHOWN, layouts
from quizprop.reports.term import figures
from quizprop.reports.term.book import Book
from quizprop.reports.term.totals import percent


@using(ENGLISH)
def gradebook_html(book: Book, topic_names: Mapping[str, str]) -> str:
    """Write the term as one page that needs no other file."""
    whole_class = figures.cohort("Class", book.standings)
    topics = sorted(whole_class.topics, key=whole_class.topics.__getitem__)
    return layouts.get_template("gradebook.html").render(
        book=book,
        whole_class=whole_class,
        sections=figures.sections(book),
        topics={topic: topic_title(topic, topic_names) for topic in topics},
        topic_shares={one.student.id: figures.topic_shares([one]) for one in book.standings},
        behind=figures.falling_behind(book, whole_class),
        mistakes=figures.common_mistakes(book)[:MISTAKES_SHOWN],
        out_of_100=percent,
    )

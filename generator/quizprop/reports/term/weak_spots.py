"""What each student should practise."""

from quizprop.reports.term.book import Book
from quizprop.reports.term.totals import summed


def weak_spots(book: Book) -> dict[str, list[str]]:
    """For each student, the term's templates in the order of their need.

    First come those in which they lost points, the lowest share first. Those that they never answered follow,
    and then the rest, each in the order of the class's need.
    """
    of_class = _shares(summed(item for one in book.standings for item in one.templates.items()))
    hardest_first = sorted(of_class, key=lambda id: (of_class[id], id))

    def by_need(own: dict[str, float]) -> list[str]:
        return sorted(hardest_first, key=lambda id: (own.get(id, 1), id in own))

    return {one.student.id: by_need(_shares(one.templates)) for one in book.standings}


def _shares(points: dict[str, tuple[float, float]]) -> dict[str, float]:
    return {id: round(earned / possible, 6) for id, (earned, possible) in points.items() if possible}

from quizprop import Draft
from quizprop.frameworks import KERAS
from quizprop.helpers.datasets import require_exact_shares, require_exact_split
from quizprop.locale import gettext
from quizprop.questions.ranges import COUNT, SHARE, pinnable, whole


@pinnable(counts=COUNT, features=whole(1, 100_000), split=SHARE, test_size=SHARE)
def build(q: Draft) -> None:
    counts = [*q.draw.integers(500, 3_000, 2, step=100), q.draw.integer(200, 1_500, step=100)]
    # With these shares the libraries' floating-point splits agree with exact arithmetic.
    split, test_size = q.draw.sample([0.1, 0.15, 0.2, 0.25, 0.4], 2)
    q.given(counts=counts, rows=sum(counts), features=q.draw.integer(8, 60), split=split, test_size=test_size)

    require_exact_split(q, q.integer("held", "validation_rows(rows, split)"), sum(counts) * split)
    q.mistake("split-reversed", "training_rows(rows, split)")

    last_rows = "clip(cumsum(counts) - (rows - held), 0, counts)"
    names = [gettext("class {number}", number=number) for number in (0, 1, 2)]
    q.array("by_class", last_rows, whole=True, names=names)
    q.mistake("split-shuffled", "round(counts * split)")
    q.mistake("split-from-the-start", "clip(held - (cumsum(counts) - counts), 0, counts)")

    require_exact_split(q, q.let("test", "held_out_rows(rows, test_size)"), sum(counts) * test_size)
    require_exact_shares(q, sum(counts), test_size)
    returns_four = q.framework is KERAS  # that form splits with scikit-learn
    q.shape("second", "(test, features)")
    q.mistake("unpacked-in-wrong-order", "(rows - test,)" if returns_four else None)
    q.mistake("split-reversed", "(rows - test, features)")

    q.shape("third", "(rows - second[0],)")
    q.mistake("unpacked-in-wrong-order", "(test, features)" if returns_four else None)
    q.mistake("split-reversed", "(test,)")

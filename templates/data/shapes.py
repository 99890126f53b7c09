from quizprop import Draft
from quizprop.helpers.datasets import image_kind
from quizprop.questions.ranges import COUNT, pinnable, whole

SIDES = [16, 20, 24, 28, 32, 40, 48, 64]


@pinnable(
    rows=whole(2, 10_000_000),
    height=whole(3, 4096),
    width=whole(2, 4096),
    classes=whole(2, 10_000),
    taken=COUNT,
    row=whole(0, 4095),
    column=whole(0, 4095),
)
def build(q: Draft) -> None:
    height, width = q.draw.choices(SIDES, 2)
    q.given(rows=q.draw.integer(2_000, 60_000, step=1_000), height=height, width=width)
    q.given(classes=q.draw.integer(4, 26), taken=q.form.choice([1, 1, 5]))
    q.given(row=q.draw.integer(2, height - 1), column=q.draw.integer(1, width - 1))
    given = q.givens
    q.require(given["row"] < height and given["column"] < width, "the pixel must lie inside the image")
    q.require(max(given["taken"], given["classes"]) <= given["rows"], "there would be too few images")
    q.show(subject=image_kind(q))
    q.let("loaded", "(rows, height, width)")

    q.shape("flat", "flat_shape(loaded)")
    q.mistake("no-batch-axis", "(element_count(loaded),)")

    q.shape("sample", "(taken, height, width)")
    q.mistake("slice-drops-axis", "(height, width)")
    q.mistake("end-included", "(taken + 1, height, width)")

    q.shape("targets", "(rows, classes)")
    q.mistake("largest-label", "(rows, classes - 1)")

    q.integer("index", "flat_index(row, column, width)")
    q.mistake("column-major", "column * height + row")
    q.mistake("counted-from-one", "(row - 1) * width + column" if given["row"] else None)

from quizprop import Draft
from quizprop.helpers.datasets import image_kind

SIDES = [16, 20, 24, 28, 32, 40, 48, 64]


def build(q: Draft) -> None:
    height, width = q.draw.choices(SIDES, 2)
    q.given(rows=q.draw.integer(2_000, 60_000, step=1_000), height=height, width=width)
    q.given(classes=q.draw.integer(4, 26), taken=q.form.choice([1, 1, 5]))
    q.given(row=q.draw.integer(2, height - 1), column=q.draw.integer(1, width - 1))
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
    q.mistake("counted-from-one", "(row - 1) * width + column")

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
    # Where the channels come first, the images are in colour, so that their place matters.
    in_colour = q.framework.channels_first
    if in_colour:
        q.given(channels=3, channel=q.draw.integer(1, 2))
    image = "channels, height, width" if in_colour else "height, width"
    q.let("loaded", f"(rows, {image})")

    q.shape("flat", "flat_shape(loaded)")
    q.mistake("no-batch-axis", "(element_count(loaded),)")

    q.shape("sample", f"(taken, {image})")
    q.mistake("slice-drops-axis", f"({image})")
    q.mistake("end-included", f"(taken + 1, {image})")
    q.mistake("channels-last", "(taken, height, width, channels)" if in_colour else None)

    q.shape("targets", "(rows, classes)")
    q.mistake("largest-label", "(rows, classes - 1)")

    before = "channel * height * width + " if in_colour else ""
    q.integer("index", f"{before}flat_index(row, column, width)")
    q.mistake("column-major", f"{before}column * height + row")
    q.mistake("counted-from-one", f"{before}(row - 1) * width + column" if given["row"] else None)
    q.mistake("channels-last", "flat_index(row, column, width) * channels + channel" if in_colour else None)

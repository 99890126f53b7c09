from quizprop import Draft
from quizprop.questions.ranges import COUNT, pinnable, whole


@pinnable(
    pixels=whole(0, 255),
    classes=whole(2, 20),
    label=whole(0, 19),
    size=whole(5, 20),
    words=whole(0, 19).list(2, 12),
    vocabulary=COUNT,
    reviews=COUNT,
)
def build(q: Draft) -> None:
    classes = q.form.choice([5, 6])
    size = q.form.choice([8, 10])
    words = q.draw.sample(range(1, size), 4)
    q.given(
        pixels=q.draw.integers(10, 240, 3, distinct=True),
        classes=classes,
        label=q.draw.integer(1, classes - 1),
    )
    q.given(size=size, words=q.pinned("words", q.draw.shuffled([*words, *words[:2]])))
    label, words = q.givens["label"], q.givens["words"]
    q.require(label < classes, "the label must be below the number of classes")
    q.require(max(words) < size, "each word index must be below the size of the vocabulary")
    q.given(
        vocabulary=q.draw.choice([2_000, 5_000, 8_000, 10_000]),
        reviews=q.draw.integer(5_000, 25_000, step=1_000),
    )

    q.array("scaled", "scale_pixels(pixels)", decimals=3)
    q.mistake("own-maximum", "pixels / max(pixels)")

    q.array("hot", "one_hot(label, classes)", whole=True)
    q.mistake("counted-from-one", "one_hot(label - 1, classes)" if label else None)

    q.array("bag", "multi_hot(words, size)", whole=True)
    q.mistake("word-counts", "sum(one_hot(words, size), 0)")
    q.mistake("counted-from-one", "multi_hot(words - 1, size)" if min(words) else None)

    q.number("memory", "megabytes(reviews * vocabulary)", decimals=1, unit="MB")
    q.mistake("one-byte", "megabytes(reviews * vocabulary, 1)")
    q.mistake("decimal-megabytes", "memory_bytes(reviews * vocabulary) / 10^6")

from quizprop import Draft


def build(q: Draft) -> None:
    batch = q.draw.choice([16, 32, 48, 64, 100, 128, 256])
    q.given(
        rows=q.draw.integer(2_000, 70_000, step=500),
        # With these shares Keras's floating-point split agrees with exact arithmetic.
        split=q.draw.choice([0.1, 0.15, 0.2, 0.25]),
        batch=batch,
        epochs=q.draw.choice([5, 10, 20, 30]),
    )

    train = q.integer("train", "training_rows(rows, split)")
    q.mistake("split-ignored", "rows")
    q.mistake("split-reversed", "validation_rows(rows, split)")
    q.require(train % batch > 1, "the last batch should be smaller, and hold several examples")

    q.integer("steps", "steps_per_epoch(train, batch)")
    q.mistake("split-ignored", "steps_per_epoch(rows, batch)")
    q.mistake("rounded-down", "train // batch")

    q.integer("last", "last_batch(train, batch)", follows="train - (steps - 1) * batch")
    q.mistake("full-last-batch", "batch")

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
    slips = {"split-ignored": "rows", "split-reversed": "validation_rows(rows, split)"}
    train = q.integer("train", "training_rows(rows, split)", mistakes=slips)
    q.require(train % batch > 1)
    slips = {"split-ignored": "steps_per_epoch(rows, batch)", "rounded-down": "train // batch"}
    q.integer("steps", "steps_per_epoch(train, batch)", mistakes=slips)
    left_over = "train - (steps - 1) * batch"
    q.integer("last", "last_batch(train, batch)", follows=left_over, mistakes={"full-last-batch": "batch"})

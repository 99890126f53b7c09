from quizprop import Draft
from quizprop.helpers.datasets import require_exact_shares, require_exact_split
from quizprop.questions.ranges import between, pinnable, whole


@pinnable(rows=whole(10, 10_000_000), split=between(0, 0.9), batch=whole(1, 100_000), epochs=whole(1, 1000))
def build(q: Draft) -> None:
    batch = q.draw.choice([16, 32, 48, 64, 100, 128, 256])
    q.given(
        rows=q.draw.integer(2_000, 70_000, step=500),
        # With these shares Keras's floating-point split agrees with exact arithmetic.
        split=q.draw.choice([0.1, 0.15, 0.2, 0.25]),
        batch=batch,
        epochs=q.draw.choice([5, 10, 20, 30]),
    )
    if q.framework.can_drop_last:
        q.given(drop_last=q.form.choice([False, True]))

    train = q.integer("train", "training_rows(rows, split)")
    q.mistake("split-ignored", "rows")
    q.mistake("split-reversed", "validation_rows(rows, split)")
    require_exact_split(q, train, q.givens["rows"] * (1 - q.givens["split"]))
    require_exact_shares(q, q.givens["rows"], q.givens["split"])
    q.require(train > batch, "there must be more training examples than one batch holds")
    q.prefer(train % batch > 1, "the last batch should be smaller, and hold several examples")

    if q.givens.get("drop_last"):
        ask_with_last_dropped(q)
    else:
        ask_with_last_kept(q)


def ask_with_last_dropped(q: Draft) -> None:
    q.integer("steps", "train // batch")
    q.mistake("split-ignored", "rows // batch")
    q.mistake("last-batch-kept", "steps_per_epoch(train, batch)")

    q.integer("last", "train % batch", follows="train - steps * batch")
    q.mistake("last-batch-kept", 0)


def ask_with_last_kept(q: Draft) -> None:
    q.integer("steps", "steps_per_epoch(train, batch)")
    q.mistake("split-ignored", "steps_per_epoch(rows, batch)")
    q.mistake("rounded-down", "train // batch")

    q.integer("last", "last_batch(train, batch)", follows="train - (steps - 1) * batch")
    q.mistake("full-last-batch", "batch")

import numpy as np

from quizprop import Draft
from quizprop.engine.batching import training_rows
from quizprop.frameworks import PYTORCH
from quizprop.helpers.datasets import require_exact_shares, require_exact_split
from quizprop.questions.ranges import SHARE, pinnable, whole

EPOCHS = 6


@pinnable(split=SHARE, batch=whole(1, 4096), rows=whole(10, 10_000_000), test_rows=whole(10, 10_000_000))
def build(q: Draft) -> None:
    unknown = q.form.choice(["batch", "rows"])
    batch = q.draw.choice([16, 50, 64, 100, 128])
    split = q.draw.choice([0.1, 0.2, 0.25])
    rows = q.pinned("rows", 20 * batch * q.draw.integer(5, 40))
    train = training_rows(rows, split)
    require_exact_split(q, train, rows * (1 - split))
    require_exact_shares(q, rows, split)
    q.require(train % batch == 0, "every training mini-batch must be full")
    losses = q.draw.decimal(0.6, 1.2, step=0.01) * np.cumprod(q.draw.decimals(0.7, 0.9, EPOCHS, step=0.001))
    best = q.draw.integer(1, EPOCHS - 2)
    rises = np.abs(np.arange(EPOCHS) - best) * q.draw.decimals(0.02, 0.035, EPOCHS, step=0.0001)
    val_losses = np.maximum(losses, losses[best]) * 1.1 + rises
    q.given(unknown=unknown, split=split, steps=train // batch)
    q.given(
        losses=losses.round(4),
        val_losses=val_losses.round(4),
        test_rows=q.draw.integer(1_100, 12_000, step=100),
    )
    has_loaders = q.framework is PYTORCH  # its log counts the steps of the whole run, too

    if unknown == "batch":
        q.given(rows=rows)

        q.integer("train", "training_rows(rows, split)")
        q.mistake("split-ignored", "rows")
        q.mistake("steps-as-rows", "steps")

        q.integer("batch", "batch_size_from_steps(train, steps)")
        q.mistake("split-ignored", "round(rows / steps)")
    else:
        q.given(batch=batch)

        q.integer("train", "most_rows(steps, batch)")
        q.mistake("steps-as-rows", "steps")
        q.mistake("steps-of-all-epochs", "most_rows(steps * len(losses), batch)" if has_loaders else None)

        q.integer("rows", "round(train / (1 - split))")
        q.mistake("split-ignored", "train")
        q.mistake("split-of-training-rows", "round(train * (1 + split))")

    q.integer("best", "best_epoch(val_losses)")
    q.mistake("training-for-held-out", "best_epoch(losses)")

    if has_loaders:
        q.given(test_batch=q.draw.choice([200, 250, 256, 500, 512]))
    test_batch = "test_batch" if has_loaders else "32"
    q.integer("test_steps", f"steps_per_epoch(test_rows, {test_batch})")
    q.mistake("fit-batch", "steps_per_epoch(test_rows, batch)")
    q.mistake("rounded-down", f"test_rows // {test_batch}")
    q.mistake("rows-for-steps", "test_rows" if has_loaders else None)

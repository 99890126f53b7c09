import numpy as np

from quizprop import Draft
from quizprop.engine.regularization import watch
from quizprop.questions.ranges import above, pinnable, whole

EPOCHS = 12


@pinnable(losses=above(0, 100).list(4, 14), patience=whole(1, 6))
def build(q: Draft) -> None:
    restore = q.form.choice([True, False])
    patience = q.draw.integer(2, 4)
    best = q.draw.integer(5, EPOCHS - patience - 1)
    # In hundredths: a fall to the best epoch, a stall that outlasts the patience, and a lower loss too late.
    lowest = q.draw.integer(20, 60)
    fall = [*(lowest + np.cumsum(q.draw.integers(2, 9, best - 1)))[::-1], lowest]
    setback = q.draw.integer(2, best - 2)
    fall[setback] = fall[setback - 1] + q.draw.integer(1, 3)
    stall = lowest + q.draw.integers(2, 9, patience, distinct=True)
    late = lowest - q.draw.integers(2, 8, EPOCHS - best - patience, distinct=True)
    losses = q.pinned("losses", np.array([*fall, *stall, *late]) / 100)
    q.given(losses=losses, patience=patience, restore=restore)
    q.show(
        epochs=list(range(1, len(losses) + 1)),
        shown=[np.format_float_positional(float(loss), min_digits=2) for loss in losses],
    )
    q.show(records=watch(losses, patience)[0])

    best = q.let("best", "restored_epoch(losses, patience)")

    last = q.integer("last", "stopping_epoch(losses, patience)")
    q.require(last == best + patience, "the patience must run out within the table")
    q.mistake("stops-at-best", "best")
    q.mistake("one-step-over", "best + patience + 1")

    at_best, at_last = "min(losses[:last])", "losses[last - 1]"
    q.number("held", at_best if restore else at_last, decimals=2)
    q.mistake("never-reached", "min(losses)")
    if restore:
        q.mistake("last-weights", at_last)
    else:
        q.mistake("best-weights", at_best)

    q.integer("saves", "checkpoints_written(losses[:last])")
    q.mistake("saved-every-epoch", "last")
    q.mistake("first-not-saved", "checkpoints_written(losses[:last]) - 1")

from quizprop import Draft
from quizprop.questions.ranges import pinnable, whole


@pinnable(
    rows=whole(10, 10_000_000), batch=whole(1, 100_000), epochs=whole(1, 1000), updates=whole(1, 100_000_000)
)
def build(q: Draft) -> None:
    rows = q.draw.integer(2_000, 60_000, step=500)
    batch = q.draw.choice([32, 48, 64, 128, 256])
    q.require(rows > batch, "there must be more examples than one batch holds")
    q.prefer(rows % batch, "the last batch should be smaller")
    q.given(rows=rows, batch=batch, epochs=q.draw.choice([8, 10, 12, 15, 20, 25, 30, 40, 50]))
    q.given(updates=q.pinned("updates", max(round(rows / batch * q.draw.integer(8, 60) / 100), 1) * 100))

    q.integer("full", "total_updates(rows, rows, epochs)")
    q.mistake("one-epoch", 1)
    q.mistake("update-per-example", "rows * epochs")

    q.integer("online", "total_updates(rows, 1, epochs)")
    q.mistake("one-epoch", "rows")

    q.integer("steps", "steps_per_epoch(rows, batch)")
    q.mistake("rounded-down", "rows // batch")

    q.integer("mini", "steps * epochs")
    q.mistake("rounded-once", "steps_per_epoch(rows * epochs, batch)")

    q.integer("completed", "floor(epochs_from_updates(updates, steps))")
    q.mistake("divided-by-batch", "updates // batch")
    q.mistake("unfinished-epoch", "ceil(updates / steps)")

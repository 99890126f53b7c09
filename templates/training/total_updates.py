from quizprop import Draft


def build(q: Draft) -> None:
    rows, batch = q.draw.integer(2_000, 60_000, step=500), q.draw.choice([32, 48, 64, 128, 256])
    q.require(rows % batch)
    q.given(rows=rows, batch=batch, epochs=q.draw.choice([8, 10, 12, 15, 20, 25, 30, 40, 50]))
    q.given(updates=round(rows / batch * q.draw.integer(8, 60) / 100) * 100)

    slips = {"one-epoch": 1, "per-example": "rows * epochs"}
    q.integer("full", "total_updates(rows, rows, epochs)", mistakes=slips)
    q.integer("online", "total_updates(rows, 1, epochs)", mistakes={"one-epoch": "rows"})
    q.integer("steps", "steps_per_epoch(rows, batch)", mistakes={"rounded-down": "rows // batch"})
    q.integer("mini", "steps * epochs", mistakes={"rounded-once": "steps_per_epoch(rows * epochs, batch)"})
    slips = {"divided-by-batch": "updates // batch", "unfinished-epoch": "ceil(updates / steps)"}
    q.integer("completed", "floor(epochs_from_updates(updates, steps))", mistakes=slips)

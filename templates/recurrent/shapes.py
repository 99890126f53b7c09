from quizprop import Draft
from quizprop.engine import Bidirectional, Dense, Embedding, Network
from quizprop.helpers.recurrent import CELLS, SIZES, TEXTS


def build(q: Draft) -> None:
    cell, tagging = CELLS[q.draw.choice(CELLS)], q.form.choice([False, True])
    vocabulary = q.draw.integer(2_000, 20_000, step=1_000)
    steps = q.draw.choice([25, 30, 60, 75, 120, 150, 200])
    (width, first, second), classes = q.draw.sample(SIZES, 3), q.draw.integer(3, 7)
    layers = [
        Embedding(vocabulary, width),
        Bidirectional(cell(first, return_sequences=True)),
        cell(second, return_sequences=tagging),
        Dense(classes, activation="softmax"),
    ]
    q.given(model=(model := Network((steps,), layers)), batch=(batch := q.draw.choice([4, 14, 36, 128, 256])))
    q.given(tagging=tagging)
    q.show(texts=q.draw.choice(TEXTS), steps=steps, cell=cell.__name__, first=first)

    one_hot = (batch, steps, vocabulary)
    q.shape("embedded", (batch, *model.rows[0].output_shape), mistakes={"one-hot": one_hot})
    slips = {"one-direction": f"(*embedded[:2], {first})", "last-only": f"(embedded[0], {2 * first})"}
    q.shape("both", f"(*embedded[:2], {model.rows[1].output_shape[-1]})", mistakes=slips)
    every, last = f"(*both[:2], {second})", f"(both[0], {second})"
    q.shape(
        "stacked",
        every if tagging else last,
        mistakes={"last-only": last} if tagging else {"every-step": every},
    )
    q.shape("output", f"(*stacked[:-1], {classes})")

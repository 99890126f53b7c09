from quizprop import Draft
from quizprop.engine import Bidirectional, Dense, Embedding, Network
from quizprop.helpers.recurrent import CELLS, SIZES, TEXTS

COUNTS = {"SimpleRNN": "rnn_params", "GRU": "gru_params", "LSTM": "lstm_params"}


def build(q: Draft) -> None:
    cell, directions = q.form.choice(CELLS), q.form.choice([1, 2])
    vocabulary, steps = q.draw.integer(1_000, 20_000, step=1_000), q.draw.choice([30, 60, 80, 100, 200])
    (width, units), classes = q.draw.sample(SIZES, 2), q.draw.integer(3, 7)
    layer = Bidirectional(CELLS[cell](units)) if directions == 2 else CELLS[cell](units)
    model = Network((steps,), [Embedding(vocabulary, width), layer, Dense(classes, activation="softmax")])
    q.given(model=model, cell=cell, directions=directions, vocabulary=vocabulary, steps=steps)
    q.given(width=width, units=units, classes=classes)
    q.show(texts=q.draw.choice(TEXTS), blocks=CELLS[cell].blocks)

    slips: dict[str, str | None] = {
        "embedding-bias": "dense_params(vocabulary, width)",
        "per-step": "steps * width",
    }
    q.integer("table", "embedding_params(vocabulary, width)", mistakes=slips)
    count = f"{COUNTS[cell]}(width, units)"
    slips = {
        "no-recurrent-weights": f"directions * ({count} - {CELLS[cell].blocks} * units^2)",
        "no-gates": "directions * rnn_params(width, units)" if cell != "SimpleRNN" else None,
        "one-bias": "directions * gru_params(width, units, False)" if cell == "GRU" else None,
        "one-direction": count if directions == 2 else None,
        "times-steps": f"steps * directions * {count}",
    }
    q.integer("recurrent", f"directions * {count}", mistakes=slips, weight=2)
    slips = {"one-direction": "dense_params(units, classes)" if directions == 2 else None}
    q.integer("head", "dense_params(directions * units, classes)", mistakes=slips)
    q.integer("total", "table + recurrent + head")

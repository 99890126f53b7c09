from quizprop import Draft
from quizprop.engine import Bidirectional, Dense, Embedding, Network
from quizprop.helpers.datasets import text_kind
from quizprop.helpers.models import RECURRENT_LAYERS, RECURRENT_WIDTHS

COUNTS = {"SimpleRNN": "rnn_params", "GRU": "gru_params", "LSTM": "lstm_params"}


def build(q: Draft) -> None:
    cell = q.form.choice(RECURRENT_LAYERS)
    directions = q.form.choice([1, 2])
    vocabulary = q.draw.integer(1_000, 20_000, step=1_000)
    steps = q.draw.choice([30, 60, 80, 100, 200])
    width, units = q.draw.sample(RECURRENT_WIDTHS, 2)
    classes = q.draw.integer(3, 7)
    recurrent = RECURRENT_LAYERS[cell](units)
    layer = Bidirectional(recurrent) if directions == 2 else recurrent
    model = Network((steps,), [Embedding(vocabulary, width), layer, Dense(classes, activation="softmax")])
    q.given(model=model, cell=cell, directions=directions, vocabulary=vocabulary, steps=steps)
    q.given(width=width, units=units, classes=classes)
    q.show(texts=text_kind(q), blocks=recurrent.blocks)

    q.integer("table", "embedding_params(vocabulary, width)")
    q.mistake("needless-bias", "dense_params(vocabulary, width)")
    q.mistake("sequence-for-vocabulary", "steps * width")

    count = f"{COUNTS[cell]}(width, units)"
    q.integer("recurrent", f"directions * {count}", weight=2)
    q.mistake("no-recurrent-weights", f"directions * ({count} - {recurrent.blocks} * units^2)")
    if cell != "SimpleRNN":
        q.mistake("no-gates", "directions * rnn_params(width, units)")
    if cell == "GRU":
        q.mistake("one-bias-per-gate", "directions * gru_params(width, units, False)")
    if directions == 2:
        q.mistake("one-direction", count)
    q.mistake("shared-weights-repeated", f"steps * directions * {count}")

    q.integer("head", "dense_params(directions * units, classes)")
    if directions == 2:
        q.mistake("one-direction", "dense_params(units, classes)")

    q.integer("total", "table + recurrent + head")

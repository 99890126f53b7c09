from quizprop import Draft
from quizprop.engine import Bidirectional, Dense, Embedding, Network
from quizprop.helpers.datasets import text_kind
from quizprop.helpers.models import RECURRENT_LAYERS, RECURRENT_WIDTHS, output_activation
from quizprop.helpers.own_model import ask_count, ask_total, layers_of, recurrent_layers
from quizprop.helpers.working import bias_count
from quizprop.questions.ranges import pinnable, whole

COUNTS = {"SimpleRNN": "rnn_params", "GRU": "gru_params", "LSTM": "lstm_params"}


@pinnable(
    vocabulary=whole(2, 1_000_000),
    steps=whole(1, 100_000),
    width=whole(1, 4096),
    units=whole(1, 4096),
    classes=whole(2, 100_000),
)
def build(q: Draft) -> None:
    if q.model:
        ask_about_model(q, q.model)
        return
    cell = q.form.choice(RECURRENT_LAYERS)
    directions = q.form.choice([1, 2])
    vocabulary = q.draw.integer(1_000, 20_000, step=1_000)
    steps = q.draw.choice([30, 60, 80, 100, 200])
    width, units = q.draw.sample(RECURRENT_WIDTHS, 2)
    classes = q.draw.integer(3, 7)
    recurrent = RECURRENT_LAYERS[cell](units)
    layer = Bidirectional(recurrent) if directions == 2 else recurrent
    head = Dense(classes, activation=output_activation("softmax"))
    model = Network((steps,), [Embedding(vocabulary, width), layer, head])
    q.given(model=model, cell=cell, directions=directions, vocabulary=vocabulary, steps=steps)
    q.given(width=width, units=units, classes=classes)
    q.show(texts=text_kind(q), blocks=recurrent.blocks)

    q.integer("table", "embedding_params(vocabulary, width)")
    q.mistake("needless-bias", "dense_params(vocabulary, width)")
    q.mistake("sequence-for-vocabulary", "steps * width")

    count, simple = f"{COUNTS[cell]}(width, units)", "rnn_params(width, units)"
    always_two_biases = q.framework.recurrent_biases == 2
    if always_two_biases:
        simple = "(rnn_params(width, units) + units)"
        count = f"{recurrent.blocks} * {simple}"
    q.integer("recurrent", f"directions * {count}", weight=2)
    q.mistake("no-recurrent-weights", f"directions * ({count} - {recurrent.blocks} * units^2)")
    if cell != "SimpleRNN":
        q.mistake("no-gates", f"directions * {simple}")
    if always_two_biases:
        q.mistake("one-recurrent-bias", f"directions * {recurrent.blocks} * rnn_params(width, units)")
    elif cell == "GRU":
        q.mistake("one-bias-per-gate", "directions * gru_params(width, units, False)")
    if directions == 2:
        q.mistake("one-direction", count)
    q.mistake("shared-weights-repeated", f"steps * directions * {count}")

    q.integer("head", "dense_params(directions * units, classes)")
    if directions == 2:
        q.mistake("one-direction", "dense_params(units, classes)")

    q.integer("total", "table + recurrent + head")


def ask_about_model(q: Draft, model: Network) -> None:
    recurrent = recurrent_layers(q, model)
    q.given(model=model)
    found = {
        "table": layers_of(model, "Embedding"),
        "recurrent": recurrent,
        "head": layers_of(model, "Dense")[-1:],
    }
    counted = {name: indexes[0] for name, indexes in found.items() if indexes}
    asks = []
    for name, index in counted.items():
        asks.append(ask_count(q, name, model, index))
        if name == "recurrent" and q.framework.recurrent_biases == 2:
            row = model.rows[index]
            q.mistake("one-recurrent-bias", row.params - bias_count(row) // 2)
    q.show(asks=[*asks, ask_total(q, model, counted)])

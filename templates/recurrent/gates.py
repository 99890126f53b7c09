from quizprop import Draft
from quizprop.questions.ranges import NUMBER, between, pinnable

SUMS = {"LSTM": ["f", "i", "o", "g"], "GRU": ["z", "r", "g"]}


@pinnable(x=NUMBER, h=between(-1, 1), c=NUMBER, weights=NUMBER)
def build(q: Draft) -> None:
    cell = q.form.choice(SUMS)
    weights = q.draw.decimals(-1.5, 1.5, (len(SUMS[cell]), 3), nonzero=True)
    q.given(
        cell=cell,
        x=q.draw.choice([-1, -0.5, 0.5, 1]),
        h=q.draw.decimal(-0.8, 0.8, nonzero=True),
        weights=weights,
    )
    q.show(rows=dict(zip(SUMS[cell], weights, strict=True)))
    for row, name in enumerate(SUMS[cell][:-1]):
        inputs = f"x, h, *weights[{row}]"

        q.number(name, f"gate({inputs})", decimals=3)
        q.mistake("tanh-gate", f"rnn_step({inputs})")
    if cell == "LSTM":
        q.given(c=q.draw.decimal(-2, 2, nonzero=True))

        q.number("g", "rnn_step(x, h, *weights[-1])", decimals=3)
        q.mistake("sigmoid-candidate", "gate(x, h, *weights[-1])")

        q.number("memory", "lstm_cell(c, f, i, g)", decimals=3)
        q.mistake("forget-reversed", "lstm_cell(c, 1 - f, i, g)")

        q.number("state", "lstm_output(memory, o)", decimals=3)
        q.mistake("old-cell", "lstm_output(c, o)")
    else:
        q.number("g", "gru_candidate(x, h, r, *weights[-1])", decimals=3)
        q.mistake("no-reset", "rnn_step(x, h, *weights[-1])")

        q.number("state", "gru_state(h, z, g)", decimals=3)
        q.mistake("update-reversed", "gru_state(h, 1 - z, g)")

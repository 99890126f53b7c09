from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import LEARNING_RATES, dropout_shares, require_different
from quizprop.helpers.models import WIDTHS

SCHEMES = {"he": "relu", "glorot": "tanh", "lecun": "selu"}
SCRIPT = """model = Sequential([
    Input(shape={data.shape}),
    Dense({units}, activation='{activation}',
          kernel_initializer=⟦initializer:'{scheme}_{spread}'⟧,
          kernel_regularizer=⟦penalty:L{power}({strength})⟧),
    ⟦dropout:Dropout({rate})⟧,
    Dense({data.classes}, activation='softmax'),
])
optimizer = SGD(learning_rate={step}, ⟦clip:clip{clipping}={limit}⟧)
model.compile(optimizer=optimizer, loss='sparse_categorical_crossentropy')"""


def build(q: Draft) -> None:
    scheme, spread = q.draw.choice(SCHEMES), q.draw.choice(["normal", "uniform"])
    power, strength = q.draw.choice([1, 2]), q.draw.choice([0.0001, 0.0005, 0.001, 0.002, 0.005, 0.02])
    clipping, limit = q.form.choice(["value", "norm"]), q.draw.choice([0.5, 1.0, 1.5, 2.0, 3.0, 5.0])
    rate, keep = dropout_shares(q)
    q.given(scheme=scheme, spread=spread, power=power, strength=strength, keep=keep)
    q.given(clipping=clipping, limit=limit, units=q.draw.choice(WIDTHS), step=q.draw.choice(LEARNING_RATES))
    require_different(q, strength, q.givens["step"])
    q.show(data=q.draw.choice(VECTORS), activation=SCHEMES[scheme], rate=rate)
    mistakes = {
        "initializer": {"other-scheme": f"'{'he' if scheme == 'glorot' else 'glorot'}_{spread}'"},
        "penalty": {"other-penalty": f"L{3 - power}({strength})", "default-strength": f"'l{power}'"},
        "dropout": {"keep-rate": f"Dropout({keep})"},
        "clip": {"other-clipping": f"clip{'norm' if clipping == 'value' else 'value'}={limit}"},
    }
    q.listing(SCRIPT.format(**q.values), mistakes=mistakes)

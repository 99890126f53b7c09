from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import LEARNING_RATES, dropout_shares, require_different
from quizprop.helpers.models import WIDTHS
from quizprop.questions.ranges import SHARE, above, pinnable, whole

# Each scheme, and the activation that it suits.
SCHEMES = {"he": "relu", "glorot": "tanh", "lecun": "selu"}
SOURCE = """model = Sequential([
    Input(shape={data.shape}),
    Dense({units}, activation='{activation}',
          kernel_initializer=⟦initializer:'{scheme}_{spread}'⟧,
          kernel_regularizer=⟦penalty:L{power}({strength})⟧),
    ⟦dropout:Dropout({rate})⟧,
    Dense({data.classes}, activation='softmax'),
])
optimizer = SGD(learning_rate={step}, ⟦clip:clip{clipping}={limit}⟧)
model.compile(optimizer=optimizer, loss='sparse_categorical_crossentropy')"""


@pinnable(strength=above(0, 10), keep=SHARE, limit=above(0, 1000), units=whole(1, 4096), step=above(0, 10))
def build(q: Draft) -> None:
    scheme = q.draw.choice(SCHEMES)
    spread = q.draw.choice(["normal", "uniform"])
    power = q.draw.choice([1, 2])
    strength = q.draw.choice([0.0001, 0.0005, 0.001, 0.002, 0.005, 0.02])
    clipping = q.form.choice(["value", "norm"])
    limit = q.draw.choice([0.5, 1.0, 1.5, 2.0, 3.0, 5.0])
    keep = q.pinned("keep", dropout_shares(q)[1])
    rate = round(1 - keep, 9)
    q.given(scheme=scheme, spread=spread, power=power, strength=strength, keep=keep)
    q.given(clipping=clipping, limit=limit, units=q.draw.choice(WIDTHS), step=q.draw.choice(LEARNING_RATES))
    require_different(q, strength, q.givens["step"])
    q.show(data=q.draw.choice(VECTORS), activation=SCHEMES[scheme], rate=rate)

    q.listing(SOURCE.format(**q.values))
    other_scheme = "he" if scheme == "glorot" else "glorot"
    q.mistake("other-scheme", f"'{other_scheme}_{spread}'", blank="initializer")
    q.mistake("other-penalty", f"L{3 - power}({strength})", blank="penalty")
    q.mistake("string-keeps-default", f"'l{power}'", blank="penalty")
    q.mistake("keep-rate", f"Dropout({keep})", blank="dropout")
    other_clipping = "norm" if clipping == "value" else "value"
    q.mistake("other-clipping", f"clip{other_clipping}={limit}", blank="clip")

from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import ACTIVATIONS, dropout_shares, require_different, sequential
from quizprop.helpers.models import WIDTHS
from quizprop.questions.ranges import SHARE, pinnable, whole


@pinnable(units=whole(1, 4096), keep=SHARE)
def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    units = q.draw.choice(WIDTHS)
    activation = q.draw.choice(ACTIVATIONS)
    place = q.form.choice(["before", "after"])
    style = q.form.choice(["list", "add"])
    keep = q.pinned("keep", dropout_shares(q)[1])
    rate = round(1 - keep, 9)
    require_different(q, units, data.features, data.classes)
    q.given(place=place, style=style, units=units, activation=activation, keep=keep)
    q.show(data=data, activation_name=ACTIVATIONS[activation], rate=rate)

    norm, activate = "⟦norm:BatchNormalization()⟧", f"⟦activation:Activation('{activation}')⟧"
    middle = [norm, activate] if place == "before" else [activate, norm]
    layers = [
        f"Input(shape={data.shape})",
        f"Dense(⟦units:{units}⟧, use_bias=⟦bias:{place == 'after'}⟧)",
        *middle,
        f"⟦dropout:Dropout({rate})⟧",
        f"Dense({data.classes}, activation='softmax')",
    ]

    q.listing(sequential(layers, style))
    if place == "before":
        q.mistake("idle-bias", "True", blank="bias")
    else:
        q.mistake("useful-bias", "False", blank="bias")
    q.mistake("normalization-misplaced", f"Activation('{activation}')", blank="norm")
    q.mistake("layer-for-batch-norm", "LayerNormalization()", blank="norm")
    q.mistake("normalization-misplaced", "BatchNormalization()", blank="activation")
    q.mistake("keep-rate", f"Dropout({keep})", blank="dropout")

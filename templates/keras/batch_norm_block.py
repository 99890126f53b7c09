from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import ACTIVATIONS, dropout_shares, require_different, sequential
from quizprop.helpers.models import WIDTHS


def build(q: Draft) -> None:
    data, units, activation = q.draw.choice(VECTORS), q.draw.choice(WIDTHS), q.draw.choice(ACTIVATIONS)
    place, style = q.form.choice(["before", "after"]), q.form.choice(["list", "add"])
    rate, keep = dropout_shares(q)
    require_different(q, units, data.features, data.classes)
    q.given(place=place, style=style, units=units, activation=activation, keep=keep)
    q.show(data=data, activation_name=ACTIVATIONS[activation], rate=rate)
    pair = ["⟦norm:BatchNormalization()⟧", f"⟦activation:Activation('{activation}')⟧"]
    layers = [
        f"Input(shape={data.shape})",
        f"Dense(⟦units:{units}⟧, use_bias=⟦bias:{place == 'after'}⟧)",
        *(pair if place == "before" else pair[::-1]),
        f"⟦dropout:Dropout({rate})⟧",
        f"Dense({data.classes}, activation='softmax')",
    ]
    mistakes = {
        "bias": {"idle-bias": "True"} if place == "before" else {"useful-bias": "False"},
        "norm": {"wrong-order": f"Activation('{activation}')", "layer-norm": "LayerNormalization()"},
        "activation": {"wrong-order": "BatchNormalization()"},
        "dropout": {"keep-rate": f"Dropout({keep})"},
    }
    q.listing(sequential(layers, style), mistakes=mistakes)

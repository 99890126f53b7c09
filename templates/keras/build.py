from quizprop import Draft
from quizprop.helpers.datasets import IMAGES
from quizprop.helpers.listings import ACTIVATIONS, require_different, sequential
from quizprop.helpers.models import hidden_widths


def build(q: Draft) -> None:
    data, widths, activations = q.draw.choice(IMAGES), hidden_widths(q, 2), q.draw.sample(ACTIVATIONS, 2)
    style, input_style = q.form.choice(["list", "add"]), q.form.choice(["Input", "input_shape"])
    require_different(q, *widths, data.classes, data.shape[0])
    q.given(shape=data.shape, classes=data.classes, widths=widths, activations=activations)
    q.given(style=style, input_style=input_style)
    q.show(data=data, activation_names=[ACTIVATIONS[name] for name in activations])

    shape, flatten = f"⟦shape:{data.shape}⟧", "⟦flatten:Flatten⟧"
    layers = [
        *(
            [f"Input(shape={shape})", f"{flatten}()"]
            if input_style == "Input"
            else [f"{flatten}(input_shape={shape})"]
        ),
        f"Dense(⟦units:{widths[0]}⟧, activation='{activations[0]}')",
        f"Dense(⟦narrower:{widths[1]}⟧, activation=⟦activation:'{activations[1]}'⟧)",
        f"Dense(⟦classes:{data.classes}⟧, activation=⟦output:'softmax'⟧)",
    ]
    mistakes = {
        "shape": {"batch-axis": str((None, *data.shape)), "already-flat": f"({data.features},)"},
        "classes": {"one-output": "1"},
        "output": {"sigmoid-output": "'sigmoid'"},
    }
    q.listing(sequential(layers, style), mistakes=mistakes)

from quizprop import Draft
from quizprop.helpers.datasets import IMAGES
from quizprop.helpers.listings import ACTIVATIONS, require_different, sequential
from quizprop.helpers.models import hidden_widths
from quizprop.questions.ranges import pinnable, whole


@pinnable(widths=whole(1, 4096))
def build(q: Draft) -> None:
    data = q.draw.choice(IMAGES)
    widths = q.pinned("widths", hidden_widths(q, 2))
    activations = q.draw.sample(ACTIVATIONS, 2)
    style = q.form.choice(["list", "add"])
    input_style = q.form.choice(["Input", "input_shape"])
    require_different(q, *widths, data.classes, data.shape[0])
    q.given(shape=data.shape, classes=data.classes, widths=widths, activations=activations)
    q.given(style=style, input_style=input_style)
    q.show(data=data, activation_names=[ACTIVATIONS[name] for name in activations])

    if input_style == "Input":
        first_layers = [f"Input(shape=⟦shape:{data.shape}⟧)", "⟦flatten:Flatten⟧()"]
    else:
        first_layers = [f"⟦flatten:Flatten⟧(input_shape=⟦shape:{data.shape}⟧)"]
    layers = [
        *first_layers,
        f"Dense(⟦units:{widths[0]}⟧, activation='{activations[0]}')",
        f"Dense(⟦narrower:{widths[1]}⟧, activation=⟦activation:'{activations[1]}'⟧)",
        f"Dense(⟦classes:{data.classes}⟧, activation=⟦output:'softmax'⟧)",
    ]

    q.listing(sequential(layers, style))
    q.mistake("needless-batch-axis", str((None, *data.shape)), blank="shape")
    q.mistake("already-flat", f"({data.features},)", blank="shape")
    q.mistake("one-output-unit", "1", blank="classes")
    q.mistake("sigmoid-for-softmax", "'sigmoid'", blank="output")

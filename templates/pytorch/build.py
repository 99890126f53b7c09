from quizprop import Draft
from quizprop.helpers.datasets import IMAGES
from quizprop.helpers.listings import BATCH_SIZES, require_different
from quizprop.helpers.models import hidden_widths
from quizprop.helpers.pytorch_listings import ACTIVATIONS, channels_first
from quizprop.questions.ranges import pinnable, whole

LOSSES = {"integer": "nn.CrossEntropyLoss()", "binary": "nn.BCEWithLogitsLoss()"}
SOURCE = """model = nn.Sequential(
    ⟦flatten:nn.Flatten()⟧,
    nn.Linear(⟦inputs:{data.features}⟧, {widths[0]}),
    nn.{activations[0]}(),
    ⟦hidden:nn.Linear({widths[0]}, {widths[1]})⟧,
    ⟦activation:nn.{activations[1]}()⟧,
    ⟦output:nn.Linear({widths[1]}, {outputs})⟧,
)
criterion = ⟦loss:{loss}⟧"""


@pinnable(widths=whole(1, 4096), batch=whole(2, 4096))
def build(q: Draft) -> None:
    labels = q.form.choice(["integer", "integer", "binary"])
    data = q.draw.choice(IMAGES)
    shape = channels_first(data)
    widths = q.pinned("widths", hidden_widths(q, 2))
    activations = q.draw.sample(ACTIVATIONS, 2)
    batch = q.draw.choice(BATCH_SIZES)
    require_different(q, *widths, batch, data.classes, shape[1])
    q.given(labels=labels, shape=shape, classes=data.classes if labels == "integer" else 2)
    q.given(widths=widths, activations=activations, batch=batch)
    q.show(data=data, batch_shape=(batch, *shape))
    q.show(activation_names=[ACTIVATIONS[name] for name in activations])
    outputs = data.classes if labels == "integer" else 1

    q.listing(SOURCE.format(outputs=outputs, loss=LOSSES[labels], **q.values))
    q.mistake("not-called", "nn.Flatten", blank="flatten")
    q.mistake("needless-batch-axis", str(batch * data.features), blank="inputs")
    q.mistake("forgot-channels", str(shape[1] * shape[2]) if shape[0] > 1 else None, blank="inputs")
    q.mistake("no-input-size", f"nn.Linear({widths[1]})", blank="hidden")
    q.mistake("transposed", f"nn.Linear({widths[1]}, {widths[0]})", blank="hidden")
    q.mistake("not-called", f"nn.{activations[1]}", blank="activation")
    if labels == "integer":
        q.mistake("one-output-unit", f"nn.Linear({widths[1]}, 1)", blank="output")
        q.mistake("logits-as-probabilities", "nn.NLLLoss()", blank="loss")
        q.mistake("label-format", LOSSES["binary"], blank="loss")
    else:
        q.mistake("two-units-for-binary", f"nn.Linear({widths[1]}, 2)", blank="output")
        q.mistake("logits-as-probabilities", "nn.BCELoss()", blank="loss")
        q.mistake("label-format", LOSSES["integer"], blank="loss")

    q.choice("squashed", "floor")

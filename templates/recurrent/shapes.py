from quizprop import Draft
from quizprop.engine import Bidirectional, Dense, Embedding, Network
from quizprop.helpers.datasets import text_kind
from quizprop.helpers.models import RECURRENT_LAYERS, RECURRENT_WIDTHS, output_activation
from quizprop.helpers.own_model import ask_shape, layers_of, recurrent_layers
from quizprop.questions.ranges import pinnable, whole

STEPS = 120  # for a model that takes sequences of any length


@pinnable(batch=whole(1, 100_000))
def build(q: Draft) -> None:
    if q.model:
        ask_about_model(q, q.model)
        return
    cell = RECURRENT_LAYERS[q.draw.choice(RECURRENT_LAYERS)]
    tagging = q.form.choice([False, True])
    vocabulary = q.draw.integer(2_000, 20_000, step=1_000)
    steps = q.draw.choice([25, 30, 60, 75, 120, 150, 200])
    width, first, second = q.draw.sample(RECURRENT_WIDTHS, 3)
    classes = q.draw.integer(3, 7)
    layers = [
        Embedding(vocabulary, width),
        Bidirectional(cell(first, return_sequences=True)),
        cell(second, return_sequences=tagging),
        Dense(classes, activation=output_activation("softmax")),
    ]
    model = Network((steps,), layers)
    batch = q.draw.choice([4, 14, 36, 128, 256])
    q.given(model=model, batch=batch, tagging=tagging)
    q.show(texts=text_kind(q), steps=steps, cell=cell.__name__, first=first)

    q.shape("embedded", (batch, *model.rows[0].output_shape))
    q.mistake("embedding-arguments-swapped", (batch, steps, vocabulary))

    q.shape("both", f"(*embedded[:2], {model.rows[1].output_shape[-1]})")
    q.mistake("one-direction", f"(*embedded[:2], {first})")
    q.mistake("last-state-only", f"(embedded[0], {2 * first})")

    every_step, last_only = f"(*both[:2], {second})", f"(both[0], {second})"
    if tagging:
        q.shape("stacked", every_step)
        q.mistake("last-state-only", last_only)
    else:
        q.shape("stacked", last_only)
        q.mistake("state-at-every-step", every_step)

    q.shape("output", f"(*stacked[:-1], {classes})")


def ask_about_model(q: Draft, model: Network) -> None:
    recurrent = recurrent_layers(q, model)
    q.given(model=model)
    if q.framework.batch and None in model.input_shape:  # its shapes have no way to leave a length open
        q.given(steps=STEPS)
        model = Network([size or STEPS for size in model.rows[0].input_channels_last], model.layers)
    names = dict.fromkeys(layers_of(model, "Embedding")[:1], "embedded")
    names |= dict(zip(recurrent, ["recurrent", "stacked"], strict=False)) | {len(model.rows) - 1: "output"}
    q.show(asks=[ask_shape(q, names[index], model, index) for index in sorted(names)])

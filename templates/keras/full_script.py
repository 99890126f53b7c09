from quizprop import Draft
from quizprop.helpers.datasets import KERAS_DATASETS
from quizprop.helpers.listings import (
    ACTIVATIONS,
    BATCH_SIZES,
    LOSSES,
    OPTIMIZERS,
    other_loss,
    require_different,
)
from quizprop.helpers.models import WIDTHS

ENCODE = "y_train, y_test = to_categorical(y_train), to_categorical(y_test)\n"
SCRIPT = """(x_train, y_train), (x_test, y_test) = keras.datasets.{module}.⟦load:load_data⟧()
scale = ⟦scale:255⟧
x_train, x_test = x_train / scale, x_test / scale
{encode}
model = Sequential([
    Input(shape=⟦shape:{shape}⟧),
    Flatten(),
    ⟦hidden:Dense({units}, activation='{activation}')⟧,
    ⟦output:Dense(10, activation='softmax')⟧,
])
model.compile(optimizer=⟦optimizer:'{name}'⟧, loss=⟦loss:{loss}⟧, metrics=['accuracy'])
model.fit(x_train, y_train, ⟦schedule:epochs={epochs}, batch_size={batch}⟧)
loss, accuracy = ⟦test:model.evaluate(x_test, y_test)⟧"""


def build(q: Draft) -> None:
    data, labels, activation = (
        q.draw.choice(KERAS_DATASETS),
        q.form.choice(LOSSES),
        q.draw.choice(ACTIVATIONS),
    )
    units, epochs, batch = q.draw.choice(WIDTHS), q.draw.integer(3, 15), q.draw.choice(BATCH_SIZES)
    require_different(q, units, epochs, batch, data.shape[0], 10)
    q.given(module=data.module, shape=data.shape, labels=labels, units=units, activation=activation)
    q.given(optimizer=(optimizer := q.draw.choice(OPTIMIZERS)), epochs=epochs, batch=batch)
    q.show(data=data, activation_name=ACTIVATIONS[activation])
    mistakes = {
        "shape": {"batch-axis": str((None, *data.shape))},
        "hidden": {"no-activation": f"Dense({units})"},
        "loss": {"label-format": other_loss(labels)},
        "schedule": {"swapped": f"epochs={batch}, batch_size={epochs}"},
        "test": {"training-data": "model.evaluate(x_train, y_train)"},
    }
    encode = ENCODE if labels == "one-hot" else ""
    source = SCRIPT.format(encode=encode, name=optimizer.lower(), loss=LOSSES[labels], **q.values)
    q.listing(source, mistakes=mistakes)

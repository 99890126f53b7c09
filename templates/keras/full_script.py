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
from quizprop.questions.ranges import pinnable, whole

ENCODE = "y_train, y_test = to_categorical(y_train), to_categorical(y_test)\n"
SOURCE = """(x_train, y_train), (x_test, y_test) = keras.datasets.{module}.⟦load:load_data⟧()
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


@pinnable(units=whole(1, 4096), epochs=whole(1, 1000), batch=whole(1, 4096))
def build(q: Draft) -> None:
    data = q.draw.choice(KERAS_DATASETS)
    labels = q.form.choice(LOSSES)
    activation = q.draw.choice(ACTIVATIONS)
    units = q.draw.choice(WIDTHS)
    epochs = q.draw.integer(3, 15)
    batch = q.draw.choice(BATCH_SIZES)
    optimizer = q.draw.choice(OPTIMIZERS)
    require_different(q, units, epochs, batch, data.shape[0], 10)
    q.given(module=data.module, shape=data.shape, labels=labels, units=units, activation=activation)
    q.given(optimizer=optimizer, epochs=epochs, batch=batch)
    q.show(data=data, activation_name=ACTIVATIONS[activation])
    encode = ENCODE if labels == "one-hot" else ""
    source = SOURCE.format(encode=encode, name=optimizer.lower(), loss=LOSSES[labels], **q.values)

    q.listing(source)
    q.mistake("needless-batch-axis", str((None, *data.shape)), blank="shape")
    q.mistake("no-activation", f"Dense({units})", blank="hidden")
    q.mistake("label-format", other_loss(labels), blank="loss")
    q.mistake("epochs-batch-swapped", f"epochs={batch}, batch_size={epochs}", blank="schedule")
    q.mistake("training-for-held-out", "model.evaluate(x_train, y_train)", blank="test")

from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import (
    BATCH_SIZES,
    LEARNING_RATES,
    LOSSES,
    OPTIMIZERS,
    one_hidden_layer,
    other_loss,
    require_different,
)
from quizprop.helpers.models import WIDTHS
from quizprop.questions.ranges import SHARE, above, pinnable, whole

SOURCE = """{model}
model.compile(optimizer=⟦optimizer:{optimizer}(learning_rate={rate})⟧,
              loss=⟦loss:{loss}⟧,
              metrics=⟦metrics:['accuracy']⟧)
model.fit(x_train, y_train, epochs=⟦epochs:{epochs}⟧, batch_size=⟦batch:{batch}⟧,
          ⟦validation:validation_split={split}⟧)"""


@pinnable(split=SHARE, rate=above(0, 10), epochs=whole(1, 1000), batch=whole(1, 4096))
def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    labels = q.form.choice(["integer", "one-hot", "binary"])
    optimizer = q.draw.choice(OPTIMIZERS)
    rate = q.draw.choice(LEARNING_RATES)
    units = q.draw.choice(WIDTHS)
    epochs = q.draw.integer(5, 40)
    batch = q.draw.choice(BATCH_SIZES)
    require_different(q, units, epochs, batch, data.features, data.classes)
    split = q.draw.decimal(0.1, 0.25, step=0.05)
    q.given(labels=labels, shape=data.shape, classes=2 if labels == "binary" else data.classes, split=split)
    q.given(optimizer=optimizer, rate=rate, epochs=epochs, batch=batch)
    q.show(data=data)

    if labels == "binary":
        model = one_hidden_layer(data.shape, units, 1, "sigmoid")
        loss = "'binary_crossentropy'"
    else:
        model = one_hidden_layer(data.shape, units, data.classes, "softmax")
        loss = LOSSES[labels]

    q.listing(SOURCE.format(model=model, loss=loss, **q.givens))
    q.mistake("string-keeps-default", f"'{optimizer.lower()}'", blank="optimizer")
    q.mistake("pytorch-name", f"{optimizer}(lr={rate})", blank="optimizer")
    q.mistake("label-format", other_loss(labels), blank="loss")
    q.mistake("metrics-not-a-list", "'accuracy'", blank="metrics")
    q.mistake("split-reversed", f"validation_split={1 - split:.7g}", blank="validation")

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

SCRIPT = """{model}
model.compile(optimizer=⟦optimizer:{optimizer}(learning_rate={rate})⟧,
              loss=⟦loss:{loss}⟧,
              metrics=⟦metrics:['accuracy']⟧)
model.fit(x_train, y_train, epochs=⟦epochs:{epochs}⟧, batch_size=⟦batch:{batch}⟧,
          ⟦validation:validation_split={split}⟧)"""


def build(q: Draft) -> None:
    data, labels = q.draw.choice(VECTORS), q.form.choice(["integer", "one-hot", "binary"])
    optimizer, rate = q.draw.choice(OPTIMIZERS), q.draw.choice(LEARNING_RATES)
    units, epochs, batch = q.draw.choice(WIDTHS), q.draw.integer(5, 40), q.draw.choice(BATCH_SIZES)
    require_different(q, units, epochs, batch, data.features, data.classes)
    split = q.draw.decimal(0.1, 0.25, step=0.05)
    q.given(labels=labels, shape=data.shape, classes=2 if labels == "binary" else data.classes, split=split)
    q.given(optimizer=optimizer, rate=rate, epochs=epochs, batch=batch)
    q.show(data=data)
    head = (1, "sigmoid") if labels == "binary" else (data.classes, "softmax")
    model, loss = one_hidden_layer(data.shape, units, *head), LOSSES.get(labels, "'binary_crossentropy'")
    mistakes = {
        "optimizer": {"default-rate": f"'{optimizer.lower()}'", "lr": f"{optimizer}(lr={rate})"},
        "loss": {"label-format": other_loss(labels)},
        "metrics": {"no-list": "'accuracy'"},
        "validation": {"split-reversed": f"validation_split={1 - split:.2g}"},
    }
    q.listing(SCRIPT.format(model=model, loss=loss, **q.givens), mistakes=mistakes)

from quizprop import Draft
from quizprop.helpers.datasets import KERAS_DATASETS, VECTORS
from quizprop.helpers.listings import OPTIMIZERS
from quizprop.helpers.lookalikes import DIFFERENT, SAME, variant
from quizprop.helpers.models import hidden_widths


def build(q: Draft) -> None:
    data, widths, alike = q.draw.choice(VECTORS), hidden_widths(q, 2), q.draw.integer(1, 3)
    kinds = q.draw.shuffled([*q.draw.sample(SAME, alike), *q.draw.sample(DIFFERENT, 4 - alike)])
    forms = [(q.draw.choice(["list", "add"]), q.draw.choice(["Input", "input_shape"])) for _ in kinds]
    listings = [
        variant(kind, data, widths).keras_code(*form) for kind, form in zip(kinds, forms, strict=True)
    ]
    q.given(features=data.features, widths=widths, classes=data.classes, listings=listings)
    q.show(kinds=kinds)
    right = [number for number, kind in enumerate(kinds, 1) if kind in SAME]
    q.choice("same", [str(number) for number in right], many=True, shuffle=False)

    images, optimizer = q.draw.choice(KERAS_DATASETS).module, q.draw.choice(OPTIMIZERS).lower()
    steps = {
        "import": f"from keras.datasets import {images}",
        "load": f"(raw, y), (raw_test, y_test) = {images}.load_data()",
        "scale": "x, x_test = raw / 255, raw_test / 255",
        "build": "model = Sequential([Input(x.shape[1:]), Flatten(), Dense(10, 'softmax')])",
        "compile": f"model.compile('{optimizer}', 'sparse_categorical_crossentropy')",
        "fit": f"model.fit(x, y, epochs={q.draw.integer(3, 20)})",
        "evaluate": "print(model.evaluate(x_test, y_test))",
    }
    slips = {
        "fit-first": ["import", "load", "scale", "build", "fit", "compile", "evaluate"],
        "untrained": ["import", "load", "scale", "build", "compile", "evaluate", "fit"],
    }
    q.order("steps", list(steps), {id: f"`{line}`" for id, line in steps.items()}, mistakes=slips)

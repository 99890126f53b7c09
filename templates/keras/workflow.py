from quizprop import Draft
from quizprop.helpers.datasets import KERAS_DATASETS, VECTORS
from quizprop.helpers.listings import OPTIMIZERS
from quizprop.helpers.lookalikes import DIFFERENT, SAME, lookalike
from quizprop.helpers.models import hidden_widths
from quizprop.questions.ranges import pinnable, whole


@pinnable(widths=whole(1, 4096).all_different())
def build(q: Draft) -> None:
    ask_same_model(q)
    ask_order_of_steps(q)


def ask_same_model(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    widths = q.pinned("widths", hidden_widths(q, 2))
    alike = q.draw.integer(1, 3)
    kinds = q.draw.shuffled([*q.draw.sample(SAME, alike), *q.draw.sample(DIFFERENT, 4 - alike)])
    listings = []
    for kind in kinds:
        style = q.draw.choice(["list", "add"])
        input_style = q.draw.choice(["Input", "input_shape"])
        listings.append(lookalike(kind, data, widths).keras_code(style, input_style))
    q.given(features=data.features, widths=widths, classes=data.classes, listings=listings)
    q.show(kinds=kinds)

    right = [str(number) for number, kind in enumerate(kinds, 1) if kind in SAME]
    q.choice("same", right, many=True, shuffle=False)


def ask_order_of_steps(q: Draft) -> None:
    module = q.draw.choice(KERAS_DATASETS).module
    optimizer = q.draw.choice(OPTIMIZERS).lower()
    epochs = q.draw.integer(3, 20)
    steps = {
        "import": f"from keras.datasets import {module}",
        "load": f"(raw, y), (raw_test, y_test) = {module}.load_data()",
        "scale": "x, x_test = raw / 255, raw_test / 255",
        "build": "model = Sequential([Input(x.shape[1:]), Flatten(), Dense(10, 'softmax')])",
        "compile": f"model.compile('{optimizer}', 'sparse_categorical_crossentropy')",
        "fit": f"model.fit(x, y, epochs={epochs})",
        "evaluate": "print(model.evaluate(x_test, y_test))",
    }

    q.order("steps", list(steps), {id: f"`{line}`" for id, line in steps.items()})
    q.mistake("fit-before-compile", ["import", "load", "scale", "build", "fit", "compile", "evaluate"])
    q.mistake("tested-untrained", ["import", "load", "scale", "build", "compile", "evaluate", "fit"])

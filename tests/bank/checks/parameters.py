from tests.bank.checks import keras_model


def dense(question):
    model = keras_model(question.given["model"])
    assert [model.input_shape[1], *(layer.units for layer in model.layers)] == question.given["widths"]
    *hidden, output = (layer.count_params() for layer in model.layers)
    return dict(
        zip(["first", "second", "third"], hidden, strict=False), output=output, total=model.count_params()
    )

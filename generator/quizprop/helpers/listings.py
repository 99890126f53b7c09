"""Pieces of Keras source that several listings share."""

from quizprop import Draft

ACTIVATIONS = {"relu": "ReLU", "tanh": "tanh", "elu": "ELU", "selu": "SELU"}
OPTIMIZERS = ["Adam", "RMSprop", "SGD", "Adagrad"]
LEARNING_RATES = [0.0002, 0.0005, 0.002, 0.003, 0.005, 0.02]  # none is a default, so each has to be written
BATCH_SIZES = [16, 50, 64, 100, 128, 256]  # nor is any of these
LOSSES = {"integer": "'sparse_categorical_crossentropy'", "one-hot": "'categorical_crossentropy'"}


def sequential(layers: list[str], style: str = "list") -> str:
    """Source that builds `model` from layers that are already source, and so may hold blanks."""
    if style == "list":
        return "\n".join(["model = Sequential([", *(f"    {layer}," for layer in layers), "])"])
    return "\n".join(["model = Sequential()", *(f"model.add({layer})" for layer in layers)])


def one_hidden_layer(shape: tuple[int, ...], units: int, outputs: int, activation: str | None) -> str:
    last = f"Dense({outputs}, activation='{activation}')" if activation else f"Dense({outputs})"
    return sequential([f"Input(shape={shape})", f"Dense({units}, activation='relu')", last])


def other_loss(labels: str) -> str:
    """The cross-entropy for the other format of labels."""
    return LOSSES["one-hot" if labels == "integer" else "integer"]


def require_different(q: Draft, *numbers: float) -> None:
    """A blank that equals another number on the paper could be filled in rightly for the wrong reason."""
    q.require(len(set(numbers)) == len(numbers), "two of the task's numbers coincide")


def dropout_shares(q: Draft) -> tuple[float, float]:
    """The shares dropped and kept, which differ."""
    percent = q.draw.integer(10, 45, step=5)
    return percent / 100, (100 - percent) / 100

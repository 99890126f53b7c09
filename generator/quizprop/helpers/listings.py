"""Settings and pieces of Keras source for listings with blanks."""

from quizprop import Draft

# Keras's name for each activation, and its proper name.
ACTIVATIONS = {"relu": "ReLU", "tanh": "tanh", "elu": "ELU", "selu": "SELU"}
OPTIMIZERS = ["Adam", "RMSprop", "SGD", "Adagrad"]
# None of these is one of Keras's defaults, so a student has to write it out.
LEARNING_RATES = [0.0002, 0.0005, 0.002, 0.003, 0.005, 0.02]
BATCH_SIZES = [16, 50, 64, 100, 128, 256]
# The cross-entropy for each format of class labels, as source.
LOSSES = {"integer": "'sparse_categorical_crossentropy'", "one-hot": "'categorical_crossentropy'"}


def sequential(layers: list[str], style: str = "list") -> str:
    """Write source that builds `model`, in "list" or "add" style. The layers are source, and may hold blanks."""
    if style == "list":
        return "\n".join(["model = Sequential([", *(f"    {layer}," for layer in layers), "])"])
    return "\n".join(["model = Sequential()", *(f"model.add({layer})" for layer in layers)])


def one_hidden_layer(shape: tuple[int, ...], units: int, outputs: int, activation: str) -> str:
    """Write source for a model with one hidden ReLU layer, and outputs with this activation."""
    hidden, output = f"Dense({units}, activation='relu')", f"Dense({outputs}, activation='{activation}')"
    return sequential([f"Input(shape={shape})", hidden, output])


def other_loss(labels: str) -> str:
    """Return the cross-entropy for another format of labels than this one."""
    return LOSSES["one-hot" if labels == "integer" else "integer"]


def require_different(q: Draft, *numbers: float) -> None:
    """Draw again if two of these are equal, since a blank could then be right for the wrong reason."""
    q.prefer(len(set(numbers)) == len(numbers), "two of the task's numbers coincide")


def dropout_shares(q: Draft) -> tuple[float, float]:
    """Draw the share that dropout drops, and return it with the share kept. The two differ."""
    percent = q.draw.integer(10, 45, step=5)
    return percent / 100, (100 - percent) / 100

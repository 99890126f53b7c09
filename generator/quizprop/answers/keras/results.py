"""Sample arrays for what Keras returns: data sets, one-hot labels and predictions."""

from typing import TYPE_CHECKING, Any

import numpy as np

from quizprop.answers.keras.facts import ModelFacts
from quizprop.answers.numpy.functions import eye
from quizprop.locale import message
from quizprop.source import lazy
from quizprop.source.arrays import as_array, in_full, is_array
from quizprop.source.blanks.samples import fingerprint, stable_hash
from quizprop.source.values import Call, CannotFollow, Unevaluated, part_of

if TYPE_CHECKING:
    from quizprop.source.blanks.interpreter import ListingInterpreter

# Training images, test images, the shape of an image, the shape of a label, classes.
_IMAGE_SETS = {
    "mnist": (60_000, 10_000, (28, 28), (), 10),
    "fashion_mnist": (60_000, 10_000, (28, 28), (), 10),
    "cifar10": (50_000, 10_000, (32, 32, 3), (1,), 10),
}


def data_set(call: Call) -> Any:
    """Return the two pairs that `load_data` gives. Those of an image set are arrays of the real shapes."""
    name = call.path.split(".")[2]
    if name not in _IMAGE_SETS:
        return tuple((part_of(call, place), part_of(call, place + 1)) for place in (0, 2))
    train, test, image, label, classes = _IMAGE_SETS[name]

    def bytes_below(limit: int, shape: tuple[int, ...]) -> Any:
        return lazy.noise(shape, stable_hash(name, shape), lambda u: (u * limit).astype(np.uint8))

    return tuple((bytes_below(256, (n, *image)), bytes_below(classes, (n, *label))) for n in (train, test))


def one_hot(x: Any, num_classes: Any) -> Any:
    """Work out `to_categorical`."""
    labels = lazy.as_lazy(as_array(x))
    if labels.dtype.kind not in "iu":
        raise CannotFollow
    if labels.ndim > 1 and labels.shape[-1] == 1:
        x = lazy.reshape(as_array(x), labels.shape[:-1])
    seen = lazy.probe(labels) if labels.size > lazy.SMALL else in_full(x)
    classes = num_classes or int(seen.max()) + 1
    if classes <= seen.max():
        raise ValueError(message("there are more classes than that."))
    return lazy.index(eye(classes), as_array(x) if is_array(x) else in_full(x))


def predictions(call: Call, interpreter: "ListingInterpreter") -> Any:
    """Make up what `predict` gives, the same for the same model and inputs. Return None if its shape is unknown."""
    inputs, samples, budget = call.arguments["x"], interpreter.samples, interpreter.budget
    if isinstance(inputs, Unevaluated):
        inputs = interpreter.stand_in(inputs)
    units = ModelFacts(interpreter).output_units
    if not (is_array(inputs) and inputs.shape and inputs.size and (units or samples.guess)):
        return None
    label = (fingerprint(call.arguments["self"], budget), fingerprint(inputs, budget))
    return lazy.noise((inputs.shape[0], units or 3), stable_hash(samples.seed, label), lambda u: u)

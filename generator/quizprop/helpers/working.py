"""Working for a solution: why any layer has its parameter count and its output shape.

The functions take a layer and its row of the network, and return Markdown in the reader's language.
"""

import math
import re

from quizprop.engine import Bidirectional, Layer, Row
from quizprop.engine.layers.recurrent import Recurrent
from quizprop.engine.values import Shape
from quizprop.engine.windows import span
from quizprop.locale import gettext, message, sentences, translated
from quizprop.questions.printing import print_value

# By the start of a layer's class name: its rule with biases, and without.
# Translators: each is a whole sentence without its full stop, since a colon and a sum follow.
_COUNT_RULES = {
    "Dense": (
        message("Each unit has one weight per input, and a bias"),
        message("Each unit has one weight per input, and there are no biases"),
    ),
    "Conv": (
        message("Each filter has one weight per kernel position and input channel, and a bias"),
        message("Each filter has one weight per kernel position and input channel, and there are no biases"),
    ),
    "Depthwise": (
        message("Each filter covers one input channel, with one weight per kernel position, and a bias"),
        message(
            "Each filter covers one input channel, with one weight per kernel position, "
            "and there are no biases"
        ),
    ),
    "Separable": (
        message(
            "Each input channel is filtered by itself. "
            "Then each pointwise filter has one weight per result, and a bias"
        ),
        message(
            "Each input channel is filtered by itself. "
            "Then each pointwise filter has one weight per result, and there are no biases"
        ),
    ),
    "SimpleRNN": (
        message(
            "Each unit has one weight per input feature and one per unit of the previous state, and a bias"
        ),
        message(
            "Each unit has one weight per input feature and one per unit of the previous state, "
            "and there are no biases"
        ),
    ),
    "LSTM": (
        message(
            "Each of 4 blocks (three gates and the candidate) has input weights and recurrent weights, "
            "and one bias per unit"
        ),
        message(
            "Each of 4 blocks (three gates and the candidate) has input weights and recurrent weights, "
            "and there are no biases"
        ),
    ),
    "GRU": (
        message(
            "Each of 3 blocks (two gates and the candidate) has input weights and recurrent weights, "
            "and one bias per unit"
        ),
        message(
            "Each of 3 blocks (two gates and the candidate) has input weights and recurrent weights, "
            "and there are no biases"
        ),
    ),
    "MultiHead": (
        message("The query, key, value and output projections each have a kernel, and one bias per unit"),
        message("The query, key, value and output projections each have a kernel, and there are no biases"),
    ),
}
# By the names of a normalization layer's weights.
_NORMALIZATION_RULES = {
    ("gamma",): message(r"Each feature on the last axis has a scale $\gamma$"),
    ("beta",): message(r"Each feature on the last axis has a shift $\beta$"),
    ("gamma", "beta"): message(r"Each feature on the last axis has a scale $\gamma$ and a shift $\beta$"),
    ("moving_mean", "moving_variance"): message(
        "Each feature on the last axis has a moving mean and a moving variance"
    ),
    ("gamma", "moving_mean", "moving_variance"): message(
        r"Each feature on the last axis has a scale $\gamma$, a moving mean and a moving variance"
    ),
    ("beta", "moving_mean", "moving_variance"): message(
        r"Each feature on the last axis has a shift $\beta$, a moving mean and a moving variance"
    ),
    ("gamma", "beta", "moving_mean", "moving_variance"): message(
        r"Each feature on the last axis has a scale $\gamma$, a shift $\beta$, "
        "a moving mean and a moving variance"
    ),
}


def layer_label(row: Row) -> str:
    """Return the name and type that `summary()` prints, safe to put in a Markdown table."""
    name = re.sub(r"[^\w.-]", " ", row.name)
    return f"`{name}` ({row.kind})"


def bias_count(row: Row) -> int:
    """Count the biases among a layer's parameters."""
    return sum(math.prod(shape) for name, shape in row.weight_shapes.items() if name.endswith("bias"))


def count_sum(layer: Layer, row: Row) -> str:
    """Write the arithmetic of a layer's parameter count in LaTeX, without its result."""
    shapes = list(row.weight_shapes.values())
    if isinstance(layer, Bidirectional):
        return rf"2 \times {_recurrent_sum(layer.layer, shapes[: len(shapes) // 2])}"
    if isinstance(layer, Recurrent):
        return _recurrent_sum(layer, shapes)
    if shapes and row.kind.endswith("Normalization"):
        return _product((len(shapes), *shapes[0]))
    return " + ".join(map(_product, shapes)) or "0"


def explain_count(layer: Layer, row: Row) -> str:
    """Explain a layer's parameter count: the rule, the numbers put in and the result."""
    if not row.params:
        return gettext("This layer has nothing to learn or store, so it has 0 parameters.")
    equation = f"${count_sum(layer, row)} = {print_value(row.params, 'math')}$"
    if isinstance(layer, Bidirectional):
        # Translators: {rule} is a whole sentence.
        return gettext(
            "There are two copies of the layer, one for each direction. {rule}: {equation}.",
            rule=_count_rule(layer.layer, row),
            equation=equation,
        )
    # Translators: {rule} is a whole sentence.
    return gettext("{rule}: {equation}.", rule=_count_rule(layer, row), equation=equation)


def explain_shape(layer: Layer, row: Row) -> str:
    """Explain a layer's output shape: the rule, and the shapes before and after, with the batch axis."""
    before, after = f"`{(None, *row.input_shape)}`", f"`{(None, *row.output_shape)}`"
    if isinstance(layer, Bidirectional):
        return _bidirectional_shape(layer, before=before, after=after)
    if isinstance(layer, Recurrent):
        return _recurrent_shape(layer, before=before, after=after)
    if hasattr(layer, "window"):
        return _windowed_shape(layer, row.kind, before=before, after=after)
    return _simple_shape(row.kind, before=before, after=after)


def _count_rule(layer: Layer, row: Row) -> str:
    kind = type(layer).__name__
    if kind.endswith("Normalization"):
        return translated(_NORMALIZATION_RULES[tuple(row.weight_shapes)])
    if kind == "Embedding":
        return gettext("The table has one vector for each token of the vocabulary, and there are no biases")
    if bias_count(row) and getattr(layer, "reset_after", False):
        return gettext(
            "Each of 3 blocks (two gates and the candidate) has input weights and recurrent weights, "
            "and with `reset_after=True` two biases per unit"
        )
    with_biases, without = next(rules for start, rules in _COUNT_RULES.items() if kind.startswith(start))
    return translated(with_biases if bias_count(row) else without)


def _simple_shape(kind: str, **shapes: str) -> str:
    if kind == "Dense":
        return gettext("The last axis gets one value per unit, so {before} becomes {after}.", **shapes)
    if kind == "Flatten":
        return gettext(
            "All of an example's values go into one vector, so {before} becomes {after}.", **shapes
        )
    if kind == "Reshape":
        return gettext(
            "The same values are arranged in the target shape, so {before} becomes {after}.", **shapes
        )
    if kind == "Embedding":
        return gettext(
            "Each token becomes a vector, on a new last axis, so {before} becomes {after}.", **shapes
        )
    if kind.startswith("Global"):
        return gettext("Each channel is reduced to one value, so {before} becomes {after}.", **shapes)
    if kind.startswith("ZeroPadding"):
        return gettext(
            "Zeros are added at both ends of each axis before the channels, so {before} becomes {after}.",
            **shapes,
        )
    if kind.startswith("UpSampling"):
        return gettext("Rows and columns are repeated, so {before} becomes {after}.", **shapes)
    return gettext(
        "The layer works on the values and leaves their arrangement alone, so {before} becomes {after}.",
        **shapes,
    )


def _recurrent_shape(layer: Recurrent, **shapes: str) -> str:
    if layer.return_sequences:
        return gettext(
            "The layer returns the state at every step, with one value per unit, so {before} becomes {after}.",
            **shapes,
        )
    return gettext(
        "The layer returns only its last state, with one value per unit, so {before} becomes {after}.",
        **shapes,
    )


def _bidirectional_shape(layer: Bidirectional, **shapes: str) -> str:
    every_step, joined = layer.layer.return_sequences, layer.merge_mode == "concat"
    if every_step and joined:
        return gettext(
            "The layer returns the state at every step, with one value per unit, "
            "and the two directions are joined end to end, so {before} becomes {after}.",
            **shapes,
        )
    if every_step:
        return gettext(
            "The layer returns the state at every step, with one value per unit, "
            "and the two directions are merged entry by entry, so {before} becomes {after}.",
            **shapes,
        )
    if joined:
        return gettext(
            "The layer returns only its last state, with one value per unit, "
            "and the two directions are joined end to end, so {before} becomes {after}.",
            **shapes,
        )
    return gettext(
        "The layer returns only its last state, with one value per unit, "
        "and the two directions are merged entry by entry, so {before} becomes {after}.",
        **shapes,
    )


def _windowed_shape(layer: Layer, kind: str, **shapes: str) -> str:
    """Explain the shape after a convolution or pooling: first the lengths, then the channels."""
    if "Pooling" in kind:
        channels = gettext("The channels stay as they are, so {before} becomes {after}.", **shapes)
    else:
        channels = gettext("Each filter gives one channel, so {before} becomes {after}.", **shapes)
    return translated(sentences(_length_rule(layer, kind), channels))


def _length_rule(layer: Layer, kind: str) -> str:
    """Say how a convolution or pooling layer changes each axis before the channels."""
    options = vars(layer)
    padding, dilations = options["padding"], options.get("gaps", [1, 1])
    if "Transpose" in kind:
        length = r"n \, s" if padding == "same" else r"(n - 1)\,s + \max(k, s)"
    else:
        length = r"\lfloor (n - k) / s \rfloor + 1" if padding == "valid" else r"\lceil n / s \rceil"
    values = {
        "padding": f"`'{padding}'`",
        "window": f"$k = {_one_or_each(list(map(span, options['window'], dilations)))}$",
        "stride": f"$s = {_one_or_each(options['steps'])}$",
        "length": f"${length}$",
    }
    if padding != "valid":
        return gettext("With {padding} padding, stride {stride}, a length $n$ turns into {length}.", **values)
    if max(dilations) > 1:
        return gettext(
            "With {padding} padding, dilated window {window} and stride {stride}, "
            "a length $n$ turns into {length}.",
            **values,
        )
    return gettext(
        "With {padding} padding, window {window} and stride {stride}, a length $n$ turns into {length}.",
        **values,
    )


def _recurrent_sum(layer: Recurrent, shapes: list[Shape]) -> str:
    """Write a recurrent layer's count as so many equal blocks, which Keras keeps side by side."""
    block = " + ".join(_product((*shape[:-1], layer.units)) for shape in shapes)
    return rf"{layer.blocks} \times ({block})" if layer.blocks > 1 else f"({block})"


def _one_or_each(sizes: list[int]) -> str:
    """Write one number if all axes share it, and otherwise a tuple."""
    return str(sizes[0] if len(set(sizes)) == 1 else tuple(sizes))


def _product(shape: Shape) -> str:
    return r" \times ".join(print_value(length, "math") for length in shape)

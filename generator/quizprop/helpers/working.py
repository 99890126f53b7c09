"""Working for a solution: why any layer has its parameter count.

The functions take a layer and its row of the network, and return Markdown in the reader's language.
"""

import math
import re

from quizprop.engine import Bidirectional, Layer, Row
from quizprop.engine.layers.recurrent import Recurrent
from quizprop.engine.layers.stand_ins import StandIn
from quizprop.engine.values import Shape
from quizprop.locale import gettext, message, translated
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
# By the number of blocks, where the input's product and the state's each have a bias.
_TWO_BIAS_RULES = {
    1: message(
        "Each unit has one weight per input feature and one per unit of the previous state, and two biases"
    ),
    3: message(
        "Each of 3 blocks (two gates and the candidate) has input weights and recurrent weights, "
        "and two biases per unit"
    ),
    4: message(
        "Each of 4 blocks (three gates and the candidate) has input weights and recurrent weights, "
        "and two biases per unit"
    ),
}
# By the names of batch normalization's parameters, where its statistics are not among them.
_BUFFERED_RULES = {
    ("gamma",): message(
        r"The running statistics are buffers, so each feature or channel has only a scale $\gamma$"
    ),
    ("gamma", "beta"): message(
        r"The running statistics are buffers, so each feature or channel has only a scale $\gamma$ and a shift $\beta$"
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
    """Return a layer's name and type as its framework has them, safe to put in a Markdown table."""
    name = re.sub(r"[^\w.-]", " ", row.name)
    return f"`{name}` ({row.type_name})"


def bias_count(row: Row) -> int:
    """Count the biases among a layer's parameters."""
    return sum(math.prod(shape) for name, shape in row.weight_shapes.items() if "bias" in name)


def count_sum(layer: Layer, row: Row) -> str:
    """Write the arithmetic of a layer's parameter count in LaTeX, without its result."""
    if isinstance(layer, Bidirectional):
        return rf"2 \times {_recurrent_sum(layer.layer, row)}"
    if isinstance(layer, Recurrent):
        return _recurrent_sum(layer, row)
    shapes = list(row.weight_shapes.values())
    if shapes and row.kind.endswith("Normalization"):
        return _product((len(shapes), *shapes[0]))
    return " + ".join(map(_product, shapes)) or "0"


def explain_count(layer: Layer, row: Row) -> str:
    """Explain a layer's parameter count: the rule, the numbers put in and the result."""
    if not row.params:
        if row.buffers:
            return gettext(
                "This layer only stores running statistics, which are buffers, so it has 0 parameters."
            )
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


def _count_rule(layer: Layer, row: Row) -> str:
    kind = type(layer).__name__
    if isinstance(layer, StandIn):
        arrays = ", ".join(f"`{name}: {shape}`" for name, shape in row.weight_shapes.items())
        return gettext("Count every value of its own parameters, whose shapes are {arrays}", arrays=arrays)
    if row.buffers:
        return translated(_BUFFERED_RULES[tuple(row.weight_shapes)])
    if kind.endswith("Normalization"):
        return translated(_NORMALIZATION_RULES[tuple(row.weight_shapes)])
    if kind == "Embedding":
        return gettext("The table has one vector for each token of the vocabulary, and there are no biases")
    if bias_count(row) and isinstance(layer, Recurrent) and row.framework.recurrent_biases == 2:
        return translated(_TWO_BIAS_RULES[layer.blocks])
    if getattr(layer, "groups", 1) > 1:
        return gettext("Each filter sees only the input channels of its own group")
    if bias_count(row) and getattr(layer, "reset_after", False):
        return gettext(
            "Each of 3 blocks (two gates and the candidate) has input weights and recurrent weights, "
            "and with `reset_after=True` two biases per unit"
        )
    with_biases, without = next(rules for start, rules in _COUNT_RULES.items() if kind.startswith(start))
    return translated(with_biases if bias_count(row) else without)


def _recurrent_sum(layer: Recurrent, row: Row) -> str:
    """Write a recurrent layer's count as so many equal blocks, which its weights hold side by side."""
    shapes = layer.weight_shapes(row.input_channels_last).values()
    block = " + ".join(_product((*shape[:-1], layer.units)) for shape in shapes)
    return rf"{layer.blocks} \times ({block})" if layer.blocks > 1 else f"({block})"


def _product(shape: Shape) -> str:
    return r" \times ".join(print_value(length, "math") for length in shape or (1,))

"""Working for a solution: why any layer has its parameter count and its output shape.

Each function takes a layer and its row of the network. The numbers are the engine's own shapes.
"""

import math
import re

from quizprop.engine import Bidirectional, Layer, Row
from quizprop.engine.layers.recurrent import Recurrent
from quizprop.engine.values import Shape
from quizprop.engine.windows import span

# A layer's rule is the first whose key starts its class's name.
COUNT_RULES = {
    "Dense": "Each unit has one weight per input",
    "Conv": "Each filter has one weight per kernel position and input channel",
    "Depthwise": "Each filter covers one input channel, with one weight per kernel position",
    "Separable": "Each input channel is filtered by itself. Then each pointwise filter has one weight per result",
    "Embedding": "The table has one vector for each token of the vocabulary",
    "SimpleRNN": "Each unit has one weight per input feature and one per unit of the previous state",
    "LSTM": "Each of 4 blocks (three gates and the candidate) has input weights and recurrent weights",
    "GRU": "Each of 3 blocks (two gates and the candidate) has input weights and recurrent weights",
    "MultiHead": "The query, key, value and output projections each have a kernel",
}
SHAPE_RULES = {
    "Dense": "The last axis gets one value per unit",
    "Flatten": "All of an example's values go into one vector",
    "Reshape": "The same values are arranged in the target shape",
    "Embedding": "Each token becomes a vector, on a new last axis",
    "Global": "Each channel is reduced to one value",
    "ZeroPadding": "Zeros are added at both ends of each axis before the channels",
    "UpSampling": "Rows and columns are repeated",
    "": "The layer works on the values and leaves their arrangement alone",
}
PER_FEATURE = {
    "gamma": r"a scale $\gamma$",
    "beta": r"a shift $\beta$",
    "moving_mean": "a moving mean",
    "moving_variance": "a moving variance",
}


def layer_label(row: Row) -> str:
    """The name and type that `summary()` prints, safe to put in a Markdown table."""
    name = re.sub(r"[^\w.-]", " ", row.name)
    return f"`{name}` ({row.kind})"


def count_sum(layer: Layer, row: Row) -> str:
    """The count's arithmetic in LaTeX, without its result."""
    shapes = list(row.weight_shapes.values())
    if isinstance(layer, Bidirectional):
        return rf"2 \times {_blocks(layer.layer, shapes[: len(shapes) // 2])}"
    if isinstance(layer, Recurrent):
        return _blocks(layer, shapes)
    if shapes and row.kind.endswith("Normalization"):
        return _product((len(shapes), *shapes[0]))
    return " + ".join(map(_product, shapes)) or "0"


def explain_count(layer: Layer, row: Row) -> str:
    """One or two sentences of Markdown: the rule, the numbers put in and the result."""
    if not row.params:
        return "This layer has nothing to learn or store, so it has 0 parameters."
    return f"{_count_rule(layer, row)}: ${count_sum(layer, row)} = {_number(row.params)}$."


def explain_shape(layer: Layer, row: Row) -> str:
    """Markdown: the rule, and the shapes before and after, with the batch axis."""
    rule = _shape_rule(layer, row)
    return f"{rule}, so `{(None, *row.input_shape)}` becomes `{(None, *row.output_shape)}`."


def bias_count(row: Row) -> int:
    return sum(math.prod(shape) for name, shape in row.weight_shapes.items() if name.endswith("bias"))


def _count_rule(layer: Layer, row: Row) -> str:
    if isinstance(layer, Bidirectional):
        inner = _count_rule(layer.layer, row._replace(kind=type(layer.layer).__name__))
        return f"There are two copies of the layer, one for each direction. {inner}"
    if row.kind.endswith("Normalization"):
        *others, last = (PER_FEATURE[name] for name in row.weight_shapes)
        return f"Each feature on the last axis has {', '.join(others)}{' and ' if others else ''}{last}"
    if not bias_count(row):
        biases = "and there are no biases"
    elif getattr(layer, "reset_after", False):
        biases = "and with `reset_after=True` two biases per unit"
    elif row.kind.startswith(("Dense", "Conv", "Depthwise", "Separable", "SimpleRNN")):
        biases = "and a bias"
    else:
        biases = "and one bias per unit"
    return f"{_rule(COUNT_RULES, row)}, {biases}"


def _shape_rule(layer: Layer, row: Row) -> str:
    if isinstance(layer, Bidirectional):
        merged = "joined end to end" if layer.merge_mode == "concat" else "merged entry by entry"
        return f"{_shape_rule(layer.layer, row)}, and the two directions are {merged}"
    if isinstance(layer, Recurrent):
        returned = "the state at every step" if layer.return_sequences else "only its last state"
        return f"The layer returns {returned}, with one value per unit"
    if not hasattr(layer, "window"):
        return _rule(SHAPE_RULES, row)
    channels = "The channels stay as they are" if "Pooling" in row.kind else "Each filter gives one channel"
    return f"{_length_rule(layer, row)}. {channels}"


def _length_rule(layer: Layer, row: Row) -> str:
    """How a convolution or pooling layer changes each axis before the channels."""
    options = vars(layer)
    padding, dilated = options["padding"], max(options.get("gaps", [1])) > 1
    if "Transpose" in row.kind:
        length = r"n \, s" if padding == "same" else r"(n - 1)\,s + \max(k, s)"
    else:
        length = r"\lfloor (n - k) / s \rfloor + 1" if padding == "valid" else r"\lceil n / s \rceil"
    sizes = [f"stride $s = {_each(options['steps'])}$"]
    if padding == "valid":
        spans = list(map(span, options["window"], options.get("gaps", [1, 1])))
        sizes.insert(0, f"{'dilated ' * dilated}window $k = {_each(spans)}$")
    return f"With `'{padding}'` padding, {' and '.join(sizes)}, a length $n$ turns into ${length}$"


def _rule(rules: dict[str, str], row: Row) -> str:
    return next(rule for start, rule in rules.items() if row.kind.startswith(start))


def _blocks(layer: Recurrent, shapes: list[Shape]) -> str:
    """Keras keeps a cell's blocks side by side on the last axis."""
    one = " + ".join(_product((*shape[:-1], layer.units)) for shape in shapes)
    return rf"{layer.blocks} \times ({one})" if layer.blocks > 1 else f"({one})"


def _each(sizes: list[int]) -> str:
    return str(sizes[0] if len(set(sizes)) == 1 else tuple(sizes))


def _product(shape: Shape) -> str:
    return r" \times ".join(map(_number, shape))


def _number(value: int) -> str:
    return f"{value:,}".replace(",", "{,}") if value >= 10_000 else str(value)

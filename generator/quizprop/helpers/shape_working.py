"""Working for a solution: why any layer has its output shape, as Markdown in the reader's language."""

from typing import Any

from quizprop.engine import Bidirectional, Layer, Row
from quizprop.engine.layers.recurrent import Recurrent
from quizprop.engine.windows import span
from quizprop.frameworks import KERAS
from quizprop.locale import gettext, sentences, translated


def explain_shape(layer: Layer, row: Row) -> str:
    """Explain a layer's output shape: the rule, and the shapes before and after, with the batch axis."""
    before, after = f"`{row.batch_input}`", f"`{row.batch_output}`"
    cell = layer.layer if isinstance(layer, Bidirectional) else layer
    if isinstance(cell, Recurrent) and not cell.return_sequences and row.framework is not KERAS:
        # The module gives every step's state, and `forward` picks from them.
        return gettext(
            "Only the last state is kept, with one value per unit and direction, so {before} becomes {after}.",
            before=before,
            after=after,
        )
    if isinstance(layer, Bidirectional):
        return _bidirectional_shape(layer, before=before, after=after)
    if isinstance(layer, Recurrent):
        return _recurrent_shape(layer, before=before, after=after)
    if hasattr(layer, "window"):
        return _windowed_shape(layer, row.kind, before=before, after=after)
    if row.takes_first and row.kind.startswith("ZeroPadding"):
        return gettext(
            "Zeros are added at both ends of each axis after the channels, so {before} becomes {after}.",
            before=before,
            after=after,
        )
    return _simple_shape(row.kind, before=before, after=after)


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
    """Say how a convolution or pooling layer changes each axis but that of the channels."""
    options = vars(layer)
    if layer.framework.pads_evenly:
        return _padded_length_rule(options, kind)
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


def _padded_length_rule(options: dict[str, Any], kind: str) -> str:
    """As `_length_rule`, for a framework whose padding is a number on each side."""
    reach, pads = options.get("reach", options["window"]), options["pads"]
    if pads == "causal" or (pads == "same" and max(options["steps"]) == 1):
        return gettext("The padding is just enough to keep every length as it is.")
    if pads == "same":
        return gettext(
            "With `ceil_mode=True`, a length $n$ turns into {length}.", length=r"$\lceil n / 2 \rceil$"
        )
    length = r"\lfloor (n + 2p - k) / s \rfloor + 1"
    if "Transpose" in kind:
        extra = f" + {_one_or_each(options['extras'])}" if any(options["extras"]) else ""
        length = rf"(n - 1)\,s - 2p + k{extra}"
    values = {
        "padding": f"$p = {0 if pads == 'valid' else _one_or_each(pads)}$",
        "window": f"$k = {_one_or_each(reach)}$",
        "stride": f"$s = {_one_or_each(options['steps'])}$",
        "length": f"${length}$",
    }
    if reach != options["window"]:
        return gettext(
            "With padding {padding}, dilated window {window} and stride {stride}, a length $n$ turns into {length}.",
            **values,
        )
    return gettext(
        "With padding {padding}, window {window} and stride {stride}, a length $n$ turns into {length}.",
        **values,
    )


def _one_or_each(sizes: list[int]) -> str:
    """Write one number if all axes share it, and otherwise a tuple."""
    return str(sizes[0] if len(set(sizes)) == 1 else tuple(sizes))

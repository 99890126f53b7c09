"""The layers of a transformer that other networks lack: embeddings and self-attention."""

from typing import Any

import numpy as np

from quizprop.engine.attention import attend
from quizprop.engine.initializers import Initializer
from quizprop.engine.layers.arguments import count
from quizprop.engine.layers.base import Layer, feature_count, spatial_axes
from quizprop.engine.recurrent import embed
from quizprop.engine.values import Shape, Values


class Embedding(Layer):
    """A table with one row for each token."""

    defaults_row = "embedding"
    channels_first = False

    def __init__(self, input_dim: int, output_dim: int, **common: Any) -> None:
        super().__init__(**common)
        self.input_dim, self.output_dim = count("input_dim", input_dim), count("output_dim", output_dim)

    def output_shape(self, shape: Shape) -> Shape:
        return (*shape, self.output_dim)

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"embeddings": (self.input_dim, self.output_dim)}

    def initializer(self, weight: str) -> Initializer:
        return str(self.or_default(weight, None))

    def forward(self, x: Values, training: bool = False) -> Values:
        return embed(self.weights["embeddings"], x)


class MultiHeadAttention(Layer):
    """Self-attention: Keras's `layer(x, x)`. `key_dim` is the width of one head."""

    always_shown = ("num_heads", "key_dim")
    channels_first = False

    def __init__(
        self,
        num_heads: int,
        key_dim: int,
        value_dim: int | None = None,
        *,
        use_bias: bool = True,
        **common: Any,
    ) -> None:
        super().__init__(**common)
        self.num_heads, self.key_dim = count("num_heads", num_heads), count("key_dim", key_dim)
        self.value_dim = None if value_dim is None else count("value_dim", value_dim)
        self.use_bias = use_bias

    def weight_shapes(self, shape: Shape) -> dict[str, Shape]:
        spatial_axes(shape, 1)
        width = (feature_count(shape),)
        keys, values = (self.num_heads, self.key_dim), (self.num_heads, self.value_dim or self.key_dim)
        projections = {
            "query": (width, keys),
            "key": (width, keys),
            "value": (width, values),
            "output": (values, width),
        }
        shapes: dict[str, Shape] = {}
        for role, (inputs, outputs) in projections.items():
            shapes[f"{role}_kernel"] = (*inputs, *outputs)
            if self.use_bias:
                shapes[f"{role}_bias"] = outputs
        return shapes

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        shapes, width = self.weight_shapes(shape), feature_count(shape)
        if not self.framework.heads_share_width:
            return shapes
        if {self.key_dim, self.value_dim or self.key_dim} != {width / self.num_heads}:
            raise ValueError(f"in {self.framework} the heads share the width equally")
        return {weight: (width, width) if weight.endswith("kernel") else (width,) for weight in shapes}

    def forward(self, x: Values, training: bool = False, use_causal_mask: bool = False) -> Values:
        # Each head attends by itself, so the heads go before the tokens and back again.
        queries, keys, values = (self._project(role, x).swapaxes(1, 2) for role in ("query", "key", "value"))
        heads = attend(queries, keys, values, use_causal_mask).swapaxes(1, 2)
        return self._project("output", heads, axes=2)

    def _project(self, role: str, x: Values, axes: int = 1) -> Values:
        return np.tensordot(x, self.weights[f"{role}_kernel"], axes) + self.weights.get(f"{role}_bias", 0)

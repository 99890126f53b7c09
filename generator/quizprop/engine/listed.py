"""A teacher's model that is no stack of the engine's layers: it branches, or its shapes are not known."""

from collections.abc import Sequence

from quizprop.engine.layers.base import Layer
from quizprop.engine.network import Network
from quizprop.engine.rows import Row
from quizprop.engine.values import Shape
from quizprop.frameworks import Framework


class ListedNetwork(Network):
    """Has rows, totals and code, but computes nothing. A row's input need not be the output of the row before.

    `no_chain` says why it is not a chain, if that is known. `input_shape` is empty unless it was given.
    """

    is_chain = False

    def __init__(
        self,
        framework: Framework,
        layers: Sequence[Layer],
        rows: Sequence[Row],
        code: str,
        input_shape: Shape = (),
        no_chain: str = "",
    ) -> None:
        self.framework, self.layers, self.rows, self._code = framework, list(layers), list(rows), code
        self.input_shape, self.no_chain = input_shape, no_chain
        self._add_up()

    def code(self, style: str = "list", input_style: str = "Input") -> str:
        return self._code

    keras_code = code

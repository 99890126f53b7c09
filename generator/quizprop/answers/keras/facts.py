"""What a listing says about its model, which settles what some spellings mean."""

import ast
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quizprop.source.blanks.interpreter import ListingInterpreter


class ModelFacts:
    def __init__(self, interpreter: "ListingInterpreter") -> None:
        self._calls = interpreter.earlier_calls
        self._nodes = interpreter.blank.nodes

    @property
    def output_units(self) -> int | None:
        """The units of the last Dense layer before the blank, if they are known."""
        units = next(
            (call.arguments.get("units") for call in reversed(self._calls) if call.name == "Dense"), None
        )
        return units if isinstance(units, int) and units > 0 else None

    @property
    def metric_count(self) -> int | None:
        """The number of metrics that the model was last compiled with, if it is known."""
        metrics = (call.arguments["metrics"] for call in reversed(self._calls) if call.path == ".compile")
        return next((len(listed) for listed in metrics if isinstance(listed, list)), None)

    @property
    def history_keys(self) -> set[str]:
        """The metric names that the listing looks up or monitors anywhere."""
        named = [node.slice for node in self._nodes if isinstance(node, ast.Subscript)]
        named += [
            node.value for node in self._nodes if isinstance(node, ast.keyword) and node.arg == "monitor"
        ]
        constants = (node.value for node in named if isinstance(node, ast.Constant))
        return {text.removeprefix("val_") for text in constants if isinstance(text, str)}

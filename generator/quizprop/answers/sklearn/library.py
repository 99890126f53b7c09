"""The one function of scikit-learn that listings use, `train_test_split`."""

import math
from typing import TYPE_CHECKING, Any

from quizprop.source import lazy
from quizprop.source.arrays import is_array
from quizprop.source.evaluator import Evaluator
from quizprop.source.library import Library, Trait
from quizprop.source.signatures import Signatures
from quizprop.source.values import Call, part_of

if TYPE_CHECKING:
    from quizprop.source.blanks.interpreter import ListingInterpreter

_SPLIT = "sklearn.model_selection.train_test_split"
_TEST_SIZE = 0.25


class ScikitLearn(Library):
    def result(self, call: Call, evaluator: Evaluator) -> Any:
        """Give a training part and a test part for each array that is split."""
        if call.path != _SPLIT:
            return call
        return [part_of(call, place) for place in range(2 * len(call.arguments["arrays"]))]

    def sample_array(self, call: Call, part: int | None, interpreter: "ListingInterpreter") -> Any:
        """Pick the rows of one part of a split, if the array that was split is known."""
        if call.path != _SPLIT or part is None:
            return None
        whole, share = call.arguments["arrays"][part // 2], call.arguments["test_size"]
        if not (is_array(whole) and whole.shape and isinstance(share, float) and 0 < share < 1):
            return None
        total = whole.shape[0]
        count = math.ceil(total * share) if part % 2 else total - math.ceil(total * share)
        return lazy.index(whole, lazy.noise((count,), part % 2, lambda u: (u * total).astype(int)))

    def canonical(self, call: Call, interpreter: "ListingInterpreter") -> Call:
        """State a split by its test size alone, where that says it all."""
        if call.path != _SPLIT:
            return call
        train, test = call.arguments["train_size"], call.arguments["test_size"]
        if test is None and (train is None or isinstance(train, float)):
            test = _TEST_SIZE if train is None else 1 - train
        if isinstance(train, float) and isinstance(test, float) and abs(train + test - 1) < 1e-9:
            train = None
        return Call(call.path, call.arguments | {"train_size": train, "test_size": test})


def _read_argument(path: str, name: str, value: Any) -> Any:
    return bool(value) if name == "shuffle" and isinstance(value, int | str | None) else value


LIBRARY = ScikitLearn(
    packages=("sklearn",),
    usual_imports={"train_test_split": _SPLIT},
    other_methods=("fit_transform", "transform", "inverse_transform", "score"),
    signatures=Signatures(
        {_SPLIT: "*arrays, test_size=None, train_size=None, random_state=None, shuffle=True, stratify=None"},
        _read_argument,
    ),
    implied_defaults={"test_size": _TEST_SIZE},
    traits={Trait.DEBATABLE: ["random_state", "stratify"]},
)

"""Keras's tables, and the few of its rules that no table can state."""

from typing import TYPE_CHECKING, Any

from quizprop.answers.keras.arguments import ANY_ACCURACY, ANY_CROSSENTROPY, CALLS
from quizprop.answers.keras.equivalents import DEFAULT_BATCH_SIZE, canonical_call
from quizprop.answers.keras.facts import ModelFacts
from quizprop.answers.keras.names import ALIASES, STRINGS, USUAL_IMPORTS
from quizprop.answers.keras.results import data_set, one_hot, predictions
from quizprop.answers.keras.signatures import RARE_PARAMETERS
from quizprop.source.evaluator import Evaluator
from quizprop.source.library import Library, Trait
from quizprop.source.values import DIFFERENT, SAME, UNSURE, Call, Likeness, Unevaluated, words

if TYPE_CHECKING:
    from quizprop.source.blanks.comparison import ValueComparer
    from quizprop.source.blanks.interpreter import ListingInterpreter


class Keras(Library):
    def result(self, call: Call, evaluator: Evaluator) -> Any:
        """Give arrays for a data set, and for one-hot labels where the labels are known."""
        if call.name == "load_data" and call.has_signature:
            return data_set(call)
        if call.path == "keras.utils.to_categorical":
            found = evaluator.compute(call.path, one_hot, call.arguments["x"], call.arguments["num_classes"])
            return call if isinstance(found, Unevaluated) else found
        return call

    def count_results(self, call: Call, interpreter: "ListingInterpreter") -> int | None:
        """Count what `evaluate` gives: the loss, then each metric."""
        if call.path != ".evaluate":
            return None
        metrics = ModelFacts(interpreter).metric_count
        return 0 if metrics is None else 1 + metrics

    def sample_array(self, call: Call, part: int | None, interpreter: "ListingInterpreter") -> Any:
        return predictions(call, interpreter) if call.path == ".predict" and part is None else None

    def canonical(self, call: Call, interpreter: "ListingInterpreter") -> Call:
        return canonical_call(call, ModelFacts(interpreter))

    def compare_argument(self, name: str, wanted: Any, typed: Any, comparer: "ValueComparer") -> Likeness:
        """Allow for callbacks and metrics in reverse order, and for a number of classes that is left to the data."""
        found = comparer.compare(wanted, typed)
        if found == SAME:
            return SAME
        if name in ("callbacks", "metrics") and isinstance(wanted, list) and isinstance(typed, list):
            in_reverse = comparer.compare(wanted, typed[::-1])
            return max(found, in_reverse if name == "callbacks" else min(in_reverse, UNSURE))
        return UNSURE if name == "num_classes" and (wanted is None or typed is None) else found

    def compare_unlike_calls(self, key: Call, typed: Call, interpreter: "ListingInterpreter") -> Likeness:
        """Allow for calls that do the same on data of some shapes."""
        paths = {key.path, typed.path}
        if ANY_CROSSENTROPY in paths:
            named = typed if key.path == ANY_CROSSENTROPY else key
            if not named.path.endswith("Crossentropy") or named.arguments.get("from_logits") is not False:
                return DIFFERENT
            # Keras picks by shape, and several sigmoid outputs look categorical to it.
            is_picked = named.name != "BinaryCrossentropy" or ModelFacts(interpreter).output_units == 1
            is_unsmoothed = named.arguments.get("label_smoothing") in (0, 0.0)
            return SAME if is_picked and named is key and is_unsmoothed else UNSURE
        if ANY_ACCURACY in paths and any(
            path.endswith("alAccuracy") or "BinaryAcc" in path for path in paths
        ):
            return UNSURE  # the loss does not show what the labels look like
        return UNSURE if {key.name, typed.name} == {"Flatten", "Reshape"} else DIFFERENT


LIBRARY = Keras(
    packages=("keras",),
    usual_imports=USUAL_IMPORTS,
    aliases=ALIASES,
    strings=STRINGS,
    other_methods=words(
        "add summary build call adapt count_params get_layer get_config get_weights set_weights add_weight "
        "save_weights load_weights to_json export train_on_batch test_on_batch predict_on_batch apply_gradients "
        "gradient assign assign_add assign_sub update_state result numpy batch shuffle prefetch cache map"
    ),
    signatures=CALLS,
    implied_defaults={"batch_size": DEFAULT_BATCH_SIZE, "activation": "linear"},
    traits={
        Trait.NEVER_A_VARIABLE: [
            *words("accuracy same valid val_loss val_accuracy"),
            *(spelling.lower() for strings in STRINGS.values() for spelling in strings),
        ],
        Trait.OPEN_ENDED: words(
            "tensorflow keras.ops keras.backend keras.src .Lambda .EinsumDense .TimeDistributed .RNN .Identity .Model "
            ".MeanMetricWrapper .LambdaCallback .Pipeline .predict_on_batch .call .get .deserialize"
        ),
        Trait.HARMLESS: words("name verbose"),
        Trait.DEBATABLE: words("seed input_shape x dtype num_classes"),
        Trait.RARE: RARE_PARAMETERS,
        Trait.FILE_PATH: words("filepath log_dir"),
        Trait.AXIS: ["axis"],
    },
    rewrites=[
        (r"(?<![\w.])255(?![\w.])", "255.0"),
        (r"(?<![\w.])255(?![\w.])", "255."),
        (r"\b784\b", "28 * 28"),
        (r"\b28 ?\* ?28\b", "784"),
        (r"'accuracy'", "'acc'"),
    ],
)

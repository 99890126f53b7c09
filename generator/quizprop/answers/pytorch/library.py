"""PyTorch's tables, and the rules by which two of its calls may do the same."""

import math
import re
from typing import TYPE_CHECKING, Any

from quizprop.answers.pytorch.arguments import read_argument
from quizprop.answers.pytorch.members import members
from quizprop.answers.pytorch.names import ALIASES, USUAL_IMPORTS
from quizprop.answers.pytorch.signatures import METHODS, SIGNATURES
from quizprop.source.library import Library, Trait
from quizprop.source.signatures import Signatures
from quizprop.source.values import DIFFERENT, SAME, UNSURE, Call, Likeness, words

if TYPE_CHECKING:
    from quizprop.source.blanks.comparison import ValueComparer
    from quizprop.source.blanks.interpreter import ListingInterpreter
    from quizprop.source.blanks.listing import Listing

# Patterns for two classes that do the same with some arguments, or on inputs of some shapes.
_SOMETIMES_ALIKE = [
    ("Sequential|Identity", r"[A-Z].*"),
    ("LazyLinear", "Linear"),
    (r"AdaptiveAvgPool\dd", r"AvgPool\dd"),
    (r"AdaptiveMaxPool\dd", r"MaxPool\dd"),
    ("GroupNorm", r"LayerNorm|InstanceNorm\dd"),
    ("HuberLoss", "SmoothL1Loss"),
    ("ELU", "CELU"),
    ("LambdaLR|MultiplicativeLR|SequentialLR", ".*LR"),
    ("MultiStepLR", "StepLR"),
    ("LinearLR", "PolynomialLR"),
]
_COMMUTES_WITH = {
    **dict.fromkeys(words("Tanh Sigmoid ELU SELU"), r"MaxPool\dd|Flatten"),
    **dict.fromkeys(words("ReLU LeakyReLU"), r"MaxPool\dd|Flatten|Dropout(\dd)?"),
}
_NAME = r"[\w.]+"


class PyTorch(Library):
    def listing_type(self) -> "type[Listing]":
        from quizprop.answers.pytorch.listing import PyTorchListing

        return PyTorchListing

    def canonical(self, call: Call, interpreter: "ListingInterpreter") -> Call:
        given = call.arguments
        if call.name in ("Adam", "AdamW"):
            is_decoupled = given["weight_decay"] != 0 and given.get("decoupled_weight_decay", True)
            return Call("torch.optim.Adam", given | {"decoupled_weight_decay": is_decoupled})
        if call.name == "ExponentialLR":
            return Call("torch.optim.lr_scheduler.StepLR", given | {"step_size": 1})
        if call.name == "LeakyReLU" and given["negative_slope"] == 0:
            return Call("torch.nn.ReLU", {})
        if call.name == "Sequential":
            return Call(call.path, {"layers": _activations_first(given["layers"])})
        return call

    def compare_argument(self, name: str, wanted: Any, typed: Any, comparer: "ValueComparer") -> Likeness:
        if name in ("inplace", "set_to_none"):
            return SAME
        found = comparer.compare(wanted, typed)
        if found != DIFFERENT:
            return found
        if name in ("params", "parameters") and isinstance(wanted, dict) and isinstance(typed, dict):
            ours, theirs = ({label for label in one if one[label]} for one in (wanted, typed))
            return UNSURE if ours == theirs else found  # only frozen ones differ
        if name == "lengths" and (sum(wanted) < 2) != (sum(typed) < 2):
            return UNSURE  # shares against counts, of a data set whose length is not known
        if name == "milestones" and isinstance(wanted, list) and isinstance(typed, list):
            return UNSURE if wanted[::-1] == typed else found
        return UNSURE if name == "dim" and None in (wanted, typed) else found

    def compare_unlike_calls(self, key: Call, typed: Call, interpreter: "ListingInterpreter") -> Likeness:
        if {key.name, typed.name} == {"NLLLoss", "CrossEntropyLoss"}:
            # Taking the logarithm of a softmax twice changes nothing.
            return UNSURE if re.search("(?i)log_?softmax", interpreter.blank.source) else DIFFERENT
        orders = (key.name, typed.name), (typed.name, key.name)
        is_open = any(
            all(map(re.fullmatch, patterns, names)) for patterns in _SOMETIMES_ALIKE for names in orders
        )
        return UNSURE if is_open else DIFFERENT


def _activations_first(layers: list[Any]) -> list[Any]:
    """Move each activation in front of the layers that give the same result before it as after it."""
    ordered: list[Any] = []
    for layer in layers:
        place, passed = len(ordered), _COMMUTES_WITH.get(getattr(layer, "name", ""))
        while passed and place and re.fullmatch(passed, getattr(ordered[place - 1], "name", "")):
            place -= 1
        ordered.insert(place, layer)
    return ordered


LIBRARY = PyTorch(
    packages=("torch",),
    usual_imports=USUAL_IMPORTS,
    aliases=ALIASES,
    constants={"torch.pi": math.pi, "torch.e": math.e, "torch.inf": math.inf, "torch.newaxis": None},
    other_methods={*members()["torch.Tensor"], *members()["torch.nn.Module"], *(path[1:] for path in METHODS)}
    | {"get_last_lr", "add_param_group"},
    signatures=Signatures(SIGNATURES, read_argument),
    traits={
        Trait.ALWAYS_IMPORTED: ["torch"],
        Trait.NEVER_A_VARIABLE: words("same valid cuda cpu"),
        # Any library's model is one of PyTorch's modules.
        Trait.PLAIN_RESULT: words("parameters state_dict load_state_dict train eval zero_grad in_features"),
        Trait.OPEN_ENDED: ["torch"],
        Trait.HARMLESS: words("num_workers pin_memory foreach fused weights_only error_if_nonfinite"),
        Trait.DEBATABLE: words("device dtype generator map_location"),
        Trait.RARE: words("size_average reduce sampler strict"),
        Trait.FILE_PATH: ["f"],
        Trait.AXIS: words("dim end_dim"),
    },
    rewrites=[
        (r"dim=1\b", "dim=-1"),
        (r"dim=-1\b", "dim=1"),
        (r"(?<![\w.])(nn|optim)\.", r"torch.\1."),
        (r"\btorch\.(nn|optim)\.", r"\1."),
        (r"\bF\.(\w+)\(", r"torch.\1("),
        (r"\btorch\.(\w+)\((?!\))", r"F.\1("),
        (r"\b(?:torch|F)\.(\w+)\((\w+)(?:, |(?=\)))", r"\2.\1("),
        (r"(?<![\w.])(?!torch\b|nn\b|F\b|optim\b|self\b)(\w+)\.(\w+)\((?!\))", r"torch.\2(\1, "),
        (r"\bF\.", "nn.functional."),
        (r"(max|min|sum|mean|cat|stack)\(((?:[^()]*, )?)(-?\d)\)", r"\1(\2dim=\3)"),
        (r"\.view\(", ".reshape("),
        (r"\.reshape\(", ".view("),
        (r"torch\.flatten\((\w+), 1\)", r"\1.view(\1.size(0), -1)"),
        (r"(\w+)\.view\(\1\.size\(0\), -1\)", r"torch.flatten(\1, 1)"),
        (r"flatten\(((?:\w+, )?)1\)", r"flatten(\1start_dim=1)"),
        (r"\.size\((-?\d)\)", r".shape[\1]"),
        (r"\.shape\[(-?\d)\]", r".size(\1)"),
        (r"(\w+)\.argmax\((?:dim=)?(-?\d)\)", r"torch.max(\1, \2)[1]"),
        (r"(\w+)\.argmax\((?:dim=)?(-?\d)\)", r"\1.max(\2)[1]"),
        (r"super\(\)", "super(Net, self)"),
        (r"\.eval\(\)", ".train(False)"),
        (r"\.train\(\)", ".train(True)"),
        (r"no_grad\(", "inference_mode("),
        (r"\w+\.zero_grad\(", "model.zero_grad("),
        (r"\.long\(\)", ".to(torch.long)"),
        (r"\.long\(\)", ".to(torch.int64)"),
        (r"\.float\(\)", ".to(torch.float32)"),
        (rf"({_NAME}) @ ({_NAME}(?:\([^()]*\))?)", r"torch.matmul(\1, \2)"),
        (rf"torch\.matmul\(({_NAME}), ({_NAME}(?:\([^()]*\))?)\)", r"\1 @ \2"),
        (r"\(-2, -1\)", "(-1, -2)"),
        (r"(?<![\w.])255(?![\w.])", "255.0"),
        (r"\b784\b", "28 * 28"),
        (r"\b28 ?\* ?28\b", "784"),
    ],
)

"""All the functions that are worked out on sample tensors, by path, and how their arguments are matched."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from quizprop.answers.pytorch.arithmetic import ARITHMETIC, SYNONYMS
from quizprop.answers.pytorch.creation import CREATION, RANDOM
from quizprop.answers.pytorch.functional import DROPOUTS, FUNCTIONAL
from quizprop.answers.pytorch.losses import LOSS_FUNCTIONS
from quizprop.answers.pytorch.shapes import SHAPES
from quizprop.locale import message
from quizprop.source.values import CannotFollow, WouldRaise, words

Function = Callable[..., Any]


def _under(module: str, table: dict[str, Function]) -> dict[str, Function]:
    return {name if name[0] == "." else f"{module}.{name}": function for name, function in table.items()}


RANDOM_FUNCTIONS = _under("torch", RANDOM) | _under("torch.nn.functional", DROPOUTS)
# A method has the path `.name` where it has no function form, or other parameters than that.
FUNCTIONS = {
    **_under("torch", ARITHMETIC | SHAPES | CREATION),
    **_under("torch.nn.functional", FUNCTIONAL | LOSS_FUNCTIONS),
    **RANDOM_FUNCTIONS,
}
FUNCTIONS |= {f"torch.{other}": FUNCTIONS[f"torch.{name}"] for other, name in SYNONYMS.items()}

# The function behind each of Python's operators.
OPERATORS = {name: name for name in words("add sub mul pow matmul eq ne lt le gt ge")} | {
    **{"truediv": "div", "floordiv": "floor_divide", "mod": "remainder"},
    **{"and_": "bitwise_and", "or_": "bitwise_or", "xor": "bitwise_xor"},
}
_NUMPY_WORDS = {"axis": "dim", "keepdims": "keepdim"}
# Arguments that some of the real functions take, and these do not.
_NOT_FOLLOWED = frozenset(
    words(
        "out memory_format layout names generator pin_memory stable x a x1 x2 other input tensor self src repeats "
        "output_size sparse_grad enable_gqa weight non_blocking size implicit dims"
    )
)


def method_path(name: str) -> str:
    """Find the function behind a tensor's method. The path is empty if it is not followed."""
    return next((path for path in (f".{name}", f"torch.{name}") if path in FUNCTIONS), "")


@cache
def parameters_of(path: str) -> inspect.Signature:
    found = inspect.signature(FUNCTIONS[path])
    return found.replace(parameters=list(found.parameters.values())[path in RANDOM_FUNCTIONS :])


def bind(path: str, args: list[Any], keywords: dict[str, Any]) -> inspect.BoundArguments:
    """Match a call's arguments to the function's parameters, with the defaults filled in."""
    signature, function = parameters_of(path), path.rpartition(".")[2]
    if ".nn." not in path:  # PyTorch's built-in functions take NumPy's words too
        keywords = {_NUMPY_WORDS.get(name, name): value for name, value in keywords.items()}
    for name in sorted(keywords.keys() - signature.parameters.keys()):
        if name in _NOT_FOLLOWED or path == ".uniform_":
            raise CannotFollow
        raise WouldRaise(message("{function} has no argument {name}.", function=function, name=name))
    try:
        bound = signature.bind(*args, **keywords)
    except TypeError:
        if (
            function in ("add", "sub", "where", "softmax", "log_softmax", "norm", "huber_loss")
            and len(args) != 1
        ):
            raise CannotFollow from None  # the real one has further forms
        if function == "where":
            raise CannotFollow from None
        raise WouldRaise(message("{function} cannot take these arguments.", function=function)) from None
    bound.apply_defaults()
    return bound

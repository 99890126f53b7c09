"""The errors that say why a model cannot be counted, and the limits on one that can."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from quizprop.errors import QuizpropError
from quizprop.source.scripts.cells import SourceFile
from quizprop.source.scripts.doubts import Doubts, is_unknown
from quizprop.source.scripts.scopes import ScriptScopes
from quizprop.source.values import Budget, OverBudget, Unevaluated, contents

WORK_PER_FILE = 1_000_000
MAX_LAYERS = 1000
MAX_SIZE = 10**9
OWN_FILE = "Copy the model that you want into a file of its own."
WRITE_IT_OUT = "Write the value out as a number, or copy the model into a file of its own."


class NotUnderstood(Exception):
    """A layer cannot be counted. `value` is the argument that is to blame, if one is."""

    def __init__(self, message: str, value: Any = None, hint: str = "") -> None:
        super().__init__(message)
        self.message, self.value, self.hint = message, value, hint


@contextmanager
def within_limits(source: SourceFile, interpreter: ScriptScopes) -> Iterator[None]:
    """Refuse the file if following it takes too much work."""
    try:
        yield
    except (OverBudget, RecursionError):
        problem = "the code is too long or too deeply nested to follow."
        raise source.error(interpreter.line, problem, OWN_FILE) from None


def refuse_if_doubted(source: SourceFile, doubts: Doubts, thing: Any) -> None:
    """Refuse a model if code that was not followed could have changed this part of it."""
    if doubt := doubts.about(thing):
        why, line = doubt.parts[:2]
        raise source.error(line, f"the model cannot be counted: {why}.", OWN_FILE)


def refuse_if_several(source: SourceFile, models: list[tuple[int, str]]) -> None:
    """Refuse a file whose models are not all alike. Each is given as its line and its code."""
    first_line, first_code = models[0]
    for line, code in models:
        if code != first_code:
            differs = f"differs from that at {source.place(first_line)}"
            how = "is built again, differently" if line == first_line else differs
            raise source.error(line, f"there are several models: this one {how}.", OWN_FILE)


def error_about(source: SourceFile, line: int, message: str, value: Any, hint: str = "") -> QuizpropError:
    """Make an error that also says where the unknown value came from."""
    for part in contents(value, Budget(1e5)):
        if is_unknown(part):
            why, origin = part.parts[:2]
            where = f" ({source.place(origin)})" if origin != line else ""
            return source.error(line, f"{message}: {why}{where}.", hint or WRITE_IT_OUT)
        if isinstance(part, Unevaluated) and part.operation == "name":
            message += f": {part.parts[0]} is given no value in this file"
            break
    return source.error(line, f"{message}.", hint or ("" if value is None else WRITE_IT_OUT))

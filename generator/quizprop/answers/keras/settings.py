"""The commonest wrong code: the key itself with another number of epochs, units and the like.

No analysis is needed to see that it differs, since each value of these settings does something else.
"""

import math
import re
from functools import lru_cache

from quizprop.answers.keras.blank import BLANK, Blank
from quizprop.answers.keras.values import Unclear

NAMED = "epochs|batch_size|patience|learning_rate|validation_split"
FIRST_ARGUMENT = r"Dense\(|Conv2D\(|Dropout\(|L[12]\("
_SETTING = re.compile(
    rf"(?:\b(?:{FIRST_ARGUMENT}|Input\(shape=\((?:\d+, ?)*)|[(,]\s*(?:{NAMED}|test_size)=)\Z"
)
_NUMBER = re.compile(r"(?<![\w.])([1-9][0-9]{0,8}|0\.[0-9]{1,12})(?![\w.])")


def changes_a_setting(context: str, answer: str, text: str) -> bool:
    """Whether the text is the answer but for its numbers, and one that differs is the whole of a setting."""
    wanted, typed = _NUMBER.split(answer), _NUMBER.split(text)
    if len(wanted) == 1 or wanted[::2] != typed[::2] or not (blank := BLANK.search(context)):
        return False
    before, after = context[: blank.start()], context[blank.end() :]
    if "#" in before.rpartition("\n")[2] + answer or "def " in context:
        return False  # a comment does nothing, and a function's default may never be used
    return any(
        not math.isclose(float(wanted[i]), float(typed[i]), rel_tol=1e-6)
        and _SETTING.search(before[-60:] + "".join(wanted[:i]))
        and ("".join(wanted[i + 1 :]) + after).startswith((",", ")"))
        for i in range(1, len(wanted), 2)
    ) and _is_python(_NUMBER.sub("1", context), "1".join(wanted[::2]))


@lru_cache(maxsize=512)
def _is_python(context: str, answer: str) -> bool:
    try:
        Blank(context, answer)
    except Unclear:
        return False
    return True

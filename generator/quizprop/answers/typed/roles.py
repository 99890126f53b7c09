"""Words and signs that say what a value is for: `epoch 4`, `4th`, `4×`, `tensor(4.)`."""

import re

from quizprop.answers.typed.harmless import may_lead
from quizprop.answers.typed.number_words import in_digits
from quizprop.answers.typed.style import Style

_LEADING = re.compile(
    r"((?:[a-z][a-z'-]* )*|epoch|line)#? ?"
    r"(?=[-+]?\.?\d[\d.,]*(?:e-?\d+|st|nd|rd|th| ?[x×]|(?: ?[x×] ?\d+)+)? ?%?"
    r"(?: [^\W\d]+(?:[-/][a-z]+)*| ?°[CF]?)*$|\[|\([^()]*, )",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)\b(?! power)", re.IGNORECASE)
_FACTOR = re.compile(
    r"(?:([x×]) ?|times )([\d.,]+)|([\d.,]+)(?: ?([x×])|[- ]?fold)((?: [a-z]{2,})*)", re.IGNORECASE
)
_PRINTED = re.compile(
    r"(?:(?:np|tf|torch)\.)?(?:(?:float|int)(?:32|64)|tensor|array)\(\[?([-\d.e]+)\]?\)", re.I
)
_DETAILS = re.compile(
    r", ?(?:(?:dtype|device|requires_grad) ?= ?[\w.:'\"]+|grad_fn=<\w+>|shape=\([\d, ]*\)(?=, dtype))"
)
_EAGER = re.compile(r"<tf\.Tensor: shape=\([\d, ]*\), dtype=\w+, numpy=\s?(.+)>", re.DOTALL)
_SINGLE = re.compile(r"\b(?:a|one|1) single\b|^single\b", re.IGNORECASE)
_NONE = re.compile(
    r"\b(?:no(?:ne)? (?:trainable )?(?:param(?:eter)?s?|weights?|padding)|none|nil)\b(?! of)", re.IGNORECASE
)


def without_printing(text: str) -> str:
    """Strip the type and shape from a tensor as a library prints it."""
    text = _DETAILS.sub("", eager[1] if (eager := _EAGER.fullmatch(text)) else text)
    return printed[1] if (printed := _PRINTED.fullmatch(text)) else text


def with_none_as_zero(text: str) -> str:
    """Respell `none` and `no parameters` as 0, unless the text has another number."""
    return text if re.search("[1-9]", text) else _NONE.sub("0", text)


def without_leading_noun(text: str, style: Style) -> str:
    """Drop harmless words before a value, as in `epoch 4`."""
    lead = _LEADING.match(text)
    return text[lead.end() :] if lead and may_lead(lead[1], style) else text


def without_role(text: str, style: Style) -> str:
    """Reduce `epoch 4`, `4th` and `4×` to the number.

    `4x` is 4 only in a count or where a factor is asked for. Elsewhere x may be a variable.
    """
    text = without_leading_noun(in_digits(_SINGLE.sub("1", without_printing(text))), style)
    if style.exact and (ordinal := _ORDINAL.match(text)):
        return ordinal[1] + text[ordinal.end() :]
    factor = _FACTOR.fullmatch(text)
    is_factor = style.exact or style.unit in ("×", "times") or re.search("factor|ratio", style.asked.prompt)
    if factor and (is_factor or (factor[1] or factor[4]) not in ("x", "X")):
        return factor[2] or f"{factor[3]} times{factor[5]}"
    return text

"""Words and signs that say what a value is for: `epoch 4`, `4th`, `4×`, `four`, `tensor(4.)`."""

import re

from quizprop.answers.typed.patterns import pattern

# Only known nouns may lead: an unknown word before a number is as likely to be `log` or `over`.
_NOUNS = (
    "epoch|step|iteration|update|batch|line|row|column|index|entry|position|token|word|layer|unit|neuron|node"
    "|class|label|digit|example|sample|head|channel|filter|kernel|stride|padding|pool|window|size|length|width"
    "|height|depth|dimension|rank|count|number|parameter|param|weight|bias|factor|scale|rate|ratio|threshold"
    "|loss|error|accuracy|precision|recall|probability|entropy|perplexity|mean|average|variance|gradient|slope"
    "|input|output|value|score|angle|period|wavelength|patience|learning|training|validation|test|trainable"
    "|vector|matrix|activation|prediction|logit"
)
_LEADING = pattern(
    rf"(?:(?:at|in|on|by|with|after) )?(?:(?:the|an?) )?(?:(?:(?:{_NOUNS})(?:e?s)? ){{1,3}}(?:of )?|epoch|line)?#? ?"
    r"(?=-?\.?\d[\d.,]*(?:e-?\d+|st|nd|rd|th)? ?%?(?: [^\W\d]+)*$|\[)",
    re.IGNORECASE,
)
_ORDINAL = pattern(r"(\d+)(?:st|nd|rd|th)\b(?! power)", re.IGNORECASE)
_FACTOR = pattern(
    r"(?:([x×]) ?|times )([\d.,]+)|([\d.,]+)(?: ?([x×])|[- ]?fold)((?: [a-z]{2,})*)", re.IGNORECASE
)
_PRINTED = pattern(r"(?:(?:np|tf|torch)\.)?(?:(?:float|int)(?:32|64)|tensor|array)\(\[?([-\d.e]+)\]?\)")
_SPELT = {
    word: str(number)
    for number, word in enumerate(
        (
            "zero",
            "one",
            "two",
            "three",
            "four",
            "five",
            "six",
            "seven",
            "eight",
            "nine",
            "ten",
            "eleven",
            "twelve",
        )
    )
}


def without_leading_noun(text: str) -> str:
    return text[lead.end() :] if (lead := _LEADING.match(text)) else text


def without_role(text: str, is_count: bool, unit: str) -> str:
    """`4x` is 4 only in a count or a declared factor. Elsewhere x may be a variable."""
    first, space, rest = text.partition(" ")
    if first.lower() in _SPELT and not any(map(str.isdigit, rest)):
        return _SPELT[first.lower()] + space + rest
    if printed := _PRINTED.fullmatch(text):
        return printed[1]
    text = without_leading_noun(text)
    if is_count and (ordinal := _ORDINAL.match(text)):
        return ordinal[1] + text[ordinal.end() :]
    factor = _FACTOR.fullmatch(text)
    if factor and (is_count or unit in ("×", "times") or (factor[1] or factor[4]) not in ("x", "X")):
        return factor[2] or f"{factor[3]} times{factor[5]}"
    return text

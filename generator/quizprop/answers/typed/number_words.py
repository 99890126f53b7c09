"""Numbers in words and magnitudes: `forty-two`, `4th`, `51.4k`. Other languages come here in English words."""

import re
from decimal import Decimal

from quizprop.answers.typed.lexicon import ORDINALS

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split())}
_SMALL |= {word: 10 * value for value, word in enumerate(_TENS.split(" "), 2)}
_POWERS = {"ten": 1, "hundred": 2, "thousand": 3, "myriad": 4, "lakh": 5, "million": 6, "billion": 9}
_SUFFIXES = {"k": 3, "K": 3, "M": 6, "mil": 6, "bn": 9}
_ANY_ORDINAL = "|".join(ORDINALS)

_WORD = rf"(?:{'|'.join({**_SMALL, **_POWERS})})\b"
_CARDINAL = re.compile(
    rf"\b(?:a (?=hundred|thousand|million))?{_WORD}(?:(?:[ -]|(?<=[dn]) and | point ){_WORD}){{0,20}}", re.I
)
_ORDINAL = re.compile(rf"\b(?<!\ba )({_ANY_ORDINAL})\b(?: one)?", re.IGNORECASE)
_NO_NUMBER = re.compile(
    rf"\b(?:in|for|of|each|per|this|that|last|{_ANY_ORDINAL}) $", re.IGNORECASE
)  # before `one`
# 1,475 million is left alone, since its comma may be a decimal one.
_MAGNITUDE = re.compile(
    r"(?<![\w.,^/])(\d{1,9}(?:\.\d{1,9}|,\d\d?)?)"
    r"(?: ?((?i:(?:(?:hundred|ten) )?(?:thousand|myriad|million)|hundred|lakh|billion))| ?(k|K|M|mil|bn))"
    rf"\b(?! ?[\d(=^]| {_WORD})"
)


def with_magnitudes(text: str, suffixes: bool) -> str:
    """Write `1.5 million` out as `1500000`, and with `suffixes` also `1.5M`."""

    def in_full(found: re.Match[str]) -> str:
        number, power = _magnitude(found)
        return f"{number.scaleb(power):f}" if found[2] or suffixes else found[0]

    return _MAGNITUDE.sub(in_full, text)


def may_be_rounded(text: str, key: float) -> bool:
    """Whether a magnitude in the text is the key to within its last digit, or nearly the key."""
    for number, power in map(_magnitude, _MAGNITUDE.finditer(text)):
        last_digit = 10.0 ** (power + int(number.as_tuple().exponent))
        if abs(float(number.scaleb(power)) - abs(key)) < max(min(last_digit, abs(key)), abs(key) / 20):
            return True
    return False


def _magnitude(found: re.Match[str]) -> tuple[Decimal, int]:
    power = sum(map(_POWERS.__getitem__, found[2].lower().split())) if found[2] else _SUFFIXES[found[3]]
    return Decimal(found[1].replace(",", ".")), power


def in_digits(text: str) -> str:
    """Respell `forty-two` as `42` and `fourth` as `4th`, where that is the only number in the text."""
    if any(map(str.isdigit, text)):
        return text
    cardinals = [
        found
        for found in _CARDINAL.finditer(text)
        if found[0].lower() != "one" or not _NO_NUMBER.search(text[: found.start()][-12:])
    ]
    if len(cardinals) == 1 and (digits := _digits(cardinals[0][0].lower())):
        return text[: cardinals[0].start()] + digits + text[cardinals[0].end() :]
    if not cardinals and len(ordinals := _ORDINAL.findall(text)) == 1:
        return _ORDINAL.sub(f"{ORDINALS.index(ordinals[0].lower()) + 1}th", text)
    return text


def _digits(spelt: str) -> str:
    """Write number words in digits. Empty if they make no number."""
    whole, _, fraction = spelt.removeprefix("a ").replace("-", " ").partition(" point ")
    decimals = [_SMALL.get(word, 10) for word in fraction.split()]
    # In Thai and Chinese, "two hundred five" may be 250.
    is_clipped = re.search(
        rf"(?:hundred|thousand|myriad|lakh|million) (?:{_UNITS.replace(' ', '|')})$", whole
    )
    value = _whole([word for word in whole.split() if word != "and"])
    if value is None or is_clipped or max(decimals, default=0) > 9:
        return ""
    return f"{value}.{''.join(map(str, decimals))}" if decimals else str(value)


def _whole(words: list[str]) -> int | None:
    """Work out a whole number: the largest power multiplies what stands before it, and the rest is added."""
    if len(words) > 1 and words[0] == "zero":  # 一百零五
        words = words[1:]
    if powers := [word for word in words if word in _POWERS]:
        at = words.index(max(powers, key=_POWERS.__getitem__))
        scale: int = 10 ** _POWERS[words[at]]
        times, rest = _whole(words[:at]) if at else 1, _whole(words[at + 1 :])
        is_regular = times and rest is not None and rest < scale and (scale > 10 or times < 10)
        return (times or 0) * scale + (rest or 0) if is_regular else None
    values = [_SMALL[word] for word in words]
    is_regular = len(values) < 2 or (len(values) == 2 and values[0] >= 20 and 0 < values[1] < 10)
    return sum(values) if is_regular else None

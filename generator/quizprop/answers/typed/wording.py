"""The words around a value: labels, working, nouns and units. They are dropped only where that is safe."""

import re
import unicodedata

from quizprop.answers.answer import Unreadable
from quizprop.answers.formulas.functions import ELEMENTARY
from quizprop.answers.typed.patterns import pattern

# Words that offer a second answer, or deny or bound the one given.
_HEDGE = pattern(
    r"\b(?:or|nor|not|no|never|either|neither|except|between|than|least|most|under|above|below|almost|nearly"
    r"|maybe|perhaps|wrong|oder|nicht|ou|pas|или|не)\b|n't|หรือ|ไม่|或|不|[≠≤≥±]|[!<>]=",
    re.IGNORECASE,
)
# Words after a number that change its value.
_MODIFIER = pattern(
    r"\b(?:(?:hundred|thousand|[mb]illion|trillion|milliard|dozen|lakh|lac|crore|tenth|third|quarter|fifth)"
    r"(?:th|e|en|es)?s?|thou|grand|mil|mille|mill[oó]n(?:es)?|mio|mln|bln|tausend|ribu|juta|nghìn|triệu|тыс\w*|млн"
    r"|kilo|mega|giga|milli|micro|half|halves|halved|twice|doubled?|squared?|cubed|root|factorial|inverse"
    r"|plus|minus|negative|more|less|fewer|ish|permille|ppm|pi|inf|infinity|nan|sigma"
    r"|onwards?|upwards?|up|minimum|maximum|unless|negated|tripled|inverted|reciprocal|until|if"
    r"|one|two|three|four|five|six|seven|eight|nine|ten)\b|[十百千万萬亿億천만억]|ร้อย|พัน|หมื่น|แสน|ล้าน|ពាន់|លាន",
    re.IGNORECASE,
)
_UNITS = {
    spelling: spellings[0]
    for spellings in map(
        str.split,
        [
            *("bit shannon", "nat", "dit hartley", "byte b", "kb kilobyte", "mb megabyte", "gb gigabyte"),
            *("tb terabyte", "kib kibibyte", "mib mebibyte", "gib gibibyte", "kbit kilobit", "mbit megabit"),
            *("s sec second", "ms millisecond", "min minute", "h hr hour", "day", "deg degree", "rad radian"),
            *("celsius centigrade", "fahrenheit", "kelvin", "km kilometre kilometer", "mile", "year yr"),
            *("db decibel", "kflop", "mflop", "gflop", "tflop"),
        ],
    )
    for spelling in spellings
}
_SHORT_NOUNS = {"in", "of", "px"}
_LINK = pattern(r"=>|-{1,3}>|<- |[=≈~→←]+|(?<=[\d)]),? (?:so|round(?:ed|s)(?: up| down)? to) ")
_PART_LABEL = pattern(r"(?:\((?:\d{1,2})?[a-df-z]\)|\d{0,2}[a-z][.)]) (?=[^-+*/^×]|-\S)", re.IGNORECASE)
_LEAD_IN = pattern(
    r"(?:[a-z']+,? )*(?:is|are|equals?|be|has|have|gives?|gets?|needs?|takes?|it's|about|around|roughly"
    r"|approx\.?|approximately|exactly|ca\.|total|answer|ans\.?|result|so|shape|only|just|stops?|ends?|grows?) ",
    re.IGNORECASE,
)
_NUMBER_SIGN = pattern(r"^(line|epoch) no\.? ?(?=\d)", re.IGNORECASE)
_NEXT_STEP = pattern(r"(?<=[A-Za-z])(?:[_(]|\^\(+)[tkn] ?[-+] ?1\)*")  # w(t+1) is a name
_DEGREES = pattern(r" ?(?:°|deg(?:rees?|\.)?) ?(?:(C)(?:elsius)?|(F)(?:ahrenheit)?)?$", re.IGNORECASE)
_REMARK = pattern(
    r",? \(?(?:(?:rounded |correct )?(?:to )?\d ?(?:s\.? ?f|d\.? ?p|sig\w*\.? ?(?:fig|digit)\w*"
    r"|decimals?(?: places?)?|digits)|rounded(?: up| down| off)?|approx\w*|respectively)\.?\)?$",
    re.IGNORECASE,
)
_STATED = pattern(r" ?-?[\d.]+(?:[,;] | and )")
_UNKNOWN = pattern(r"(?<![A-Za-z_])(?!e\b|(?<=[\d)])x[\d(]|(?<=[\d)] )x [\d(]|e-?\d)[A-Za-z](?![A-Za-z_])")
_OPERAND = pattern(r"(?<![\w^(.])\d[\d.]*(?: ?[-+*/×]|[A-Za-z]\b)|[-+*/×] ?\d")


def is_hedged(text: str) -> bool:
    return bool(_HEDGE.search(text))


def final_value(text: str, *, equations: bool = False) -> str:
    """What is left after a label and any working: `steps = 48000/64 = 750.` is `750`.

    With `equations`, the left side may be any formula, as in `2y' = ...`.
    """
    if is_hedged(text := _NUMBER_SIGN.sub(r"\1 ", text)):
        raise Unreadable("The answer is hedged, or gives more than one value.")
    if label := _PART_LABEL.match(text):
        text = text[label.end() :]
    label_text, colon, rest = text.partition(":")
    if colon and any(map(str.isalpha, label_text)) and not _LINK.search(label_text):
        text = rest
    *working, value = _LINK.split(text)
    # The first step may be a label such as `weights and biases`, unless it starts with a value of its own.
    steps = working if _STATED.match(text) else working[1:]
    if any(len(split_outside_brackets(step.strip(), _CLAUSE)) > 1 for step in steps):
        raise Unreadable("The answer gives more than one value.")
    if (
        len(working) == 1
        and not equations
        and _UNKNOWN.search(working[0])
        and _OPERAND.search(_NEXT_STEP.sub("", working[0]))
    ):
        raise Unreadable("The answer is an equation, not a value.")
    value = value.strip()
    if working and value.endswith(")") and working[-1].rstrip().endswith("("):  # ln 2 (≈ 0.693)
        value = value[:-1]
    if lead_in := _LEAD_IN.match(value):
        value = value[lead_in.end() :]
    return _REMARK.sub("", value.rstrip(" .,;"))


def without_nouns(text: str, unit: str, functions: tuple[str, ...] = ()) -> str:
    """`313 steps per epoch` is `313`. A unit other than the part's own is for the teacher to judge."""
    text, unit = _spell_degrees(text, unit), _spell_degrees(unit, "").strip()
    if text.endswith(")") and (head := text[:-1].rpartition(" ("))[0] and _words_start(head[2]) == 0:
        text = f"{head[0]} {head[2]}"
    start = _words_start(text)
    value, tail = text[:start].rstrip(), text[start:].strip()
    words = re.split("[ /-]+", tail.lower())
    if not value or not tail or tail[0] in "/-" or words[0] in ("e", "pi"):
        return text
    own = {_unit(word) or word for word in re.split("[ /-]+", unit.lower())}
    if any(_unit(word) and _unit(word) not in own for word in words[:1] + [w for w in words if len(w) > 2]):
        expected = f"this part asks for {unit}" if unit else "this part asks for none"
        raise Unreadable(f"The answer names a unit, and {expected}.")
    foreign = [word for word in words if (_unit(word) or word) not in own]
    is_symbol = (
        words[0] in foreign and words[0].isascii() and len(words[0]) < 3 and words[0] not in _SHORT_NOUNS
    )
    if is_symbol or _MODIFIER.search(" ".join(foreign)) or {*foreign} & {*ELEMENTARY, *functions}:
        raise Unreadable("The number is followed by text that may change its value.")
    return value


_CLAUSE = pattern(r", |[;\n]| and ")
_BRACKETS = pattern(r"[(\[{⌈⌊]|([)\]}⌉⌋])")


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    pieces, start, scanned, depth = [], 0, 0, 0
    for match in separator.finditer(text):
        depth += sum(-1 if closer else 1 for closer in _BRACKETS.findall(text, scanned, match.start()))
        scanned = match.start()
        if depth == 0:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]


def _words_start(text: str) -> int:
    """Where the run of words at the end of the text begins."""
    start = len(text)
    while start and (text[start - 1] in " /-" or unicodedata.category(text[start - 1])[0] in "LM"):
        start -= 1
    return start


def _spell_degrees(text: str, unit: str) -> str:
    """`35 °C` is `35 celsius`. Where the part's unit is °C, so are `35°` and `35 C`."""
    if unit[:1] == "°" and unit[1:]:
        text = re.sub(
            rf"(?<=[\d\])]) ?(?:°|deg(?:rees?)?|{re.escape(unit[1:])})$", unit, text, flags=re.IGNORECASE
        )
    if not (sign := _DEGREES.search(text)) or text[: sign.start()][-1:].isalpha():
        return text
    return f"{text[: sign.start()]} {'celsius' if sign[1] else 'fahrenheit' if sign[2] else 'deg'}"


def _unit(word: str) -> str:
    return _UNITS.get(word) or (_UNITS.get(word.removesuffix("s"), "") if len(word) > 2 else "")

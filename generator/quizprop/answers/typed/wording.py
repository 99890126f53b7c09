"""The words around a value: labels, working, nouns and units. They are dropped only where that is safe."""

import re
import unicodedata
from itertools import takewhile

from quizprop.answers.answer import Unreadable
from quizprop.answers.typed.harmless import may_follow, may_label
from quizprop.answers.typed.rivals import names_other_part
from quizprop.answers.typed.style import Asked, Style
from quizprop.answers.typed.symbols import is_other_symbol, is_own_symbol, is_wanted_symbol
from quizprop.locale import message

# Words that offer a second answer, or deny or bound the one given.
_HEDGE = re.compile(
    r"\b(?:or|nor|not|no|never|either|neither|except|between|than|least|most|under|above|below|almost|nearly"
    r"|maybe|perhaps|wrong|oder|nicht|ou|pas|или|не)\b|n't|หรือ|ไม่|或|不|[≠≤≥±]|[!<>]=",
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
_ALSO_NAMES = ("second", "db")  # of a layer, and of a gradient
_LINK = re.compile(r"=>|-{1,3}>|<- |[=≈~→←]+|(?<=[\d)]),? (?:so|round(?:ed|s)(?: up| down)? to) ")
_PART_LABEL = re.compile(r"(?:\((?:\d{1,2})?[a-df-z]\)|\d{0,2}[a-z][.)]) (?=[^-+*/^×]|-\S)", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:[a-z][\w'-]*,? (?:\d{1,2} )?)*(?:is|are|equals?|be|has|have|gives?|gets?|needs?|takes?|it's|about"
    r"|around|roughly|approx\.?|approximately|exactly|ca\.|total|answer|ans\.?|result|so|shape|only"
    r"|just|stops?|ends?|grows?|still|(?:equal|comes?|moves?) to|becomes?|remains?|stays?|was|got) ",
    re.IGNORECASE,
)
_NUMBER_SIGN = re.compile(r"^(line|epoch) no\.? ?(?=\d)", re.IGNORECASE)
_CLOSING = re.compile(r" ?(?: is|←|<-|=) ?(?:the |my )?(?:answer|total|result)\.?$", re.IGNORECASE)
_COLON = re.compile(r"(?<!\d):|:(?!\d)")  # not that of a ratio
_POWER = re.compile(r"(?!(?:sigma|e|s)\b)[a-z]+ ?\^ ?\(?\d\)?", re.IGNORECASE)
_SQUARED_UNIT = re.compile(r"(?<=[a-z]{3})\^\(?2\)?$")
_NEXT_STEP = re.compile(r"(?<=[A-Za-z])(?:[_(]|\^\(+)[tkn] ?[-+] ?1\)*")  # w(t+1) is a name
_DEGREES = re.compile(r" ?(?:°|deg(?:rees?|\.)?) ?(?:(C)(?:elsius)?|(F)(?:ahrenheit)?)?$", re.IGNORECASE)
_REMARK = re.compile(
    r",? \(?(?:(?:rounded )?to the nearest (?:whole number|integer|percent)"
    r"|(?:rounded |correct )?(?:to )?\d ?(?:s\.? ?f|d\.? ?p|sig\w*\.? ?(?:fig|digit)\w*"
    r"|decimals?(?: places?)?|digits)|rounded(?: up| down| off)?"
    r"|approx\w*|respectively|in (?:that |this )?order)\.?\)?$",
    re.IGNORECASE,
)
_STATED = re.compile(r" ?-?[\d.]+(?:[,;] | and )")
_UNKNOWN = re.compile(r"(?<![A-Za-z_])(?!e\b|(?<=[\d)])x[\d(]|(?<=[\d)] )x [\d(]|e-?\d)[A-Za-z](?![A-Za-z_])")
_OPERAND = re.compile(r"(?<![\w^(.])\d[\d.]*(?: ?[-+*/×]|[A-Za-z]\b)|[-+*/×] ?\d")
_CLAUSE = re.compile(r", |[;\n]| and ")
_BRACKETS = re.compile(r"[(\[{⌈⌊]|([)\]}⌉⌋])")


def is_harmless_label(label: str, style: Style) -> bool:
    """Whether a label or a step of working may be dropped. Only working may pass through other units."""
    units = [
        word for word in re.findall("[a-z]{2,}", label.lower()) if _unit(word) and word not in _ALSO_NAMES
    ]
    if units and not re.search(r"\d", label) and any(_is_other_unit(word, style.unit) for word in units):
        return False
    for unit in units:
        label = re.sub(rf"(?i)(?<![a-z]){unit}\b", "", label)
    return not _HEDGE.search(label) and may_label(label, style)


def is_own_label(label: str, style: Style) -> bool:
    """Whether the first label of an answer may be dropped. It says which quantity the value is."""
    return is_harmless_label(label, style) and not names_other_quantity(label, style.asked)


def names_other_quantity(label: str, asked: Asked) -> bool:
    """Whether a label is the symbol or the name of something that this part does not ask for."""
    return is_other_symbol(label, asked) or names_other_part(label, asked)


def entry_value(text: str, style: Style) -> str:
    """Return the value of an entry that has its label already, so that any symbol in it is working."""
    return without_nouns(steps_of(text, style, is_named=True)[-1], style)


def final_value(text: str, style: Style, *, equations: bool = False) -> str:
    """Drop a label and any working: `steps = 48000/64 = 750.` becomes `750`."""
    return steps_of(text, style, equations=equations)[-1]


def steps_of(text: str, style: Style, *, equations: bool = False, is_named: bool = False) -> list[str]:
    """Split text into the steps of its working, ending with the value.

    With `equations`, the left side may be any formula, as in `2y' = ...`.
    """
    if _HEDGE.search(text := _NUMBER_SIGN.sub(r"\1 ", text)):
        raise Unreadable(message("The answer is hedged, or gives more than one value."))
    if label := _PART_LABEL.match(text):
        text = text[label.end() :]
    text, labels = _CLOSING.sub("", text), []
    while len(halves := _COLON.split(text, 1)) > 1 and re.search(r"[^\W\d]", halves[0]):
        if _LINK.search(halves[0]):
            break
        labels.append(halves[0])
        text = halves[1]
    *working, value = map(str.strip, _LINK.split(text))
    # The first step may be a label such as `weights and biases`, unless it starts with a value of its own.
    steps = working if _STATED.match(text) else working[1:]
    if any(len(split_outside_brackets(step, _CLAUSE)) > 1 for step in steps):
        raise Unreadable(message("The answer gives more than one value."))
    if (
        len(working) == 1
        and not equations
        and _is_equation(working[0])
        and not is_wanted_symbol(working[0], style.asked)
    ):
        raise Unreadable(message("The answer is an equation, not a value."))
    labels = list(dict.fromkeys(labels + working))  # judging one is slow, so repeats are left out
    # After the part's own symbol, any other is working: `E[z] = b = 0.8`.
    naming = takewhile(lambda label: not is_own_symbol(label, style.asked), labels)
    is_misnamed = not is_named and any(names_other_quantity(label, style.asked) for label in naming)
    if is_misnamed or not all(is_harmless_label(label, style) for label in labels):
        raise Unreadable(message("The answer has a label that may change its meaning."))
    if working and value.endswith(")") and working[-1].endswith("("):  # ln 2 (≈ 0.693)
        value = value[:-1]
    if (lead_in := _LEAD_IN.match(value)) and is_own_label(lead_in[0], style):
        value = value[lead_in.end() :]
    return [*working, _REMARK.sub("", value.rstrip(" .,;"))]


def _is_equation(left: str) -> bool:
    """Whether the left side holds an unknown that is yet to be solved for, as in `3x + 13`."""
    return bool(
        _POWER.fullmatch(left) or (_UNKNOWN.search(left) and _OPERAND.search(_NEXT_STEP.sub("", left)))
    )


def without_nouns(text: str, style: Style) -> str:
    """Drop the nouns and unit after a value. Raises Unreadable unless they are known to be harmless."""
    text, unit = _spell_degrees(text, style.unit), _spell_degrees(style.unit, "").strip()
    if unit.endswith(" squared"):
        text = _SQUARED_UNIT.sub(" squared", text)
    if text.endswith(")") and (head := text[:-1].rpartition(" ("))[0] and _words_start(head[2]) == 0:
        text = f"{head[0]} {head[2]}"
    start = _words_start(text)
    value, tail = text[:start].rstrip(), text[start:].strip()
    words = re.split("[ -]+", tail.lower().replace("/", " per "))
    if not value or not tail or tail[0] in "/-" or words[0] in ("e", "pi"):
        return text
    own = _unit_words(unit)
    if [_unit(word) or word for word in words[: len(own)]] == own:
        words = words[len(own) :]
    if any(_is_other_unit(word, unit) for word in words):
        if unit:
            raise Unreadable(
                message("The answer names a unit, and this part asks for {unit}.", unit=style.unit)
            )
        raise Unreadable(message("The answer names a unit, and this part asks for none."))
    if not may_follow(" ".join(word for word in words if not _unit(word)), style):
        raise Unreadable(message("The number is followed by text that may change its value."))
    return value


def _unit_words(unit: str) -> list[str]:
    return [_unit(word) or word for word in re.split("[ -]+", unit.lower().replace("/", " per "))]


def names_other_unit(text: str, style: Style) -> bool:
    """Whether the text names a unit that is not the part's own."""
    words = re.findall("[a-z]{2,}", _spell_degrees(text, style.unit).lower())
    return any(
        _is_other_unit(word, _spell_degrees(style.unit, "")) for word in words if word not in _ALSO_NAMES
    )


def _is_other_unit(word: str, unit: str) -> bool:
    return bool(_unit(word)) and _unit(word) not in _unit_words(unit)


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    """Split the text at each separator that stands within no brackets."""
    pieces, start, scanned, depth = [], 0, 0, 0
    for match in separator.finditer(text):
        depth += sum(-1 if closer else 1 for closer in _BRACKETS.findall(text, scanned, match.start()))
        scanned = match.start()
        if depth == 0:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]


def _words_start(text: str) -> int:
    """Find where the run of words at the end of the text begins."""
    start = len(text)
    while start and (text[start - 1] in " /-" or unicodedata.category(text[start - 1])[0] in "LM"):
        start -= 1
    return start


def _spell_degrees(text: str, unit: str) -> str:
    """Respell `35 °C` as `35 celsius`, and likewise `35°` and `35 C` where the part's unit is °C."""
    if unit[:1] == "°" and unit[1:]:
        text = re.sub(
            rf"(?<=[\d\])]) ?(?:°|deg(?:rees?)?|{re.escape(unit[1:])})$", unit, text, flags=re.IGNORECASE
        )
    if not (sign := _DEGREES.search(text)) or text[: sign.start()][-1:].isalpha():
        return text
    return f"{text[: sign.start()]} {'celsius' if sign[1] else 'fahrenheit' if sign[2] else 'deg'}"


def _unit(word: str) -> str:
    """Return the one spelling of the unit that a word names. Empty if it names none."""
    return _UNITS.get(word) or (_UNITS.get(word.removesuffix("s"), "") if len(word) > 2 else "")

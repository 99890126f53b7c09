"""Symbols as labels. One passes only if it is known to mean the quantity that the part asks for."""

import re
from functools import lru_cache

from quizprop.answers.formulas.latex import GREEK
from quizprop.answers.typed.lexicon import ORDINALS
from quizprop.answers.typed.prompts import own_solution, printed_words, read_prompt
from quizprop.answers.typed.spelling import compact, compact_maths, plain_spelling, sides_of
from quizprop.answers.typed.style import Asked

_LETTER = f"(?:{'|'.join(GREEK.values())}|[A-Za-z])"
_SYMBOL = re.compile(
    rf"(?P<letter>{_LETTER}|[Vv]ar(?=[(\[]))(?P<marks>(?: ?_ ?[A-Za-z\d]+|\d+|(?<=\b[a-z])[A-Z]|')*+) ?"
    r"(?P<power>\^\(?2\)?)?(?:[(\[](?P<of>[^()]*)[)\]])?"
)
# `input gate i` and `z is` are labelled by their symbol, but `the mean of z` is not.
_AROUND = re.compile(
    r"^(?:[Tt]he )?(?:value|shape) of |^(?:(?!(?:of|at|for|to|in|on|wrt|with|by|per|when|ln|log|exp|tanh|sin|cos|sqrt"
    rf"|partial|nabla|grad|{'|'.join(GREEK.values())}) )[A-Za-z]{{2,}} )+(?=\S+$)"
)
_MATHS = re.compile(r"\$+([^$]{1,400})\$")
_PRINTED = re.compile(rf"(?<![A-Za-z_]){_LETTER}(?:_\w+)?(?![A-Za-z])")
_OPERAND = re.compile(r"(?<![\w^_])(?<![\^_]\{)(?:[-+] ?)?\d(?:[\d.]|\{,\})*")
_ANY_STEP = re.compile(r"(?:_?[ijkt]|_new|_next|_?\(?[tkn] ?\+ ?1\)?|')$")
_DECORATION = re.compile(r"hat|bar|sqrt|√|ln|log|exp|abs|[\d.'^|*/+-]")
_DERIVATIVE = re.compile(r"d(\w+)/d(\w+)")
_FUNCTIONS = r"\b(?:ln|log\d*|exp|sqrt|abs)\b"
_TRANSFORM = re.compile(rf"{_FUNCTIONS}|[√^*×/+]|^-| - |(?<=\d)-", re.IGNORECASE)
# Functions, constants, the sign of a product, words that count a number, and names such as `w(t+1)`.
_NO_QUANTITY = re.compile(
    rf"^var\(.*\)$|{_FUNCTIONS}|\b(?:e|pi|x(?= ?[\d(])|mod|of|the|none)\b"
    r"|(?<=\d)(?:[ex](?=[-\d(])| [a-z ]+)|[a-z_]{2,}(?=\()|.*[(_][tkn] ?[-+] ?1.*|.*\^\(?[t(\[].*"
)
_CHANGE = re.compile(
    r"(?:[Dd]elta ?|d|∇|grad[ _]?)[A-Za-z]_?\d?|(?i:(?:the )?(?:step|update|change)(?: is)?)"
)
_ASKS_CHANGE = re.compile(
    r"change\b|gain|[Hh]ow (?:far|much (?!memory|of))|(?:the|which) (?:step|update)(?! gate| decay)"
)
_OLD = re.compile(r"(?:the )?(?:old|previous) [a-z ]+|\w+_old")
_GIVEN = re.compile(r"\$([^$=]{1,40}) = (?:-?[\d.]+\$|\[)")
_UNKNOWNS = ("x", "n", "N")  # what students call any number that is sought
# The symbols that custom gives to a quantity. The list is model-made.
_CUSTOMARY = {
    "loss error cost penalty": "L J E C l",
    "entropy": "H L J",
    "divergence": "D",
    "mean average": "mu E m x_bar z_bar",
    "variance": "sigma^2 s^2 Var var V v",
    "deviation": "sigma s",
    "rate": "eta alpha",
    "probability": "p P q y_hat",
    "output prediction predict activation": "y y_hat a h o",
    "gradient derivative slope": "g",
    "weight parameter": "w W theta alpha",
    "score": "s e",
    "logit preactivation": "z",
    "angle": "theta phi",
    "wavelength period": "lambda T",
    "hidden unit": "h",
    "cell": "c",
    "padding": "p P",
    "stride": "s S",
    "kernel": "k K F",
    "standardized normalized": "z z_hat x_hat",
    "denominator": "Z S",
    "epoch step update": "t",
    "factor multiplication index": "k",
}


def is_wanted_symbol(label: str, asked: Asked) -> bool:
    """Whether the label is the symbol that the prompt asks for."""
    return compact(label) in read_prompt(asked.prompt).symbols


def is_own_symbol(label: str, asked: Asked) -> bool:
    """Whether the label is a symbol that is known to mean this part's quantity."""
    return is_wanted_symbol(label, asked) or bool(
        _SYMBOL.fullmatch(label) and not is_other_symbol(label, asked)
    )


def is_asked_elsewhere(label: str, asked: Asked) -> bool:
    """Whether another part asks for this symbol, and this one does not."""
    symbol = compact(label)
    is_theirs = any(symbol in read_prompt(prompt).symbols for prompt in asked.question[1:])
    return is_theirs and not is_wanted_symbol(label, asked)


def is_other_symbol(label: str, asked: Asked) -> bool:
    """Whether a label is a symbol, or a changed form of one, that is not known to mean this part's quantity."""
    label = label.strip().removesuffix(" is")
    bare = _AROUND.sub("", label)
    typed = compact(bare)
    if not typed or not asked.prompt or is_wanted_symbol(label, asked) or is_wanted_symbol(bare, asked):
        return False
    if is_asked_elsewhere(bare, asked) or _OLD.fullmatch(label) or _is_change_or_given(label, asked):
        return True
    return _looks_like_other(label, bare, asked) and typed not in _concluded(asked)


def _looks_like_other(label: str, bare: str, asked: Asked) -> bool:
    """Judge a label by its form: a derivative, a symbol, a norm or a formula. `bare` has no words around it."""
    typed, wanted = compact(bare), read_prompt(asked.prompt).symbols
    if derivative := _DERIVATIVE.fullmatch(typed):
        return not _is_own_derivative(derivative, asked)
    if symbol := _SYMBOL.fullmatch(bare):
        return not _is_own(symbol, asked)
    if typed[0] == typed[-1] == "‖":
        return bool(wanted) or not re.search("norm\\b|length|magnitude", asked.prompt)
    undecorated = {_DECORATION.sub("", own) for own in wanted}
    is_changed = _DECORATION.sub("", typed) in undecorated or _is_transformed(label, asked)
    return is_changed or _is_defined_elsewhere(typed, asked)


def _is_own(symbol: re.Match[str], asked: Asked) -> bool:
    """Whether a symbol is a variant of the one asked for, a customary one, or the quantity's initial."""
    letter, marks, argument = symbol["letter"], symbol["marks"], compact(symbol["of"] or "")
    name, power = compact(letter + _ANY_STEP.sub("", marks)), "^2" if symbol["power"] else ""
    accent, ask = "".join(re.findall("_(?:hat|bar)", marks)), read_prompt(asked.prompt).ask
    if letter == "sigma" and re.search(r"\d", argument) and "_" not in symbol["of"]:
        return True  # the sigmoid of a number is working
    # A solution may call the count that it solves for n.
    printing = Asked(asked.prompt, asked.question) if re.search("many|number", ask) else asked
    if name in _UNKNOWNS and not power and not argument and name not in _printed_names(printing):
        return True
    is_customary = letter + accent + power in _customary(asked.prompt)
    if wanted := read_prompt(asked.prompt).symbols:
        return any(_is_variant(symbol, name + power, own) for own in wanted) or (
            is_customary and _is_spare(symbol, printing)
        )
    if argument and (given := re.search(r"\bof \$([^$]+)\$", ask)) and argument != compact_maths(given[1]):
        return False
    if argument and "'" in marks:
        return _asks_slope(asked.prompt)
    if re.search(rf"\b(?:the|which) `?{re.escape(name)}\b", ask):  # `F1`, "for which `k`"
        return True
    if _is_taken(name, compact(letter + accent), asked):
        return False
    if is_customary or (letter in "nN" and marks and "many" in ask):
        return True
    is_initial = read_prompt(asked.prompt).quantity[:1] == letter.lower() and not power and not accent
    return is_initial and letter not in _printed_names(printing)


def _is_spare(symbol: re.Match[str], asked: Asked) -> bool:
    """Whether it is a bare letter that the question does not use. L and H are always free for a loss."""
    is_bare = symbol[0] == symbol["letter"]
    return symbol[0] in ("L", "H") or (is_bare and symbol[0] not in _printed_names(asked))


def _customary(prompt: str) -> list[str]:
    """List the symbols that custom gives to the quantity that a prompt asks for."""
    ask = set(printed_words(read_prompt(prompt).ask.replace("gradient descent", "descent")))
    words = {read_prompt(prompt).quantity} if read_prompt(prompt).quantity else ask & {"gradient"} or ask
    return " ".join(symbols for nouns, symbols in _CUSTOMARY.items() if words & {*nouns.split()}).split()


def _asks_slope(prompt: str) -> bool:
    return "g" in _customary(prompt)


def _is_variant(symbol: re.Match[str], name: str, own: str) -> bool:
    """Whether a symbol may stand for `own`: `v_t` for v₁, `v₅` for v, `σ²` for σ_B², `f'(z)` for f'(2)."""
    if symbol["of"] and not _ANY_STEP.search(symbol[0]):
        function = compact(symbol["letter"] + symbol["marks"])
        return symbol["of"].isalpha() and bool(re.fullmatch(rf"{re.escape(function)}-?[\d.]+", own))
    own = own.partition(",")[0]  # `w` for [w₁, w₂, b]
    unnumbered = re.sub(r"(?<![\^\d])\d+$", "", name)
    return name in (own, re.sub(r"(?<=.)(?:(?<!\^)\d+|[A-Z]|(?<=delta)[a-z])(?=$|\^)", "", own)) or (
        unnumbered == own and symbol["marks"] != "2"  # that may be a square
    )


def _is_taken(name: str, stem: str, asked: Asked) -> bool:
    """Whether the question uses the name for something else: `z_o`, `y` beside ŷ, `L2` beside L1."""
    if name == stem:
        return f"{name}hat" in _printed_names(asked) and "normalized" not in asked.prompt
    ordinals = [str(at) for at, word in enumerate(ORDINALS[:2], 1) if word in read_prompt(asked.prompt).words]
    is_misnumbered = name[-1].isdigit() and bool(ordinals) and name[-1] not in ordinals
    return is_misnumbered or name in _printed_names(asked) or name in " ".join(asked.question).split()


def _is_own_derivative(typed: re.Match[str], asked: Asked) -> bool:
    """Whether a typed derivative is the one asked for. Any letter may stand for the loss."""
    ask = read_prompt(asked.prompt).ask
    printed = [_DERIVATIVE.fullmatch(side) for maths in _MATHS.findall(ask) for side in sides_of(maths)]
    if ours := list(filter(None, printed)):
        return any(
            typed[2] in (one[2], one[2].rstrip("0123456789")) and one[1] in (typed[1], "L") for one in ours
        )
    variable = re.search(r"respect to \$(\w)\$", ask)
    return _asks_slope(asked.prompt) and (not variable or variable[1] == typed[2])


def _is_transformed(label: str, asked: Asked) -> bool:
    """Whether it is a function of one quantity, as `ln(perplexity)` is, and not known to be this part's working.

    `-ln(p)` is working for a loss, if p is not what is asked for and the solution prints it.
    """
    ask = set(re.findall("[a-z]+", plain_spelling(read_prompt(asked.prompt).ask).lower()))
    quantities = set(re.findall("[a-z]+", _NO_QUANTITY.sub(" ", label.lower())))
    transforms = {found.lower() for found in _TRANSFORM.findall(label)} - ask
    if not quantities or not transforms:
        return False
    if any(not sign.isalpha() and sign not in "^-" for sign in transforms) and len(quantities) > 1:
        return False  # a formula in several quantities
    is_letter = len(quantities) == 1 and re.fullmatch(_LETTER, min(quantities))
    return quantities <= ask or (bool(is_letter) and compact(label) not in compact(_printed_maths(asked)))


def _is_change_or_given(label: str, asked: Asked) -> bool:
    """Whether the label is a change that is not asked for, as `Δw` is, or a symbol that is given."""
    ask = read_prompt(asked.prompt).ask
    if _CHANGE.fullmatch(label):
        return not (_ASKS_CHANGE.search(ask) or (_asks_slope(asked.prompt) and not label.startswith("Delta")))
    if re.search("after|new|now|switch", ask):
        return False
    given = _GIVEN.findall(" ".join([asked.prompt, *asked.question[:1]]))
    return compact(label) in map(compact_maths, given)


def _concluded(asked: Asked) -> list[str]:
    """List what the solution sets equal to this part's result."""
    last = "".join(_MATHS.findall(own_solution(asked))[-1:])
    if "=" not in last or re.search(r"\\\\|quad", last):  # no chain, or several
        return []
    lefts, _, result = last.rpartition("=")
    with_letters = "=".join(side for side in lefts.split("=") if re.search("[A-Za-z]", side))
    return [] if re.search("[A-Za-z]", compact_maths(_OPERAND.sub("0", result))) else sides_of(with_letters)


def _printed_maths(asked: Asked) -> str:
    return " ; ".join(map(plain_spelling, _MATHS.findall(asked.whole)))


def _printed_names(asked: Asked) -> frozenset[str]:
    """Collect the symbols in the maths of the question and its solution."""
    maths = " ; ".join(_MATHS.findall(asked.whole))
    return _names_in(_OPERAND.sub("0", maths))  # without its numbers, a question is alike on most papers


@lru_cache(maxsize=256)  # without it, marking a class takes half as long again
def _names_in(maths: str) -> frozenset[str]:
    """Collect the symbols in some maths, each with and without its subscript."""
    names = (name for formula in maths.split(" ; ") for name in _PRINTED.findall(plain_spelling(formula)))
    return frozenset(compact(form) for name in names for form in (name, name.partition("_")[0]))


def _is_defined_elsewhere(typed: str, asked: Asked) -> bool:
    """Whether it is the left side of an equation that is printed for other parts only."""
    lefts = (maths.partition("=")[0] for maths in _MATHS.findall(asked.solution) if "=" in maths)
    if not re.search("[A-Za-z]", typed) or typed not in map(compact_maths, lefts):
        return False
    own = own_solution(asked)
    return bool(own) and typed not in compact_maths(own + asked.prompt)

"""Labels on the entries of an array or shape. They decide the order, and are never just dropped."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from quizprop.answers.answer import Unreadable
from quizprop.answers.typed.assignments import as_assignments
from quizprop.answers.typed.glossary import in_english
from quizprop.answers.typed.lexicon import ORDINALS
from quizprop.answers.typed.prompts import own_solution
from quizprop.answers.typed.spelling import plain_spelling
from quizprop.answers.typed.style import Asked, Style
from quizprop.answers.typed.symbols import is_asked_elsewhere
from quizprop.answers.typed.wording import entry_value, is_harmless_label
from quizprop.locale import message
from quizprop.locale.writing_systems import UNSPACED

Places = list[int]  # for each typed entry, its place in the key. Empty if they are typed in the key's order

# Other labels for a name. One that would fit two names of a part fits neither.
_SYNONYMS = {
    "precision": "p prec ppv exactness",
    "recall": "r rec sensitivity tpr",
    "mean": "mu m avg average",
    "variance": "var v sigma2",
    "gamma": "scale g",
    "beta": "shift offset b",
    "b": "bias",
    "batch": "n b bs batchsize sample example sequence image",
    "height": "h row",
    "width": "w column col",
    "channel": "c ch d depth filter",
    "token": "t l length seq seqlen sequencelength time step timestep word position",
    "feature": "d f dim dimension unit",
}
_USUAL_ORDERS = (
    ("height", "width"),
    ("batch", "feature"),
    ("batch", "token", "feature"),
    ("height", "width", "channel"),
    ("batch", "height", "width", "channel"),
)
_ABBREVIATIONS = {
    r"\b(t|f)(?:rue|alse)[ _-]?(p|n)(?:os(?:itive)?|eg(?:ative)?)s?\b": r"\1\2",
    r"\bmean (s|a)(?:quared?|bsolute) error\b": r"m\1e",
    r"∂ ?|\bpartial ": "d",
    r"\b(?:the|new|moving|running)[ _]|_?new\b| of$|'|(?<=[a-z]{2}[^sa])s\b": "",
    r"\bweight(?= ?_?\d)": "w",
}
_LABEL = r"[A-Za-z∂∇][\w/'∂∇ ]{0,40}?(?:\^\(?2\)?|\[\d+\]|\([\w ,+.-]{1,12}\))?|\(\d, ?\d\)"
_BETWEEN = r"(?:,? (?:and|while) |[,;\n] ?|(?<=[\d%)]) (?:[x×] )?)"
_NUMBER = r"-?(?:\d{1,15}(?:[.,/]\d{1,15})?|\.\d{1,15})%?"
_WORDS = r"[A-Za-z][A-Za-z_]{0,20}\d?(?: (?!and\b|x\b)[A-Za-z]{1,20}){0,2}"
_ASSIGNED = re.compile(rf"(?:^|{_BETWEEN}) ?({_LABEL}) ?(?:[=:≈→]|->| (?:is|has|gets|gives) ) ?")
_NAME_FIRST = re.compile(rf" ?\b(?P<label>{_WORDS}) (?P<value>{_NUMBER}|None)(?:{_BETWEEN}| |$)")
_NAME_LAST = re.compile(
    rf"(?<!\d)(?P<value>{_NUMBER}) ?\(? ?(?P<label>{_WORDS}(?: \d(?=[,;)]| and |$))?)\)?(?:{_BETWEEN}| [x×] | |$)"
)
_HEADING = re.compile(r"([^=:≈]+?) ?(?:[=:≈]| are ) ?(.+)", re.DOTALL)
_FOOTING = re.compile(r"(.+[\d)\]]) ?[(\[]([A-Za-z][A-Za-z_ ,/×]+)[)\]]", re.DOTALL)
_ENDING = re.compile(r"(\d+(?: ?[x×] ?\d+)+(?:, \d+)?) ([A-Za-z]+)")  # 12 x 15 x 32 channels
_LISTED = re.compile(r",? and |[,;×] ?| x ")
_VECTOR = re.compile(r"[(\[]([-\d.]+(?:, [-\d.]+)+)[)\]]")
_DECIMAL = r"-?\d+(?:\.\d+)?"
_CALL = re.compile(rf"([A-Za-z]+) ?\(({_DECIMAL})\)")
_NUMBERED = re.compile(r"(\D+)(\d+)")
_UNMATCHED = message(
    "The answer labels its entries, and the labels could not be matched to what the part asks for."
)


def with_english_names(text: str, style: Style) -> tuple[str, Style]:
    """Translate the text, first numbering any entry names in Thai, Khmer, Chinese and the like.

    Such names may not translate, so the style that is returned has the numbered ones.
    """
    text, names = plain_spelling(text), [plain_spelling(name) for name in style.names]
    if any(name in text and re.search(f"[{UNSPACED}]", name) for name in names):
        numbered = {name: f"entry{number}" for number, name in enumerate(names, 1)}
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        text = re.sub(rf" ?({any_name}) ?", lambda name: f" {numbered[name[1]]} ", text).strip()
        style = style._replace(names=tuple(numbered.values()))
    return in_english(text, style.asked), style


def without_labels(text: str, count: int, style: Style) -> tuple[str, Places]:
    """Take the labels off `count` entries. Raises Unreadable if they leave the order in doubt."""
    if not re.search("[A-Za-z=:→>]", text):
        return text, []
    aliases = _aliases(style.names)
    inner = as_assignments(_unwrapped(text), style.asked, lambda word: _key(word) in aliases)
    if len(pieces := _ASSIGNED.split(inner)) > 3 and not pieces[0]:
        typed = [entry_value(value, style) for value in pieces[2::2]]
        pairs = list(_spread(pieces[1::2], typed))
        return "; ".join(value for _, value in pairs), _required([label for label, _ in pairs], style)
    for entry in (_NAME_FIRST, _NAME_LAST):  # these may also be functions or units, as in `ln 2, ln 3`
        found = list(entry.finditer(inner))
        is_whole = len(found) > 1 and not entry.sub("", inner)
        if is_whole and (places := _places([one["label"] for one in found], style)) is not None:
            return "; ".join(one["value"] for one in found), places
    if (heading := _HEADING.fullmatch(text)) and (labels := _listed(heading[1], count, style)):
        is_slashed = heading[1].count("/") == heading[2].count("/") == count - 1
        return heading[2].replace("/", "; ") if is_slashed else heading[2], _required(labels, style)
    if (footing := _FOOTING.fullmatch(text)) and (labels := _listed(footing[2], count, style)):
        return footing[1], _required(labels, style)
    ending = _ENDING.fullmatch(text)
    if ending and aliases.get(_key(ending[2])) == count - 1:
        return ending[1], []
    if not _entry_words(style).isdisjoint(_keys(text)):
        raise Unreadable(_UNMATCHED)
    return text, []


def in_key_order(entries: list[object], places: Places) -> list[object]:
    """Rearrange typed entries by the places that their labels give them."""
    if len(entries) != len(places):
        raise Unreadable(message("The answer does not give one value for each of its labels."))
    return [entries[places.index(place)] for place in range(len(places))]


def _unwrapped(text: str) -> str:
    """Strip bullets, the brackets around all the entries, and quotes around labels."""
    text = re.sub(r"(?m)^[-*] (?=[A-Za-z])|^answer(?: is)?:? |\.$", "", text, flags=re.IGNORECASE)
    if wrapped := re.fullmatch(r"[(\[{] ?([\"']?[A-Za-z∂].*)[)\]}]", text, re.DOTALL):
        text = wrapped[1]
    return re.sub(r"([\"']|\*\*)([\w ]+)\1(?= ?[:=])", r"\2", text).strip()


def _spread(labels: list[str], values: list[str]) -> Iterator[tuple[str, str]]:
    """Pair each label with its value, taking `w = [1, 2]` as `w1 = 1, w2 = 2`."""
    for label, value in zip(labels, values, strict=True):
        if label.strip().isalpha() and (vector := _VECTOR.fullmatch(value)):
            yield from ((f"{label}{number}", one) for number, one in enumerate(vector[1].split(", "), 1))
        else:
            yield label, value


def _listed(heading: str, count: int, style: Style) -> list[str]:
    """Split a heading such as `(TP, FP, FN)`, `HxWxC` or `HWC` into labels. Empty if it labels the whole."""
    if re.search(r"(?:^|[(\[, ])-?\d[\d.]* ?[-+*/,)\]]", heading):  # working
        return []
    heading = re.sub(r"^(?:\w+ )*[(\[](.*)[)\]]$", r"\1", heading.strip())
    letters = heading.replace("x", "").lower()
    if re.fullmatch("n?(?:hwc|chw)", letters) or (
        len(set(letters)) == count > 1 and {*letters} <= _entry_words(style)
    ):
        return list(letters)
    is_derivative = re.match(r"(?:d|∂|\(* ?partial)", heading)
    labels = _LISTED.split(heading) if is_derivative else _LISTED.split(heading.replace("/", ","))
    is_formula = any(label.count("(") != label.count(")") for label in labels)
    return labels if len(labels) == count > 1 and not is_formula else []


def _required(labels: list[str], style: Style) -> Places:
    """Find the places of the labels. Raises Unreadable if they are in doubt."""
    if (places := _places(labels, style)) is None:
        raise Unreadable(_UNMATCHED)
    return places


def _places(labels: list[str], style: Style) -> Places | None:
    """Find each label's place in the key. None if the labels leave the order in doubt."""
    if places := _by_inputs(labels, style.asked):
        return places
    keys = list(map(_key, labels))
    if not style.names:
        return [] if _is_known_order(keys, labels, style) else None
    aliases = _aliases(style.names)
    places = [_place(label, aliases, style) for label in labels]
    if sorted(places) == list(range(len(style.names))):
        return places
    # `p2` is the entry for `token 2`.
    (stem, typed), (own_stem, own) = _numbers(keys), _numbers(list(map(_key, style.names)))
    if not stem or not _may_number(labels[0], style) or len(labels) != len(style.names):
        return None
    if sorted(typed) == sorted(own):
        return list(map(own.index, typed))
    is_anonymous = stem != own_stem if own else not re.search("[a-z]", "".join(style.names), re.IGNORECASE)
    return [] if is_anonymous and _is_counting(typed) else None


def _by_inputs(labels: list[str], asked: Asked) -> Places:
    """Place labels such as `σ(-0.4), σ(1.1)` by the order of the inputs in the question or solution."""
    calls = [call for label in labels if (call := _CALL.fullmatch(label.strip()))]
    if len(calls) < len(labels) or len({call[1] for call in calls}) > 1:
        return []
    name, inputs = calls[0][1], [float(call[2]) for call in calls]
    solution = plain_spelling(own_solution(asked))
    orders = [[float(value) for function, value in _CALL.findall(solution) if function == name]]
    if re.search(rf"\b(?:{name}|{name.replace('sigma', 'sigmoid')})\b", asked.prompt, re.IGNORECASE):
        given = list(map(float, re.findall(_DECIMAL, plain_spelling(" ".join(asked.question)[:4000]))))
        orders += [given[at : at + len(inputs)] for at in range(len(given))]
    fitting = (order for order in orders if sorted(order) == sorted(set(inputs)) == sorted(inputs))
    return list(map(order.index, inputs)) if (order := next(fitting, [])) else []


def _may_number(label: str, style: Style) -> bool:
    """Whether entries may be numbered like this one. `z1` may not, where another part asks for z."""
    return is_harmless_label(label, style) and not is_asked_elsewhere(
        label.rstrip("0123456789_ "), style.asked
    )


def _place(label: str, aliases: dict[str, int], style: Style) -> int:
    """Find the place of the one name within a label, as in `z(0,0)` and `slope m`. -1 if there is none."""
    if (key := _key(label)) in aliases:
        return aliases[key]
    words, places = re.findall(r"\([^()]*\)|[^ (]+", _abbreviated(label)), set()
    for size in (2, 1):
        for start in range(len(words) - size + 1):
            if all(run := words[start : start + size]) and (key := _key(" ".join(run))) in aliases:
                places.add(aliases[key])
                words[start : start + size] = [""] * size
    rest = " ".join(words)
    return (
        places.pop()
        if len(places) == 1 and not re.search(r"\d", rest) and is_harmless_label(rest, style)
        else -1
    )


def _is_known_order(keys: list[str], labels: list[str], style: Style) -> bool:
    """Whether labels on a part without names are in the order that the question lists, or a usual one."""
    for text in (style.asked.prompt, *style.asked.question):
        words = [word for word in _printed_keys(text) if word not in ("and", "then")]
        if not {alias for word in set(words) for alias in _aliases((word,))}.issuperset(keys):
            continue  # which spares trying each run of its words
        for start in range(len(words) - len(keys) + 1):
            listed = _aliases(tuple(words[start : start + len(keys)])) if words[start] else {}
            if sorted(places := [listed.get(key, -1) for key in keys]) == list(range(len(keys))):
                return places == sorted(places)
    if any(list(map(_aliases(usual).get, keys)) == list(range(len(usual))) for usual in _USUAL_ORDERS):
        return True
    if not _may_number(labels[0], style) or keys[0].startswith("col"):
        return False
    if len({key[:-1] for key in keys}) == 1 and "".join(key[-1:] for key in keys) in ascii_lowercase:
        return True  # x, y, z
    stem, numbers = _numbers(keys[:-1] if keys[0] == "w1" and keys[-1] in ("b", "bias") else keys)
    return bool(stem) and _is_counting(numbers)


def _numbers(keys: list[str]) -> tuple[str, list[int]]:
    """Split `h1, h2, h3` into their stem and numbers. Both are empty unless all have one stem."""
    found = [match for key in keys if (match := _NUMBERED.fullmatch(key))]
    if len(found) < len(keys) or len({match[1] for match in found}) != 1:
        return "", []
    return found[0][1], [int(match[2]) for match in found]


def _is_counting(numbers: list[int]) -> bool:
    return numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _entry_words(style: Style) -> set[str]:
    """Collect the words that stand for one entry, and so are no label for the whole."""
    names = style.names
    if not names:
        words = _printed_keys(style.asked.prompt)
        pairs = [words[max(at - 1, 0) : at + 2] for at, word in enumerate(words) if word == "and"]
        names = tuple(word for pair in pairs for word in pair if word != "and" and not word.isdigit())
    batch = {"batch", *_SYNONYMS["batch"].split()} if "batch" in names else set()  # these stand for a size
    return {word for word in _aliases(names) if not word.isdigit()} - batch


def _aliases(names: tuple[str, ...]) -> dict[str, int]:
    """Map each label that means just one of the names to that name's place."""
    found: dict[str, set[int]] = {}
    for place, name in enumerate(names):
        key = _key(name)
        spellings = {key}
        if derivative := re.fullmatch(r"d\w+/d(\w+)", key):
            spellings |= {prefix + derivative[1] for prefix in ("", "d", "grad", "∇")}
        elif re.fullmatch(r"[a-z]+ \$\w\$", name):  # slope $m$
            spellings |= set(map(_key, name.split()))
        for spelling in spellings | set(_SYNONYMS.get(key, "").split()):
            found.setdefault(spelling, set()).add(place)
    return {spelling: min(places) for spelling, places in found.items() if len(places) == 1}


def _abbreviated(text: str) -> str:
    text = plain_spelling(text).lower()
    for long, short in _ABBREVIATIONS.items():
        text = re.sub(long, short, text)
    return text


def _key(label: str) -> str:
    """Respell a label so that `w_1`, `w₁`, `$w_1$` and `W[1]` are the same."""
    ordinal, _, noun = (label := _abbreviated(label).strip()).partition(" ")
    if ordinal in ORDINALS[:6]:
        label = f"{noun or 'entry'}{ORDINALS.index(ordinal) + 1}"
    return re.sub(r"[\s_^,()\[\]]", "", label)


def _keys(text: str) -> list[str]:
    return [word.replace("_", "") for word in re.findall(r"\w+", _abbreviated(text))]


def _printed_keys(text: str) -> list[str]:
    return [key for line in text.splitlines() for key in _keys(line[:1000])]

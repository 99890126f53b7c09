"""Who a student is: when two ids or two names are one person's. Rosters, responses and the desk all ask here."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher

from quizprop.tables.table import folded

CONTACTS = ("email", "login", "canvas_id")  # the roster's columns that belong to one person each
_COMMON = 50  # a word in more names than this points to none of them
_LONGEST = 200  # characters of a name that are compared
_ALIKE = 0.75  # the share of letters that a word keeps through a typing error
# Accents alone: Thai and Khmer vowels are combining marks too, and tell names apart.
_ACCENTS = re.compile("[\u0300-\u036f'’ʼ`\u200b]")
_WITHOUT_STROKES = str.maketrans({"đ": "d", "ł": "l", "ø": "o", "\u0131": "i", "æ": "ae", "œ": "oe"})
_GAPS = re.compile(r"[\s,.;()·・_/\-–]+")


def id_key(id: str) -> str:
    """Equal for ids that differ only in case, the script of their digits, or the zeros that spreadsheets drop."""
    id = folded(id)
    if not id.isascii():
        id = "".join(str(unicodedata.decimal(sign, sign)) for sign in id)
    return id.lstrip("0") or "0" if id.isdigit() else id


def name_words(name: str) -> list[str]:
    """The words of a name, without case, accents or punctuation."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", folded(name[:_LONGEST])))
    words = _GAPS.split(unicodedata.normalize("NFC", plain).translate(_WITHOUT_STROKES))
    return [id_key(word) if word.isdigit() else word for word in words if word]


def name_key(name: str) -> str:
    """Equal for `Núñez, José` and `jose nunez`."""
    return " ".join(sorted(name_words(name)))


def may_be_one_name(one: str, other: str) -> bool:
    """Whether the two differ only by typing errors, initials, spaces, or words that one leaves out."""
    fewer, more = sorted((name_words(one), name_words(other)), key=len)
    if "".join(fewer) in ("".join(more), "".join(more[-1:] + more[:-1]), "".join(more[1:] + more[:1])):
        return True
    unmatched = [word for word in fewer if word not in more]
    spare = [word for word in more if word not in fewer]
    for word in unmatched:
        if (partner := next((rival for rival in spare if _are_alike(word, rival)), None)) is None:
            return False
        spare.remove(partner)
    return True


def are_comparable(one: str, other: str) -> bool:
    """Whether both are full names in one alphabet. A nickname or a transliteration could be anybody's."""
    words, others = name_words(one), name_words(other)
    return _is_full(words) and _is_full(others) and _alphabet(words) == _alphabet(others)


def is_another_name(one: str, other: str) -> bool:
    """Whether two names that can be compared have nothing in common."""
    shared = any(_are_alike(a, b) for a in name_words(one) for b in name_words(other))
    return not shared and are_comparable(one, other) and not may_be_one_name(one, other)


class Names:
    """People's ids, looked up by their names."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for id, name in names.items():
            if words := sorted(name_words(name)):
                self._by_name[" ".join(words)].append(id)
            for word in words:
                self._by_word[word].append(id)

    def called(self, name: str) -> list[str]:
        """Those with this very name."""
        return self._by_name.get(name_key(name), [])

    def like(self, name: str) -> list[str]:
        """Those with this name, or else those whose name it may be a spelling of."""
        if exactly := self.called(name):
            return exactly
        sharing = (self._by_word.get(word, ()) for word in name_words(name))
        candidates = {id for ids in sharing if len(ids) <= _COMMON for id in ids}
        return sorted(id for id in candidates if may_be_one_name(name, self._names[id]))


def _are_alike(word: str, other: str) -> bool:
    if any(map(str.isdigit, word + other)):
        return word == other
    shorter, longer = sorted((word, other), key=len)
    is_short_form = longer.startswith(shorter) and not _is_han(shorter)
    has_title = longer.endswith(shorter) and len(shorter) >= 4  # Thai joins it to the first name
    return is_short_form or has_title or SequenceMatcher(None, word, other).ratio() >= _ALIKE


def _is_full(words: list[str]) -> bool:
    return len(words) > 1 or (bool(words) and _is_han(words[0]))


def _is_han(word: str) -> bool:
    """Chinese and Korean names are written as one word, in which every character counts."""
    return _alphabet([word]) in ("CJK", "HANGUL")


def _alphabet(words: list[str]) -> str:
    letter = next(filter(str.isalpha, "".join(words)), " ")
    return unicodedata.name(letter, "").partition(" ")[0]

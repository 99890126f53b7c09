"""A made-up language in which any English that did not pass through the catalogue stands out."""

import re
from gettext import NullTranslations
from string import ascii_letters

from quizprop.locale import using

_ALPHABET = str.maketrans(ascii_letters, "абцдефгхийклмнопярстувшжызАБЦДЕФГХИЙКЛМНОПЯРСТУВШЖЫЗ")
# Placeholders, maths, code and tags, which a translator leaves as they are.
_KEPT = re.compile(r"(\{[^{}]*\}|\$[^$]+\$|`[^`]+`|<[^<>]+>|&\w+;)")


def disguised(text):
    """The text with Cyrillic letters in its words."""
    pieces = _KEPT.split(text)
    pieces[::2] = [piece.translate(_ALPHABET) for piece in pieces[::2]]
    return "".join(pieces)


class _Catalogue(NullTranslations):
    def gettext(self, message):
        return disguised(message)

    def ngettext(self, singular, plural, count):
        return disguised(singular if count == 1 else plural)


def pseudo_language():
    """Use as a context manager."""
    return using(_Catalogue())


def english_in(text):
    """The words in Latin letters. A single letter is a label or a symbol."""
    return set(re.findall(r"[A-Za-z]{2,}", text))

"""Which of the printed options an answer names, by letter or by text."""

import re
from functools import cached_property
from string import ascii_uppercase

from quizprop.answers.answer import Unreadable
from quizprop.answers.typed.arrays import read_arrays
from quizprop.answers.typed.glossary import in_english
from quizprop.answers.typed.number_words import in_digits
from quizprop.answers.typed.option_sentences import Sentence, ticked
from quizprop.answers.typed.single_value import read_number
from quizprop.answers.typed.spelling import plain_spelling
from quizprop.answers.typed.style import UNASKED, Asked, Style
from quizprop.locale import message

MAX_PIECES = 120
_LABEL = re.compile(
    r"(?:(?:the |my )?(?:correct |right )?(?:answers?|ans|options?|choices?|order)(?: is| are)? ?[:=]? ?"
    r"|(?:it is|it's|i choose|i pick|only|both|first) "
    r"|(?:loss|activation|optimizer|padding|kernel_initializer) ?[=:] ?)+",
    re.I,
)
_CLOSING = re.compile(r" (?:only|(?:is|are) (?:correct|right))\.?$", re.IGNORECASE)
_SEPARATOR = re.compile(
    r"(,? (?:and then|and finally|and lastly|and|then|finally|lastly|followed by) |-{1,3}>|=>|[,;\n&+→<>|])",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[(\[]?([A-Za-z])(?:[.)\]:]+ ?| - | |$)(.*)", re.DOTALL)
_LETTER_LAST = re.compile(r"^(.+) \((?:option )?([A-Za-z])\)$")
_STEP_NUMBER = re.compile(r"(?:^|(?<=[ ,;\n]))(\d{1,2})[.):] ?")
_NUMBERED = re.compile(r"([^\d(\[=^_-]*?)(-?\d+(?:[.,]\d+)*)(?:st|nd|rd|th)?( [^\d]*|%|)")
_QUOTED = re.compile(r"(?<![\w)*])(['\"]|\*{1,3})(?=\S)((?:(?!\1).)+)(?<=\S)\1(?![\w(*])")
_INFINITY = re.compile(r"\+? ?(?:∞|\binf(?:ty|inity)?\b)", re.IGNORECASE)
_QUANTIFIERS = {"both": "both", "neither": "neither", "none": "no|none"}
_INITIALS = {"t": "true", "f": "false", "y": "yes", "n": "no", "yes": "true", "no": "false"}


def read_options(text: str, options: list[str], asked: Asked = UNASKED) -> list[int]:
    """List the options that text names, in the order given. Raises Unreadable if they are in doubt."""
    if len(text) == 1 and text in ascii_uppercase[: len(options)]:
        return [ascii_uppercase.index(text)]
    if options.count(text) == 1:
        return [options.index(text)]
    if chosen := _Options(options).read(text, asked):
        return chosen
    raise Unreadable(
        message(
            "The answer could not be read as letters from A to {last}, or as their options.",
            last=ascii_uppercase[len(options) - 1],
        )
    )


class _Options:
    """The options of one part, in the forms that typed text is compared with."""

    def __init__(self, options: list[str]) -> None:
        self.options = options
        self.plain = list(map(plain_spelling, options))
        self.texts = list(map(_canonical, self.plain))
        self.folded = [text.casefold() for text in self.texts]
        # No option spans more pieces of a list than this.
        self.span = 1 + max(len(_SEPARATOR.findall(option)) for option in self.plain)

    def read(self, text: str, asked: Asked) -> list[int]:
        """List the options that are ticked, listed or named in a sentence. Empty if that is in doubt."""
        if (chosen := ticked(text, len(self.options), asked)) is not None:
            return chosen
        text = plain_spelling(text)
        return self._listed(text) or Sentence(self._english, asked, self._listed).read(in_english(text))

    @cached_property
    def _english(self) -> list[str]:
        return list(map(in_english, self.plain))

    def _listed(self, text: str) -> list[int]:
        """Read text that names options and says nothing else. Empty for other text."""
        for spelling in dict.fromkeys([text, in_english(text)]):
            label = _LABEL.match(spelling)
            bare = _without_step_numbers(_CLOSING.sub("", spelling[label.end() :] if label else spelling))
            for candidate in dict.fromkeys([spelling, bare]):
                if chosen := self._list(candidate) or self._letters(candidate) or self._words(candidate):
                    return chosen
        return self._by_value(text) or self._by_number(text) or self._by_quantifier(in_english(text))

    def _list(self, text: str) -> list[int]:
        """Read a list of options. They may hold commas, so the longest run of pieces that is one is taken."""
        if (only := self._one(text)) is not None:
            return [only]
        pieces = _SEPARATOR.split(text.strip(" ,;"))  # the odd ones are separators
        chosen, start = [], 0
        while start < len(pieces) <= 2 * MAX_PIECES:
            for end in range(min(start + 2 * self.span - 1, len(pieces)), start, -2):
                if (index := self._one("".join(pieces[start:end]).strip())) is not None:
                    break
            else:
                return []
            chosen.append(index)
            start = end + 1
        return chosen

    def _one(self, text: str) -> int | None:
        """Read one option from its letter, its text or both."""
        named = self._by_text(text)
        lettered = _LETTER.fullmatch(_LETTER_LAST.sub(r"\2. \1", text))
        index = ascii_uppercase.index(lettered[1].upper()) if lettered else len(self.options)
        if not lettered or index >= len(self.options):
            return named
        if lettered[2]:  # the text beside a letter must be that letter's own
            beside = _canonical(lettered[2]).casefold()
            inside = beside[1:-1] if beside[:1] + beside[-1:] in ("()", "[]") else beside
            return index if named is None and self.folded[index] in (beside, inside) else named
        if named not in (None, index) and text.islower() and len(text) == 1:
            raise Unreadable(message("The answer is the letter of one option and the text of another."))
        return index

    def _by_text(self, text: str) -> int | None:
        text = _canonical(text)
        folded = text.casefold()
        for wanted, texts in (
            (text, self.texts),
            (folded, self.folded),
            (_INITIALS.get(folded), self.folded),
        ):
            if wanted and texts.count(wanted) == 1:
                return texts.index(wanted)
        return None

    def _letters(self, text: str) -> list[int]:
        """Read bare letters: `ac`, `C A`, `(a)(c)` and `C-A-B`."""
        letters = re.sub(
            r"\b(?:(?<!\()and|then)\b|[-\s,;&+/→<>.()\[\]{}'\"]", "", text, flags=re.IGNORECASE
        ).upper()
        chosen = [ascii_uppercase.find(letter, 0, len(self.options)) for letter in letters]
        if len(chosen) == 2 and "-" in text and chosen[1] > chosen[0] + 1:  # A-C may be a range
            return []
        return [] if -1 in chosen or len(set(chosen)) < len(chosen) else chosen

    def _words(self, text: str) -> list[int]:
        """Read options of one word each, with only spaces between them."""
        words = text.casefold().split(" ")
        is_listed = all(word.isalpha() and self.folded.count(word) == 1 for word in words)
        return (
            list(map(self.folded.index, words))
            if is_listed and len(set(words)) == len(self.options) > 2
            else []
        )

    def _by_value(self, text: str) -> list[int]:
        """Read a numeric option in another spelling: 13002 for 13,002, or .5 for 0.50."""
        typed = _values(text)
        same = [i for i, option in enumerate(self.options) if typed and _values(option)[:1] == typed[:1]]
        if len(same) != 1:
            return []
        # The brackets of a pair may be those of an interval.
        is_pair = isinstance(typed[0], list) and len(typed[0]) == 2
        return [] if is_pair and _brackets(text) != _brackets(self.texts[same[0]]) else same

    @cached_property
    def _numbered(self) -> tuple[str, list[object]]:
        """Find the words that all options share and the number of each, if they differ only in a number."""
        found = [_NUMBERED.fullmatch(in_digits(option)) for option in self._english]
        stems = {f"{match[1]} {match[3]}".strip().lower() if match else None for match in found}
        if len(stems) > 1 or (stem := stems.pop()) is None:
            return "", []
        return stem, [value for match in found if match for value in _values(match[2])[:1]]

    def _by_number(self, text: str) -> list[int]:
        """Read `2` or `second` as the option "Run 2" or "The second"."""
        stem, numbers = self._numbered
        if len(set(numbers)) < len(self.options) or len(text) > 200:
            return []
        style = Style(exact=True, unit=stem, plain=True)
        text = in_english(text)
        for pieces in ([text], _SEPARATOR.split(text)[::2]):
            try:
                readings = [read_number(piece.strip(), style) for piece in pieces]
                chosen = [numbers.index(found[0].value) for found in readings]
            except (Unreadable, ValueError):
                continue
            # `second` may count the options as they are printed, unless they are ordinals themselves.
            is_ordinal = re.search(r"\d(?:st|nd|rd|th)\b", in_digits(text)) and stem not in ("the", "")
            return [] if is_ordinal and any(numbers[index] != index + 1 for index in chosen) else chosen
        return []

    def _by_quantifier(self, text: str) -> list[int]:
        """Read `both` as the one option that says "Both of them", and likewise `neither` and `none`."""
        if not (word := _QUANTIFIERS.get(text.lower().rstrip("."))):
            return []
        phrase = re.compile(rf"(?:those of )?(?:{word})(?: \w+){{0,2}}\.?", re.IGNORECASE)
        same = [index for index, option in enumerate(self.options) if phrase.fullmatch(option)]
        return same if len(same) == 1 else []


def _without_step_numbers(text: str) -> str:
    """Respell `1. C 2. A` as `C A`."""
    numbers = _STEP_NUMBER.findall(text)
    return _STEP_NUMBER.sub("", text) if numbers == [str(n + 1) for n in range(len(numbers))] else text


def _canonical(text: str) -> str:
    """Strip the spaces, quotes, emphasis and full stop that come and go when an option is copied.

    A lone prime or star stays, and so does a space between digits.
    """
    text = _INFINITY.sub("∞", _QUOTED.sub(r"\2", _QUOTED.sub(r"\2", text)))
    return re.sub(r"(?<!\d)\s|\s(?!\d)|(?<=[a-z])'(?=[a-z])", "", text).rstrip(".")


def _brackets(text: str) -> list[str]:
    return re.findall(r"[][(){}]", text)


def _values(text: str) -> list[object]:
    """Read text as a number or an array. Empty if it is neither."""
    if len(text) > 200 or re.search("[A-Za-z]{2}|[,;] ?[A-Za-z]", plain_spelling(text)):
        return []
    try:
        return [reading.value for reading in read_number(text, Style(plain=True))]
    except Unreadable:
        pass
    try:
        return read_arrays(text, (0,), Style(plain=True))
    except Unreadable:
        return []

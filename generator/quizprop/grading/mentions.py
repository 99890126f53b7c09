"""Finding the students whom a text names: by name, id, address or paper code, in any case or word order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Set
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from quizprop.course.identity import id_key, name_words
from quizprop.grading import everyday_words as words
from quizprop.locale.writing_systems import CJK, UNSPACED
from quizprop.tables.table import folded

_UNSPACED = re.compile(f"[{UNSPACED}]+")
_HAN = re.compile(f"[{CJK}]+")
_LETTER = rf"(?:(?![{UNSPACED}])[^\W_]|[\u0300-\u036f\u0900-\u0963])"
_WORD = re.compile(rf"(?<![\w.])\d+\.\d+|{_LETTER}+(?:'(?!s\b){_LETTER}+)*", re.I)
_LONGEST_PHRASE = 8  # words of an address or an id
_SURE_DIGITS = 3  # a shorter number is an id only where the text says so
_SURE_LETTERS = 4  # a shorter Thai name is found inside too many words
_ALIKE = 0.8  # the share of letters that a name keeps when it is misspelt or declined
_EVERYDAY = frozenset(map(folded, words.EVERYDAY_WORDS))


class Word(NamedTuple):
    typed: str
    plain: str  # without case or accents
    before: str  # the text up to it, in lower case
    after: str

    @property
    def is_capitalised(self) -> bool:
        return self.typed[:1].isupper() and not self.typed.isupper()

    @property
    def starts_sentence(self) -> bool:
        return not re.search(r"[\w,;(] ?$", self.before)

    @property
    def follows_cue(self) -> bool:
        """Whether it stands as the name does in "same as mark"."""
        ends = _UNSPACED.match(self.typed) or _UNSPACED.match(self.after.lstrip())
        return bool(words.BEFORE_A_PERSON.search(self.before)) and bool(
            ends or words.END_OF_A_PHRASE.match(self.after)
        )


class Mentions:
    """What each person goes by. A person is any text that the caller chooses, such as an id. Add all before asking."""

    def __init__(self) -> None:
        self._codes: dict[str, set[str]] = defaultdict(set)  # ids, addresses and paper codes
        self._pairs: dict[frozenset[str], set[str]] = defaultdict(set)  # two words of one name
        self._words: dict[str, set[str]] = defaultdict(set)
        self._unspaced: dict[str, set[str]] = defaultdict(set)
        self._spelt_like = cache(lambda word: get_close_matches(word, self._words, 1, _ALIKE))

    def add_code(self, person: str, code: str) -> None:
        """Learn an id, a login, an address or a paper code."""
        pieces = [word.plain for word in _words_in(code)]
        if len(pieces) == 1 and pieces[0].isalpha():
            self._words[pieces[0]].add(person)
        elif pieces:
            for spelling in (" ".join(pieces), "".join(pieces), id_key("".join(pieces))):
                self._codes[spelling].add(person)
        if "@" in code:
            self.add_code(person, code.partition("@")[0])

    def add_name(self, person: str, name: str) -> None:
        pieces = [words.TITLE.sub("", piece) for piece in name_words(name)]
        joined = [one + other for one, other in pairwise([*pieces, *pieces[:1]])] if pieces[1:] else []
        for piece in (*pieces, *joined):
            if _UNSPACED.fullmatch(piece):
                for form in _forms(piece):
                    self._unspaced[form].add(person)
            elif len(piece) > 1 and not any(map(str.isdigit, piece)):
                self._words[piece].add(person)
        for pair in {frozenset((one, other)) for one in pieces for other in pieces if one != other}:
            self._pairs[pair].add(person)

    def other_than(self, own: Set[str], text: str, subject: str) -> str:
        """The first words of the text that name anyone but `own`, or nothing.

        `subject` is what the text is about. Its words, such as Adam the optimizer, count as everyday ones.
        """
        # Most texts name nobody even without its help, and need not have it read.
        return self._first(own, text, "") and self._first(own, text, subject)

    def _first(self, own: Set[str], text: str, subject: str) -> str:
        found, terms = _words_in(text), set(_WORD.findall(subject))
        named = chain(
            self._by_full_name(own, found),
            self._by_code(own, found, terms),
            (word.typed for word in found if self._is_name(own, word, terms)),
            self._without_spaces(own, folded(text.replace("\u200b", "")), folded(subject)),
        )
        return next(named, "")

    def _by_code(self, own: Set[str], found: list[Word], terms: set[str]) -> Iterator[str]:
        for start, word in enumerate(found):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(found)) + 1):
                code = " ".join(each.plain for each in found[start:end])
                if not _is_another(self._codes.get(code) or self._codes.get(id_key(code)), own):
                    continue
                is_quantity = code.isdigit() and (len(code) < _SURE_DIGITS or code in terms)
                if not is_quantity or words.BEFORE_AN_ID.search(word.before) or word.after.startswith("'s"):
                    yield " ".join(each.typed for each in found[start:end])

    def _by_full_name(self, own: Set[str], found: list[Word]) -> Iterator[str]:
        for one, other in pairwise(found):
            people = self._pairs.get(frozenset((id_key(one.plain), id_key(other.plain))))
            is_grammar = {one.typed.lower(), other.typed} <= words.GRAMMAR_WORDS  # "to an", for An Tô
            joined = one.plain + other.plain
            if len(joined) > 5 and not {one.plain, other.plain} <= _EVERYDAY:  # "Xiao Ming", for Xiaoming
                people = people or self._words.get(joined)
            if _is_another(people, own) and not is_grammar:
                yield f"{one.typed} {other.typed}"

    def _is_name(self, own: Set[str], word: Word, terms: set[str]) -> bool:
        lowered = word.typed.lower()
        is_everyday = lowered in _EVERYDAY or lowered in map(str.lower, terms)
        people = self._words.get(word.plain)
        is_placed = word.is_capitalised and (
            not word.starts_sentence or words.AFTER_A_PERSON.match(word.after)
        )
        if not people and not is_everyday and is_placed and len(word.plain) >= _SURE_LETTERS:
            alike = self._spelt_like(word.plain)
            people = self._words[alike[0]] if alike else None
        if not people or people <= own:
            return False
        if people & own:  # "Well done, Anna" is for this Anna, and "same as Anna" is about the other
            return word.follows_cue
        return not is_everyday or _is_used_as_name(word, terms)

    def _without_spaces(self, own: Set[str], text: str, subject: str) -> Iterator[str]:
        if not _UNSPACED.search(text):
            return
        text = re.sub(f"(?<=[{CJK}]) (?=[{CJK}])", "", text)
        for name, people in self._unspaced.items():
            for match in re.finditer(re.escape(name), text) if name in text and not people <= own else ():
                word = Word(name, name, text[: match.start()], text[match.end() :])
                if _is_unspaced_name(word, is_everyday=bool(people & own) or name in subject):
                    yield name


@lru_cache(maxsize=1024)
def _words_in(text: str) -> list[Word]:
    text = " ".join(re.sub("[’ʼ]", "'", unicodedata.normalize("NFKC", text)).split())
    return [
        Word(
            match[0],
            match[0] if match[0].isdigit() else ".".join(name_words(match[0])),
            text[max(0, match.start() - 20) : match.start()].lower(),
            text[match.end() : match.end() + 30].lower(),
        )
        for match in _WORD.finditer(text)
    ]


def _forms(name: str) -> list[str]:
    """The ways in which a name without spaces is written. A Chinese one also goes by its last two characters."""
    if not _HAN.fullmatch(name):
        return [name] if len(name) > 1 else []
    by_family = [name[0] + title for title in ("同学", "同學")] + [f"小{name[0]}"]
    given = [name[-2:], name[:2]] if len(name) == 4 else [name[-2:]]
    return [name, *given, *by_family] if len(name) > 1 else by_family


def _is_another(people: set[str] | None, own: Set[str]) -> bool:
    return people is not None and own.isdisjoint(people)


def _is_used_as_name(word: Word, terms: set[str]) -> bool:
    """Whether an everyday word stands for a person here."""
    is_grammar = word.plain in words.GRAMMAR_WORDS
    if words.BEFORE_A_THING.search(word.before) and not word.after.startswith("'s"):
        return False
    if word.is_capitalised and not word.starts_sentence and word.typed not in terms:
        return True
    if word.plain in ("you", "it", "that", "this", "he", "she", "we", "they"):
        return False
    if word.follows_cue or words.AFTER_A_PERSON.match(word.after):
        return True
    is_subject = word.starts_sentence and not is_grammar and word.typed not in terms
    return is_subject and bool(words.VERB_OF_A_PERSON.match(word.after))


def _is_unspaced_name(word: Word, is_everyday: bool) -> bool:
    # A Thai vowel on either side belongs to the same syllable, so the letters are part of another word.
    if re.search("[เ-ไ]$", word.before) or re.match("[ะ-ฺ็-๎]", word.after):
        return False
    if word.follows_cue or words.AFTER_A_PERSON.match(word.after):
        return True
    if is_everyday or word.plain in _EVERYDAY:
        return False
    stands_alone = not _UNSPACED.match(word.before[-1:]) and not _UNSPACED.match(word.after)
    return bool(_HAN.match(word.plain)) or len(word.plain) >= _SURE_LETTERS or stands_alone

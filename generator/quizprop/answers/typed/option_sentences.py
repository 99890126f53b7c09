"""Options that are named within a sentence: `C is false, because…`, `all except B`, `☐ A ☑ B`."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from operator import or_
from string import ascii_uppercase

from quizprop.answers.typed.option_words import described, is_filler, may_gloss
from quizprop.answers.typed.prompts import read_prompt
from quizprop.answers.typed.remarks import MAX_CLAUSES, MAX_LENGTH, TAKES_BACK, Clause, clauses_of
from quizprop.answers.typed.style import Asked

_TICK, _EMPTY, _CROSS = r"[☑✓✔✅☒■●]\ufe0f?|\[[xX✓✔]\]", r"[☐□○]|\[ ?\]", "[✗✘❌]"
_BOX = f"({_TICK}|{_EMPTY}|{_CROSS})"
_BOXED = re.compile(_BOX)
_BOX_FIRST = re.compile(rf"(?:- )?{_BOX} ?\(?([A-Za-z])\b[.)]?[\s,;]*")
_BOX_LAST = re.compile(rf"\(?([A-Za-z])\b[.):]? ?{_BOX}?[\s,;]*")
# Before an ordinary word, `A` may be an article.
_LETTER = r"(?<![\w'-])\(?(?:[B-HJ-Z]|A(?! (?!(?:and|is|are|was|true|false|only|\w+s)\b)[a-z]))\)?(?![\w'-])"
_SMALL_LETTER = re.compile(
    r"(?<![\w'.])(?:[b-h](?![\w'(]|\.\w)|a(?=$|[,.):]| (?:is|are|and|because|since|[(&-])))"
)
_HEADED = re.compile(r"^\(?([A-Z])[).:]+ (?=[^\s(]{2})")
_BRACKETED = re.compile(r"(?<!\w)\((?:option )?([A-Z])\)")
_LETTERS = re.compile(rf"{_LETTER}(?:(?:,? and |,? then |, ?| ?[&→] ?| )(?:option |statement )?{_LETTER})*")
_TRUE, _FALSE = "true|correct|right|yes|(?-i:T)", "false|wrong|incorrect|untrue|no|(?-i:F)"
_VERDICT = re.compile(rf"\b(?:(not )?(?:{_TRUE})|({_FALSE}))\b", re.IGNORECASE)
# `The correct answer is C` chooses C, even where the false statement is asked for.
_PRAISE = re.compile(r"\b(?:correct|right) (?=answer|option|choice)", re.IGNORECASE)
_TABLE = re.compile(rf"\(?([A-Z])[.):]? ?(?:[-=:] ?|is )?\b((?i:{_TRUE}|{_FALSE}))\b[\s,;.]*(?:and )?")
_ALL_BUT = re.compile(
    r"(?:(?:all|everything|every one)(?: of them| statements| options)?(?: (?:are )?(?:true|correct))?,? "
    r"(?:except(?: for)?|but|apart from|other than)|except(?=.* all true)) (?:option )?(.+?)"
    r"(?: besides)?(?:,? (?:others )?(?:all|are|is) (?:true|correct))?\.?",
    re.IGNORECASE,
)
_OTHERS = re.compile(r"(?:all )?(?:of )?(?:the )?(?:others?(?: \w+(?= are))?|rest)\b", re.IGNORECASE)
_WORKS = re.compile(r"(?:is |are )?(?:fine|ok|valid|works?(?: fine)?)|(?:is|are|do|does)(?: not|n't)|not")
_GLOSSED = re.compile(
    r"\(?([A-Z])[.):]? ?(?:\(([^()]+)\)|(\d{4}))(?: ?(?:→|->|[;\n<>]) ?|,? (?:and |then )?|,|\.?$)"
)
_FORWARDS = re.compile(
    r"\(?(?:from )?(?:the )?(?:earliest|oldest|first) to (?:latest|newest|last)[:,)]?", re.I
)
_PLACES = re.compile(
    r"\b\d(?:st|nd|rd|th):? |(?<=^[A-Z]) first|(?<=[A-Z]) last\.?$|(?<=[A-Z]) before(?= [A-Z])"
)
_LIST_GOES_ON = re.compile(r"[A-Z], (?:and )?[A-Z]\b")  # `A, B and D are false` does not choose A
_COUNTS_OPTIONS = re.compile(r"\d|\b[A-Z]\b|(?i:option|choice|statement|item)")
_QUALIFIED = re.compile(r"(?i)(?:no[tn]?|never|without|some|almost|less)\b")
_AS_WELL = re.compile(r",? (?:and also|as well as) ")
_EACH_TRUE = re.compile(r"(?<=\b[A-Z]) is (?:true|false)(?:,? and |, )(?=[A-Z] is (?:true|false))")
_BUT_NOT = re.compile(r",? (?:but|and) not (?=[A-Z]\b)")
_ONLY_THEN = re.compile(r"(?<=\b[A-Z])(?: only[;,.]|;) (?=[A-Z](?:, [A-Z])+,? and [A-Z] are \w+$)")
_LEAVES_OPEN = re.compile(
    r"\b(?:(?:and|as (?:are|is|do)|like|among) (?:all )?(?:the )?(?:others?|rest|more|so on|so forth)"
    r"(?: too| as well| also)?(?=\W*$)|all of them(?=\W*$)|(?:at (?:most|least)|most of|some of|all,) (?-i:[A-Z])\b"
    r"|(?-i:[A-Z]) (?:too|also)$|crossed out|opposite of|(?:no|any) order|50/50)",
    re.IGNORECASE,
)
_SORTED = re.compile(r"(?i)\b(true|false)(?: ones| statements)?: ?([A-Z](?:(?:, ?| and )[A-Z])*)\b[.;,]?")


def ticked(text: str, count: int, asked: Asked) -> list[int] | None:
    """List the options whose boxes are ticked. None for text without boxes, and empty if they are in doubt."""
    if not _BOXED.search(text):
        return None
    if not _BOX_FIRST.sub("", text):
        boxes = [(letter, box) for box, letter in _BOX_FIRST.findall(text)]
    elif not _BOX_LAST.sub("", text):
        boxes = _BOX_LAST.findall(text)
    else:
        return [] if re.search(f"{_EMPTY}|{_CROSS}", text) else None
    if len(boxes) > 1 and not any(box for _, box in boxes[:-1]) and re.fullmatch(_TICK, boxes[-1][1]):
        return None if len(boxes) < count else []  # one tick, which may be for the whole answer
    # A cross may mark what is false, or what is chosen.
    is_verdict = re.search(_CROSS, text) and (_wants_false(asked) or not asked.prompt)
    if is_verdict or ("☒" in text and re.search("[☑✓✔✅]", text)):
        return []
    chosen = [ascii_uppercase.index(letter.upper()) for letter, box in boxes if re.fullmatch(_TICK, box)]
    return chosen if max(chosen, default=0) < count and len(dict(boxes)) == len(boxes) else []


def _wants_false(asked: Asked) -> bool:
    """Whether the prompt asks for the false option."""
    return bool(
        re.search(r"(?i)\b(?:false|incorrect|wrong|not\W+(?:true|correct))\b", read_prompt(asked.prompt).ask)
    )


class Sentence:
    """Reads options from English in plain spelling. `listed` reads text that holds nothing but options."""

    def __init__(self, options: list[str], asked: Asked, listed: Callable[[str], list[int]]) -> None:
        self.options, self.asked, self.listed = options, asked, cache(listed)
        self.wants_false = _wants_false(asked)

    def read(self, text: str) -> list[int]:
        """List the options named, in the order given. Empty if that is in any doubt."""
        if len(text) > MAX_LENGTH or not self.asked.prompt:
            return []
        printed = " ".join(self.options).lower()
        if any(found[0].lower() not in printed for found in _LEAVES_OPEN.finditer(text)):
            return []
        text = self._respelt(text)
        ways = (self.listed, self._all_but, self._table, self._glossed, self._among_remarks)
        return next(filter(None, (way(text) for way in ways)), [])

    def _respelt(self, text: str) -> str:
        """Respell letters as bare capitals, and drop words that only say which way an order runs."""
        if "earliest first" in self.asked.prompt:
            text = _FORWARDS.sub("", text).strip()
        if "in order" in self.asked.prompt:
            text = _PLACES.sub("", text)
        text = _ONLY_THEN.sub(" (", text) + ")" if _ONLY_THEN.search(text) else text
        text = _BUT_NOT.sub(", not ", _AS_WELL.sub(" and ", text))
        text = _EACH_TRUE.sub(" and ", text) if len(set(re.findall("true|false", text))) == 1 else text
        text = _SORTED.sub(lambda group: f"{re.sub(', ?', ' and ', group[2])} are {group[1]};", text).rstrip(
            ";"
        )
        text = _SMALL_LETTER.sub(lambda letter: letter[0].upper(), text)
        return _BRACKETED.sub(r"\1", text if _TABLE.match(text) else _HEADED.sub(r"\1, ", text))

    def _all_but(self, text: str) -> list[int]:
        """Read `all except B`."""
        found = _ALL_BUT.fullmatch(text)
        if not found or (self.wants_false and _VERDICT.search(text)) or not (left := self.listed(found[1])):
            return []
        return [at for at in range(len(self.options)) if at not in left]

    def _table(self, text: str) -> list[int]:
        """Read `A true, B false, C true`, with a verdict on each option."""
        if re.fullmatch(rf"(?:(?:[TF]|True|False)[, ]*){{{len(self.options)}}}", text):
            initials = zip(ascii_uppercase, re.findall("[TF]", text), strict=False)
            text = " ".join(f"{letter} {initial}" for letter, initial in initials)
        verdicts = dict(rows := _TABLE.findall(text))
        is_whole = sorted(letter for letter, _ in rows) == list(ascii_uppercase[: len(self.options)])
        if _TABLE.sub("", text) or not is_whole or not re.search("true|false", self.asked.prompt):
            return []
        return [ascii_uppercase.index(one) for one, verdict in verdicts.items() if self._is_wanted(verdict)]

    def _glossed(self, text: str) -> list[int]:
        """Read `E (1943), A (the perceptron)`."""
        rows = [(ascii_uppercase.index(one), aside or year) for one, aside, year in _GLOSSED.findall(text)]
        is_listed = not _GLOSSED.sub("", text) and all(
            at < len(self.options) and self._may_remark(gloss, [at], False) for at, gloss in rows
        )
        return [at for at, _ in rows] if is_listed else []

    def _among_remarks(self, text: str) -> list[int]:
        """Read the clauses that name options, if the other clauses are harmless remarks."""
        clauses = clauses_of(text)
        if len(clauses) > MAX_CLAUSES:
            return []
        # A reason may come first, as in `The loss is flat, so B`.
        first = max((at for at, clause in enumerate(clauses) if clause.link == "so"), default=0)
        for start in dict.fromkeys([0, first]):
            for end in range(len(clauses), start, -1):
                last = clauses[end - 1]
                core = text[clauses[start].start : last.end + (last.link == "aside")]
                if last.link == "because" or not (chosen := self._stated(core, last.link == "aside")):
                    continue
                # An option may hold a `so` itself, and what stands before it then bears on the whole.
                is_qualified = start and not _LETTERS.search(core) and _QUALIFIED.match(text)
                if is_qualified or _LIST_GOES_ON.match(text, max(last.end - 1, 0)):
                    return []
                return chosen if self._may_surround(clauses[:start], clauses[end:], chosen) else []
        return []

    def _may_surround(self, before: list[Clause], after: list[Clause], chosen: list[int]) -> bool:
        are_reasons = accumulate((clause.link == "because" for clause in after), or_)
        remarks = [*((clause, True) for clause in before), *zip(after, are_reasons, strict=True)]
        return all(self._may_remark(clause.text, chosen, is_reason) for clause, is_reason in remarks)

    def _stated(self, text: str, ends_in_brackets: bool) -> list[int]:
        """Read one statement, such as `C is false` or `increase the rate`."""
        if chosen := self.listed(text):
            return chosen
        if ends_in_brackets:  # of an interval, or else of a remark
            return self._among_filler(text)
        if not (runs := list(_LETTERS.finditer(text))):
            one = described(text, self.options, self.asked)
            return self._among_filler(text) if one is None else [one]
        if len(runs) > 1 or not (chosen := self.listed(re.sub("option |statement ", "", runs[0][0]))):
            return []
        rest = f"{text[: runs[0].start()]} {text[runs[0].end() :]}"
        rest = re.sub(r"(?i)\b(?:only|just|both|all)\b", "", rest)
        if re.search(r"\bA\b", rest):  # an article, or one more letter
            return []
        if len(chosen) > 1 and re.search(r"(?i)\bone\b", rest):  # `one of A, B` chooses neither
            return []
        rest = _PRAISE.sub("", rest)
        if not all(self._is_wanted(verdict[0]) for verdict in _VERDICT.finditer(rest)):
            return []
        rest = _VERDICT.sub("", rest).strip(" .:")
        is_own = chosen in (self.listed(rest), [described(rest, self.options, self.asked)])
        return chosen if is_own or is_filler(rest, self.asked) else []

    def _among_filler(self, text: str) -> list[int]:
        """Read an option with numbers or signs among filler words: `the range is (0, 1)`, `run 4 overfits`."""
        words = text.split(" ")
        for start in range(min(len(words), 8)):
            for end in range(len(words), max(start, len(words) - 6), -1):
                inner, rest = " ".join(words[start:end]), " ".join(words[:start] + words[end:])
                is_set_apart = rest and re.search(r"\d", inner) and not _COUNTS_OPTIONS.search(rest)
                if is_set_apart and is_filler(rest, self.asked) and (chosen := self.listed(inner)):
                    return chosen
        return []

    def _may_remark(self, text: str, chosen: list[int], is_reason: bool) -> bool:
        """Whether a remark leaves the choice as it is."""
        if named := self.listed(text):
            return named == chosen
        if re.match("not [A-Z]", text):
            text = re.sub(" n?or ", " and ", text)
        own = " ".join(self.options[at] for at in chosen)
        if any(
            not re.search(rf"(?i)(?<!\w){re.escape(word[0])}(?!\w)", own)
            for word in TAKES_BACK.finditer(text)
        ):
            return False
        runs = [run[0] for run in _LETTERS.finditer(text) if run[0] not in own.split()]
        others = {at for run in runs for at in self.listed(run)}
        if others - set(chosen) or _OTHERS.match(text):
            rest = _OTHERS.sub("", _LETTERS.sub("", text)).strip()
            return others.isdisjoint(chosen) and self._rejects(rest)
        if not all(
            self._is_wanted(verdict[0]) for verdict in _VERDICT.finditer(text) if _is_verdict(verdict, text)
        ):
            return False
        return may_gloss(
            _LETTERS.sub("", text).strip(), chosen, self.options, self.asked, is_reason=is_reason
        )

    def _rejects(self, text: str) -> bool:
        """Whether this is said of options that are not chosen: `are false`, `work fine`."""
        if _WORKS.fullmatch(text):
            return bool(re.search("not|n't", text) or re.search("error|fail", self.asked.prompt))
        verdict = _VERDICT.fullmatch(re.sub(r"^(?:(?:is|are|all|both|statements?|options?) +)+", "", text))
        return bool(verdict) and not self._is_wanted(text)

    def _is_wanted(self, verdict: str) -> bool:
        """Whether a verdict such as `is false` describes the options that the prompt asks for."""
        found = _VERDICT.search(verdict)
        return bool(found and (found[1] or found[2])) == self.wants_false


def _is_verdict(verdict: re.Match[str], text: str) -> bool:
    """Whether the word judges an option, unlike the `no` of `no gradient` and the `true` of `true class`."""
    return not re.match(r" (?!since|because|as|one|statement|answer)[a-z]", text[verdict.end() :])

"""Options that speak of the other options, such as "None of these", and so cannot be shuffled among them."""

import re
from collections.abc import Sequence

# These stay last however they are worded, so that a translation has the same order and key.
CLOSING_IDS = ("both", "neither")

_OTHERS = r"(?:these|those|them|above|preceding|previous|others?|options?|answers?|choices?|statements?)"
_VERDICT = r"(?:\ (?:is|are)\ (?:true|false|correct|right|wrong|possible)|\ appl(?:y|ies))?"
_CLOSING = re.compile(
    rf"""
    (?:both|neither)\b.*
    | (?:\S+\ ){{1,3}}(?:both|neither)(?:\ \S+){{0,2}}
    | (?:none|all|any|either|(?:more\ than\ )?one|two)\ of(?:\ the)?(?:\ (?:{_OTHERS}|two|three|four|listed))+
      {_VERDICT}
    | none | all | all\ (?:three|four) | either | other | something\ else
    | (?:it\ |this\ |we\ |one\ )?(?:cannot|can['’]t|can\ not)\ (?:be\ )?(?:determined?|tell|told|say|said)\b.*
    | (?:there\ is\ )?(?:not\ enough|insufficient)\ information\b.*
    | 以上.{{0,8}} | 都不[是对對]? | [两兩]者[都均皆].* | [无無]法(?:确定|確定|判断|判斷)
    | (?:ถูก|ผิด)(?:ทุกข้อ|ทั้ง.*) | ไม่มีข้อ(?:ใด|ถูก).* | ทั้งสอง.*
    | .{{0,20}}ខាងលើ.{{0,20}} | ទាំងពីរ.* | គ្មានចម្លើយ.*
    """,
    re.I | re.X,
)
_POINTS_UP = re.compile(r"\b(?:above|preceding|previous)\b|以上|ข้างต้น|ខាងលើ", re.I)
_LETTER = r"(?:\(?[A-H]\)?|\([a-h]\))"
_BY_LETTERS = re.compile(
    rf"(?i:(?:both|neither|either|only|all of|options?|answers?|ข้อ) )*"
    rf"{_LETTER}(?:(?:,? (?:and|or|nor|but not|&|และ|និង) |, | ?[和、] ?){_LETTER})+(?: [^\W\d]+){{0,3}}"
)


def staying_last(options: Sequence[str]) -> list[bool]:
    """For each option as it is written, whether it stays at the end of the list, in that order.

    All of them do if one means the others by their places, as "A and C" does.
    """
    texts = [" ".join(option.replace("*", "").split()).rstrip(".。!") for option in options]
    closing = [bool(_CLOSING.fullmatch(text)) for text in texts]
    for place, text in enumerate(texts):
        means_only_some = closing[place] and _POINTS_UP.search(text) and not all(closing[place:])
        if means_only_some or _BY_LETTERS.fullmatch(text):
            return [True] * len(texts)
    return closing

"""What the QR codes in the corners of an answer sheet hold."""

import base64
import hashlib
import re
from typing import NamedTuple

from quizprop.papers.key import Key

EXAM_ID_LENGTH, LAYOUT_ID_LENGTH = 6, 5
# Twenty capitals and digits fit the smallest QR symbol, whose modules are the largest.
_CODE = re.compile(
    rf"QP([A-Z2-7]{{{EXAM_ID_LENGTH}}})([A-Z2-7]{{{LAYOUT_ID_LENGTH}}})([0-9A-F]{{2}})([0-3])([0-9A-Z]+)"
)


class CornerCode(NamedTuple):
    """One corner of one page of a paper's sheet. `str` gives the text of its symbol."""

    exam: str
    paper: str
    page: int  # of the sheet, from 1
    layout: str
    corner: int  # 0 is the top left, and the others follow clockwise

    def __str__(self) -> str:
        return f"QP{self.exam}{self.layout}{self.page:02X}{self.corner}{self.paper}"

    @classmethod
    def parse(cls, text: str) -> "CornerCode | None":
        """Read the text of a symbol. Returns None if it is not one of ours."""
        if not (match := _CODE.fullmatch(text)):
            return None
        exam, layout, page, corner, paper = match.groups()
        return cls(exam, paper, int(page, 16), layout, int(corner))


def exam_id(key: Key) -> str:
    """Name a sitting by a hash, from which neither its seed nor its draws can be worked out."""
    return short_hash(f"answer sheet\n{key.sitting}\n{key.seed}".encode(), EXAM_ID_LENGTH)


def short_hash(data: bytes, length: int) -> str:
    """Hash data to this many capitals and digits."""
    return base64.b32encode(hashlib.sha256(data).digest()).decode()[:length]

"""An exam as Moodle's questions: a category for each pool, and in it a cloze or essay question for each variant.

`moodle.py` writes them as Moodle XML, and `moodle_backup.py` as a quiz to restore.
"""

import hashlib
import re
from functools import partial
from itertools import count
from typing import NamedTuple

from quizprop.papers.key import Key, encode_key
from quizprop.papers.settings import Settings
from quizprop.platforms import cloze
from quizprop.platforms.moodle_filters import unfiltered
from quizprop.platforms.page import Page, TextField, fill, front_page, laid_out, typing_rules
from quizprop.platforms.pools import Change, Share, Variant, pools_of, variants_by_question
from quizprop.render.pictures import ImageFile

PLACEHOLDER = re.compile(r"\{#(\d+)\}")  # where a blank stands in a question's text
ESSAY_OPTIONS = {"responseformat": "plain", "responserequired": 1, "responsefieldlines": 8, "attachments": 0}


class Text(NamedTuple):
    """A text field, with the pictures that it shows."""

    html: str = ""
    files: tuple[ImageFile, ...] = ()


class BankQuestion(NamedTuple):
    """A question in Moodle's question bank."""

    type: str  # "cloze", "essay" or "description"
    name: str
    text: Text  # with {#1} for the first blank, and so on
    solution: Text = Text()
    blanks: tuple[cloze.Blank, ...] = ()


class Category(NamedTuple):
    """The questions of which a student gets one."""

    title: str
    label: str  # the number that the student sees; empty for the instructions
    points: float
    questions: list[BankQuestion]


class QuestionBank(NamedTuple):
    """All of an exam's categories, in the order of the quiz."""

    title: str
    edition: str  # a hash of the key
    categories: list[Category]
    changes: list[Change]  # the parts that are asked otherwise than on paper


def question_bank(key: Key, share: Share = map) -> QuestionBank:
    """Make Moodle's questions for a key."""
    categories = _instructions(key.settings)
    changes: list[Change] = []
    for made, changed in share(partial(_categories, key.settings.short_credit), variants_by_question(key)):
        categories += made
        changes += changed
    edition = hashlib.sha256(encode_key(key)).hexdigest()
    name = re.sub(r"\s+", " ", key.settings.title[:200]).strip("/ ")
    # Importing only ever adds, so a changed exam needs categories of its own.
    return QuestionBank(f"{name} ({edition[:4]})", edition, categories, changes)


def _instructions(settings: Settings) -> list[Category]:
    """The instructions and appendix as a question that asks nothing, which students can turn to during the attempt."""
    field = TextField(settings.figures, _link)
    if not (html := front_page(settings, field)):
        return []
    description = BankQuestion("description", "Instructions", _text(unfiltered(html), field))
    return [Category("Instructions", "", 0, [description])]


def _categories(short_credit: float, variants: list[Variant]) -> tuple[list[Category], list[Change]]:
    """Make the pools of one question."""
    pools = list(pools_of(variants, cloze.adapt))
    categories = [
        Category(pool.title, pool.label, pool.points, [_question(one, short_credit) for one in pool.variants])
        for pool in pools
    ]
    return categories, [change for pool in pools for change in pool.changes()]


def _question(variant: Variant, short_credit: float) -> BankQuestion:
    question, forms = variant.question, variant.forms
    asking, solving = Page(question, _link), Page(question, _link)
    html = cloze.outside_blanks(asking.asking(variant, typing_rules(variant)))
    solution = _text(unfiltered(fill(solving.solution(variant), question, {})), solving)
    if variant.is_essay:
        return BankQuestion(
            "essay", variant.name, _text(unfiltered(fill(html, question, {})), asking), solution
        )
    blanks = [blank for own in cloze.blanks(forms, short_credit) for blank in own]
    indexes = count()
    inputs = {
        form.part.letter: laid_out(
            form, [cloze.sized(field, f"{{#{next(indexes)}}}") for field in form.fields]
        )
        for form in forms
    }
    # Moodle numbers blanks as they stand on the page, and takes them out first, so no nolink span may enclose one.
    pieces = PLACEHOLDER.split(fill(html, question, inputs))
    in_order = tuple(blanks[int(index)] for index in pieces[1::2])
    pieces[1::2] = (f"{{#{number}}}" for number in range(1, len(in_order) + 1))
    pieces[::2] = map(unfiltered, pieces[::2])
    return BankQuestion("cloze", variant.name, _text("".join(pieces), asking), solution, in_order)


def _link(file: ImageFile) -> str:
    return f"@@PLUGINFILE@@/{file.name}"


def _text(html: str, field: TextField) -> Text:
    return Text(html, tuple(field.files.values()))

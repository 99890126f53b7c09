"""Moodle XML: a category for each pool, and in it a cloze or essay question for each variant."""

import base64
import hashlib
import io
import re
from functools import partial
from html import escape

from quizprop.papers.key import Key, encode_key
from quizprop.papers.settings import Settings
from quizprop.platforms import cloze
from quizprop.platforms.moodle_filters import unfiltered
from quizprop.platforms.page import Page, TextField, fill, front_page, laid_out, typing_rules
from quizprop.platforms.pools import Change, Share, Variant, pools_of, variants_by_question
from quizprop.platforms.xml_text import DECLARATION, legal
from quizprop.render.pictures import ImageFile


def moodle_xml(key: Key, share: Share = map) -> tuple[bytes, list[Change]]:
    """Make the file for a key, and list the parts that it asks otherwise than the paper."""
    # Importing only ever adds, so a changed exam needs categories of its own.
    edition = hashlib.sha256(encode_key(key)).hexdigest()[:4]
    title = re.sub(r"\s+", " ", key.settings.title[:200]).strip("/ ").replace("/", "//")
    file = io.BytesIO()
    changes: list[Change] = []
    file.write(f"{DECLARATION}<quiz>\n".encode())
    parent = f"$course$/top/{title} ({edition})"
    file.write(legal(_description(parent, key.settings)))
    work = partial(_categories, parent, key.settings.short_credit)
    for xml, changed in share(work, variants_by_question(key)):
        file.write(xml)
        changes += changed
    file.write(b"</quiz>\n")
    return file.getvalue(), changes


def _category(path: str) -> str:
    return f'<question type="category"><category><text>{escape(path, quote=False)}</text></category></question>\n'


def _description(parent: str, settings: Settings) -> str:
    """Write the instructions and appendix as a question that asks nothing, since the file holds no quiz."""
    field = TextField(settings.figures, _link)
    if not (html := front_page(settings, field)):
        return ""
    return (
        f'{_category(f"{parent}/Instructions")}<question type="description"><name><text>Instructions</text></name>'
        f"{_field('questiontext', unfiltered(html), field)}</question>\n"
    )


def _categories(parent: str, short_credit: float, variants: list[Variant]) -> tuple[bytes, list[Change]]:
    """Write the pools of one question."""
    entries: list[str] = []
    changes: list[Change] = []
    for pool in pools_of(variants, cloze.adapt):
        changes += pool.changes()
        entries.append(_category(f"{parent}/{pool.title}"))
        entries += (_question(variant, short_credit) for variant in pool.variants)
    return b"".join(map(legal, entries)), changes


def _question(variant: Variant, short_credit: float) -> str:
    question, forms = variant.question, variant.forms
    asking, solving = Page(question, _link), Page(question, _link)
    text = cloze.outside_blanks(asking.asking(variant, typing_rules(variant)))
    solution = unfiltered(fill(solving.solution(variant), question, {}))
    if variant.is_essay:
        question_type, inputs = "essay", {}
        settings = (
            f"<defaultgrade>{forms[0].part.points}</defaultgrade><responseformat>plain</responseformat>"
            "<responserequired>1</responserequired><responsefieldlines>8</responsefieldlines>"
            f"<attachments>0</attachments>{_field('graderinfo', solution, solving)}"
        )
    else:
        question_type, settings = "cloze", ""
        blanks = zip(forms, cloze.blanks(forms, short_credit), strict=True)
        inputs = {form.part.letter: laid_out(form, own) for form, own in blanks}
    text = cloze.unfiltered_around_blanks(fill(text, question, inputs))
    return (
        f'<question type="{question_type}"><name><text>{variant.name}</text></name>'
        f"<idnumber>{variant.name}</idnumber>\n"
        f"{_field('questiontext', text, asking)}\n"
        f"{_field('generalfeedback', solution, solving)}{settings}</question>\n"
    )


def _link(file: ImageFile) -> str:
    return f"@@PLUGINFILE@@/{file.name}"


def _field(name: str, html: str, field: TextField) -> str:
    """Write a text field with its figures. It is in CDATA, because Moodle loses the space between two escaped tags."""
    files = "".join(
        f'<file name="{file.name}" path="/" encoding="base64">{base64.b64encode(file.data).decode()}</file>'
        for file in field.files.values()
    )
    text = html.replace("]]>", "]]]]><![CDATA[>")
    return f'<{name} format="html"><text><![CDATA[{text}]]></text>{files}</{name}>'

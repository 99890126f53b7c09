"""Moodle XML: the file that imports questions into a question bank."""

import base64
from collections.abc import Iterator
from html import escape

from quizprop.platforms.moodle_bank import ESSAY_OPTIONS, PLACEHOLDER, BankQuestion, QuestionBank, Text
from quizprop.platforms.xml_text import DECLARATION, legal


def moodle_xml(bank: QuestionBank) -> bytes:
    """Write a bank's categories and questions."""
    return b"".join(map(legal, [f"{DECLARATION}<quiz>\n", *_entries(bank), "</quiz>\n"]))


def _entries(bank: QuestionBank) -> Iterator[str]:
    for category in bank.categories:
        path = escape(f"$course$/top/{bank.title.replace('/', '//')}/{category.title}", quote=False)
        yield f'<question type="category"><category><text>{path}</text></category></question>\n'
        yield from (_question(question, category.points) for question in category.questions)


def _question(question: BankQuestion, points: float) -> str:
    html = question.text.html
    fields = [_field("generalfeedback", question.solution)]
    if question.type == "cloze":
        html = PLACEHOLDER.sub(lambda number: question.blanks[int(number[1]) - 1].source, html)
    elif question.type == "essay":
        options = {"defaultgrade": points, **ESSAY_OPTIONS}
        fields += (f"<{name}>{value}</{name}>" for name, value in options.items())
        fields.append(_field("graderinfo", question.solution))
    return (
        f'<question type="{question.type}"><name><text>{question.name}</text></name>'
        f"<idnumber>{question.name}</idnumber>\n"
        f"{_field('questiontext', question.text._replace(html=html))}\n{''.join(fields)}</question>\n"
    )


def _field(name: str, text: Text) -> str:
    """Write a text field with its figures. It is in CDATA, because Moodle loses the space between two escaped tags."""
    files = "".join(
        f'<file name="{file.name}" path="/" encoding="base64">{base64.b64encode(file.data).decode()}</file>'
        for file in text.files
    )
    html = text.html.replace("]]>", "]]]]><![CDATA[>")
    return f'<{name} format="html"><text><![CDATA[{html}]]></text>{files}</{name}>'

"""The XML of a Moodle backup, which lists rows of Moodle's tables."""

from collections.abc import Mapping
from html import escape
from typing import Any

from quizprop.platforms.xml_text import DECLARATION, legal

# Each field is an element: a record nests, a list repeats it, and None is SQL's null. `@name` is an attribute.
Record = Mapping[str, Any]

# Ids only tie a backup's records together: restoring gives each a new one.
SYSTEM_CONTEXT, COURSE_CONTEXT, QUIZ_CONTEXT = 1, 2, 3
HTML = 1  # the format of a text field


def document(root: str, record: Record) -> list[bytes]:
    """Write a whole XML file."""
    return [legal(DECLARATION + element(root, record))]


class Written(str):
    """Content that is XML already."""


def element(name: str, value: Record | list[Record]) -> str:
    """Write a record, or several of one kind."""
    if isinstance(value, list):
        return "".join([element(name, one) for one in value])
    opening, fields = name, []
    for field, one in value.items():
        if field[0] == "@":
            opening += f' {field[1:]}="{one}"'
        elif type(one) in (dict, list):
            fields.append(element(field, one))
        else:
            content = escape(one, quote=False) if type(one) is str else "$@NULL@$" if one is None else one
            fields.append(f"<{field}>{content}</{field}>")
    return f"<{opening}>{''.join(fields)}</{name}>\n"

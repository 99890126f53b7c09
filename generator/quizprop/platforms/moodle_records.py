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


def element(name: str, value: Any) -> str:
    """Write one field of a record."""
    if value is None:
        return f"<{name}>$@NULL@$</{name}>"
    if isinstance(value, list):
        return "".join(element(name, one) for one in value)
    if not isinstance(value, dict):
        return f"<{name}>{escape(str(value), quote=False)}</{name}>"
    attributes = "".join(f' {field[1:]}="{one}"' for field, one in value.items() if field[0] == "@")
    fields = "".join(element(field, one) for field, one in value.items() if field[0] != "@")
    return f"<{name}{attributes}>{fields}</{name}>\n"

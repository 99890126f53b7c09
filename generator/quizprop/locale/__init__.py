"""The message catalogue: every fixed sentence that a student reads goes through it whole.

`gettext` and `ngettext` give a sentence in the current language. `message` and `nmessage` give it in English,
for `translated` to put into the reader's language later: a mark is made once, and then read by both a
teacher and a student.

The first arguments must be literals, so that they can be extracted. `{name}` in them stands for a keyword
argument, and a brace that is to be printed is written twice.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import reduce
from gettext import NullTranslations

ENGLISH = NullTranslations()
_catalogue = ContextVar("catalogue", default=ENGLISH)


@contextmanager
def using(catalogue: NullTranslations) -> Iterator[None]:
    """Make this catalogue's language the current one, in this thread, while the block runs."""
    token = _catalogue.set(catalogue)
    try:
        yield
    finally:
        _catalogue.reset(token)


def current() -> NullTranslations:
    """The catalogue in use, to hand to another process or thread."""
    return _catalogue.get()


def gettext(text: str, /, **values: object) -> str:
    """Translate a sentence and fill in its values."""
    return _filled(_catalogue.get().gettext(text), values)


def ngettext(singular: str, plural: str, count: float, /, **values: object) -> str:
    """Translate a sentence in the form that `count` needs. `{count}` prints it, unless `values` has its own."""
    # Plural rules know only whole numbers, and a fraction reads as several: 1.5 points.
    form = _catalogue.get().ngettext(singular, plural, int(count) if count % 1 == 0 else 2)
    return _filled(form, {"count": count} | values)


class Message(str):
    """An English sentence that remembers what it was made from. Any change to it gives a plain `str`."""

    forms: tuple[str, ...]  # the sentence, or its singular and plural
    number: float  # which chooses between those two
    values: dict[str, object]


def message(text: str, /, **values: object) -> Message:
    """A sentence to translate later. Its values may be messages too."""
    return _remembering(text.format_map(values), (text,), 1, values)


def nmessage(singular: str, plural: str, count: float, /, **values: object) -> Message:
    """A sentence with a plural form, to translate later."""
    english = (singular if count == 1 else plural).format_map({"count": count} | values)
    return _remembering(english, (singular, plural), count, values)


def sentences(*texts: str) -> str:
    """Join whole sentences, leaving out empty ones. Messages among them can still be translated."""

    def join(first: str, second: str) -> str:
        # Translators: two whole sentences, one after the other.
        return message("{first} {second}", first=first, second=second)

    return reduce(join, [text for text in texts if text] or [""])


def translated(text: str) -> str:
    """A message in the current language. Other text, such as a teacher's own words, stays as it is."""
    if not isinstance(text, Message):
        return text
    if len(text.forms) == 1:
        return gettext(text.forms[0], **text.values)
    return ngettext(text.forms[0], text.forms[1], text.number, **text.values)


def _filled(pattern: str, values: dict[str, object]) -> str:
    return pattern.format_map(
        {name: translated(value) if isinstance(value, Message) else value for name, value in values.items()}
    )


def _remembering(english: str, forms: tuple[str, ...], number: float, values: dict[str, object]) -> Message:
    made = Message(english)
    made.forms, made.number, made.values = forms, number, values
    return made

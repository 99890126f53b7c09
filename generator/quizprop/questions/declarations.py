"""What a template's Python declares about a part, before it meets the Markdown."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from quizprop.answers import AnyAnswer


class DeclarationError(ValueError):
    """A fault in what a template declares. `name` is the part, mistake or given to blame, if there is one."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


class Redraw(Exception):
    """These numbers make a poor question. `name` is as for a DeclarationError."""

    def __init__(self, reason: str, name: str = "") -> None:
        super().__init__(reason)
        self.name = name


class UnsuitableModel(Exception):
    """The teacher's model is not one that a template can ask about. The message says what it would need."""


class MistakeDraft(Struct):
    """A declared mistake, without its explanation."""

    id: str
    rule: AnyAnswer  # the part's rule with the mistake as its key
    formula: str = ""


class PartDraft(Struct):
    """A part with its rule, but not yet its words from the Markdown."""

    name: str
    weight: float
    rule: AnyAnswer
    mistakes: list[MistakeDraft] = []
    formula: str = ""
    prompt: str | None = None  # None if the Markdown has to give one
    other_formula: str = ""
    source: str = ""
    option_ids: list[Any] = []


class ChoiceDraft(Struct):
    """A choice or order part. Its options may stand in the Markdown, so its rule is made later."""

    name: str
    weight: float
    kind: str  # "one", "many" or "order"
    right: Sequence[Any]  # option ids
    options: Mapping[Any, str] | None = None
    shuffle: bool = True
    mistakes: dict[str, list[Any]] = {}
    follows: Mapping[Any, str] = {}  # by option id, when earlier answers lead to it
    is_followed: bool = False  # a later formula uses it

"""What responses tell about students that the roster does not: who else there is, and what else they go by."""

from collections import defaultdict

from quizprop.course.identity import name_key
from quizprop.tables.table import folded


class Newcomers:
    """A row that has both an id and an address links them, so a row with the address alone finds the id."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}
        self._numbered: dict[str, set[str]] = defaultdict(set)  # ids, by what is left without zeros
        self._by_contact: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._contacts: dict[str, str] = {}

    def remember(self, student: str) -> None:
        """Take this as the way that the student is written."""
        self._spellings[folded(student)] = student
        if student.isdigit():
            self._numbered[student.lstrip("0")].add(student)

    def link(self, student: str, contact: str, name: str) -> None:
        """Note that one row gave all three."""
        if student and contact and folded(contact) != folded(student):
            self._by_contact[folded(contact)].add(student)
            self._contacts[student] = contact
        if student and name and (key := name_key(name)) != name_key(student):
            self._by_name[key].add(student)

    def spelling(self, text: str) -> str:
        """The student as first written. A spreadsheet makes 9001 of 009001, but 01 and 001 are two."""
        if known := self._spellings.get(folded(text)):
            return known
        bare = text.lstrip("0")
        return _only({id for id in self._numbered.get(bare, ()) if bare in (id, text)}) or text

    def student(self, text: str) -> str:
        """The surest way in which the student is known: an id before a contact, and that before a name."""
        named = self._by_name.get(name_key(text), ()) if self._by_name else ()
        return _only(set(map(self._owner, named))) or self._owner(text)

    def contact(self, student: str) -> str:
        """The address or login that responses gave for this student and for no other."""
        contact = self._contacts.get(student, "")
        return contact if contact and self._owner(contact) == student else ""

    def _owner(self, text: str) -> str:
        return _only(set(map(self.spelling, self._by_contact.get(folded(text), ())))) or self.spelling(text)


def _only(students: set[str]) -> str:
    return next(iter(students)) if len(students) == 1 else ""

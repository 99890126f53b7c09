"""Which row of a grading worksheet is which student. Where anything speaks against a match, there is none."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from quizprop.course.identity import id_key, is_another_name, name_key
from quizprop.course.roster import Student
from quizprop.platforms.packing.worksheet import WorksheetRow


class Matches:
    """`students` are all who are known, leavers too, since their namesakes must not be taken for them."""

    def __init__(self, participants: Sequence[WorksheetRow], students: Sequence[Student]) -> None:
        self.rows: dict[str, WorksheetRow] = {}  # by student id
        self.doubts: dict[str, str] = {}  # by student id: why a row that may be theirs is not taken
        self.by_name_alone: set[str] = set()
        self.strangers: list[WorksheetRow] = []
        self._students = {student.id: student for student in students}
        self._by_sign: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for student in students:
            for sign in _signs(student.id, *(student.aliases.get(role, "") for role in ("email", "login"))):
                self._by_sign[sign].add(student.id)
            if student.name:
                self._by_name[name_key(student.name)].add(student.id)
        self._rows_called = Counter(name_key(row.name) for row in participants)

        claims: dict[str, list[WorksheetRow]] = defaultdict(list)
        signed = [(row, self._signed(row)) for row in participants]
        surely_listed = {id for _, ids in signed if len(ids) == 1 for id in ids}
        for row, ids in signed:
            candidates = ids or self._by_name.get(name_key(row.name), set()) - surely_listed
            if not candidates:
                self.strangers.append(row)
            elif doubt := self._doubt_of_signs(row, ids) if ids else self._doubt_of_name(row):
                self.doubts |= dict.fromkeys(candidates, doubt)
            else:
                claims[min(candidates)].append(row)
                self.by_name_alone |= candidates - ids
        for id, rows in claims.items():
            if len(rows) > 1:
                self.doubts[id] = "several rows of the worksheet have their id or address"
            elif id not in self.doubts:
                self.rows[id] = rows[0]

    def _signed(self, row: WorksheetRow) -> set[str]:
        """The students whom the row's id, address and login point to. One that several share points to nobody."""
        owners = (self._by_sign.get(sign, set()) for sign in _signs(row.id, row.email, row.login))
        return {id for ids in owners if len(ids) == 1 for id in ids}

    def _doubt_of_signs(self, row: WorksheetRow, ids: set[str]) -> str:
        if len(ids) > 1:
            return "one row of the worksheet has their id or address, and another student's too"
        student = self._students[min(ids)]
        called = self._by_name.get(name_key(row.name), set())
        if student.name and student.id not in called and (called or is_another_name(row.name, student.name)):
            return "the worksheet has their id or address beside another name"
        return ""

    def _doubt_of_name(self, row: WorksheetRow) -> str:
        called = self._by_name[name_key(row.name)]
        if len(called) > 1 or self._rows_called[name_key(row.name)] > 1:
            return "they have a namesake, and no id or address in the worksheet tells the two apart"
        student = self._students[min(called)]
        id = student.id if student.id not in (student.name, *student.aliases.values()) else ""
        own = (id, student.aliases.get("email", ""), student.aliases.get("login", ""))
        pairs = zip(own, (row.id, row.email, row.login), strict=True)
        if any(ours and theirs and id_key(ours) != id_key(theirs) for ours, theirs in pairs):
            return "the worksheet has their name, but with another id or address than the roster's"
        return ""


def _signs(*texts: str) -> set[str]:
    return {id_key(text) for text in texts if text}

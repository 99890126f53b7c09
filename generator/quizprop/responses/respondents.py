"""Which columns of a table of responses say whose each row is, found by matching the roster."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from quizprop.course.identity import id_key, name_key
from quizprop.errors import QuizpropError
from quizprop.papers.key import Key
from quizprop.tables.columns import Columns
from quizprop.tables.people import NAME_ROLES, person_id, person_name
from quizprop.tables.table import Row

_PERSONAL = ("id", "email", "login", "name")
Roles = dict[str, int]


def find_respondents(columns: Columns, key: Key, others: Sequence[int], leading: Iterable[int]) -> None:
    """Give roles to those of the `others` that hold the key's people or codes.

    With no roster to match, the `leading` ones, which stand before the answers, are judged by their look.
    """
    known, roles = _Known(columns, key), columns.roles
    for role in ("paper", *_PERSONAL):
        own = {r: x for r, x in roles.items() if r == role or (role == "name" and r in NAME_ROLES)}
        if {role, *own} & columns.named.keys() or not (free := columns.free(others)):
            continue
        is_sound = own and any(known.owners(role, own)) and not (role == "id" and _may_be_counter(columns))
        if not is_sound and (found := known.best(role, free, own)):
            for outdone in own:
                del roles[outdone]
            roles |= found
    _drop_counter(columns, known)
    if not any(paper.student for paper in key.papers):
        _find_by_look(columns, [x for x in leading if x in others])


class _Known:
    """The key's papers and people, by all that a row may know them by."""

    def __init__(self, columns: Columns, key: Key) -> None:
        self._columns, self._papers = columns, key.papers

    @cached_property
    def _owners(self) -> dict[str, dict[str, str]]:
        named = [paper for paper in self._papers if paper.student]
        return {
            "paper": {id_key(paper.id): paper.student or paper.id for paper in self._papers},
            "id": {
                id_key(p.student): p.student for p in named if p.student not in (p.name, *p.aliases.values())
            },
            "email": {id_key(p.aliases["email"]): p.student for p in named if "email" in p.aliases},
            "login": {id_key(p.aliases["login"]): p.student for p in named if "login" in p.aliases},
            "name": {name_key(paper.name): paper.student for paper in named if paper.name},
        }

    def owners(self, role: str, roles: Roles) -> list[str]:
        """Whose each row is by these columns, or an empty text."""
        return [self._owners[role].get(_key(role, row, roles), "") for row in self._columns.rows]

    def best(self, role: str, free: list[int], own: Roles) -> Roles | None:
        """The column, or the two halves of a name, by which most rows are known."""
        choices = [{role: x} for x in free if not self._columns.counts_rows(x)]
        if role == "name":
            beside = sorted([*free, *own.values()])
            choices += [{"first": x, "last": y} for x, y in pairwise(beside) if y == x + 1]
        matches = [
            (choice, owners) for choice in choices if self._fit(role, owners := self.owners(role, choice))
        ]
        if not matches:
            return None
        choice, owners = max(matches, key=lambda match: sum(map(bool, match[1])))
        if rivals := [other for other, theirs in matches if _contradict(owners, theirs)]:
            titles = " and ".join(self._columns.title(min(each.values())) for each in (choice, rivals[0]))
            raise QuizpropError(
                f"In {self._columns.table.name}, both {titles} hold the class's {role}s.",
                f"Say which is the student's own with --column {role}=HEADING.",
            )
        return choice

    def _fit(self, role: str, owners: list[str]) -> bool:
        """Whether most rows are known, and not as other people than the columns in use make them."""
        roles = self._columns.roles
        if not owners or 2 * sum(map(bool, owners)) < len(owners):
            return False
        if role == "paper":  # anybody may sit any paper
            return True
        trusted = _PERSONAL[1:] if _may_be_counter(self._columns) else _PERSONAL
        return not any(_contradict(owners, self.owners(other, roles)) for other in trusted)


def _key(role: str, row: Row, roles: Roles) -> str:
    if role == "name":
        return name_key(person_name(row, roles))
    return id_key(person_id(row, roles) if role == "id" else row.cell(roles.get(role)))


def _contradict(owners: list[str], others: list[str]) -> bool:
    both = [one == other for one, other in zip(owners, others, strict=True) if one and other]
    return 2 * sum(both) < len(both)


def _may_be_counter(columns: Columns) -> bool:
    id = columns.roles.get("id")
    return id is not None and "id" not in columns.named and columns.is_bare_id(id) and columns.counts_rows(id)


def _drop_counter(columns: Columns, known: _Known) -> None:
    """An `ID` of small numbers only counts the rows, if other columns know the students and it does not."""
    if not _may_be_counter(columns):
        return
    by_id, by_email, *others = (known.owners(role, columns.roles) for role in _PERSONAL)
    is_unknown = not any(by_id) and any(map(any, (by_email, *others)))
    # The roster's ids may be small numbers too. A form's run upwards, whoever answered.
    numbers = [
        int(text) for text in columns.values(columns.roles["id"]) if text.isdecimal() and len(text) < 9
    ]
    if is_unknown or (numbers == sorted(numbers) and _contradict(by_id, by_email)):
        columns.ignored.add(columns.roles.pop("id"))


def _find_by_look(columns: Columns, leading: list[int]) -> None:
    roles = columns.roles
    columns.find_email(leading)
    if not roles.keys() & {"id", "email", "login"} and len(ids := columns.like_ids(leading)) == 1:
        roles["id"] = ids[0]
    if not roles.keys() & set(NAME_ROLES) and len(names := columns.like_names(leading)) == 1:
        roles["name"] = names[0]

"""What was read from a table, for the teacher to check at a glance."""

from dataclasses import dataclass, field

from quizprop.errors import one_line, some

_FIRST_PEOPLE = 3


@dataclass
class TableSummary:
    source: str = ""
    encoding: str = ""  # only where it had to be guessed
    columns: dict[str, str] = field(default_factory=dict)  # for each role, the column that was used
    parts: list[str] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # rows and columns that could not be understood
    hidden: bool = False

    def add_person(self, *names: str) -> None:
        """Count a person, who is known by all of these."""
        self.people.append(" ".join(dict.fromkeys(filter(None, names))) or "no name")

    def leave_out(self, number: int, cells: list[str]) -> None:
        self.left_out.append(f"row {number} ({_short(', '.join(filter(None, cells)))})")

    def __str__(self) -> str:
        if not self.columns and not self.parts:
            lines = [f"Left out {self.source}, which {'is hidden' if self.hidden else 'lists nobody'}."]
        else:
            lines = self._lines()
        return "\n".join(map(one_line, lines))

    def _lines(self) -> list[str]:
        count = "1 student" if len(self.people) == 1 else f"{len(self.people):,} students"
        used = [f"{role} = {_short(column)}" for role, column in self.columns.items()]
        if self.parts:
            used.append(f"parts {some(self.parts)}")
        lines = [f"Read {count} from {self.source}.", f"  Columns: {'; '.join(used)}"]
        if self.people:
            lines.append(f"  First: {'; '.join(map(_short, self.people[:_FIRST_PEOPLE]))}")
        lines.append(f"  Rows left out: {some(self.left_out, separator='; ') or 'none'}")
        if self.encoding:
            lines.append(
                f"  Its encoding was guessed as {self.encoding}. If letters are wrong, save it as XLSX."
            )
        return lines


def _short(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59]}…"

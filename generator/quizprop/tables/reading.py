"""What was read from a table, for the teacher to check at a glance."""

import re
from dataclasses import dataclass, field

_FIRST = 3
_MOST_LEFT_OUT = 10


@dataclass
class Reading:
    source: str = ""
    encoding: str = ""  # only where it had to be guessed
    noun: str = "student"
    columns: dict[str, str] = field(default_factory=dict)  # for each role, the column that was used
    parts: list[str] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def leave_out(self, number: int, cells: list[str]) -> None:
        self.left_out.append(f"row {number} ({_short(', '.join(filter(None, cells)))})")

    def __str__(self) -> str:
        count = len(self.people)
        first = "; ".join([*map(_short, self.people[:_FIRST]), *["…"] * (count > _FIRST)])
        lines = [
            f"Read {count:,} {self.noun}{'s' * (count != 1)} from {self.source}{': ' * bool(first)}{first}"
        ]
        used = [f"{role} = {_short(column)}" for role, column in self.columns.items()]
        if len(self.parts) > 2 * _FIRST:
            used.append(f"{len(self.parts)} parts, from {self.parts[0]} to {self.parts[-1]}")
        elif self.parts:
            used.append(f"parts {', '.join(self.parts)}")
        if used:
            lines.append(f"  Columns: {'; '.join(used)}")
        if self.left_out:
            more = len(self.left_out) - _MOST_LEFT_OUT
            listed = "; ".join(self.left_out[:_MOST_LEFT_OUT])
            lines.append(f"  Left out: {listed}" + f"; and {more:,} more" * (more > 0))
        if self.encoding:
            lines.append(
                f"  Its encoding was guessed as {self.encoding}. If letters are wrong, save it as XLSX."
            )
        # A file's text must not steer the terminal.
        return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", line) for line in lines)


def _short(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59]}…"

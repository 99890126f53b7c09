"""The ids under which the bank's mistakes appear in older keys, and in a course's older copy of a template."""

import tomllib
from functools import cache
from pathlib import Path

# It stands here and not in the bank, since grading reads it and must work without any template.
FORMER_IDS = Path(__file__).with_suffix(".toml")


def known_ids(template: str, id: str) -> tuple[str, ...]:
    """The ids of one mistake of a template: today's, and then the one that older keys and copies have, if any."""
    return _renamed().get((template, id), (id,))


@cache
def _renamed() -> dict[tuple[str, str], tuple[str, str]]:
    tables = tomllib.loads(FORMER_IDS.read_text(encoding="utf-8"))
    return {
        (template, id): pair for template, table in tables.items() for pair in table.items() for id in pair
    }

"""The ids under which the bank's mistakes appear in older keys, and in a course's older copy of a template."""

import tomllib
from functools import cache

from quizprop.course.settings_file import read_text
from quizprop.questions.bank import BUNDLED


def known_ids(template: str, id: str) -> tuple[str, ...]:
    """The ids of one mistake of a template: today's, and then the one that older keys and copies have, if any."""
    return _renamed().get((template, id), (id,))


@cache
def _renamed() -> dict[tuple[str, str], tuple[str, str]]:
    tables = tomllib.loads(read_text(BUNDLED / "former_ids.toml"))
    return {
        (template, id): pair for template, table in tables.items() for pair in table.items() for id in pair
    }

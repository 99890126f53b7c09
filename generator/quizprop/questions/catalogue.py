"""The catalogue of mistakes: the ids that templates share, each with one short name."""

from functools import lru_cache
from pathlib import Path

from quizprop.errors import QuizpropError
from quizprop.questions.bank import Catalogues
from quizprop.questions.outline import ProseError, split_list, split_name, split_sections, text_of


@lru_cache(maxsize=8)
def mistake_names(catalogues: Catalogues) -> dict[str, str]:
    """The short name of each catalogued mistake, by id. A later catalogue extends the earlier ones."""
    return {id: name for path, text in catalogues for id, name in _names_in(path, text).items()}


def _names_in(path: Path, text: str) -> dict[str, str]:
    """Read the `- id: name` items of one catalogue, under any headings."""
    names: dict[str, str] = {}
    try:
        for section in split_sections(text):
            for id, name in map(split_name, split_list(text_of(section))[1]):
                if id in names:
                    raise ProseError(f"{id!r} is listed twice", f"- {id}:")
                names[id] = " ".join(name.split())
    except ProseError as error:
        raise QuizpropError(f"{path}, line {error.line_in(text)}: {error}") from None
    return names

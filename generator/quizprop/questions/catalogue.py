"""The catalogue of mistakes: the ids that templates share, each with one short name."""

from pathlib import Path

from quizprop.course.settings_file import read_text
from quizprop.errors import QuizpropError
from quizprop.questions.outline import ProseError, split_list, split_name, split_sections, text_of


def read_catalogue(templates: Path) -> dict[str, str]:
    """Read the names, by id, in this folder's `mistakes.md`. It lists `- id: name` items, under any headings."""
    path = templates / "mistakes.md"
    text = read_text(path) if path.exists() else ""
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

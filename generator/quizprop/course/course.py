"""A course folder: its settings, its people, and the assessments that are saved in it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from quizprop.course.assessment import Assessment
from quizprop.course.folders import KEY_FILE, KEYS, Folders
from quizprop.course.settings_file import parse_toml, place, read_text
from quizprop.errors import QuizpropError, did_you_mean

if TYPE_CHECKING:
    from quizprop.course.roster import Roster

Header = Annotated[str, Meta(max_length=500)]  # plain text above a paper's title


class Group(Struct, frozen=True, forbid_unknown_fields=True):
    """Assessments that together make up one share of the term's total."""

    name: Annotated[str, Meta(min_length=1, max_length=80)]
    of: Annotated[list[str], Meta(min_length=1, max_length=200)]
    weight: Annotated[float, Meta(ge=0, le=1_000_000)]
    drop_lowest: Annotated[int, Meta(ge=0)] = 0


class CourseSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """What `course.toml` may say."""

    taught: list[str] = []  # topics and templates; none means all
    framework: str = ""  # "keras" or "pytorch"
    roster: str = ""  # the class list, from the course folder
    roster_columns: dict[str, str] = {}  # headings by role, as `--column` gives them
    renamed: list[str] = []  # as `--renamed` takes them, for every assessment
    logo: str = ""  # a picture for the head of every paper
    header: Header = ""
    topics: dict[str, Annotated[str, Meta(min_length=1, max_length=80)]] = {}  # the name to show for each
    reading: dict[str, Annotated[str, Meta(max_length=500)]] = {}  # what to read, by topic or template
    gradebook: list[Group] = []


class Course:
    """Any folder is a course, with or without a `course.toml`. Nothing is read until it is needed."""

    def __init__(self, root: Path | str = Path()) -> None:
        self.root = Path(root)
        self.settings_file = self.root / "course.toml"
        self.templates = self.root / "templates"

    @cached_property
    def settings(self) -> CourseSettings:
        return parse_toml(self._settings_text, CourseSettings, self.settings_file)

    @contextmanager
    def using_setting(self, key: str, table: str = "", entry: int = 0) -> Iterator[None]:
        """Put the setting's file and line before any error that the block raises. It may be in an array of tables."""
        try:
            yield
        except QuizpropError as error:
            where = place(self.settings_file, self._settings_text, table, entry, key)
            raise QuizpropError(f"{where}: {error.message}", error.hint) from None

    def roster(self, file: Path | str | None = None, columns: Mapping[str, str] | None = None) -> "Roster":
        """Read the class list in this file, or else the one that the settings name."""
        from quizprop.course.roster import read_roster  # the table readers are slow to import

        if file is None:
            file, columns = (
                self.root / self.settings.roster,
                {**self.settings.roster_columns, **(columns or {})},
            )
            with self.using_setting("roster"):
                if not file.is_file():
                    raise QuizpropError(f"There is no file {file}.")
        return read_roster(Path(file), columns)

    def folders(self, name: str) -> Folders:
        """Where the quiz, exam or make-up of this name is, or would be."""
        return Folders(name, self.root)

    def sittings(self) -> list[Folders]:
        """Every quiz, exam and make-up that has a key, in the order of their names."""
        keys = sorted((self.root / KEYS).glob(f"*/{KEY_FILE}"))
        return [Folders(key.parent.name, self.root) for key in keys if Folders.is_name(key.parent.name)]

    def keyless(self) -> list[Folders]:
        """The sittings that have answers on record, but have lost their key."""
        names = sorted(path.name for path in (self.root / KEYS).glob("*") if Folders.is_name(path.name))
        return [one for one in map(self.folders, names) if one.has_logs and not one.key_file.exists()]

    def sitting(self, name: str) -> Folders:
        """The quiz, exam or make-up of this name. It is an error if it has no key."""
        folders = self.folders(name)
        if not folders.key_file.exists():
            near = did_you_mean(name, (sitting.name for sitting in self.sittings()))
            raise QuizpropError(
                f"There is no quiz or exam named {name!r}: {folders.key_file} does not exist.",
                near or "Run this in the folder where the papers were made.",
            )
        return folders

    def assessment(self, name: str) -> Assessment:
        """The quiz or exam of this name, with its make-ups. It need not have been made yet."""
        return Assessment(self.folders(name), self.sittings())

    def assessment_of(self, sitting: Folders) -> Assessment:
        """The exam that a make-up belongs to. Any other sitting is an assessment of its own."""
        saved = self.sittings()
        seed = sitting.seed() if sitting.is_make_up else ""
        exams = (one for one in saved if seed and one.is_original and one.seed() == seed)
        return Assessment(next(exams, sitting), saved)

    @cached_property
    def _settings_text(self) -> str:
        return read_text(self.settings_file) if self.settings_file.exists() else ""

"""Telling that a grading worksheet is another assignment's. Nothing in it says whose it is."""

import re
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec

from quizprop.course.course import Course
from quizprop.course.folders import Folders
from quizprop.course.packed import packed_folder
from quizprop.errors import QuizpropError
from quizprop.platforms.packing.moodle_zip import FOLDER_NUMBER, ZIP_FILE
from quizprop.platforms.packing.worksheet import Worksheet
from quizprop.tables.table import folded

# Moodle's name for the file: Grades-COURSE-ASSIGNMENT-NUMBER, to which a browser may add " (1)".
_AS_DOWNLOADED = re.compile(r"[^-]+-[^-]+-(.+)-\d+(?: ?\(\d+\))?")


class _Titled(msgspec.Struct):
    title: str


class _Key(msgspec.Struct):
    settings: _Titled


def refuse_anothers(worksheet: Worksheet, folders: Folders) -> None:
    """Raise if the worksheet is named after another assessment, or has been filled in for one."""
    course = Course(folders.root)
    assessment = course.assessment_of(folders)
    own = [folders, assessment.main, *assessment.make_ups()]
    others = [one for one in course.sittings() if one.is_original and not any(map(one.is_same, own))]
    numbers = {row.number for row in worksheet.participants}
    for other in others:
        packed = packed_folder(other, "feedback", "moodle")
        if numbers & _numbers_in(packed / ZIP_FILE):
            raise QuizpropError(
                f"{worksheet.path} is of the assignment for which the marks of {other.name} were packed.",
                f"Download the worksheet of {folders.name}'s own assignment. If this is it, delete {packed}.",
            )
    downloaded = _AS_DOWNLOADED.fullmatch(worksheet.path.stem)
    if downloaded and not any(_is_named(one, downloaded[1]) for one in own):
        for other in others:
            if _is_named(other, downloaded[1]):
                raise QuizpropError(
                    f"By its name, {worksheet.path} is the worksheet of {other.name}.",
                    f"Download that of {folders.name}'s own assignment. If this is it, rename the file.",
                )


def _numbers_in(path: Path) -> set[str]:
    """The participants of a zip that was packed earlier. Moodle numbers each assignment's anew."""
    try:
        with ZipFile(path) as archive:
            return set(FOLDER_NUMBER.findall("\n".join(archive.namelist())))
    except (FileNotFoundError, BadZipFile):
        return set()


def _is_named(sitting: Folders, text: str) -> bool:
    """Whether the text has the sitting's name or title in it, as whole words."""
    try:
        title = msgspec.json.decode(sitting.key_file.read_bytes(), type=_Key).settings.title
    except ValueError:  # a damaged key is reported where it is needed
        title = sitting.name
    return any(_words(name) in _words(text) for name in (sitting.name, title))


def _words(text: str) -> str:
    words = re.findall(r"\d+|[^\W\d_]+", folded(text))
    return f" {' '.join(words)} "

"""The submissions in a platform's "download all submissions", zipped or unpacked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

from quizprop.errors import QuizpropError, some
from quizprop.papers.index import Papers
from quizprop.responses.download_files import DAMAGE, File, check_size, unpacked_files, zipped_files
from quizprop.responses.download_names import Label, read_label
from quizprop.responses.handed_files import MAX_BYTES, read_handed_file
from quizprop.responses.submission import Sender, Submission

MAX_EACH = 20  # files of one student
_TYPED = (".json", ".md", ".markdown", ".txt")


class NoAnswers(QuizpropError):
    """A download has no answers in it. A zip of papers or feedback for Moodle has the same names."""


def read_archive(path: Path, papers: Papers, problems: list[str]) -> list[Submission] | None:
    """Read a zip of students' files, from a platform or not. None if it is another kind of archive."""
    try:
        with ZipFile(path) as archive:
            files = zipped_files(path, archive)
            if any(_is_from_platform(file.name, file.label, papers) for file in files):
                return _read_download(path, files, papers, problems)
            loose = [file for file in files if file.name.lower().endswith(_TYPED)]
            check_size(path, loose)
            read = [_read_files([file], path, papers) for file in loose]
    except DAMAGE as error:
        raise QuizpropError(f"{path} cannot be read as a zip: {error}.", "Download it again.") from None
    if submissions := [one for found, _ in read for one in found]:
        problems += [fault for _, faults in read for fault in faults]
    return submissions or None


def unpacked_downloads(paths: Iterable[Path], papers: Papers) -> dict[Path, list[Path]]:
    """Of these files, the ones that students handed in through a platform, by the folder of their download."""
    found, sure = defaultdict(list), set()
    for path in paths:
        if label := read_label(path.absolute().parts):
            found[folder := Path(*path.absolute().parts[: label.depth])].append(path)
            if _is_from_platform(path.name, label, papers):
                sure.add(folder)
    return {folder: files for folder, files in found.items() if folder in sure}


def read_unpacked(
    folder: Path, paths: Sequence[Path], papers: Papers, problems: list[str]
) -> list[Submission]:
    """Read the files of one of the `unpacked_downloads`."""
    return _read_download(Path(folder.name), unpacked_files(folder, paths), papers, problems)


def _is_from_platform(name: str, label: Label | None, papers: Papers) -> bool:
    """Whether a platform surely named the file. A teacher's `marks_2027_11_final.csv` only looks like Canvas's."""
    endings = (*_TYPED, ".html", ".pdf") if papers.key.settings.takes_hand_ins else (".json",)
    return label is not None and (
        label.sender.platform == "Moodle" or label.late or name.lower().endswith(endings)
    )


def _read_download(path: Path, files: list[File], papers: Papers, problems: list[str]) -> list[Submission]:
    by_sender: dict[Sender, list[File]] = defaultdict(list)
    left_out = []
    for file in files:
        if file.label:
            by_sender[file.label.sender].append(file)
        else:
            left_out.append(
                f"{path}: {file.name} is not named as the platform's files are, and is passed over."
            )
    check_size(path, (file for own in by_sender.values() if len(own) <= MAX_EACH for file in own))
    submissions = [
        one for sender, own in by_sender.items() for one in _read_own(sender, own, path, papers, left_out)
    ]
    if all(one.is_empty for one in submissions):
        raise NoAnswers(f"No file in {path} holds answers.", "".join(one.query for one in submissions[:1]))
    problems += left_out
    return submissions


def _read_own(
    sender: Sender, files: list[File], path: Path, papers: Papers, problems: list[str]
) -> list[Submission]:
    """One student's submissions. If their files hold no answers, there is one that says so."""
    found, faults = _read_files(files, path, papers)
    if found:
        problems += [f"{fault} The student's other files are graded." for fault in faults]
    else:
        place, query = f"{path}: {files[0].name}", some(faults, 3, " ")
        found = [Submission(place, handed_in=files[0].uploaded, query=query)]
    labels = [file.label for file in files if file.label]
    for one in found:
        one.sender, one.late = sender, any(label.late for label in labels)
        one.upload = max(label.upload for label in labels)
    return found


def _read_files(files: list[File], path: Path, papers: Papers) -> tuple[list[Submission], list[str]]:
    """The submissions in these files, without a copy of the one before, and why any file gave none."""
    if len(files) > MAX_EACH:
        return [], [f"{path} has more than the limit of {MAX_EACH} files from this student."]
    found, faults, previous = [], [], None
    for file in sorted(files, key=lambda file: file.time or datetime.min):
        place = f"{path}: {file.name}"
        try:
            with file.open() as stream:
                data = stream.read(MAX_BYTES + 1)
            if data == previous:
                continue
            previous = data
            answered = [one for one in read_handed_file(data, place, papers) if not one.is_empty]
        except QuizpropError as error:
            faults.append(error.message)
        except DAMAGE as error:
            faults.append(f"{place} cannot be read: {error}.")
        else:
            for one in answered:
                one.handed_in = file.uploaded
            found += answered
            if not answered:
                faults.append(f"{place} has no answer typed into it.")
    return found, faults

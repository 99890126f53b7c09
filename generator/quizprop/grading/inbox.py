"""What one run of `grade` is given: responses, other copies' logs, and the points in review lists."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from quizprop.course.course import Course
from quizprop.errors import QuizpropError
from quizprop.grading.entries import Entry
from quizprop.grading.logs import read_log
from quizprop.grading.people import People
from quizprop.grading.register import Register
from quizprop.grading.review_list import FilledRow, OwnList, read_own_list, read_review
from quizprop.papers.index import Papers, read_label
from quizprop.papers.key import load_key
from quizprop.papers.sheet_layout import SHEET_FILE
from quizprop.responses.downloads import NoAnswers, read_archive, read_unpacked, unpacked_downloads
from quizprop.responses.moodle_worksheet import Participant, add_participants, read_participants
from quizprop.responses.readers import TableReader, may_be_table, read_file, read_table
from quizprop.responses.sheets import LONG_ROLES
from quizprop.responses.sources import LOG_SUFFIX, files_in, is_wanted, source_name
from quizprop.responses.submission import Submission
from quizprop.responses.timestamps import clock_notes
from quizprop.tables.columns import check_named
from quizprop.tables.people import ROLES, heading
from quizprop.tables.read import read_tables
from quizprop.tables.summary import TableSummary
from quizprop.tables.table import Table, shown

_SCAN_SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff")


@dataclass
class Inbox:
    """What was read. None of it is on record yet."""

    own_list: OwnList  # the review list beside the key, which is read on every run
    submissions: dict[str, list[Submission]] = field(default_factory=dict)  # by source
    entries: list[Entry] = field(default_factory=list)  # from the logs of other copies
    scan_folders: list[Path] = field(default_factory=list)  # beside those logs
    filled: list[FilledRow] = field(default_factory=list)  # from copies of the review list
    unreadable: list[QuizpropError] = field(default_factory=list)  # files that are left out whole
    summaries: list[TableSummary] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def sources(self) -> set[str]:
        return {*self.submissions, *(row.source for row in self.filled)}

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except QuizpropError as error:
            self.unreadable.append(error)


def read_inbox(
    paths: Sequence[Path],
    register: Register,
    columns: Mapping[str, str] | None = None,
    platform_readers: Sequence[TableReader] = (),
) -> Inbox:
    """Read these files and folders. `columns` gives the heading of a role or a part.

    One unreadable file does not stop the others. It is an error only if there is nothing else.
    """
    headings = {_role(role, register.papers): title for role, title in (columns or {}).items()}
    reader = _InboxReader(register, headings, platform_readers)
    inbox = reader.inbox
    files = dict(files_in(paths, register.folders))
    # What students handed in is never read as a sheet or a log, in which points can stand.
    for folder, handed_in in unpacked_downloads(files, register.papers).items():
        with inbox.noting_errors():
            reader.read_unpacked(folder, handed_in)
        for path in handed_in:
            del files[path]
    for path, was_named in files.items():
        with inbox.noting_errors():
            if was_named and not reader.read(path):
                raise _no_responses(path, register.papers)
            if not was_named and is_wanted(path, register.folders) and not reader.read_found(path):
                inbox.problems.append(f"{path} holds no responses, and is passed over.")
    reader.add_participants()
    if inbox.submissions or not inbox.unreadable:
        check_named(headings, [role for table in inbox.summaries for role in table.columns], "the responses")
    _leave_out_other_exams(inbox, register)
    if inbox.unreadable and not (inbox.submissions or inbox.entries or inbox.filled):
        raise inbox.unreadable[0]
    inbox.problems += inbox.own_list.problems
    return inbox


class _InboxReader:
    """Sorts what each file holds into an inbox."""

    def __init__(
        self, register: Register, headings: Mapping[str, str], platform_readers: Sequence[TableReader]
    ) -> None:
        self._folders, self._papers = register.folders, register.papers
        self._headings, self._platform_readers = headings, platform_readers
        self.inbox = Inbox(read_own_list(self._folders.review_list))
        self._participants: dict[str, Participant] = {}  # from Moodle's grading worksheets

    def read_unpacked(self, folder: Path, paths: list[Path]) -> None:
        submissions = read_unpacked(folder, paths, self._papers, self.inbox.problems)
        self.inbox.submissions[source_name(folder, self._folders)] = submissions

    def read_found(self, path: Path) -> bool:
        """Like `read`, for a file in a folder. There a zip may be an export, or papers to hand back."""
        if path.suffix.lower() != ".zip" or path.name.lower().endswith(".csv.zip"):
            return self.read(path)
        with suppress(NoAnswers):
            return self._read_archive(path, source_name(path, self._folders))
        return False

    def add_participants(self) -> None:
        """Join Moodle's worksheets to its downloads, and say where the deadline cannot be checked."""
        files, deadline = self.inbox.submissions, self._papers.key.settings.deadline
        everything = [one for submissions in files.values() for one in submissions]
        if self._participants and not add_participants(everything, self._participants):
            self.inbox.problems.append(
                "Moodle's grading worksheet is passed over. Give it with the same assignment's zip of submissions."
            )
        self.inbox.problems += clock_notes(files, deadline) if deadline else []

    def read(self, path: Path) -> bool:
        """Take in one file. False if it holds nothing that is known."""
        source, suffix = source_name(path, self._folders), path.suffix.lower()
        if suffix in _SCAN_SUFFIXES and self._folders.keys.joinpath(SHEET_FILE).exists():
            command = shlex.join(["quizprop", "scan", self._folders.name, str(path)])
            raise QuizpropError(f"{path} is not a file of typed responses.", f"For a scan, run: {command}")
        if suffix == ".zip" and self._read_archive(path, source):
            return True
        if suffix == LOG_SUFFIX and path.is_file():
            self._read_log(path, source)
        elif submissions := read_file(path, self._papers):
            self._name_unsigned(submissions, path, source)
            self.inbox.submissions[source] = submissions
        elif path.resolve() != self._folders.review_list.resolve():
            return may_be_table(path) and self._read_tables(path, source)
        return True

    def _read_archive(self, path: Path, source: str) -> bool:
        if submissions := read_archive(path, self._papers, self.inbox.problems):
            for one in submissions:
                self._name_unsigned([one], path, one.place)
            self.inbox.submissions[source] = submissions
        return bool(submissions)

    def _read_log(self, path: Path, source: str) -> None:
        entries = read_log(path)
        if unknown := {code for entry in entries for code in entry.codes} - self._papers.by_code.keys():
            raise QuizpropError(f"{path} belongs to another exam: this one has no paper {min(unknown)}.")
        self.inbox.entries += [replace(entry, via=entry.via or source) for entry in entries]
        if (scans := path.parent / self._folders.scans.name).is_dir():
            self.inbox.scan_folders.append(scans)

    def _name_unsigned(self, submissions: list[Submission], path: Path, source: str) -> None:
        """Call a class's unsigned copies of one quiz by their files, or they would merge into one script."""
        if len(self._papers.by_code) == 1 and path.resolve().parent != self._folders.out.resolve():
            for submission in submissions:
                if not (submission.name or submission.student or submission.contact):
                    submission.name = source

    def _read_tables(self, path: Path, source: str) -> bool:
        tables = [table.with_columns(self._headings) for table in read_tables(path)]
        self.inbox.summaries += [table.summary for table in tables if table not in shown(tables)]
        any_known = False
        for table in shown(tables):
            if {"total", "max", "status"} <= set(map(heading, table.rows[0].cells)):
                continue  # marks, not answers
            if self._read_table(table, source):
                any_known = True
            elif len(tables) > 1:
                self.inbox.problems.append(f"{table.name} holds no responses, and is passed over.")
        return any_known

    def _read_table(self, table: Table, source: str) -> bool:
        if (filled := read_review(table)) is not None:
            self.inbox.filled += [row._replace(source=source) for row in filled]
            return True
        if participants := read_participants(table, self._papers.key.settings.deadline):
            self._participants |= participants
            return True
        submissions = read_table(table, self._papers, self._platform_readers)
        self.inbox.problems += table.summary.problems
        if submissions is None:
            return False
        self.inbox.submissions.setdefault(source, []).extend(submissions)
        self.inbox.summaries.append(table.summary)
        for one in submissions:
            table.summary.add_person(one.student or one.contact or one.paper, one.name)
        return True


def _role(text: str, papers: Papers) -> str:
    """The role or part that `--column` names."""
    if role := text if text in (*ROLES, *LONG_ROLES) else read_label(text, papers.labels):
        return role
    raise QuizpropError(
        f"Responses have no {text!r} column.",
        f"--column takes {', '.join((*ROLES, *LONG_ROLES))}, or a part.",
    )


def _no_responses(path: Path, papers: Papers) -> QuizpropError:
    first = papers.part_ids[0] if papers.part_ids else "1a"
    return QuizpropError(
        f"{path} holds no responses.",
        f"A table needs a 'paper' or 'student' column, and a column for each part, such as '{first}'. "
        f"Other headings can be named: --column id=HEADING --column {first}=HEADING. "
        f"A worksheet needs its '**Answer {first}:**' lines.",
    )


def _leave_out_other_exams(inbox: Inbox, register: Register) -> None:
    """Refuse a file whose papers are another sitting's with one message, and not one for each row."""
    foreign = {
        source: codes
        for source, submissions in inbox.submissions.items()
        if (codes := {one.paper for one in submissions if one.paper or not one.is_empty})
        and all(code and not register.people.paper(code) for code in codes)
    }
    for other in Course(register.folders.root).sittings() if foreign else ():
        with suppress(QuizpropError):  # a damaged key owns nothing
            there = People(Papers(load_key(other)))
            for source in [source for source, codes in foreign.items() if any(map(there.paper, codes))]:
                del inbox.submissions[source], foreign[source]
                message = (
                    f"The paper codes in {source} belong to {other.name}, not to {register.folders.name}."
                )
                hint = f"Run: {shlex.join(['quizprop', 'grade', other.name, source])}"
                inbox.unreadable.append(QuizpropError(message, hint))

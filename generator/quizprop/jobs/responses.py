"""The files and folders given to `grade`: which reader takes each, and what to pass over."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from quizprop.course.folders import Folders
from quizprop.errors import QuizpropError
from quizprop.grading.entries import Entry
from quizprop.grading.logs import read_log
from quizprop.grading.people import People
from quizprop.grading.review_list import Filled, read_review
from quizprop.jobs.gradebooks import read_moodle
from quizprop.papers.index import Papers, read_label
from quizprop.papers.key import read_key
from quizprop.responses.sheets import LONG_ROLES, read_long, read_wide
from quizprop.responses.submission import Submission
from quizprop.responses.worksheet import read_worksheet
from quizprop.tables.columns import check_named
from quizprop.tables.people import ROLES, heading
from quizprop.tables.read import SUFFIXES, read_text
from quizprop.tables.reading import Reading
from quizprop.tables.table import Table, shown

FileReader = Callable[[Path], list[Table]]
# A reader returns None for a table that is not of its kind. The first that knows a table reads it.
TableReader = Callable[[Table, Papers, list[str]], list[Submission] | None]
TABLE_READERS: list[TableReader] = [read_moodle, read_long, read_wide]

_WORKSHEETS = (".md", ".markdown", ".txt")
_LOG = ".jsonl"
_RESULT = re.compile(r"(answers|decisions|marks(-moodle|-canvas)?|papers|report|solutions)(-edited)?(-\d+)?")


@dataclass
class Responses:
    submissions: dict[str, list[Submission]] = field(default_factory=dict)  # by source
    entries: list[Entry] = field(default_factory=list)  # from the logs of other copies
    filled: list[Filled] = field(default_factory=list)  # from copies of the review list
    unreadable: list[QuizpropError] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)


def source_name(path: Path, folders: Folders) -> str:
    """The same for one file however it is spelt, and after the course folder has moved."""
    path, root = path.resolve(), folders.root.resolve()
    name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    return present_source(name.encode(errors="replace").decode(), folders)


def present_source(source: str, folders: Folders) -> str:
    """The name that a file in the exam's own folders has now, after they were renamed or set aside."""
    if not (match := re.fullmatch(r"(out|answer_keys)/([^/]+)/(.+)", source)) or match[2] == folders.name:
        return source
    renamed = f"{match[1]}/{folders.name}/{match[3]}"
    before, now = folders.root / source, folders.root / renamed
    has_moved = not before.exists() or folders.name.startswith(f"{match[2]}-old-")
    return renamed if now.exists() and (has_moved or now.samefile(before)) else source


def read_responses(
    paths: Sequence[Path],
    folders: Folders,
    papers: Papers,
    problems: list[str],
    read_tables: FileReader,
    columns: Mapping[str, str] | None = None,
) -> Responses:
    """`columns` gives the heading of a role or a part, for the tables that have such a column."""
    responses = Responses()
    headings = {_role(role, papers): title for role, title in (columns or {}).items()}

    def read_with_columns(path: Path) -> list[Table]:
        return [table.with_columns(headings) for table in read_tables(path)]

    for path, named in dict(_files(paths, folders)).items():
        try:
            if _read_file(path, folders, papers, responses, problems, read_with_columns):
                continue
            if named:
                first = papers.part_ids[0] if papers.part_ids else "1a"
                raise QuizpropError(
                    f"{path} holds no responses.",
                    f"A table needs a 'paper' or 'student' column, and a column for each part, such as '{first}'. "
                    f"Other headings can be named: --column id=HEADING --column {first}=HEADING. "
                    f"A worksheet needs its '**Answer {first}:**' lines.",
                )
            problems.append(f"{path} holds no responses, and is passed over.")
        except QuizpropError as error:
            responses.unreadable.append(error)
    if responses.submissions or not responses.unreadable:
        check_named(headings, [role for each in responses.readings for role in each.columns], "the responses")
    _leave_out_other_exams(responses, folders, papers)
    return responses


def _role(text: str, papers: Papers) -> str:
    if role := text if text in (*ROLES, *LONG_ROLES) else read_label(text, papers.labels):
        return role
    raise QuizpropError(
        f"Responses have no {text!r} column.",
        f"--column takes {', '.join((*ROLES, *LONG_ROLES))}, or a part.",
    )


def _leave_out_other_exams(responses: Responses, folders: Folders, papers: Papers) -> None:
    """A make-up's or a replaced exam's sheet gets one message, and not one for each row."""
    here = People(papers)
    foreign = {
        source: codes
        for source, submissions in responses.submissions.items()
        if (codes := {one.paper for one in submissions if one.paper or not one.is_empty})
        and all(code and not here.paper(code) for code in codes)
    }
    for key_file in sorted(folders.keys.parent.glob("*/key.json")) if foreign else ():
        with suppress(QuizpropError):  # a damaged key owns nothing
            there, name = People(Papers(read_key(key_file))), key_file.parent.name
            for source in [source for source, codes in foreign.items() if any(map(there.paper, codes))]:
                del responses.submissions[source], foreign[source]
                message = f"The paper codes in {source} belong to {name}, not to {folders.name}."
                hint = f"Run: {shlex.join(['quizprop', 'grade', name, source])}"
                responses.unreadable.append(QuizpropError(message, hint))


def _files(paths: Sequence[Path], folders: Folders) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was named itself."""
    for path in paths:
        if not path.exists():
            raise QuizpropError(f"There is no file or folder {path}.")
        if not path.is_dir():
            yield path, True
            continue
        for file in sorted(path.rglob("*")):
            hidden = any(name.startswith((".", "~$")) for name in file.relative_to(path).parts)
            wanted = file.name.lower().endswith((*SUFFIXES, ".csv.zip", *_WORKSHEETS, _LOG))
            if wanted and not hidden and file.is_file() and not _is_result(file, folders):
                yield file, False


def _is_result(file: Path, folders: Folders) -> bool:
    """Our own tables of answers and marks would read as responses, and so would another exam's sheet."""
    file, keys = file.resolve(), folders.keys.resolve()
    if file.is_relative_to(keys.parent) and not file.is_relative_to(keys):
        return file.parent != keys.parent
    if file.parent == keys and (file.suffix == _LOG or file.stem.startswith("review")):
        return True
    beside_key = any((folder / "key.json").exists() for folder in file.parents[:2])
    return (
        beside_key
        and file.suffix != _LOG
        and bool(_RESULT.fullmatch(file.stem) or file.parent.name == "solutions")
    )


def _read_file(
    path: Path,
    folders: Folders,
    papers: Papers,
    responses: Responses,
    problems: list[str],
    read_tables: FileReader,
) -> bool:
    source, suffix = source_name(path, folders), path.suffix.lower()
    if suffix == _LOG and path.is_file():
        entries = read_log(path)
        if unknown := {code for entry in entries for code in entry.codes} - papers.by_code.keys():
            raise QuizpropError(f"{path} belongs to another exam: this one has no paper {min(unknown)}.")
        responses.entries += [replace(entry, via=entry.via or source) for entry in entries]
        return True
    if suffix in _WORKSHEETS and (sheets := read_worksheet(read_text(path), str(path))):
        for sheet in sheets:
            if not sheet.name and len(papers.by_code) == 1 and path.resolve().parent != folders.out.resolve():
                sheet.name = source  # a class's unsigned copies of one quiz must not merge into one script
        responses.submissions[source] = sheets
        return True
    if path.resolve() == (folders.keys / "review.csv").resolve():
        return True  # it is read on every run
    known = False
    tables = [] if suffix in (".md", ".markdown") else read_tables(path)
    responses.readings += [table.reading for table in tables if table.hidden and table not in shown(tables)]
    for table in shown(tables):
        if {"total", "max", "status"} <= set(map(heading, table.rows[0].cells)):
            continue  # marks, not answers
        if (filled := read_review(table)) is not None:
            responses.filled += [row._replace(source=source) for row in filled]
        elif (submissions := _read_table(table, papers, problems)) is not None:
            responses.submissions.setdefault(source, []).extend(submissions)
            responses.readings.append(table.reading)
            for one in submissions:
                table.reading.add(one.student or one.contact or one.paper, one.name)
        else:
            if len(tables) > 1:
                problems.append(f"{table.name} holds no responses, and is passed over.")
            continue
        known = True
    return known


def _read_table(table: Table, papers: Papers, problems: list[str]) -> list[Submission] | None:
    results = (reader(table, papers, problems) for reader in TABLE_READERS)
    return next((submissions for submissions in results if submissions is not None), None)

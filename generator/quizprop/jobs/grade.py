"""Grade a quiz or exam from its saved key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from quizprop.course.folders import Folders
from quizprop.course.moves import refuse_if_open
from quizprop.course.output import writing
from quizprop.errors import QuizpropError
from quizprop.grading.cell_points import take_points_from_cells
from quizprop.grading.comments import Comments
from quizprop.grading.entries import Decision, ScriptId
from quizprop.grading.gradebook import Change, Gradebook, grade_class, scripts_to_mark
from quizprop.grading.intake import Intake
from quizprop.grading.people import People
from quizprop.grading.records import Records
from quizprop.grading.requests import Requests, carry_out
from quizprop.grading.review import open_groups
from quizprop.grading.review_list import Filled, read_review, review_rows, take_in
from quizprop.grading.scores import ScriptScore
from quizprop.jobs.gradebooks import CANVAS_FILE, MOODLE_FILE, write_grade_files
from quizprop.jobs.make_ups import graded_make_ups, inherit_drops
from quizprop.jobs.markers import Markers
from quizprop.jobs.responses import FileReader, present_source, read_responses, source_name
from quizprop.papers.index import Papers
from quizprop.tables.reading import Reading
from quizprop.tables.write import csv_bytes
from quizprop.workers import without_cycle_search


@dataclass
class Graded:
    folder: Path
    book: Gradebook
    read: list[ScriptId]  # the scripts in this run's files
    reviews: int  # groups of identical answers that wait in review.csv
    changes: list[Change]
    decisions: list[Decision]  # all that are in force
    decided: list[Decision]  # those of them that this run logged
    problems: list[str]  # each names its file and row, where it has one
    unreadable: list[QuizpropError]  # files that were left out whole
    written: list[Path]
    readings: list[Reading]  # what each table gave

    @property
    def scripts(self) -> list[ScriptScore]:
        return self.book.scripts


def grade(
    name: str,
    responses: Sequence[Path | str] | Path | str = (),
    *,
    columns: Mapping[str, str] | None = None,
    feedback: bool = False,
    root: Path | str = Path(),
    requests: Requests | None = None,
) -> Graded:
    """Take in the responses, review.csv and the requests; then mark everything on record afresh."""
    folders = Folders(name, Path(root))
    requests = requests or Requests()
    paths = [Path(path) for path in ([responses] if isinstance(responses, str | Path) else responses)]
    problems: list[str] = []
    if not folders.key_file.exists():
        folders.key()  # its error, before taking the lock leaves a folder behind
    with without_cycle_search(), writing(folders) as output, Markers(folders.key_file) as markers:
        review, snapshot = folders.keys / "review.csv", folders.keys / ".marks.json"
        # Before anything is logged: points typed on in an open review list would dispute its earlier ones.
        refuse_if_open([review, *(folders.keys / file for file in ("marks.csv", MOODLE_FILE, CANVAS_FILE))])
        review_saved = _saved_at(review)
        markers.start([*paths, review])
        papers = Papers(folders.key())
        records = Records.read(folders.keys)
        records.rename_sources(lambda source: present_source(source, folders))
        logged, dropped, people = set(records.entries), _dropped(records), People(papers)
        found = read_responses(paths, folders, papers, problems, markers.read_tables, columns)
        if found.unreadable and not (found.submissions or found.entries or found.filled):
            raise found.unreadable[0]

        # Points were typed for the answers as they stood, so they are taken in before new answers are.
        inbox = _read_inbox(review, problems, markers.read_tables)
        people.reunite(records)
        left = take_in([*(inbox or []), *found.filled], papers, records, problems)
        if found.entries:
            records.add(*found.entries)
            people.reunite(records)
        intake = Intake(papers, people, records, problems)
        for file in requests.forget:
            intake.forget(source_name(Path(file), folders), requests.reason)
        intake.take(found.submissions)
        take_points_from_cells(intake.logged, papers, records)
        carry_out(requests, papers, people, records)
        if not records.entries and (problems or not intake.empty_rows):
            raise QuizpropError(
                "\n".join([f"There are no answers to grade for {name!r}.", *problems[:20]]),
                f"Type them into {folders.keys / 'responses.xlsx'} or a worksheet, and give that file after the name.",
            )
        inherit_drops(folders, papers, records)
        records.save(folders.keys)

        scripts = scripts_to_mark(records.script_ids(), papers, people, records, problems)
        scores = markers.score(papers, scripts, records)
        # Only now, since this is slow to import and the helpers have work meanwhile.
        from quizprop.reports.report import decision_rows, report_html

        book = grade_class(papers, people, records, scores, problems)
        problems += _absences(book, intake)
        groups, decisions = open_groups(book.scripts), records.decisions()
        given = {*found.submissions, *(row.source for row in found.filled)}
        problems += [
            f"{source} has changed since the last run. To read it again, give it after the name."
            for source in intake.sources()
            if source not in given and _saved_at(folders.root / source) > _saved_at(snapshot) > 0
        ]
        changes = book.changes_since(snapshot.read_bytes(), people) if snapshot.exists() else []
        output.write(folders.keys / "marks.csv", csv_bytes(book.rows()))
        problems += write_grade_files(book, people, output)
        output.write(folders.keys / "report.html", report_html(book, len(groups)))
        comments = Comments(papers, records)
        kept_back = comments.kept_back(book.scripts) if decisions else {}
        problems += [
            f"Decision {one.id} ({one}). {kept_back[one.id]}"
            for one in decisions
            if one.id in kept_back and (feedback or one.id not in logged)
        ]
        if decisions or (folders.keys / "decisions.csv").exists():
            output.write(folders.keys / "decisions.csv", csv_bytes(decision_rows(decisions, kept_back)))
        if feedback or (folders.keys / "feedback").exists():
            from quizprop.reports.feedback_files import write_feedback

            write_feedback(book, comments, output, problems, afresh=feedback)
        taken_in = inbox is not None and _saved_at(review) == review_saved  # it may be saved while we work
        output.write(review, csv_bytes(review_rows(groups, left, papers)), overwrite=taken_in)
        output.write(snapshot, msgspec.json.encode(book.snapshot), overwrite=True)
    for make_up in graded_make_ups(folders) if _dropped(records) != dropped else ():
        grade(make_up.name, root=root)
        problems.append(f"{make_up.name} drops the same parts, and was graded again: see {make_up.keys}.")
    return Graded(
        folder=folders.keys,
        book=book,
        read=list(intake.read),
        reviews=len(groups),
        changes=changes,
        decisions=decisions,
        decided=[decision for decision in decisions if decision.id not in logged],
        problems=problems + output.notes,
        unreadable=found.unreadable,
        readings=found.readings,
        written=[path for path in output.written if not path.name.startswith(".")],
    )


def _read_inbox(path: Path, problems: list[str], read_tables: FileReader) -> list[Filled] | None:
    """None if the file cannot be understood, and so must not be overwritten."""
    if not path.exists():
        return []
    for copy in (path.with_suffix(suffix) for suffix in (".xlsx", ".ods", ".xls")):
        if _saved_at(copy) > _saved_at(path):
            problems.append(f"{copy} is read only when it is given after the name, like responses.")
    try:
        lists = [read_review(table) for table in read_tables(path)]
        if None in lists:
            raise QuizpropError(f"{path} has lost its header: it needs 'id', 'answer', 'max' and 'points'.")
    except QuizpropError as error:
        problems.append(f"{error.message} No points were taken from it.")
        return None
    return [row for filled in lists for row in filled or ()]


def _dropped(records: Records) -> set[str]:
    return {part for part in records.decided_parts if records.rulings("drop", part)}


def _saved_at(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


def _absences(book: Gradebook, intake: Intake) -> list[str]:
    places = {paper.student: intake.empty_rows.get(paper.student) for paper in book.absent}
    return [
        f"{place}: no answers, so {student} is absent."
        if place
        else f"{student} has no script, and is absent."
        for student, place in places.items()
    ]

"""The files that grading leaves beside the key: marks, the class report, decisions, feedback and reviews."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from quizprop.course.folders import Folders
from quizprop.course.output import Output, saved_at
from quizprop.errors import some
from quizprop.grading.absences import recorded_absences
from quizprop.grading.class_marks import Change, ClassMarks
from quizprop.grading.comments import Comments
from quizprop.grading.recording import Recorded
from quizprop.grading.register import Register
from quizprop.grading.review import open_groups
from quizprop.grading.review_list import OwnList, review_rows
from quizprop.reports.report import decision_rows, report_html
from quizprop.reports.term.summary import summarize, summary_file
from quizprop.tables.write import csv_bytes

MARKS_FILE = "marks.csv"


@dataclass
class Results:
    reviews: int  # groups of identical answers that wait in review.csv
    changes: list[Change]  # since the last run
    problems: list[str]


def write_results(
    marks: ClassMarks,
    register: Register,
    recorded: Recorded,
    own_list: OwnList,
    output: Output,
    feedback: bool,
) -> Results:
    """Stage every result. Feedback that exists is kept up to date even if `feedback` is not asked for."""
    folders, groups = register.folders, open_groups(marks.scripts)
    last_marks = _last_marks(folders)
    changes = marks.changes_since(last_marks.read_bytes(), register.people) if last_marks.exists() else []
    problems = register.roster_notes + _absences(marks, register, recorded)
    problems += _changed_sources(recorded, folders)
    is_regraded = last_marks.exists() and register.papers.key.settings.takes_hand_ins
    if is_regraded and (newcomers := marks.new_since(last_marks.read_bytes())):
        problems.append(f"Graded for the first time: {some(newcomers, 50)}.")

    output.write(folders.keys / MARKS_FILE, csv_bytes(marks.rows()))
    output.write(folders.keys / "report.html", report_html(marks, len(groups)))
    comments = Comments(register.papers, register.records)
    problems += _write_decisions(marks, register, comments, recorded, output, feedback)
    if feedback or (folders.keys / "feedback").exists():
        from quizprop.grading.scanned import Scans
        from quizprop.reports.feedback_files import write_feedback  # Typst is slow to import

        problems += write_feedback(marks, comments, Scans(folders, register), output, afresh=feedback)
    rows = review_rows(groups, [refused.row for refused in recorded.refused], register.papers)
    output.write(folders.review_list, csv_bytes(rows), overwrite=own_list.is_taken_in())
    output.write(last_marks, msgspec.json.encode(marks.printed), overwrite=True)
    output.write(summary_file(folders), msgspec.json.encode(summarize(marks, register)), overwrite=True)
    return Results(len(groups), changes, problems)


def _write_decisions(
    marks: ClassMarks,
    register: Register,
    comments: Comments,
    recorded: Recorded,
    output: Output,
    feedback: bool,
) -> list[str]:
    """Write decisions.csv. Warn of comments that students will not see: the new ones, or all for feedback."""
    path, decisions = register.folders.keys / "decisions.csv", register.records.decisions()
    kept_back = comments.kept_back(marks.scripts) if decisions else {}
    if decisions or path.exists():
        output.write(path, csv_bytes(decision_rows(decisions, kept_back)))
    told = decisions if feedback else recorded.decisions
    return [f"Decision {one.id} ({one}). {kept_back[one.id]}" for one in told if one.id in kept_back]


def _last_marks(folders: Folders) -> Path:
    return folders.keys / ".marks.json"


def _absences(marks: ClassMarks, register: Register, recorded: Recorded) -> list[str]:
    """Say who has no script, and who has one despite a recorded absence."""
    absences, lines = recorded_absences(register.records, register.people), []
    for student in (paper.student for paper in marks.absent):
        if student in marks.excused:
            lines.append(f"{student} has no script, and is excused.")
        elif student in absences:
            lines.append(f"{student} was recorded as absent on {absences[student][0].time[:10]}.")
        elif place := recorded.empty_rows.get(student):
            lines.append(f"{place}: no answers, so {student} is absent.")
        else:
            lines.append(f"{student} has no script, and is absent.")
    lines += [
        f"{script.id} is excused, so the gradebook leaves this script out."
        for script in marks.scripts
        if script.id.student in marks.excused
    ]
    return lines + [
        f"{script.id} was recorded as absent, but has a script, which is graded. "
        f"If it is theirs, grade again with --undo {absence.id}"
        for script in marks.scripts
        for absence in absences.get(script.id.student, ())
        if script.id.student not in marks.excused
    ]


def _changed_sources(recorded: Recorded, folders: Folders) -> list[str]:
    last_run = saved_at(_last_marks(folders))
    return [
        f"{source} has changed since the last run. To read it again, give it after the name."
        for source in recorded.earlier_sources
        if saved_at(folders.root / source) > last_run > 0
    ]

"""All that the gradebook needs of one sitting. `grade` saves it, so that no key is loaded or marked again."""

import zlib
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import msgspec
from msgspec import Struct

from quizprop.course.course import Course
from quizprop.course.folders import Folders
from quizprop.course.output import saved_at
from quizprop.grading.absences import recorded_absences
from quizprop.grading.class_marks import ClassMarks
from quizprop.grading.intake import Intake
from quizprop.grading.register import Register
from quizprop.grading.scores import ScriptScore
from quizprop.papers.key import Paper, load_key

FORMAT = 1  # a summary of any other is made again
_CHUNK = 1 << 20


class ScriptSummary(Struct, array_like=True, gc=False):
    student: str
    name: str
    contact: str
    total: Decimal
    out_of: Decimal
    provisional: bool
    templates: dict[str, tuple[float, float]]  # the points earned and possible, in the parts that have a mark
    mistakes: list[tuple[str, str]]  # the template and the id of each


class Summary(Struct, kw_only=True):
    """Students have the ids that the key gives them, so that a change of the roster outdates nothing."""

    format: int = FORMAT
    name: str  # the sitting's
    seed: str
    owners: list[Paper]  # the named papers, without their questions
    exam: str = ""  # the sitting whose drops it shares
    stamps: list[tuple[int, int]] = []  # of the files that it was worked out from
    sources: list[str] = []  # the files whose answers were read
    started: str = ""  # when the first entry was logged
    deadline: datetime | None = None
    framework: str = "keras"
    scripts: list[ScriptSummary] = []
    awaited: list[str] = []  # students whose work is in, but waits for a person
    absent: list[str] = []  # those who are recorded as absent
    excused: list[str] = []
    has_strays: bool = False  # a script or a page is nobody's yet
    mistake_names: dict[str, str] = {}

    @property
    def is_graded(self) -> bool:
        return bool(self.scripts or self.awaited or self.has_strays)


def summary_file(folders: Folders) -> Path:
    return folders.keys / ".summary.json"


def summarize(marks: ClassMarks, register: Register) -> Summary:
    """Sum up the marks. Call it while the course is locked, once the logs are saved."""
    folders, key, people = register.folders, register.papers.key, register.people
    exam = Course(folders.root).assessment_of(folders).main.name
    in_key = {register.papers.by_code[owner.id].student: owner.student for owner in register.owners_in_key}
    names: dict[str, str] = {}

    def saved_id(student: str) -> str:
        return in_key.get(student, student)

    scripts = [
        _script_summary(script, saved_id(student), people.newcomers.contact(student), names)
        for script in marks.scripts
        if (student := script.id.student)
    ]
    return Summary(
        name=folders.name,
        seed=key.seed,
        owners=register.owners_in_key,
        exam=exam,
        stamps=_stamps(folders, exam),
        sources=list(Intake(register).typed_sources()),
        started=min((entry.time for entry in register.records.entries.values()), default=""),
        deadline=key.settings.deadline,
        framework=key.settings.framework,
        scripts=scripts,
        awaited=[saved_id(paper.student) for paper in marks.awaited],
        absent=sorted(map(saved_id, recorded_absences(register.records, people))),
        excused=sorted(map(saved_id, marks.excused)),
        has_strays=marks.has_stray_pages or len(scripts) < len(marks.scripts),
        mistake_names=names,
    )


def ungraded_summary(folders: Folders) -> Summary:
    """The summary of a sitting that has only its key."""
    key = load_key(folders)
    owners = [paper.owner for paper in key.papers if paper.student]
    return Summary(name=folders.name, seed=key.seed, owners=owners, framework=key.settings.framework)


def current_summary(folders: Folders) -> Summary | None:
    """The saved summary, unless the key or a log has changed since it was made."""
    try:
        summary = msgspec.json.decode(summary_file(folders).read_bytes(), type=Summary)
    except (FileNotFoundError, ValueError):
        return None
    is_ours = (summary.format, summary.name) == (FORMAT, folders.name)
    return summary if is_ours and summary.stamps == _stamps(folders, summary.exam) else None


def edited_sources(summary: Summary, folders: Folders) -> list[Path]:
    """The files of answers or points that were saved again after they were graded."""
    files = [folders.review_list, *(folders.root / source for source in summary.sources)]
    graded = saved_at(summary_file(folders))
    return [file for file in files if saved_at(file) > graded]


def _script_summary(script: ScriptScore, student: str, contact: str, names: dict[str, str]) -> ScriptSummary:
    """Sum up one script, and add the names of its mistakes to `names`."""
    templates: dict[str, tuple[float, float]] = {}
    mistakes = []
    for score in script.parts:
        if score.points is None:
            continue
        template = score.question.template
        earned, possible = templates.get(template, (0, 0))
        templates[template] = earned + float(score.points), possible + score.part.points
        if score.mistake and not score.question.is_pool:  # a pool's ids only number its statements
            mistakes.append((template, id := score.mistake_ids[0]))
            if id not in names:
                names[id] = score.mistake_name
    return ScriptSummary(
        student, script.name, contact, script.total, script.out_of, script.provisional, templates, mistakes
    )


def _stamps(folders: Folders, exam: str) -> list[tuple[int, int]]:
    files = [folders.key_file, folders.answers_log, folders.decisions_log, folders.pages_log]
    if exam != folders.name:
        files.append(Folders(exam, folders.root).decisions_log)
    return list(map(_stamp, files))


def _stamp(path: Path) -> tuple[int, int]:
    """A file's size and checksum. Its date would change with every copy, and need not change with an edit."""
    size = checksum = 0
    if path.exists():
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                size, checksum = size + len(chunk), zlib.crc32(chunk, checksum)
    return size, checksum

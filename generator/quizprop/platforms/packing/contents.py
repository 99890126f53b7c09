"""Who is given which files: their own paper, or their own final feedback."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from quizprop.course.course import Course
from quizprop.course.ledger import is_among, read_ledger
from quizprop.course.roster import Student
from quizprop.errors import QuizpropError
from quizprop.grading.class_marks import ClassMarks
from quizprop.grading.entries import ScriptId
from quizprop.grading.register import Register
from quizprop.grading.scores import ScriptScore
from quizprop.papers.key import Paper
from quizprop.platforms.archive import zipped
from quizprop.platforms.packing.parcel import LeftOut, Parcel
from quizprop.render.markdown import figure_files, paper_markdown

_LEFT = "they are no longer on the roster"
_NOT_THEIRS = "their file has been changed, and no longer shows that it is theirs"


class Contents:
    """Makes one sitting's parcels. `label` names a script's files among the class's."""

    def __init__(self, register: Register, label: Callable[[ScriptId], str]) -> None:
        self._register, self._folders, self._label = register, register.folders, label
        self._ledger = read_ledger(register.folders.keys)
        self.students = _everyone(register)

    def papers(self) -> Iterator[Parcel | LeftOut]:
        """Each named paper, in every format in which it was made. Spares are nobody's."""
        roster = self._register.people.roster
        if not roster:
            raise QuizpropError(
                f"No paper of {self._folders.name} is for a named student, so there is nobody to pack them for.",
                "Make the exam with a roster.",
            )
        for id, student in self.students.items():
            if not (paper := roster.get(id)):
                if not self._folders.is_make_up:  # which is not for everyone
                    yield LeftOut.of(student, "no paper has been made for them")
            elif paper.withdrawn:
                yield LeftOut.of(student, _LEFT)
            else:
                yield self._paper(student, paper)

    def feedback(self, marks: ClassMarks) -> Iterator[Parcel | LeftOut]:
        """Each script's feedback, which must be up to date."""
        scripts = Counter(script.id.student for script in marks.scripts)
        for script in marks.scripts:
            student = self.students.get(script.id.student) or Student(str(script.id), script.name)
            path = self._folders.keys / "feedback" / f"{self._label(script.id)}.pdf"
            if why := self._held(script, scripts):
                yield LeftOut.of(student, why)
            elif not path.exists():
                yield LeftOut.of(student, "their feedback could not be made: `quizprop grade` says why")
            elif not self._is_theirs(path, script.id.paper, student.id):
                yield LeftOut.of(student, _NOT_THEIRS)
            else:
                # The name never changes, so that a second upload replaces the first.
                files = {f"{self._folders.name}-feedback.pdf": path.read_bytes()}
                total = (script.total, script.out_of) if script.out_of else None
                yield Parcel(student, self._label(script.id), files, total)
        for papers, why in (
            (marks.absent, "they have no script"),
            (marks.awaited, "their script is not marked yet"),
        ):
            yield from (LeftOut.of(self.students[paper.student], why) for paper in papers)

    def _paper(self, student: Student, paper: Paper) -> Parcel | LeftOut:
        stem, out = f"{self._folders.name}-{paper.id}", self._folders.out
        made = {
            f"{stem}.pdf": out / "papers" / f"{paper.id}.pdf",
            f"{stem}.html": out / "papers" / f"{paper.id}.html",
            f"{stem}-large-print.pdf": out / "large-print" / f"{paper.id}.pdf",
        }
        made = {name: path for name, path in made.items() if path.exists()}
        if not all(self._is_theirs(path, paper.id) for path in made.values()):
            return LeftOut.of(student, _NOT_THEIRS)
        files = {name: path.read_bytes() for name, path in made.items()}
        if (out / "papers" / f"{paper.id}.md").exists():
            files |= self._markdown(paper, stem)
        if not files:
            return LeftOut.of(student, "their paper is missing: run `quizprop exam` again")
        return Parcel(student, self._label(ScriptId(paper.id, student.id)), files)

    def _markdown(self, paper: Paper, stem: str) -> dict[str, bytes]:
        """Written anew, since answers may have been typed into the file. With figures, it is a zip."""
        settings = self._register.papers.key.settings
        markdown = paper_markdown(paper, settings)
        files, figures = {f"{stem}.md": markdown.encode()}, figure_files(paper, settings, markdown)
        members = ((name, [data]) for name, data in (files | figures).items())
        return {f"{stem}-markdown.zip": zipped(members)} if figures else files

    def _held(self, script: ScriptScore, scripts: Counter[str]) -> str:
        """Why the script's feedback must wait; empty if it need not."""
        student, register = script.id.student, self._register
        if not student:
            return "the script has no student"
        if student not in self.students:
            return "they are not on the roster"
        if (own := register.people.roster.get(student)) and own.withdrawn:
            return _LEFT
        if scripts[student] > 1:
            return "they have more than one script"
        if script.dispute:
            return "the script may be somebody else's"
        if script.provisional:
            return "their total is provisional"
        owner = register.papers.by_code[script.id.paper].student
        is_signed = any(row.name or row.contact for row in register.records.signatures(script.id))
        if owner and not scripts[owner] and not is_signed:
            return "only an id says that the script is theirs, and the paper's own student has none"
        return ""

    def _is_theirs(self, path: Path, *signs: str) -> bool:
        """Whether the file is as it was written. One that the teacher has annotated must still show these signs."""
        data = path.read_bytes()
        if is_among(data, self._ledger.get(path.relative_to(self._folders.root).as_posix(), [])):
            return True
        text = _first_page(data) if path.suffix == ".pdf" else data.decode(errors="replace")
        return all(sign in text for sign in signs)


def _everyone(register: Register) -> dict[str, Student]:
    """The students of the key, a make-up's exam and the course's roster; or else those whom responses name."""
    people, course = register.people, Course(register.folders.root)
    exam = course.assessment_of(register.folders).main
    roster = people.roster if exam == register.folders else Register(exam).people.roster | people.roster
    students = {id: Student(id, paper.name, paper.aliases) for id, paper in roster.items()}
    listed = course.roster().students if course.settings.roster else []
    is_this_class = not students or any(one.id in roster for one in listed)
    if is_this_class:
        students |= {one.id: one for one in listed if one.id not in roster}
    if students:
        return students
    for script in register.scripts(id for id in register.records.script_ids() if id.student):
        id = script.id.student
        addresses = [text for text in (id, people.newcomers.contact(id)) if "@" in text]
        students[id] = Student(id, script.name, {"email": addresses[0]} if addresses else {})
    return students


def _first_page(pdf: bytes) -> str:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            return str(document[0].get_textpage().get_text_range())
    except pypdfium2.PdfiumError:
        return ""

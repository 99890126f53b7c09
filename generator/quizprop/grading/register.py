"""One sitting as grading holds it in memory: its papers, its people, and its logs."""

from collections.abc import Iterable
from functools import partial

from quizprop.course.course import Course
from quizprop.course.folders import Folders
from quizprop.course.identity import name_key
from quizprop.grading.entries import ScriptId
from quizprop.grading.hand_ins import choose_hand_ins
from quizprop.grading.people import People
from quizprop.grading.records import Records, Script
from quizprop.papers.index import Papers
from quizprop.papers.key import load_key
from quizprop.papers.roster_changes import follow_roster
from quizprop.responses.sources import present_source


class Register:
    """Open it while the course is locked. `papers` spares loading a key that is already in memory."""

    def __init__(self, folders: Folders, papers: Papers | None = None) -> None:
        self.folders = folders
        self.papers = papers or Papers(load_key(folders))
        self.owners_in_key = [paper.owner for paper in self.papers.key.papers if paper.student]
        self.records = Records.read(folders)
        self.records.rename_sources(partial(present_source, folders=folders))
        self.roster_notes = follow_roster(self.papers.key.papers, Course(folders.root))
        self.people = People(self.papers)
        self.people.unify_ids(self.records)
        self.choose_hand_ins()

    def choose_hand_ins(self) -> None:
        """Settle which submissions count. Call it again after adding submissions, or decisions on them."""
        self.hand_ins = choose_hand_ins(self.records, self.people, self.papers.key.settings)
        self.records.set_aside = self.hand_ins.set_aside

    @property
    def awaited_papers(self) -> set[str]:
        """The codes of the papers that were made for students whose submissions may wait for the teacher."""
        roster, held = self.people.roster, [one for one in self.hand_ins.held if not one.is_refused]
        students = {one.last.student for one in held} & roster.keys()
        doubted = {one.last.student for one in held if "paper" in one.obstacles} & students
        names = {name_key(roster[student].name) for student in doubted if roster[student].name}
        namesakes = {id for id, paper in roster.items() if names and name_key(paper.name) in names}
        return {roster[student].id for student in students | namesakes}

    def scripts(self, ids: Iterable[ScriptId]) -> list[Script]:
        """These scripts with their students' names, leaving out any whose paper the key lacks."""
        scripts = (script for script in map(self.records.script, ids) if self.papers.has(script.codes))
        return [self.people.named(script, self.records.signatures(script.id)) for script in scripts]

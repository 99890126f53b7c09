"""One sitting as grading holds it in memory: its papers, its people, and its logs."""

from collections.abc import Iterable
from functools import partial

from quizprop.course.folders import Folders
from quizprop.grading.entries import ScriptId
from quizprop.grading.people import People
from quizprop.grading.records import Records, Script
from quizprop.papers.index import Papers
from quizprop.papers.key import load_key
from quizprop.responses.sources import present_source


class Register:
    """Open it while the course is locked. `papers` spares loading a key that is already in memory."""

    def __init__(self, folders: Folders, papers: Papers | None = None) -> None:
        self.folders = folders
        self.papers = papers or Papers(load_key(folders))
        self.records = Records.read(folders)
        self.records.rename_sources(partial(present_source, folders=folders))
        self.people = People(self.papers)
        self.people.unify_ids(self.records)

    def scripts(self, ids: Iterable[ScriptId]) -> list[Script]:
        """These scripts with their students' names, leaving out any whose paper the key lacks."""
        scripts = (script for script in map(self.records.script, ids) if self.papers.has(script.codes))
        return [self.people.named(script, self.records.signatures(script.id)) for script in scripts]

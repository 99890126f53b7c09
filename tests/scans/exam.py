"""An exam whose real sheets are filled in with given answers, and scanned.

exam = Exam(tmp_path)
sheet = exam.sheet(0, {"1a": "123"})  # the key for every other part; "" leaves one blank
scanned = exam.scan(*pages)
"""

import csv
from itertools import count
from unittest import mock

import quizprop
from examples.fill_sheets import DPI, answer, write
from quizprop.grading.entries import ScriptId
from quizprop.grading.register import Register
from quizprop.grading.requests import Requests
from quizprop.grading.scanned import Scans
from quizprop.grading.scores import score_script
from quizprop.papers.index import parts_by_id
from quizprop.papers.sheet_layout import read_layouts
from training.scanning import rendered, save

TEMPLATES = "parameters/dense losses/cross-entropy"
STUDENTS = ["650101", "650102", "650277"]


class Exam:
    def __init__(self, root, templates=TEMPLATES, name="exam", students=STUDENTS, settings="", **options):
        self.root, self.name, self.file = root, name, root / f"{name}.toml"
        questions = "".join(f'[[questions]]\ntemplate = "{one}"\n' for one in templates.split())
        head = f'title = "Exam"\nanswer_sheet = true\n{settings}\n'
        self.file.write_text(head + questions, encoding="utf-8")
        if "variants" not in options:
            options = {"roster": self.roster(students), "spares": 2, **options}
        self.make(**options)
        self._numbers = count(1)

    def roster(self, students):
        rows = "".join(f"{id},Student {letter}\n" for id, letter in zip(students, "ABCDEFGHIJ", strict=False))
        (self.root / "roster.csv").write_text(f"id,name\n{rows}", encoding="utf-8")
        return self.root / "roster.csv"

    def make(self, **options):
        with mock.patch("quizprop.papers.sitting.secrets", token_hex=lambda size: self.name):  # a fixed seed
            made = quizprop.exam(self.file, root=self.root, **options)
        self.folders, self.papers = made.folders, made.key.papers

    def script(self, number):
        return ScriptId(self.papers[number].id, self.papers[number].student)

    @property
    def layout(self):
        return next(iter(read_layouts(self.folders).values()))

    def part(self, number, id):
        return parts_by_id(self.papers[number])[id]

    def pdf(self, number):
        return self.folders.out / "papers" / f"{self.papers[number].id}.pdf"

    def sheet(self, number, answers=None, student=""):
        """Return the pages of a paper's sheet, neatly filled in with the key wherever `answers` says nothing."""
        layout = self.layout
        pages = [rendered(self.pdf(number), index, DPI) for index in range(-layout.pages, 0)]
        for id, part in parts_by_id(self.papers[number]).items():
            if text := (answers or {}).get(id, part.answer):
                answer(pages[layout.parts[id].page - 1], layout.parts[id], text)
        write(pages[0], layout.student, student)
        return pages

    def save(self, *pages, name=""):
        path = self.root / (name or f"scan-{next(self._numbers)}.pdf")
        for page in pages:
            page.info["dpi"] = (DPI, DPI)
        save(pages, path, quality=90)
        return path

    def scan(self, *pages, name=""):
        """Put these images into a file, and read it."""
        return self.scan_files(self.save(*pages, name=name))

    def scan_files(self, *paths):
        return quizprop.scan(self.folders.name, paths, root=self.root)

    def scans(self):
        return Scans(self.folders)

    def grade(self, *paths, **requests):
        return quizprop.grade(self.folders.name, paths, root=self.root, requests=Requests(**requests))

    def scores(self, script):
        """Each part's score by id, for a script or the number of a named paper."""
        register, script = Register(self.folders), self.script(script) if isinstance(script, int) else script
        score = score_script(register.papers, register.records.script(script), register.records)
        return {part.id: part for part in score.parts}

    def rows(self, name):
        with (self.folders.keys / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

"""A course in the current folder whose assessments have four parts each, and a class that sits them."""

import csv
from pathlib import Path

import quizprop
from quizprop.grading.requests import Requests
from quizprop.papers.index import parts_by_id
from tests.course import write_template

ROSTER = "id,name,section\n001,Ann Lee,A\n002,Bo Chan,A\n003,Cy Diaz,B\n"


def group(name, of, weight, drop_lowest=0):
    return (
        f'[[gradebook]]\nname = "{name}"\nof = {of.split()}\nweight = {weight}\ndrop_lowest = {drop_lowest}\n'
    )


def write(path, text):
    Path(path).write_text(text, encoding="utf-8")


def rows(path):
    with Path("answer_keys", path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def answers(paper, right):
    """The first parts right, and the others blank. 0 is the named mistake in the first part."""
    parts = parts_by_id(paper)
    typed = {id: part.answer if place < right else "" for place, (id, part) in enumerate(parts.items())}
    return typed if right else typed | {"1a": parts["1a"].mistakes[0].answer}


class Term:
    def __init__(self):
        write_template(Path())
        write_template(Path(), id="other/product")
        write("roster.csv", ROSTER)
        self.settings()

    def settings(self, *texts):
        write("course.toml", "".join(['roster = "roster.csv"\n', *texts]))

    def set(self, name, points=4, head="", **options):
        """Make the papers, and return them."""
        asked = (
            f'[[questions]]\ntemplate = "{t}/product"\npoints = {points / 2}\n' for t in ("own", "other")
        )
        write(f"{name}.toml", "".join([head, *asked]))
        return quizprop.exam(f"{name}.toml", **{"formats": "md", "cores": 1} | options).key.papers

    def sit(self, name, papers, right):
        """Grade scripts with this many parts right, by student. Unnamed papers are dealt in order."""
        own = {paper.student: paper for paper in papers}
        lines = ["paper,student,1a,1b,2a,2b"]
        for place, (student, count) in enumerate(right.items()):
            paper = own.get(student) or papers[place]
            lines.append(
                ",".join([paper.id, student, *(f'"{a or "/"}"' for a in answers(paper, count).values())])
            )
        write(f"{name}.csv", "\n".join(lines))
        return quizprop.grade(name, f"{name}.csv")

    def hold(self, name, *right, **options):
        """Set an assessment and grade it. `right` is in the roster's order, with None for no script."""
        papers = self.set(name, **options)
        self.sit(name, papers, {p.student: n for p, n in zip(papers, right, strict=True) if n is not None})
        return papers

    def decide(self, name, **requests):
        return quizprop.grade(name, requests=Requests(**requests))

    def book(self, *columns):
        """Write the gradebook, and return these columns of its CSV file by student."""
        self.notes = " ".join(quizprop.gradebook().notes)
        found = {row["student"]: tuple(row[name] for name in columns) for row in rows("gradebook.csv")}
        return {student: cells[0] if len(cells) == 1 else cells for student, cells in found.items()}

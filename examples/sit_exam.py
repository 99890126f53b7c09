"""Stand in for a class: fill the midterm's responses.xlsx with right answers, named mistakes and blanks."""

import random

from quizprop.course.folders import Folders
from quizprop.papers.key import load_key
from quizprop.tables.write import xlsx_bytes

midterm = Folders("midterm")
papers = [paper for paper in load_key(midterm).papers if paper.student]
chance = random.Random(1)


def answer(part, skill):
    if chance.random() < skill:
        return part.answer
    return chance.choice([*(mistake.answer for mistake in part.mistakes), ""])


rows = [["paper", "student", *(part.label for part in papers[0].parts)]]
for paper in papers:
    skill = chance.uniform(0.4, 1)
    rows.append([paper.id, paper.student, *(answer(part, skill) for part in paper.parts)])
(midterm.keys / "responses.xlsx").write_bytes(xlsx_bytes(rows))

"""A small exam built by hand, and a course folder to grade it in."""

import csv

from quizprop import Choice, Integer, Number, Written
from quizprop.course.folders import Folders
from quizprop.grading.requests import Requests
from quizprop.jobs.grade import grade
from quizprop.papers.key import Key, Paper, encode_key
from quizprop.papers.settings import Settings
from quizprop.questions.question import Mistake, Part, Question

HEADER = ["student", "1a", "1b", "2a", "3a", "4a"]
CODES = ["AAAA", "BBBB", "CCCC"]
OPTIONS = ["He", "Glorot", "LeCun"]


def part(letter, name, rule, points, **fields):
    fields.setdefault("mistakes", [])
    prompt = f"What is {name}?"
    return Part(
        label=letter,
        name=name,
        kind=rule.kind,
        points=points,
        prompt=prompt,
        answer=rule.text,
        rule=rule,
        **fields,
    )


def question(template, parts, **given):
    return Question(
        template=template,
        about=f"About {template}",
        level=1,
        minutes=1,
        given=given,
        text=f"Given {given}.",
        parts=parts,
        solution=f"Working for {template}.",
    )


def arranged(questions, order=None):
    for slot, item in enumerate(questions):
        item.slot = slot
    questions = [questions[slot] for slot in order] if order else questions
    for number, item in enumerate(questions, 1):
        for each in item.parts:
            each.label = f"{number}{each.letter}"
    return questions


def paper(number, named=True, order=None):
    """Paper 0's key is 110, 440, 0.500, A and a sentence; paper 1's is 120, 480, 0.500, B and a sentence."""
    n = 10 + number
    forgot = Mistake("forgot-bias", str(10 * n), "You left out the biases.", value=10 * n)
    count = part("a", "count", Integer(10 * n + 10), 2, formula="10 * n + 10", mistakes=[forgot])
    size = part("b", "size", Integer(40 * n + 40), 1, formula="4 * count")
    options = OPTIONS[-number % 3 :] + OPTIONS[: -number % 3]
    questions = [
        question("parameters/dense", [count, size], n=n),
        question("activations/values", [part("a", "half", Number(0.5, digits=3), 1)]),
        question("initialization/schemes", [part("a", "scheme", Choice(options, [number % 3]), 1)]),
        question("losses/concepts", [part("a", "why", Written("It is smooth.", ["Says smooth"]), 3)]),
    ]
    who = {"student": f"00{number + 1}", "name": f"Student 0{number + 1}"} if named else {}
    aliases = {"email": f"s{number + 1}@example.com"} if named else {}
    return Paper(id=CODES[number], aliases=aliases, questions=arranged(questions, order), **who)


class Course:
    def __init__(self, root, papers=None):
        self.root = root
        self.folders = Folders("exam", root)
        self.folder = self.folders.keys
        self.folder.mkdir(parents=True)
        self.set_papers(papers or [paper(number) for number in range(3)])

    def set_papers(self, papers):
        self.key = Key(seed="1", settings=Settings(title="Exam"), papers=papers)
        (self.folder / "key.json").write_bytes(encode_key(self.key))

    def sheet(self, *rows, name="responses.csv", header=HEADER, **dialect):
        with (self.root / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, **dialect).writerows([header, *rows])
        return self.root / name

    def grade(self, *files, feedback=False, **requests):
        return grade("exam", files, root=self.root, feedback=feedback, requests=Requests(**requests))

    def rows(self, name):
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def marks(self, column="total"):
        return {row["student"]: row[column] for row in self.rows("marks.csv")}

    def review(self, points, reason="", **dialect):
        """Type points beside the answers, as {answer: points}."""
        rows = self.rows("review.csv")
        for row in rows:
            if row["answer"] in points:
                row.update(points=points[row["answer"]], reason=reason)
        name = self.folder / "review.csv"
        return self.sheet(*(row.values() for row in rows), name=name, header=list(rows[0]), **dialect)


def said(graded, *words):
    """Whether one of the run's problems holds all these words."""
    return any(all(word in problem for word in words) for problem in graded.problems)

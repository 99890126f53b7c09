import csv
import io
from pathlib import Path
from zipfile import ZipFile

import pytest

import quizprop
from tests.course import page_texts, write_template

# Moodle 4.5.6 wrote it. Its participants 6, 1, 2, 4, 5 and 3 are the students of ROSTER, in that order.
WORKSHEET = Path(__file__).with_name("moodle-worksheet.csv")
ROSTER = [
    ["101", "Ada Example", "s1@example.com"],
    ["102", "Ben O'Sample-Smith", "s2@example.com"],
    ["103", "Thotsop Tuayang", "s3@example.com"],
    ["104", "Sam Twin", "s4@example.com"],
    ["105", "Sam Twin", "s5@example.com"],
    ["106", "Zoë_Ann de la Test", "s6@example.com"],
]
NUMBERS = {"101": "6", "102": "1", "103": "2", "104": "4", "105": "5", "106": "3"}


def write_csv(path, rows, **dialect):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return Path(path)


def read_csv(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def unzipped(packed):
    """Each participant's files, by the number that Moodle reads from the folder."""
    files = {}
    with ZipFile(packed.folder / "files.zip") as archive:
        for path in archive.namelist():
            folder, name = path.split("/")
            _, number, *plugin = folder.split("_")
            assert plugin == ["assignsubmission", "file"]
            files.setdefault(number, {})[name] = archive.read(path)
    return files


def words(pdf):
    return " ".join(" ".join(page_texts(pdf)).split())


class Exam:
    """One question, of two parts that are worth a point each."""

    def __init__(self, name="hw1", roster=ROSTER, settings="", **options):
        self.name, self.file = name, Path(f"{name}.toml")
        self.file.write_text(
            f'title = "Sheet {name[-1]}"\n{settings}\n[[questions]]\ntemplate = "own/product"\n'
        )
        self.make(roster, **options)

    def make(self, roster, formats="md", **options):
        write_csv("roster.csv", [["id", "name", "email"], *roster])
        made = quizprop.exam(self.file, roster="roster.csv", formats=formats, **options)
        self.papers = {paper.student: paper for paper in made.key.papers}

    def sit(self, **right):
        """Each student, as `s101=2`, gets so many parts right. With None the second is not entered."""
        for id, count in right.items():
            first, second = (part.answer for part in self.papers[id[1:]].parts)
            answers = {0: ["1", "77777"], 1: [first, "77777"], 2: [first, second], None: [first]}[count]
            rows = [["student", "1a", "1b"][: len(answers) + 1], [id[1:], *answers]]
            quizprop.grade(self.name, write_csv(f"{id}.csv", rows))


@pytest.fixture(autouse=True)
def template(course):
    write_template(course)

"""The small exam as homework, and the files that its students hand in."""

import json
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from quizprop.papers.key import encode_key
from quizprop.papers.settings import Settings
from tests.grading.course import CODES, Course

DEADLINE = "2027-02-01T23:59:00+07:00"
IN_TIME, LATER_IN_TIME, LATE = (2027, 2, 1, 20, 0, 0), (2027, 2, 1, 23, 59, 58), (2027, 2, 2, 0, 0, 0)


class Homework(Course):
    def __init__(self, root, papers=None):
        super().__init__(root, papers)
        self.set_deadline(DEADLINE)

    def set_deadline(self, text):
        self.key.settings = Settings(
            title="Homework", homework=True, deadline=text and datetime.fromisoformat(text)
        )
        self.folders.key_file.write_bytes(encode_key(self.key))

    def zip(self, *entries, name="submissions.zip"):
        """Each entry is a name, its content, and perhaps its time."""
        with ZipFile(self.root / name, "w") as archive:
            for path, content, *time in entries:
                archive.writestr(ZipInfo(path, time[0] if time else IN_TIME), content, ZIP_DEFLATED)
        return self.root / name

    def standing(self):
        """Each student's total if it is final, and else their status."""
        rows = self.rows("marks.csv")
        return {row["student"]: row["total"] if row["status"] == "final" else row["status"] for row in rows}


def answers(student, points=5, **fields):
    """The answers file of student 1, 2 or 3, which earns 5, 4 or 3 points."""
    n = 9 + student
    typed = {
        "1a": str(10 * n + 10),
        "1b": str(40 * n + 40),
        "2a": "0.500",
        "3a": ["ABC"[student - 1]],
        "4a": "",
    }
    typed |= {"2a": "7"} if points < 5 else {}
    typed |= {"1b": "7"} if points < 4 else {}
    saved = {"quizprop": "answers", "format": 1, "paper": CODES[student - 1], "name": "", "answers": typed}
    return json.dumps(saved | fields)


def moodle(student, file="answers.json"):
    return f"Student 0{student}_{70 + student}_assignsubmission_file/{file}"


def canvas(student, upload, file="answers.json", late=False):
    return f"0{student}student_{'LATE_' if late else ''}{300 + student}_{upload}_{file}"

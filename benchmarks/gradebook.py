"""Time the gradebook of a graded term. Each figure is the median of three new processes.

python benchmarks/gradebook.py [STUDENTS [FOLDER]]    FOLDER keeps the course, and is used again if it has one

One exam of 60 answers is drawn for 40 papers, which the class shares under their own codes, and is graded once.
The other assessments are copies of its key and logs, so that every file has its true size.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec
from classroom import answers
from grading import TEMPLATES, cpu_seconds, write_exam

import quizprop
from quizprop.course.folders import Folders
from quizprop.papers.codes import paper_codes
from quizprop.papers.key import encode_key
from quizprop.reports.term.summary import current_summary, summary_file
from quizprop.tables.write import csv_bytes

ASSESSMENTS = [f"a{number}" for number in range(1, 13)]
DRAWN = 40
COURSE = f"""roster = "roster.csv"
[[gradebook]]
name = "Homework"
of = {ASSESSMENTS[:10]}
weight = 40
drop_lowest = 2
[[gradebook]]
name = "Exams"
of = {ASSESSMENTS[10:]}
weight = 60
"""


def write_term(root: Path, students: int) -> None:
    rng, exam = random.Random(1), Folders("exam", root)
    key = quizprop.exam(write_exam(root, TEMPLATES), variants=DRAWN, formats="md", root=root).key
    drawn, key.papers = key.papers, []
    labels = [part.label for part in drawn[0].parts]
    roster, responses = [["id", "name", "email", "section"]], [["paper", *labels]]
    for number, code in zip(range(students), paper_codes(key.seed, 0), strict=False):
        id, name = f"{number:06}", f"Student {number}"
        aliases = {"email": f"s{number}@example.com", "section": "ABCD"[number % 4]}
        paper = msgspec.structs.replace(
            drawn[number % DRAWN], id=code, student=id, name=name, aliases=aliases
        )
        key.papers.append(paper)
        skill, typed = rng.betavariate(4, 2.2), {}
        for question, elsewhere in zip(paper.questions, rng.choice(drawn).questions, strict=True):
            typed |= answers(question, elsewhere, skill, rng)
        roster.append([id, name, *aliases.values()])
        responses.append([code, *(typed[label] for label in labels)])
    exam.key_file.write_bytes(encode_key(key))
    (root / "roster.csv").write_bytes(csv_bytes(roster))
    (root / "responses.csv").write_bytes(csv_bytes(responses))
    quizprop.grade("exam", root / "responses.csv", root=root)

    summary = current_summary(exam)
    for copy in (Folders(name, root) for name in ASSESSMENTS):
        copy.keys.mkdir()
        for file in (exam.key_file, exam.answers_log):
            shutil.copy(file, copy.keys)
        summary_file(copy).write_bytes(
            msgspec.json.encode(msgspec.structs.replace(summary, name=copy.name, exam=copy.name))
        )
    shutil.rmtree(exam.keys)
    (root / "course.toml").write_text(COURSE, encoding="utf-8")


def time_gradebook(root: Path) -> tuple[float, float]:
    """The seconds on the clock and of CPU, from starting Python to its exit."""
    start, before = os.times().elapsed, cpu_seconds()
    done = subprocess.run(
        [sys.executable, "-m", "quizprop", "gradebook"], cwd=root, check=True, capture_output=True
    )
    assert b"graded again" not in done.stderr
    return os.times().elapsed - start, cpu_seconds() - before


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 1000
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(sys.argv[2] if sys.argv[2:] else scratch)
        if not (course / "course.toml").exists():
            course.mkdir(exist_ok=True)
            write_term(course, size)
        megabytes = sum(path.stat().st_size for path in course.glob("answer_keys/*/*.json*")) / 1e6
        clock, cpu = map(statistics.median, zip(*(time_gradebook(course) for _ in range(3)), strict=True))
        print(f"{size:,} students, {len(ASSESSMENTS)} assessments, {megabytes:,.0f} MB of keys and logs")
        print(f"  the command: {clock:.2f} s, with {cpu:.2f} s of CPU")

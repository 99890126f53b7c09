"""Time the marking desk with a paper for each student, nine in ten of them already entered.

python benchmarks/desk.py [STUDENTS]

It starts the real command, and times each step from sending it to reading its acknowledgement.
"""

import csv
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

from grading import write_class

from quizprop.course.folders import Folders
from quizprop.grading.entries import Answers
from quizprop.grading.records import Records
from quizprop.papers.key import Paper, load_key

TIMED_SCRIPTS = 15


def enter_most(responses: Path, folders: Folders) -> list[Paper]:
    """An entry for each part, which makes the longest log. Returns the papers that are left."""
    with responses.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    done, records = len(rows) * 9 // 10, Records()
    for row in rows[:done]:
        paper, student = row.pop("paper"), row.pop("student")
        records.add(*(Answers(paper=paper, student=student, answers={id: text}) for id, text in row.items()))
    records.save(folders)
    return load_key(folders).papers[done:]


class Page:
    def __init__(self, link: re.Match[str]) -> None:
        self._server, self._path = HTTPConnection(link["host"]), f"/step{link['query']}"
        self._place: dict[str, object] = {}
        self._ids = count()

    def step(self, key: str, text: str = "") -> float:
        body = json.dumps({"id": str(next(self._ids)), "key": key, "text": text, "place": self._place})
        start = time.perf_counter()
        self._server.request("POST", self._path, body.encode())
        reply = json.load(self._server.getresponse())
        seconds = time.perf_counter() - start
        assert not reply["refusal"], reply["refusal"]
        self._place = reply["place"]
        return seconds


def time_steps(page: Page, papers: list[Paper]) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {"opening a script": [], "an entry": []}
    rng = random.Random(1)
    for paper in papers[:TIMED_SCRIPTS]:
        times["opening a script"].append(page.step("line", paper.id))
        for question in paper.questions:
            first, *others = question.parts
            if others and first.mistakes and rng.random() < 0.5:
                answer = rng.choice(first.mistakes).answer
                is_id = answer.isdigit() and len(answer) > 3  # it may be a student's, without the zeros
                times["an entry"].append(page.step("line", f"\\{answer}" if is_id else answer))
            times["an entry"].append(page.step("space"))
    return times


def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        left = enter_most(write_class(root, students), Folders("exam", root))
        print(f"{students:,} papers of {len(left[0].parts)} parts, {students - len(left):,} of them entered")
        program = [sys.executable, "-c", "from quizprop.cli import main; main()"]
        start = time.perf_counter()
        with subprocess.Popen(
            [*program, "mark", "exam", "--no-browser", "--port=0"],
            cwd=root,
            stdout=subprocess.PIPE,
            text=True,
        ) as desk:
            try:
                assert desk.stdout
                link = re.search(r"//(?P<host>\S+)/(?P<query>\S+)", desk.stdout.readline())
                assert link, "The desk did not start."
                page = Page(link)
                page.step("look")
                print(f"start-up, to the first screen: {time.perf_counter() - start:.2f} s")
                for what, times in time_steps(page, left).items():
                    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                    print(
                        f"{what}: median {1000 * median:.0f} ms, 95th percentile {1000 * slow:.0f} ms, of {len(times)}"
                    )
            finally:
                desk.kill()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)

"""How fast the practice page answers, over HTTP on loopback. Run with `python benchmarks/practice.py`.

Every template is asked and marked with new numbers in each round. Times are wall-clock, and include the
redirect and the page that it leads to. Marking includes saving the attempt.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from http.client import HTTPConnection
from statistics import median, quantiles
from time import perf_counter
from urllib.parse import urlencode

from quizprop.questions.bank import Bank
from quizprop.questions.question import Question
from quizprop.web.practice.bank import PracticeBank, question_digest

ROUNDS = 3


def visit(connection: HTTPConnection, path: str, form: str | None = None) -> tuple[str, float]:
    """Where the request ends up, and the milliseconds that it took."""
    start = perf_counter()
    while True:
        headers = {"Content-Type": "application/x-www-form-urlencoded"} if form else {}
        connection.request("POST" if form else "GET", path, form, headers)
        response = connection.getresponse()
        response.read()
        if response.status == 200:
            return path, 1000 * (perf_counter() - start)
        if response.status != 303:
            sys.exit(f"{path} gave status {response.status}")
        path, form = response.headers["Location"], None


def form_with_mistakes(question: Question) -> str:
    """Every other part has a declared mistake, since wrong answers are the slower to mark."""
    fields = {"question": [question_digest(question)]}
    for index, part in enumerate(question.parts):
        text = part.mistakes[0].answer if part.mistakes and index % 2 == 0 else part.answer
        in_pieces = part.kind == "array" or part.options
        fields[part.label] = re.sub(r"[\[\]]", "", text).split(", ") if in_pieces else [text]
    return urlencode(fields, doseq=True)


def measure(connection: HTTPConnection) -> dict[str, list[float]]:
    practice_bank, times = PracticeBank(Bank()), defaultdict(list)
    for id in [*practice_bank.front_matter] * ROUNDS:
        link, asking = visit(connection, f"/new/{id}")
        form = form_with_mistakes(practice_bank.question(id, link.rpartition("/")[2]))
        page, marking = visit(connection, link, form)
        times["a question of a given template"].append(asking)
        times["a mark" if page.startswith("/attempt/") else "asking again"].append(marking)
        times["the next question, chosen by progress"].append(visit(connection, "/next")[1])
    return times


def main() -> None:
    command = [sys.executable, "-m", "quizprop", "practice", "--port", "0", "--no-browser"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"QUIZPROP_DATA": folder}
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment) as server:
            try:
                times = measure(HTTPConnection(re.findall(r"http://([\d.:]+)", server.stdout.readline())[0]))
            finally:
                server.terminate()
    for name, taken in times.items():
        slow = quantiles(taken, n=20, method="inclusive")[-1] if len(taken) > 1 else taken[0]
        print(
            f"{name:40} {len(taken):4} times   median {median(taken):5.1f} ms   95th percentile {slow:6.1f} ms"
        )


if __name__ == "__main__":
    main()

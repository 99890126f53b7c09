"""Time grading on a simulated class with a paper each. Each figure is the median of three new processes.

python benchmarks/grading.py [STUDENTS]           one set of templates, with fresh numbers
python benchmarks/grading.py random [STUDENTS]    five exams of templates picked at random from the whole bank
python benchmarks/grading.py feedback [STUDENTS]  the CPU and pages of a PDF for each student, in one run
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pypdfium2
from classroom import answers

import quizprop
from quizprop.course.folders import Folders
from quizprop.grading.class_marks import mark_class
from quizprop.grading.register import Register
from quizprop.questions.bank import Bank
from quizprop.tables.write import csv_bytes, xlsx_bytes

ANSWERS_EACH = 60
TEMPLATES = """
parameters/dense activations/softmax keras/compile-fit backprop/symbolic normalization/batch-norm-forward
losses/cross-entropy training/steps-per-epoch data/shapes optimizers/momentum losses/pairing backprop/forward
evaluation/confusion-matrix convolution/output-shape initialization/schemes regularization/dropout
optimizers/adam recurrent/parameters gradients/clipping foundations/neuron attention/parameters
""".split()  # noqa: SIM905


def write_exam(root: Path, templates: list[str]) -> Path:
    """As many of the templates as it takes to ask for 60 answers."""
    file = root / "exam.toml"
    for count in range(10, len(templates) + 1):
        questions = "".join(f'[[questions]]\ntemplate = "{name}"\n' for name in templates[:count])
        file.write_text(f'title = "Benchmark"\n{questions}', encoding="utf-8")
        if len(quizprop.exam(file, draft=True, formats="md", root=root).key.papers[0].parts) >= ANSWERS_EACH:
            break
    return file


def write_class(root: Path, students: int, templates: list[str] = TEMPLATES) -> Path:
    papers = quizprop.exam(write_exam(root, templates), variants=students, formats="md", root=root).key.papers
    rng = random.Random(1)
    labels = [part.label for part in papers[0].parts]
    rows = [["paper", "student", *labels]]
    for number, paper in enumerate(papers):
        skill, typed = rng.betavariate(4, 2.2), {}
        for question, elsewhere in zip(paper.questions, rng.choice(papers).questions, strict=True):
            typed |= answers(question, elsewhere, skill, rng)
        rows.append([paper.id, f"{number:06}", *(typed[label] for label in labels)])
    (root / "responses.xlsx").write_bytes(xlsx_bytes(rows))
    (root / "responses.csv").write_bytes(csv_bytes(rows))
    return root / "responses.csv"


def time_command(root: Path, *files: str) -> float:
    """From starting Python to its exit. Files are graded as for the first time."""
    for name in ("answers.jsonl", ".marks.json") if files else ():
        (Folders("exam", root).keys / name).unlink(missing_ok=True)
    start = time.perf_counter()
    command = [sys.executable, "-m", "quizprop", "grade", "exam", *files]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return time.perf_counter() - start


def time_call(root: Path) -> float:
    (Folders("exam", root).keys / "answers.jsonl").unlink()
    grade = quizprop.grade
    start = time.perf_counter()
    graded = grade("exam", root / "responses.csv", root=root)
    seconds = time.perf_counter() - start
    assert not any("far better" in problem for problem in graded.problems), "Honest scripts look swapped."
    return seconds


def time_marks(root: Path) -> float:
    """From the key and the answers in memory to every script's marks and total."""
    folders = Folders("exam", root)
    register = Register(folders)
    start = time.perf_counter()
    scores = mark_class(register).scripts
    seconds = time.perf_counter() - start
    assert len(scores) == len(register.papers.by_code)
    return seconds


def in_a_new_process(timed: Callable[[Path], float], root: Path) -> float:
    """Which has remembered nothing from drawing the papers, or from grading them."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(timed, root).result()


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def show(what: str, timed: Callable[[], float]) -> None:
    print(f"  {what}: {statistics.median(timed() for _ in range(3)):.2f} s")


def time_class(students: int, templates: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        graded = quizprop.grade("exam", write_class(root, students, templates), root=root)
        verdicts = Counter(part.verdict for script in graded.scripts for part in script.parts)
        shares = (f"{count / verdicts.total():.0%} {verdict}" for verdict, count in verdicts.most_common())
        print(f"{verdicts.total():,} answers: {', '.join(shares)}")
        print(f"  {' '.join(question.template for question in graded.marks.papers.key.papers[0].questions)}")
        show("marks and totals alone", lambda: in_a_new_process(time_marks, root))
        show("quizprop.grade()", lambda: in_a_new_process(time_call, root))
        before = cpu_seconds()
        show("the command, on CSV", lambda: time_command(root, "responses.csv"))
        print(f"    with {(cpu_seconds() - before) / 3:.2f} s of CPU")
        show("the command, on XLSX", lambda: time_command(root, "responses.xlsx"))
        show("the command again", lambda: time_command(root))


def command_cpu(root: Path, *arguments: str) -> float:
    """The CPU of one `grade`, with its workers."""
    before = cpu_seconds()
    command = [sys.executable, "-m", "quizprop", "grade", "exam", *arguments]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return cpu_seconds() - before


def time_feedback(students: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        first = quizprop.grade("exam", write_class(root, students), root=root).scripts[0]
        alone, whole = command_cpu(root), command_cpu(root, "--feedback")
        pages = [len(pypdfium2.PdfDocument(pdf)) for pdf in Folders("exam", root).keys.glob("feedback/*.pdf")]
        appeal = command_cpu(root, "--feedback", "--override", first.id.student, "1a", "0.5")
        print(f"Feedback for {len(pages):,} scripts of {len(first.parts)} parts")
        print(f"  pages: {statistics.mean(pages):.1f} ({min(pages)} to {max(pages)})")
        print(f"  CPU: {whole:.1f} s, of which {alone:.1f} s is grading")
        print(f"    that is {(whole - alone) / students * 1000:.0f} ms for each PDF")
        print(f"  CPU after one appeal: {appeal:.1f} s")


if __name__ == "__main__":
    size = int(sys.argv[-1]) if sys.argv[-1].isdigit() else 1000
    if "feedback" in sys.argv:
        time_feedback(size)
    elif "random" in sys.argv:
        for _ in range(5):
            time_class(size, random.sample(list(Bank().ids), 40))
    else:
        time_class(size, TEMPLATES)

"""Time `grade` on a class with a paper each, from loading the key to writing the report.

python benchmarks/grading.py [STUDENTS]
"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from multiprocessing import get_context
from pathlib import Path

from classroom import answers

import quizprop
from quizprop.grading.entries import Answers
from quizprop.grading.papers import Papers
from quizprop.grading.records import Records
from quizprop.grading.scores import score_script
from quizprop.tables.write import csv_bytes

ANSWERS_EACH = 60
TEMPLATES = """
parameters/dense activations/softmax keras/compile-fit backprop/symbolic normalization/batch-norm-forward
losses/cross-entropy training/steps-per-epoch data/shapes optimizers/momentum losses/pairing backprop/forward
evaluation/confusion-matrix convolution/output-shape initialization/schemes regularization/dropout
optimizers/adam recurrent/parameters gradients/clipping foundations/neuron attention/parameters
""".split()  # noqa: SIM905


def write_exam(root: Path) -> Path:
    """As many of the templates as it takes to ask for 60 answers."""
    file = root / "exam.toml"
    for count in range(10, len(TEMPLATES) + 1):
        questions = "".join(f'[[questions]]\ntemplate = "{name}"\n' for name in TEMPLATES[:count])
        file.write_text(f'title = "Benchmark"\n{questions}', encoding="utf-8")
        if len(quizprop.exam(file, draft=True, formats="md", root=root).key.papers[0].parts) >= ANSWERS_EACH:
            break
    return file


def write_class(root: Path, students: int) -> Path:
    papers = quizprop.exam(write_exam(root), variants=students, formats="md", root=root).key.papers
    rng = random.Random(1)
    labels = [part.label for part in papers[0].parts]
    rows = [["paper", "student", *labels]]
    for number, paper in enumerate(papers):
        skill, typed = rng.betavariate(4, 2.2), {}
        for question, elsewhere in zip(paper.questions, rng.choice(papers).questions, strict=True):
            typed |= answers(question, elsewhere, skill, rng)
        rows.append([paper.id, f"{number:06}", *(typed[label] for label in labels)])
    (root / "responses.csv").write_bytes(csv_bytes(rows))
    return root / "responses.csv"


def time_entries(papers: Papers, folder: Path) -> float:
    """Median seconds to log one answer and mark its script again."""
    records = Records.read(folder)
    times = []
    for paper, student in records.script_ids()[:100]:
        start = time.perf_counter()
        entry = records.enter(Answers(paper=paper, student=student, answers={"1a": "1"}))
        records.save(folder)
        score_script(papers, records.script(entry.script), records)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_grading(root: Path, responses: Path) -> None:
    for label, files in (("first grading", [responses]), ("grading again", [])):
        start = time.process_time()
        graded = quizprop.grade("exam", files, root=root)
        seconds = time.process_time() - start
        verdicts = Counter(part.verdict for script in graded.scripts for part in script.parts)
        print(
            f"{label}: {verdicts.total():,} answers of {len(graded.scripts):,} students in {seconds:.2f} s of CPU"
        )
    print(", ".join(f"{count / verdicts.total():.0%} {verdict}" for verdict, count in verdicts.most_common()))
    print(f"honest scripts flagged as swapped: {sum('far better' in text for text in graded.problems)}")
    print(f"one entry, saved and marked: {1000 * time_entries(graded.book.papers, graded.folder):.1f} ms")


def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        # A new process has remembered nothing from drawing the papers.
        grader = get_context("spawn").Process(target=time_grading, args=(root, write_class(root, students)))
        grader.start()
        grader.join()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)

"""Time `grade` on a class with a paper each, from loading the key to writing the report.

python benchmarks/grading.py [STUDENTS]
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import quizprop
from quizprop.grading.entries import Answers
from quizprop.grading.papers import Papers
from quizprop.grading.records import Records
from quizprop.grading.scores import score_script
from quizprop.questions.question import Part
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


def typed(part: Part, elsewhere: Part, skill: float, rng: random.Random) -> str:
    """The key; or else a named mistake, a blank, or a wrong answer of the right form."""
    if rng.random() < skill:
        return part.answer
    luck = rng.random()
    if luck < 0.45 and part.mistakes:
        return rng.choice(part.mistakes).answer
    return "" if luck > 0.8 else elsewhere.answer


def write_class(root: Path, students: int) -> Path:
    key = quizprop.exam(write_exam(root), variants=students, formats="md", root=root).key
    rng = random.Random(1)
    parts = [paper.parts for paper in key.papers]
    rows = [["paper", "student", *(part.label for part in parts[0])]]
    for number, paper in enumerate(key.papers):
        skill = rng.betavariate(5, 2)
        answers = [typed(part, rng.choice(parts)[x], skill, rng) for x, part in enumerate(parts[number])]
        rows.append([paper.id, f"{number:06}", *answers])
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


def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        responses = write_class(root, students)
        for label, files in (("first grading", [responses]), ("grading again", [])):
            start = time.process_time()
            graded = quizprop.grade("exam", files, root=root)
            seconds = time.process_time() - start
            answers = sum(len(script.parts) for script in graded.scripts)
            print(
                f"{label}: {answers:,} answers of {len(graded.scripts):,} students in {seconds:.2f} s of CPU"
            )
        print(f"honest scripts flagged as swapped: {sum('far better' in text for text in graded.problems)}")
        print(f"one entry, saved and marked: {1000 * time_entries(graded.book.papers, graded.folder):.1f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)

"""python -m docs.refresh: write again what the repository keeps of the bank's own output.

That is docs/bank.md, the sample worksheet with its key, and the pictures of it and of the example final.
"""

import json
import shutil
import tempfile
from itertools import groupby
from pathlib import Path

import typst

import quizprop
from quizprop.answers.escaping import literal
from quizprop.course.course import Course
from quizprop.questions.bank import Bank
from quizprop.render.wording import topic_title

ROOT = Path(__file__).resolve().parents[1]
SAMPLE = [
    "parameters/dense",
    "normalization/batch-norm-forward",
    "keras/build",
    "training/steps-per-epoch",
    "losses/cross-entropy",
    "initialization/schemes",
]
PICTURE = """
#set page(width: auto, height: auto, margin: 6pt, fill: luma(225))
#stack(dir: ltr, spacing: 6pt, ..json(bytes(sys.inputs.pages)).map(((path, number)) => (
  box(fill: white, image("/" + path, page: number))
)))
"""


def catalogue():
    bank, in_pytorch = Bank(Course(ROOT)), Bank(Course(ROOT), "pytorch").ids
    lines = [
        "# The bank",
        "",
        f"{len(bank.all_ids)} templates: {len(bank.ids)} suit a Keras course, and {len(in_pytorch)} a PyTorch course.",
        "Level 1 is recall or one step, 2 is a standard exam question, and 3 is inverse or combines ideas.",
        "`quizprop show ID` prints an example. `python -m docs.refresh` writes this page.",
    ]
    for topic, group in groupby(map(bank.template, bank.all_ids), lambda template: template.topic):
        lines += [
            "",
            f"## {topic_title(topic)}",
            "",
            "| Template | Level | Minutes | Asks |",
            "|---|---|---|---|",
        ]
        lines += [
            f"| `{t.id}` | {t.front.level} | {t.front.minutes:g} | {literal(t.front.about)} |" for t in group
        ]
    return "\n".join(lines) + "\n"


def make_sample(root):
    return quizprop.quiz(SAMPLE, seed=1, name="sample", root=root)


def print_final(root, layout):
    """Print one paper of the example final in a copy of its folder, and return its path from `root`."""
    course = shutil.copytree(ROOT / "examples/own-paper", root / layout)
    exam = course / "final.toml"
    exam.write_text(f'layout = "{layout}"\n{exam.read_text(encoding="utf-8")}', encoding="utf-8")
    (course / "answer_keys/final").mkdir(parents=True)
    (course / "answer_keys/final/draft-seed.txt").write_text("1" * 64, encoding="utf-8")  # the same each time
    made = quizprop.exam(exam, variants=1, root=course)
    return (made.folders.out / "print.pdf").relative_to(root).as_posix()


def picture(name, root, pages):
    """Save these pages, each a PDF's path from `root` and a number, side by side."""
    inputs = {"pages": json.dumps(pages)}
    typst.compile(PICTURE.encode(), ROOT / "docs" / name, root=root, ppi=70, sys_inputs=inputs)


if __name__ == "__main__":
    (ROOT / "docs/bank.md").write_bytes(catalogue().encode())
    for top in ("out", "answer_keys"):
        shutil.rmtree(ROOT / top / "sample", ignore_errors=True)
    make_sample(ROOT)
    worksheet, solutions = "out/sample/worksheet.pdf", "answer_keys/sample/solutions.pdf"
    picture("worksheet.png", ROOT, [(worksheet, 1), (worksheet, 2), (solutions, 1)])
    with tempfile.TemporaryDirectory() as scratch:
        roomy, compact = (print_final(Path(scratch), layout) for layout in ("roomy", "compact"))
        picture("own-paper.png", scratch, [(roomy, 1), (compact, 1), (compact, 2)])

"""python -m docs.refresh: write again what the repository keeps of the bank's own output.

That is docs/bank.md, the sample worksheet with its key, and the README's picture of it.
"""

import shutil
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
#let sheet(path, number) = box(fill: white, image(path, page: number))
#stack(dir: ltr, spacing: 6pt,
  sheet("/out/sample/worksheet.pdf", 1), sheet("/out/sample/worksheet.pdf", 2),
  sheet("/answer_keys/sample/solutions.pdf", 1))
"""


def catalogue():
    bank = Bank(Course(ROOT))
    lines = [
        "# The bank",
        "",
        f"{len(bank.ids)} templates. Level 1 is recall or one step, 2 is a standard exam question, and 3 is inverse",
        "or combines ideas. `quizprop show ID` prints an example. `python -m docs.refresh` writes this page.",
    ]
    for topic, group in groupby(map(bank.template, bank.ids), lambda template: template.topic):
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


if __name__ == "__main__":
    (ROOT / "docs/bank.md").write_bytes(catalogue().encode())
    for top in ("out", "answer_keys"):
        shutil.rmtree(ROOT / top / "sample", ignore_errors=True)
    make_sample(ROOT)
    typst.compile(PICTURE.encode(), ROOT / "docs/worksheet.png", root=ROOT, ppi=70)

"""From paper to marks, end to end. Run with `python -m benchmarks.scanning DATA`.

DATA is the folder of handwriting that training/README.md describes. The digits are real, and by the writers who
are held out for the final test. All else is simulated: points, signs, corrections, bubbles, copiers and phones.
"""

import pickle
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import click
from PIL import Image

import quizprop
from benchmarks.paper_class import Sitter, sit
from examples.fill_sheets import in_fields
from quizprop.answers.numeric import Numeric
from quizprop.course.folders import Folders
from quizprop.grading.desk_entries import enter_answers
from quizprop.grading.filing import Filed
from quizprop.grading.scanned import Scans
from quizprop.grading.scores import score_script
from quizprop.marking.marks import mark_question
from quizprop.papers.index import part_id
from quizprop.papers.sheet_layout import read_layouts
from quizprop.responses.scans.files import load, page_sources
from quizprop.workers import Workers

TEMPLATES = """
parameters/dense parameters/batch-norm training/steps-per-epoch losses/cross-entropy initialization/schemes
normalization/batch-norm-forward data/broadcasting foundations/milestones
"""
SPARE_EVERY, PHOTO_EVERY = 10, 4  # one student in so many sits an unnamed paper, or sends a photo


def prepare(root, data, writers, students):
    """Set an exam and sit it. Return each sitter with what they meant."""
    questions = "".join(f'[[questions]]\ntemplate = "{name}"\n' for name in TEMPLATES.split())
    (root / "exam.toml").write_text(f'title = "Exam"\nanswer_sheet = true\n{questions}', encoding="utf-8")
    ids = [str(6510000 + number) for number in range(students)]  # in sequence, which is the hardest
    (root / "roster.csv").write_text("id\n" + "\n".join(ids), encoding="utf-8")
    spares = len(ids[::SPARE_EVERY])
    made = quizprop.exam(root / "exam.toml", roster=root / "roster.csv", spares=spares, root=root)
    (layout,) = read_layouts(made.folders).values()
    assert layout.pages == 1
    (root / "pages").mkdir()
    sitters = []
    for number, id in enumerate(ids):
        paper = made.key.papers[number if number % SPARE_EVERY else students + number // SPARE_EVERY]
        file = root / "pages" / f"{number:04}.{'pdf' if (number + 1) % PHOTO_EVERY else 'jpg'}"
        pdf = made.folders.out / "papers" / f"{paper.id}.pdf"
        sitters.append(Sitter(number, paper, pdf, "" if paper.student else id, file))
    with Workers(students) as workers:
        return list(
            zip(sitters, workers.map(partial(sit, data, writers, layout), sitters, "Writing"), strict=True)
        )


def timed_scan(root, folder, pages):
    """Run the command on a clean slate, and print its time and memory."""
    folders = Folders("exam", root)
    shutil.rmtree(folders.scans, ignore_errors=True)
    folders.answers_log.unlink(missing_ok=True)
    before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with (root / "scan.log").open("w") as log:
        command = [sys.executable, "-m", "quizprop", "scan", "exam", folder]
        process = subprocess.Popen(command, cwd=root, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, memory(process.pid))
            time.sleep(0.1)
    assert process.returncode == 0, (root / "scan.log").read_text()
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    disk = sum(file.stat().st_size for file in folders.scans.iterdir())
    print(
        f"{pages:,} pages: {wall / pages:.3f} s a page, {cpu / pages:.3f} s of CPU a page, "
        f"{peak / 1e6:.0f} MB in all processes, {disk / pages / 1e3:.0f} kB a page on disk"
    )


def memory(pid):
    """The resident bytes of a process and its workers, on Linux."""
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return own + sum(map(memory, children))


class Rates:
    """Counts how often something held, by its label."""

    def __init__(self):
        self.held, self.tried = Counter(), Counter()

    def count(self, label, held):
        self.held[label] += bool(held)
        self.tried[label] += 1

    def show(self):
        for label, tried in sorted(self.tried.items()):
            print(f"{label:<66}{self.held[label] / tried:9.3%}  {self.held[label]:,} of {tried:,}")


def measure(root, sat):
    scans, rates = Scans(Folders("exam", root)), Rates()
    pages, filed = {page.source: page for page in scans.pages.values()}, Filed(scans.register.records).live
    for sitter, meant in sat:
        page = pages[f"pages/{sitter.file.name}"]
        entry = filed.get(page.digest)
        rates.count(f"Pages located: {'photos' if sitter.file.suffix == '.jpg' else 'scans'}", page.is_placed)
        rates.count("Pages given to the wrong paper", page.paper not in ("", sitter.paper.id))
        rates.count("Pages lost: neither read nor waiting", not entry and page.kind != "unreadable")
        if entry and sitter.student:
            rates.count("Written ids taken with no person", entry.student)
            rates.count("Written ids given to the wrong student", entry.student not in ("", sitter.student))
        if entry:
            measure_fields(page, meant, scans.layouts[page.layout], rates)
            measure_marks(entry.script, sitter.paper, meant, scans.register, rates)
    rates.show()


def measure_fields(page, meant, layout, rates):
    for id, (way, text) in meant.items():
        fields, part = page.parts[id], layout.parts[id]
        if way in ("struck", "overwritten"):
            is_clean = not any(field.doubt for field in fields)
            rates.count("Corrected digits taken as clean", is_clean)
            rates.count(f"Corrected digits taken as clean: {way}", is_clean)
        elif part.type == "bubbles":
            texts = in_fields(part, text) if text else [""] * len(fields)
            for field, letters in zip(fields, texts, strict=True):
                label = "Marked rows of bubbles read" if letters else "Empty rows of bubbles taken as blank"
                rates.count(label, field.text == letters and not field.doubt)
                rates.count("Rows of bubbles misread", field.text != letters and not field.doubt)


def measure_marks(script, paper, meant, register, rates):
    """Compare the marks with those that typing would give, once a faultless person has read what waits."""
    records, typed = register.records, {}

    def scores():
        return score_script(register.papers, records.script(script), records).parts

    for question in paper.questions:
        marks = mark_question(question, {p.label: meant[part_id(question, p)].text for p in question.parts})
        typed |= {part_id(question, part): marks[part.label] for part in question.parts}
    while waiting := {score.id: meant[score.id].text for score in scores() if score.needs_reading}:
        enter_answers(records, script, waiting)
    for score in scores():
        way, mark = meant[score.id].way, typed[score.id]
        if not isinstance(score.part.rule, Numeric):
            continue
        is_as_typed = score.verdict == mark.verdict
        rates.count("Numeric answers with another verdict than if typed", not is_as_typed)
        if way in ("struck", "overwritten"):
            continue
        if mark.verdict == "right":
            alone, size = (
                score.by_machine and is_as_typed,
                "arrays" if score.part.kind == "array" else "one comb",
            )
            rates.count("Right numeric answers marked with no person", alone)
            rates.count(f"Right numeric answers marked with no person: {size}", alone)
            rates.count("Right numeric answers that lose marks", not is_as_typed)
        elif way == "one digit off":
            rates.count("One-digit misses given full marks", score.verdict == "right")
        elif way == "blank":
            rates.count("Blanks marked with no person", score.by_machine)
        else:
            rates.count("Other wrong numeric answers marked with no person", score.by_machine)


def pile(root, count):
    """Save this many pages in PDFs of 100. They are the class's scans again and again, each shifted a little."""
    sources = page_sources(sorted((root / "pages").glob("*.pdf")))
    (root / "pile").mkdir(exist_ok=True)
    for first in range(0, count, 100):
        pages = [
            load(sources[at % len(sources)]).rotate(
                0, Image.Resampling.NEAREST, translate=(at // len(sources), 0)
            )
            for at in range(first, min(first + 100, count))
        ]
        pages[0].save(
            root / "pile" / f"{first:05}.pdf", save_all=True, append_images=pages[1:], resolution=150
        )


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--writers", type=click.Choice(["test", "validation"]), default="test", help="Tune on validation."
)
@click.option("--students", default=320, show_default=True)
@click.option("--pile", "pile_size", default=2000, show_default=True, help="Pages for the run on memory.")
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A folder that keeps the class for another run."
)
def main(data, writers, students, pile_size, keep):
    with tempfile.TemporaryDirectory() as scratch:
        root = (keep or Path(scratch)).resolve()
        root.mkdir(exist_ok=True)
        if not (saved := root / "class.pickle").exists():
            saved.write_bytes(pickle.dumps(prepare(root, data, writers, students)))
        sat = pickle.loads(saved.read_bytes())
        timed_scan(root, "pages", len(sat))
        measure(root, sat)
        if pile_size:
            pile(root, pile_size)
            timed_scan(root, "pile", pile_size)


if __name__ == "__main__":
    main()

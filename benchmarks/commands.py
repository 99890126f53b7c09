"""python benchmarks/commands.py [cold] [drawing] [same] [exam] [shaped] [frameworks] [paper] [cores] [large]

Times the commands and the Python API beside the baseline, in one run. Every run has fresh seeds, and
all but `same` and `shaped` pick templates at random: `frameworks` from those
that serve both, the rest from the whole bank.
Without arguments, all but `large` run. Needs a Unix.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import quizprop
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw
from quizprop.render.svg import to_svg

BASELINE = [sys.executable, Path(__file__).resolve().with_name("teacher_script.py")]
BASELINE_COURSE = Path(__file__).resolve().with_name("baseline_course")
QUIZPROP = [sys.executable, "-m", "quizprop"]
BANK = Bank()
COLD_RUNS = 11
EXAMS = 7
PAPERS = 30
PINNABLE = [  # each takes a pin on every given
    "activations/softmax",
    "attention/shapes",
    "convolution/by-hand",
    "gradients/clipping",
    "keras/build",
    "losses/regression",
    "normalization/batch-norm-forward",
    "optimizers/adam",
    "parameters/dense",
    "recurrent/gates",
]


class Cost(NamedTuple):
    wall: float
    cpu: float  # with that of its workers
    megabytes: float  # of the largest process


def timed(*command):
    # An installed program has its bytecode cached.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        log.seek(0)
        assert status == 0, log.read().decode()
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def report(job, figure):
    print(f"{job:52}{figure}", flush=True)


def is_light(id):
    return not any(module in BANK.template(id).code for module in ("symbolic", "training import", "_runs"))


def entries_for(ids):
    return "".join(f'[[questions]]\ntemplate = "{id}"\n' for id in ids)


def new_exam(name):
    Path(f"{name}.toml").write_text(entries_for(random.sample(BANK.ids, 10)), encoding="utf-8")
    quizprop.exam(f"{name}.toml", draft=True)  # fixes the forms, for runs that are compared
    return f"{name}.toml"


def copy_of(name, copy):
    shutil.copytree(f"answer_keys/{name}", f"answer_keys/{copy}")
    return shutil.copy(f"{name}.toml", f"{copy}.toml")


def cold():
    light = list(filter(is_light, BANK.ids))
    Path("model.py").write_text("model = Sequential([Input((784,)), Dense(16), Dense(10)])", encoding="utf-8")
    jobs = {
        "baseline, one paper": lambda: [*BASELINE, 1, "baseline"],
        "--help": lambda: [*QUIZPROP, "--help"],
        "list": lambda: [*QUIZPROP, "list"],
        "init": lambda: [*QUIZPROP, "init", "course"],
        "show": lambda: [*QUIZPROP, "show", random.choice(BANK.ids)],
        "summary": lambda: [*QUIZPROP, "summary", "model.py"],
        "check, one template": lambda: [*QUIZPROP, "check", random.choice(light)],
        "quiz, ten questions without SymPy or training": lambda: [
            *QUIZPROP,
            "quiz",
            *random.sample(light, 10),
        ],
        "quiz, any ten questions": lambda: [*QUIZPROP, "quiz"],
        "quiz, 100 questions": lambda: [*QUIZPROP, "quiz", "-n", 100],
    }
    rounds = [{job: timed(*command()).wall for job, command in jobs.items()} for _ in range(COLD_RUNS)]
    medians = {job: statistics.median(times[job] for times in rounds) for job in jobs}
    for job, seconds in medians.items():
        report(f"cold {job}", f"{seconds:.2f} s, {seconds / medians['baseline, one paper']:.1f} × baseline")


def drawing():
    costs = {}
    for id in BANK.ids:
        template = BANK.template(id)
        draw(Recipe(template, "warm-up"))
        start = time.process_time()
        for _ in range(30):
            for figure in draw(Recipe(template, str(random.random()))).figures.values():
                to_svg(figure)
        costs[id] = (time.process_time() - start) / 30 * 1000
    report("drawing a question, median template", f"{statistics.median(costs.values()):.2f} ms")
    for id in sorted(costs, key=costs.get)[-3:]:
        report(f"drawing {id}", f"{costs[id]:.0f} ms")
    start = time.perf_counter()
    for _ in range(20):
        quizprop.quiz()
    report("quizprop.quiz() in a running program", f"{(time.perf_counter() - start) / 20:.2f} s")


def same():
    """The baseline's own ten questions, as an exam."""
    options = {"all cores": [], "one core": ["--cores", 1]}
    ratios = {cores: [] for cores in options}
    for number in range(EXAMS):
        baseline = timed(*BASELINE, 300, "baseline").cpu
        for cores, option in options.items():
            with chdir(shutil.copytree(BASELINE_COURSE, f"same{number}, {cores}")):
                cost = timed(*QUIZPROP, "exam", "baseline.toml", "--variants", 300, *option).cpu
            ratios[cores].append(cost / baseline)
            figures = f"{cost:.1f} s CPU, {cost / baseline:.2f} × baseline's {baseline:.1f} s"
            report(f"the baseline's exam of 300, {cores}", figures)
    for cores, found in ratios.items():
        report(f"the baseline's exam of 300, {cores}, median", f"{statistics.median(found):.2f} × baseline")


def exam():
    """Exams differ widely in cost, so each has ten other templates, and the baseline runs beside each."""
    ratios = []
    for number in range(EXAMS):
        file = new_exam(name := f"exam{number}")
        baseline = timed(*BASELINE, 150, "baseline").cpu / 150
        cost = timed(*QUIZPROP, "exam", file, "--variants", 300)
        ratios.append(cost.cpu / 300 / baseline)
        figures = (
            f"{cost.cpu / 0.3:.0f} ms CPU a paper, {ratios[-1]:.1f} × baseline's {baseline * 1000:.1f} ms"
        )
        report("exam of 300", f"{cost.wall:.1f} s, {figures}")
        for platform in ("moodle", "canvas"):
            report(
                f"  {platform} export",
                f"{timed(*QUIZPROP, 'export', name, '--to', platform).wall / 0.3:.0f} ms a variant",
            )
    report("exam of 300, median", f"{statistics.median(ratios):.1f} × baseline")


def shaped():
    """One exam of 200 with each key that shapes a question, and then after an earlier exam of 300."""
    samples = {id: draw(Recipe(BANK.template(id), "sample")) for id in PINNABLE}

    def pin(givens):
        return f"pin = {{ {', '.join(f'{name} = {json.dumps(value)}' for name, value in givens)} }}"

    def cost(name, shaping, papers=200):
        entries = (f'[[questions]]\ntemplate = "{id}"\n{shaping(one)}\n' for id, one in samples.items())
        Path(f"{name}.toml").write_text("".join(entries), encoding="utf-8")
        return timed(*QUIZPROP, "exam", f"{name}.toml", "--variants", papers).cpu

    shapings = {
        "plain": lambda question: "",
        "one given pinned": lambda question: pin(list(question.given.items())[-1:]),
        "every given pinned": lambda question: pin(question.given.items()),
        "first part only": lambda question: f'parts = ["{question.parts[0].name}"]',
    }
    costs = {}
    for label, shaping in shapings.items():
        with chdir(tempfile.mkdtemp(dir=".")):
            costs[label] = cost("exam", shaping)
    with chdir(tempfile.mkdtemp(dir=".")):
        cost("earlier", shapings["plain"], 300)
        costs["after an exam of 300"] = cost("exam", shapings["plain"])
    for label, seconds in costs.items():
        report(f"exam of 200, {label}", f"{seconds:.1f} s CPU, {seconds / costs['plain']:.2f} × plain")


def frameworks():
    """A cold quiz and an exam of 30 on the same templates in each framework, and the marking of code blanks."""
    banks = {name: Bank(framework=name) for name in ("keras", "pytorch")}
    shared = [id for id in banks["pytorch"].ids if id in BANK.ids]

    def costs(name, ids):
        with chdir(tempfile.mkdtemp(dir=".")):
            Path("exam.toml").write_text(f'framework = "{name}"\n{entries_for(ids)}', encoding="utf-8")
            quiz = timed(*QUIZPROP, "quiz", *ids, "--framework", name)
            return quiz.cpu, timed(*QUIZPROP, "exam", "exam.toml", "--variants", 30).cpu

    rounds = [
        [costs(name, ids) for name in banks] for ids in (random.sample(shared, 10) for _ in range(EXAMS))
    ]
    for index, job in enumerate(("cold quiz", "exam of 30")):
        ratio = statistics.median(pytorch[index] / keras[index] for keras, pytorch in rounds)
        report(f"{job} in PyTorch", f"{ratio:.2f} × the CPU in Keras")
    for name, bank in banks.items():
        seconds = [one for id in bank.ids if id.startswith(name) for one in blank_costs(bank.template(id))]
        figures = f"median {statistics.median(seconds) * 1000:.1f} ms, slowest {max(seconds) * 1000:.0f} ms"
        report(f"a wrong answer to a {name} blank, {len(seconds)} of them", figures)


def blank_costs(template):
    """The CPU time to mark each named mistake in the code blanks of a new question, for the first time."""
    for part in draw(Recipe(template, str(random.random()))).parts:
        for mistake in part.mistakes if part.kind == "code" else ():
            start = time.process_time()
            part.rule.mark(mistake.answer)
            yield time.process_time() - start


def paper():
    """The pages and sheets of a ten-question paper in each layout, with the same questions in all."""
    pages = {(layout, sheet): [] for sheet in ("false", "true") for layout in ("roomy", "compact")}
    for number in range(PAPERS):
        file = Path(new_exam(f"paper{number}"))
        entries = file.read_text(encoding="utf-8")
        for (layout, sheet), counts in pages.items():
            file.write_text(f'layout = "{layout}"\nanswer_sheet = {sheet}\n{entries}', encoding="utf-8")
            counts += quizprop.exam(file, draft=True).pages
    for (layout, sheet), counts in pages.items():
        sheets = statistics.mean((count + 1) // 2 for count in counts)
        report(
            f"{layout}, answer_sheet = {sheet}", f"{statistics.mean(counts):.1f} pages, {sheets:.1f} sheets"
        )


def cores():
    file = new_exam("every")
    on_one, as_markdown, small = (copy_of("every", name) for name in ("one", "markdown", "small"))
    every = timed(*QUIZPROP, "exam", file, "--variants", 300).wall
    one = timed(*QUIZPROP, "exam", on_one, "--variants", 300, "--cores", 1).wall
    report("exam of 300 on one core, on all", f"{one:.1f} s, {every:.1f} s: {one / every:.2f} × faster")
    report("  then a late student", f"{timed(*QUIZPROP, 'exam', file, '--variants', 301).wall:.1f} s")
    report("exam of 10", f"{timed(*QUIZPROP, 'exam', small, '--variants', 10).wall:.1f} s")
    markdown = timed(*QUIZPROP, "exam", as_markdown, "--variants", 300, "--format", "md").wall
    report("exam of 300 as Markdown", f"{markdown / 0.3:.0f} ms a variant")


def large():
    files = {300: new_exam("class"), 3000: copy_of("class", "year")}
    costs = {count: timed(*QUIZPROP, "exam", file, "--variants", count) for count, file in files.items()}
    for count, cost in costs.items():
        ratio = cost.wall / costs[300].wall
        report(
            f"exam of {count:,}",
            f"{cost.wall:.1f} s ({ratio:.1f} ×), largest process {cost.megabytes:.0f} MB",
        )
    cost = timed(*QUIZPROP, "export", "year", "--to", "moodle")
    report("  then its Moodle export", f"{cost.wall:.1f} s, largest process {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        every = (cold, drawing, same, exam, shaped, frameworks, paper, cores, large)
        parts = {part.__name__: part for part in every}
        for name in sys.argv[1:] or [name for name in parts if name != "large"]:
            parts[name]()

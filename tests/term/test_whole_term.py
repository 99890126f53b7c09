"""One term from the first homework to the gradebook, against a calculation by hand."""

import json
from pathlib import Path
from zipfile import ZipFile

import quizprop
from examples.fill_sheets import DPI, answer
from quizprop.course.folders import Folders
from quizprop.papers.sheet_layout import read_layouts
from tests.course import run
from tests.term.course import answers, group, rows, write
from training.scanning import rendered, save

ANN, BO, CY, DI, ED = "650101", "650102", "650103", "650104", "650105"
NAMES = {ANN: "Ann Lee", BO: "Bo Chan", CY: "Cy Diaz", DI: "Di Eng", ED: "Ed Fox"}


def enrol(*students):
    write("roster.csv", "id,name\n" + "".join(f"{id},{NAMES[id]}\n" for id in students))


def homework(term, name, points, right):
    """Set it as pages, and grade the answers files as Moodle's download has them."""
    papers = term.set(name, points, "homework = true\n", formats="html")
    with ZipFile(f"{name}.zip", "w") as download:
        for number, paper in enumerate(paper for paper in papers if paper.student in right):
            saved = {"quizprop": "answers", "format": 1, "paper": paper.id}
            download.writestr(
                f"{paper.name}_{70 + number}_assignsubmission_file/{paper.id}-answers.json",
                json.dumps(saved | {"answers": answers(paper, right[paper.student])}),
            )
    assert run("grade", name, f"{name}.zip").exit_code == 0


def scanned_midterm(term, right):
    """Print it, write on its sheets and scan them. A marker then types whatever the reader left open."""
    papers = term.set("midterm", 20, "answer_sheet = true\n", formats="pdf")
    [layout] = read_layouts(Folders("midterm")).values()
    written = {paper.id: answers(paper, right[paper.student]) for paper in papers if paper.student in right}
    pages = [rendered(Path(f"out/midterm/papers/{code}.pdf"), -1, DPI) for code in written]
    for page, script in zip(pages, written.values(), strict=True):
        page.info["dpi"] = (DPI, DPI)
        for id, text in script.items():
            if text:
                answer(page, layout.parts[id], text)
    save(pages, Path("scans.pdf"), quality=90)
    assert run("scan", "midterm", "scans.pdf").exit_code == 0
    scripts = quizprop.grade("midterm").scripts
    assert len(scripts) == len(right)
    for script in scripts:
        for score in (score for score in script.parts if score.is_open):
            typed = f"typed-{script.id.paper}-{score.id}.csv"
            write(
                typed, f'paper,{score.id}\n{script.id.paper},"{written[script.id.paper][score.id] or "/"}"\n'
            )
            quizprop.grade("midterm", typed)


def test_a_term_adds_up_to_the_totals_worked_out_by_hand(term):
    term.settings(group("Homework", "hw1 hw2 hw3", 40, drop_lowest=1), group("Midterm", "midterm", 60))

    # Each number is how many of an assessment's four equal parts are right.
    enrol(ANN, BO, CY, DI)
    homework(term, "hw1", 4, {ANN: 4, BO: 1, CY: 3, DI: 2})
    enrol(ANN, BO, CY, DI, ED)  # Ed joins
    homework(term, "hw2", 8, {ANN: 3, CY: 0, DI: 4, ED: 2})  # Bo hands nothing in
    enrol(ANN, BO, CY, ED)  # Di leaves
    scanned_midterm(term, {ANN: 3, BO: 2, ED: 4})  # Cy is ill
    term.sit(
        "midterm-makeup", term.set("midterm", 20, "answer_sheet = true\n", make_up=1, variants=1), {CY: 1}
    )
    homework(term, "hw3", 10, {ANN: 2, BO: 4, CY: 4, ED: 3})
    assert quizprop.gradebook().totals[BO] == 55
    assert run("grade", "midterm", "--override", BO, "2a", "3", "--reason", "Appeal upheld").exit_code == 0

    #       hw1   hw2   hw3   best two   midterm               total = 0.4 × homework + 0.6 × midterm
    # Ann   100    75    50     87.5     15/20 = 75            35 + 45 = 80
    # Bo     25     0   100     62.5     (10 + 3)/20 = 65      25 + 39 = 64
    # Cy     75     0   100     87.5     make-up 5/20 = 25     35 + 15 = 50
    # Ed      -    50    75     75       20/20 = 100           30 + 60 = 90, with the better one of two
    assert run("gradebook").exit_code == 0
    columns = "student", "name", "hw1 %", "hw2 %", "hw3 %", "midterm %", "total", "status"
    assert [tuple(row[name] for name in columns) for row in rows("gradebook.csv")] == [
        (ANN, "Ann Lee", "100", "75", "50", "75", "80", "final"),
        (BO, "Bo Chan", "25", "absent", "100", "65", "64", "final"),
        (CY, "Cy Diaz", "75", "0", "100", "25", "50", "final"),
        (ED, "Ed Fox", "not set", "50", "75", "100", "90", "final"),
    ]
    imported = {row["ID number"]: row["Term total"] for row in rows("gradebook-moodle.csv")}
    assert imported == {ANN: "80", BO: "64", CY: "50", ED: "90"}

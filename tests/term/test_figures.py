"""The gradebook's page, and the worksheets on each student's weak spots."""

from pathlib import Path

import pytest

import quizprop
from quizprop.papers.index import parts_by_id
from quizprop.reports.term import figures
from tests.course import PROSE, run, snapshot, write_template
from tests.term.course import ROSTER, rows, write


def test_topics_sections_and_who_is_falling_behind(term):
    write("roster.csv", ROSTER + "004,Di Eng,B\n")
    term.hold("hw1", 4, 4, 0, 4)
    term.hold("hw2", 4, 2, 0, 4)
    term.hold("hw3", 4, 1, 3, None)
    book = quizprop.gradebook().book
    assert figures.topic_shares(book.standings[1:2]) == pytest.approx({"own": 5 / 6, "other": 2 / 6})
    a, b = figures.sections(book)
    assert (a.name, a.size, a.assessments) == ("A", 2, {"hw1": 1, "hw2": 0.75, "hw3": 0.625})
    assert (b.mean, b.assessments["hw3"]) == pytest.approx((11 / 24, 0.75))
    behind = figures.falling_behind(book, figures.cohort("", book.standings))
    assert [(standing.student.id, why) for standing, why in behind] == [
        ("003", ["Total below 50"]),
        (
            "002",
            ["Down 52 points against the class's mean, over hw2 and hw3"],
        ),  # 25 ahead; then 12.5 and 41.7 behind
        ("004", ["Missed hw3"]),
    ]
    page = Path("answer_keys/gradebook.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Sections side by side", "Missed hw3", "Students by topic"))


def test_a_mistake_is_counted_across_templates(term):
    term.hold("hw1", 0, 0, 4)
    paper = term.set("hw2")[0]
    write("in.csv", f"paper,2a\n{paper.id},{parts_by_id(paper)['2a'].mistakes[0].answer}\n")
    quizprop.grade("hw2", "in.csv")
    assert figures.common_mistakes(quizprop.gradebook().book) == [
        ("added", "Added", 2, 1, ["own/product", "other/product"], ["hw1", "hw2"])
    ]


def test_worksheets_ask_each_students_weak_spots_and_count_for_nothing(term):
    templates = (
        "parameters/dense activations/softmax training/steps-per-epoch losses/cross-entropy data/shapes"
    )
    write("midterm.toml", "".join(f'[[questions]]\ntemplate = "{id}"\n' for id in templates.split()))
    papers = quizprop.exam("midterm.toml", formats="md").key.papers

    def sheet(papers, blank):
        labels = sorted({part.label for paper in papers for part in paper.parts})
        lines = [["paper", *labels]]
        for paper in papers:
            own = {part.label for part in paper.parts}
            asked = (q for q in paper.questions if q.template != blank.get(paper.student))
            typed = {part.label: part.answer for question in asked for part in question.parts}
            lines.append([paper.id, *(typed.get(label, "/" if label in own else "") for label in labels)])
        write("in.csv", "\n".join(",".join(f'"{cell}"' for cell in line) for line in lines))
        return "in.csv"

    weakest = {"001": "data/shapes", "002": "activations/softmax"}
    quizprop.grade("midterm", sheet(papers, weakest))
    done = quizprop.gradebook(worksheets=True, formats="md")
    worksheets = done.worksheets.key.papers
    assert [len(paper.questions) for paper in worksheets] == [4, 4, 4]
    assert {paper.student: paper.questions[0].template for paper in worksheets[:2]} == weakest
    assert sorted(path.name for path in Path("out/revision/papers").glob("*.md")) == sorted(
        f"{p.id}.md" for p in worksheets
    )

    before = snapshot(Path())
    assert run("gradebook", "--worksheets", "--format", "md").exit_code == 0
    assert snapshot(Path()) == before

    quizprop.grade("revision", sheet(worksheets, {}))
    assert all(row["total"] == row["max"] for row in rows("revision/marks.csv"))
    assert quizprop.gradebook().totals == done.totals

    term.decide("midterm", drop=["5"])
    assert quizprop.gradebook(worksheets=True, formats="md").worksheets.folders.name == "revision-2"
    assert Path("answer_keys/revision/key.json").read_bytes() == before["answer_keys/revision/key.json"]


def test_worksheets_leave_out_what_is_kept_for_exams(term):
    write_template(Path(), PROSE.replace("+++\n", "+++\npractice = true\n", 1), id="own/open")
    term.hold("midterm", 0, 2, 4)
    made = quizprop.gradebook(worksheets=True, formats="pdf").worksheets
    assert {question.template for paper in made.key.papers for question in paper.questions} == {"own/open"}
    assert len(list(Path("out/revision/papers").glob("*.pdf"))) == 3

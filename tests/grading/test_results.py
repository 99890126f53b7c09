"""The report, the feedback, and the note on swapped papers."""

import random
import re
import statistics

import pypdfium2
import pytest

from quizprop import Choice, Integer, Number
from quizprop.grading.entries import Answers, ScriptId
from quizprop.grading.records import Records
from quizprop.grading.scores import score_script
from quizprop.grading.swaps import find_swaps
from quizprop.papers.index import Papers
from quizprop.papers.key import Key, Paper
from quizprop.papers.settings import Settings
from quizprop.reports.feedback_files import file_name
from quizprop.reports.statistics import common_mistakes, histogram, part_statistics, topic_results
from tests.grading.course import OPTIONS, Course, arranged, paper, part, question, said

MARKUP = '<script>alert(1)</script> #panic("x") $y$'


def text_of(path):
    document = pypdfium2.PdfDocument(path.read_bytes())
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in document).split())


def test_statistics(tmp_path):
    course = Course(tmp_path, [paper(0, named=False)])
    rows = [
        ["s1", "110", "440", "0.5", "A", ""],
        ["s2", "110", "440", "0.5", "B", ""],
        ["s3", "110", "1", "9", "A", ""],
        ["s4", "100", "1", "9", "A", ""],
        ["s5", "100", "1", "0.5 or 1", "B", ""],
    ]
    book = course.grade(course.sheet(*rows), drop=["4a"]).marks
    parts = part_statistics(book)
    assert [item.mean for item in parts] == [0.6, 0.4, 0.5, 0.6, None]
    assert parts[0].discrimination == pytest.approx(statistics.correlation([1, 1, 1, 0, 0], [3, 2, 1, 1, 0]))
    assert histogram(book) == [1, 0, 1, 0, 0, 0, 1, 0, 1, 1]
    assert dict(topic_results(parts)) == pytest.approx(
        {"activations": 0.5, "parameters": 8 / 15, "initialization": 0.6}
    )
    assert common_mistakes(book) == [("forgot-bias", "Forgot bias", "You left out the biases.", 2, ["1a"])]


def test_the_report_says_what_was_asked_and_leaves_unmarked_parts_out(course):
    graded = course.grade(course.sheet(["001", "110", "440", "0.5", "A", "It waits for a marker."]))
    assert histogram(graded.marks) == [0] * 9 + [1]
    report = (course.folder / "report.html").read_text(encoding="utf-8")
    assert "Mean</span><b>100%" in report  # and not 5 of 8
    assert all(words in report for words in ("What is count?", "What is why?", "Share right"))
    assert "Difficulty" not in report


def test_the_report_shows_a_blank_in_its_line_of_code(tmp_path):
    asked = question("keras/fit", [part("a", "epochs", Integer(5), 1)])
    asked.text, asked.parts[0].prompt = "```python\nmodel = build()\nmodel.fit(x, epochs=⟦a⟧)\n```", ""
    course = Course(tmp_path, [Paper(id="AAAA", questions=arranged([asked]))])
    course.grade(course.sheet(["s1", "5"], header=["student", "1a"]))
    report = re.sub("<.*?>", "", (course.folder / "report.html").read_text(encoding="utf-8"))
    assert "model.fit(x, epochs=(a))" in report


def test_typed_text_stays_text_everywhere(tmp_path):
    course = Course(tmp_path, [paper(0, named=False)])
    who = f"=../{MARKUP}"
    sheet = course.sheet([who, "100", "400", "0.5", "A", MARKUP])
    course.grade(sheet, override=[(who, "4a", "1")], reason=MARKUP, feedback=True)
    report = (course.folder / "report.html").read_text(encoding="utf-8")
    assert "alert" not in report
    assert [row["reason"] for row in course.rows("decisions.csv")] == [MARKUP]
    assert "You left out the biases." in report
    assert course.marks() == {f"'{who}": "4"}
    [pdf] = (course.folder / "feedback").iterdir()
    assert f"Your answer {MARKUP}" in text_of(pdf)


def test_feedback_is_about_one_student_and_follows_the_marks(course):
    rows = [["001", "100", "400", "0.5", "B", "smooth \U0010ffff"], ["002", "77777"]]
    graded = course.grade(course.sheet(*rows), feedback=True)
    assert said(graded, "Feedback for 001", "shown by number")
    pdf = course.folder / "feedback" / "001-AAAA.pdf"
    text = text_of(pdf)
    for words in ("Student 01", "2 / 8", "Right answer 110", "left out the biases", "carried", "Working for"):
        assert words in text
    course.grade(credit=[("forgot-bias", "50%")], reason="Student 02 appealed")
    assert "3 / 8" in text_of(pdf)
    assert not any(words in text_of(pdf) for words in ("Student 02", "77777", "BBBB"))


def test_ids_never_share_a_feedback_file():
    students = ["ทดสอบ", "测试", "a/b", "a\\b", "a-b", "ab", ""]
    assert len({file_name(ScriptId("AAAA", student)) for student in students}) == len(students)


def random_paper(number, rng):
    """Small ranges on purpose, so that papers often share answers."""
    questions = []
    for slot in range(5):
        n = rng.randrange(60)
        rules = [Integer(n), Number(n / 7 + 1, digits=3), Choice(OPTIONS, [rng.randrange(3)])]
        questions.append(
            question(f"t/{slot}", [part(x, x, rule, 1) for x, rule in zip("abc", rules, strict=True)])
        )
    return Paper(id=f"P{number}", questions=arranged(questions))


@pytest.mark.parametrize("size", [2, 30, 1000])
def test_swapped_papers_are_noticed_and_honest_scripts_are_not(size):
    rng = random.Random(size)
    key = Key(seed="1", settings=Settings(title=""), papers=[random_paper(n, rng) for n in range(size)])
    papers, records = Papers(key), Records()

    def script(code, solved, skill):
        """A student who goes wrong in a question gets all of it as some other numbers would give it."""
        questions = [
            own if rng.random() < skill else other
            for own, other in zip(solved.questions, random_paper(0, rng).questions, strict=True)
        ]
        answers = {each.label: each.answer for item in questions for each in item.parts}
        entry = records.enter(Answers(paper=code, student=str(len(records.entries)), answers=answers))
        return score_script(papers, records.script(entry.script), records)

    honest = [script(own.id, own, rng.random()) for own in rng.choices(key.papers, k=1000)]
    assert len(find_swaps(papers, honest)) <= 1
    swaps = find_swaps(papers, [script("P0", key.papers[1], 1), script("P1", key.papers[0], 1)])
    assert [(swap.script.paper, swap.fits) for swap in swaps] == [("P0", "P1"), ("P1", "P0")]


def test_a_script_that_fits_an_absent_students_paper_is_not_final(tmp_path):
    papers = [random_paper(number, random.Random(number)) for number in range(3)]
    course = Course(tmp_path, papers)
    header = ["paper", *(each.label for each in papers[0].parts)]
    answers = [each.answer for each in papers[1].parts]

    def is_final(*files, **requests):
        graded = course.grade(*files, **requests)
        assert said(graded, "fit paper P1")
        return not graded.scripts[0].provisional

    assert not is_final(course.sheet(["P0", *answers], header=header))
    neighbour = course.sheet(["P1", *answers], header=header, name="neighbour.csv")
    assert is_final(neighbour)
    assert not is_final(forget=[neighbour])
    assert is_final(override=[("P0", "1a", "0")], note="The code on the script is P0.")

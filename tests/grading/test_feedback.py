"""What feedback shows and leaves out, and when it is made again."""

import re

from tests.course import page_texts, write_template
from tests.grading.course import Course, arranged, paper, said

RIGHT = ["001", "110", "440", "0.5", "A", "#3"]


def text(course, name="001-AAAA.pdf"):
    return " ".join(" ".join(page_texts(course.folder / "feedback" / name)).split())


def made(graded):
    return [path.name for path in graded.written if path.suffix == ".pdf"]


def test_it_opens_with_the_three_greatest_losses_and_their_reading(course):
    reading = 'Losses = "Slides 14 to 20"\nparameters = "Book"\n"parameters/dense" = "#Lab $2"\nloses = "x"'
    (course.root / "course.toml").write_text(f"[reading]\n{reading}")
    graded = course.grade(course.sheet(["001", "100", "400", "7", "B", "#0"]), feedback=True)
    assert said(graded, "[reading]", "'loses'", "Did you mean 'losses'")
    opening = text(course).partition("Question 1")[0]
    assert re.findall(r"\d\. About (\S+)", opening) == [
        "losses/concepts",
        "parameters/dense",
        "activations/values",
    ]
    assert "1 / 8" in opening and "3 points lost in 4a Read Slides 14 to 20" in opening
    assert "2 points lost in 1a Read #Lab $2 Practise quizprop quiz parameters/dense" in opening


def test_a_template_that_is_kept_for_exams_is_not_offered_for_practice(tmp_path):
    only = paper(0)
    only.questions[0].template, only.questions[1].template = "parameters/secret", "own/secret"
    for id in ("parameters/secret", "own/secret"):
        write_template(tmp_path, id=id)
    course = Course(tmp_path, [only])
    course.grade(course.sheet(["001", "1", "1", "1", "A", "#3"]), feedback=True)
    assert re.findall(r"quizprop quiz (\S+)", text(course)) == ["parameters"]


def test_only_lost_points_get_their_question_and_working(course):
    for part in course.key.papers[0].questions[0].parts:
        part.working = f"Steps to {part.name}."
    course.set_papers(course.key.papers)
    course.grade(course.sheet(["001", "100", "400", "0.5", "A", "smooth"]), feedback=True)
    shown = text(course)
    assert "Given {'n': 10}" in shown and "Working for parameters/dense. Steps to count." in shown
    assert "(b) 400 Right answer 440 Right, carried 1 / 1" in shown and "(a) 0.5 Right 1 / 1" in shown
    assert "smooth" in shown and "– / 3" in shown
    for absent in ("Steps to size", "Working for activations", "Given {}", "It is smooth", "lost in 4a"):
        assert absent not in shown


def test_a_right_part_keeps_its_prompt_where_a_lost_one_follows(course):
    course.grade(course.sheet(["001", "110", "7"]), feedback=True)
    assert "(a) What is count? 110 Right 2 / 2 (b) What is size?" in text(course).replace("Wrong 0 / 1 ", "")


def test_full_marks_leave_nothing_to_revise_and_a_dropped_question_has_no_points(course):
    course.grade(course.sheet(RIGHT), drop=["2"], feedback=True)
    shown = text(course)
    assert "7 / 7" in shown and "Q2 Dropped" in shown
    assert "/ 0" not in shown and "revise" not in shown


def test_an_appeal_or_new_reading_renews_only_the_pdfs_that_it_changes(course):
    course.grade(course.sheet(RIGHT, ["002", "7", "28", "0.5"], ["003", "130", "520", "9"]), feedback=True)
    assert made(course.grade(override=[("002", "1a", "1")], feedback=True)) == ["002-BBBB.pdf"]
    (course.root / "course.toml").write_text('[reading]\nactivations = "Chapter 2"')
    assert made(course.grade()) == ["003-CCCC.pdf"]
    (course.folder / "feedback" / "001-AAAA.pdf").unlink()
    assert made(course.grade(feedback=True)) == ["001-AAAA.pdf"]


def test_no_page_ends_in_a_heading_and_no_long_answer_is_cut_off(tmp_path):
    papers = [paper(0) for _ in range(12)]
    for number, one in enumerate(papers):
        one.id, one.student = f"P{number:03}", f"9{number:02}"
        one.questions = arranged([*paper(0).questions[::-1], *paper(0).questions, *paper(0).questions])
        for question in one.questions:
            question.text = "" if question.slot % 2 else question.text
    course = Course(tmp_path, papers)
    labels = [part.label for part in papers[0].parts]
    rows = [
        [one.student, "\n".join(["line"] * (number * 7) + ["END"]), *["7" if number % 2 else ""] * 13, "#0"]
        for number, one in enumerate(papers)
    ]
    course.grade(course.sheet(*rows, header=["student", *labels]), feedback=True)
    for pdf in (course.folder / "feedback").iterdir():
        pages = page_texts(pdf)
        assert "END" in "".join(pages) and len(pages) > 1
        assert not [page for page in pages if re.match(r"Question \d", page.splitlines()[-2])]

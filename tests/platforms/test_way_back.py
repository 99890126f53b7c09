import csv
from pathlib import Path

import pytest

from quizprop import Array, Code, Formula, Integer, Number, QuizpropError, Written, export, grade
from quizprop.papers.key import encode_key
from quizprop.questions.question import Mistake
from tests.platforms.conftest import part, question, save_key
from tests.platforms.moodle_reader import read_moodle
from tests.platforms.student import download, on_moodle, report

CASES = Path(__file__).with_name("cases")


def paper(a, essay=False):
    product = part(
        Integer(a * 4), Mistake("added", str(a + 4), "You added.", a + 4), name="p", formula="a * 4"
    )
    half = part(Number(a * 2, decimals=1), formula="p / 2")
    matrix = part(Array([[a, 0.5], [1.5, 2]], decimals=1), points=2)
    slope = part(Formula(f"{a} * s", {"s": (0, 1)}), Mistake("squared", f"{a} * s^2", "No square."))
    arrays = {"z": (4,)}
    blanks = [part(Code("y = ___", code, arrays), prompt="") for code in ("(z < 1) & (z > 0)", "2 * z")]
    written = [part(Written(f"Since {a}."))] * essay
    return [
        question(product, half, matrix, slope, given={"a": a}),
        question(*blanks, *written, text="```python\nu = ⟦b⟧\nv = ⟦a⟧\n```"),
    ]


class Course:
    def __init__(self, root, named=True, essay=False):
        def fields(n):
            aliases = {"email": f"s{n}@example.com", "canvas_id": f"10{n}"}
            return {"student": f"00900{n}", "name": f"Name {n}", "aliases": aliases} if named else {}

        self.root = root
        self.key = save_key(root, [(paper(10 * n, essay), fields(n)) for n in (1, 2, 3)])
        self.pools = list(read_moodle(export("exam", "moodle", root=root).path).values())

    def attempt(self, number, variants=(1, 2, 0), status="Finished", typed=None):
        """`typed` replaces boxes, by (question, box)."""
        drawn = [pool[variant] for pool, variant in zip(self.pools, variants, strict=False)]
        answered = [(one, on_moodle(self.key, one)) for one in drawn]
        for (slot, box), text in (typed or {}).items():
            answered[slot][1][box] = text
        return number, status, answered

    def grade(self, *attempts, file="responses.csv", rows=None, **layout):
        return grade("exam", download(self.root / file, rows or report(attempts, **layout)), root=self.root)

    def table(self, name):
        with (self.root / "answer_keys/exam" / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def scores(graded):
    return {score.id: score for score in graded.scripts[0].parts}


def test_each_question_is_marked_on_its_own_variant_with_follow_through(course):
    marks = scores(course.grade(course.attempt(1, typed={(0, 0): "24", (0, 1): "12,0"}), file="r.html"))
    assert (marks["1a"].paper, marks["1a"].mistake, marks["1a"].points) == ("P1QX", "added", 0)
    assert (marks["1b"].carried, marks["1b"].points) == (True, 1)
    assert (marks["2a"].paper, marks["2a"].answer, marks["2b"].answer) == (
        "P2QX",
        "(z < 1) & (z > 0)",
        "2 * z",
    )
    assert marks["1d"].answer == "20 * s"


@pytest.mark.parametrize(
    ("entry", "answer", "points"),
    [("0,5", "0.5", 2), ("1/2", "0.5", 2), ("7", "7", 1.5), ("", "«»", None), ("1 or 2", "«1 or 2»", None)],
)
def test_a_matrix_is_put_together_from_its_boxes(course, entry, answer, points):
    score = scores(course.grade(course.attempt(1, typed={(0, 3): entry})))["1c"]
    assert (score.answer, score.points) == (f"[[20.0, {answer}], [1.5, 2.0]]", points)


def test_code_that_a_csv_damaged_goes_to_review(course):
    tight = course.attempt(1, typed={(1, 1): "(z<1) & (z>0)"})
    damaged = scores(course.grade(tight))["2a"]
    assert (damaged.answer, damaged.verdict) == ("(z0)", "review")
    assert "HTML table" in damaged.reason


def test_damage_across_boxes_spares_the_other_questions(course):
    marks = scores(course.grade(course.attempt(1, typed={(1, 0): "z<z", (1, 1): "z>z"})))
    assert [marks[id].verdict for id in ("1a", "2a", "2b")] == ["right", "review", "review"]


def test_typing_a_boxs_heading_earns_nothing(course):
    marks = scores(course.grade(course.attempt(1, typed={(0, 0): "80; part 2: 40", (0, 1): "1"})))
    assert [marks[id].verdict for id in ("1a", "1b", "1c")] == ["review", "review", "right"]


def test_unfinished_and_repeated_attempts_are_reported_and_get_no_grade(course):
    attempts = [course.attempt(1), course.attempt(1, status="Never submitted"), course.attempt(2)]
    graded = course.grade(*attempts, course.attempt(2, (0, 0)), course.attempt(3, status="In progress"))
    said = "\n".join(graded.problems)
    assert "009002 finished 2 attempts (rows 4, 5)" in said
    assert "row 6 (009003) is not graded: the attempt is not finished (In progress)" in said
    assert course.table("marks-moodle.csv") == [
        ["ID number", "Email address", "Username", "Test"],
        ["009001", "s1@example.com", "", "7"],
    ]
    assert course.table("marks-canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Test"],
        ["    Points Possible", "", "", "", "", "7"],
        ["Name 1", "101", "009001", "s1@example.com", "", "7"],
    ]


def test_an_answer_from_another_files_attempt_is_not_marked_on_this_ones_numbers(course):
    course.grade(course.attempt(1, (0, 0)), file="first.html")
    marks = scores(course.grade(course.attempt(1, (1, 0), typed={(0, 0): ""}), file="second.html"))
    assert (marks["1a"].verdict, marks["2a"].verdict) == ("review", "right")
    assert "answers paper P0QX" in marks["1a"].reason


def test_a_finished_attempt_with_no_answers_is_a_zero(course):
    number, status, answered = course.attempt(1)
    empty = [(one, [response[:0] for response in responses]) for one, responses in answered]
    course.grade((number, status, empty))
    assert course.table("marks-moodle.csv")[1][-1] == "0"


def test_an_essay_keeps_the_total_out_of_the_grade_files(tmp_path):
    course = Course(tmp_path, essay=True)
    graded = course.grade(course.attempt(1))
    assert (scores(graded)["2c"].answer, scores(graded)["2a"].paper) == ("Since 10.", "P2QX")
    assert "as it is on paper P0QX" in scores(graded)["2c"].reason
    assert len(course.table("marks-moodle.csv")) == 1
    assert any("not final: 009001" in problem for problem in graded.problems)


def test_an_email_finds_its_student_and_a_stranger_takes_nobodys_place(course):
    graded = course.grade(course.attempt(3), course.attempt(9), identity=["Email address"])
    assert {script.id.student for script in graded.scripts} == {"009003", "s9@example.com"}


@pytest.mark.parametrize(
    ("column", "row"), [("ID number", ["009007", ""]), ("Email address", ["", "s7@example.com"])]
)
def test_unnamed_papers_take_their_students_from_the_download(tmp_path, column, row):
    course = Course(tmp_path, named=False)
    course.grade(course.attempt(7), course.attempt(8), identity=[column])
    assert course.table("marks-moodle.csv")[1] == [*row, "", "7"]
    assert len(course.table("marks-moodle.csv")) == 3


@pytest.mark.parametrize(
    "words",
    [
        {"Last name": "Surname", "Status": "State", "Started": "Started on", "Duration": "Time taken"},
        {
            "Email address": "Adresse de courriel",
            "Status": "État",
            "Finished": "Terminée",
            "Response": "Réponse",
        }
        | {f"part {n}:": f"partie {n} :" for n in range(1, 8)},
    ],
)
def test_older_and_translated_layouts(course, words):
    rows = report([course.attempt(1), course.attempt(2, status="En cours")], identity=["Email address"])
    for old, new in words.items():
        rows = [[cell.replace(old, new) for cell in row] for row in rows]
    assert [(s.id.student, s.total) for s in course.grade(rows=rows).scripts] == [("009001", 7)]


def test_a_download_of_replaced_papers_is_not_marked_on_the_new_numbers(course):
    attempt = course.attempt(1)
    course.key.papers[1].questions[0].given = {"a": 21}
    (course.root / "answer_keys/exam/key.json").write_bytes(encode_key(course.key))
    with pytest.raises(QuizpropError, match="papers that were replaced"):
        course.grade(attempt)


def test_a_download_without_attempts_says_so(course):
    with pytest.raises(QuizpropError, match="lists no attempts"):
        course.grade(rows=report([course.attempt(1)])[:1])


def test_a_download_without_responses_says_so(course):
    rows = report([course.attempt(1)])
    kept = [index for index, name in enumerate(rows[0]) if not name.startswith("Response")]
    with pytest.raises(QuizpropError, match="not the responses"):
        course.grade(rows=[[row[index] for index in kept] for row in rows])


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("moodle-responses-default.csv", "tick 'question text'"),
        ("moodle-responses-old-headers.csv", "tick 'question text'"),
        ("moodle-responses-apostrophe.csv", "tick 'question text'"),
        ("moodle-responses-full.csv", "starts with a tag"),
        ("moodle-responses-full.html", "starts with a tag"),
        ("moodle-quiz-grades.csv", "Grades report"),
    ],
)
def test_moodles_other_downloads_are_explained(course, file, message):
    with pytest.raises(QuizpropError, match=message):
        grade("exam", CASES / file, root=course.root)


@pytest.mark.parametrize("has_roster", [True, False])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("second_file", ["responses.csv", "responses (1).csv"])
def test_a_download_with_ids_as_well_as_addresses_doubles_nobody(tmp_path, has_roster, order, second_file):
    course = Course(tmp_path, named=has_roster)
    for each in course.key.papers:
        each.aliases = {}
    (tmp_path / "answer_keys/exam/key.json").write_bytes(encode_key(course.key))
    attempts = [course.attempt(1), course.attempt(2, (0, 0))]
    first, second = [("Email address",), ("ID number", "Email address")][::order]
    course.grade(*attempts, identity=first)
    for graded in (course.grade(*attempts, identity=second, file=second_file), grade("exam", root=tmp_path)):
        assert sorted(script.id.student for script in graded.scripts) == ["009001", "009002"]
        assert all(script.total == script.out_of for script in graded.scripts)

import csv
import errno
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pypdfium2
import pytest

from quizprop import QuizpropError, exam, export, grade
from quizprop.course.folders import Folders
from quizprop.papers.key import load_key
from quizprop.papers.variety import fingerprint
from tests.course import CODE, page_texts, run, snapshot, write_template

EXAM = """\
title = "Midterm"

[[questions]]
template = "own/product"
points = 5

[[questions]]
topic = "normalization"
level = 2
"""
NAMES = ["ทดสอบ ตัวอย่าง", "សាកល្បង", "测试 样例", "#a $b$ <c> ../../d *e*"]
COMMAND = [sys.executable, "-m", "quizprop", "exam", "midterm.toml"]


@pytest.fixture(autouse=True)
def midterm(course):
    write_template(course)
    (course / "midterm.toml").write_text(EXAM, encoding="utf-8")


def roster(*numbers):
    Path("roster.csv").write_text(
        "id,name\n" + "".join(f"00{n},Student {n}\n" for n in numbers), encoding="utf-8"
    )
    return "roster.csv"


def edit(old, new):
    Path("midterm.toml").write_text(EXAM.replace(old, new), encoding="utf-8")


def test_each_student_gets_a_named_paper_with_its_code_on_every_page(course):
    Path("names.csv").write_text("name\n" + "\n".join(NAMES), encoding="utf-8")
    papers = exam("midterm.toml", roster="names.csv", spares=1, formats="pdf,md").key.papers
    assert [paper.name for paper in papers] == [*NAMES, ""]
    assert len({paper.parts[0].answer for paper in papers}) == 5
    assert len({tuple((part.label, part.points) for part in paper.parts) for paper in papers}) == 1
    whole, start = page_texts(course / "out/midterm/print.pdf"), 0
    for paper in papers:
        pages = page_texts(course / f"out/midterm/papers/{paper.id}.pdf")
        assert all(paper.id in page for page in pages)
        assert whole[start : start + len(pages)] == pages
        start += len(pages) + len(pages) % 2
        assert (
            paper.parts[0].answer in page_texts(course / f"answer_keys/midterm/solutions/{paper.id}.pdf")[0]
        )
        assert paper.parts[0].answer in page_texts(course / "answer_keys/midterm/answers.pdf")[0]
    assert NAMES[3] in page_texts(course / f"out/midterm/papers/{papers[3].id}.pdf")[0]
    assert {path.stem for path in (course / "out/midterm/papers").glob("*.md")} == {
        paper.id for paper in papers
    }


def test_the_seed_is_long_and_stays_out_of_out(course):
    seed = exam("midterm.toml", variants=2, formats="pdf,md").key.seed
    assert len(seed) >= 64
    assert [path for path, data in snapshot(course).items() if seed.encode() in data] == [
        "answer_keys/midterm/key.json"
    ]


def test_a_changing_roster_changes_nobody_elses_paper(course):
    first = exam("midterm.toml", roster=roster(1, 2, 3)).key.papers
    before = snapshot(course)
    exam("midterm.toml", roster=roster(1, 2, 3))
    assert snapshot(course) == before
    later = exam("midterm.toml", roster=roster(4, 3, 1)).key.papers
    assert [(p.id, p.questions) for p in later[:3]] == [(p.id, p.questions) for p in first]
    assert [paper.withdrawn for paper in later] == [False, True, False, False]
    files = {f"out/midterm/papers/{paper.id}.pdf": paper for paper in first}
    assert [snapshot(course).get(path) == before[path] for path in files] == [True, False, True]


def test_a_roster_that_lost_its_leading_zeros_has_the_same_students(course):
    first = exam("midterm.toml", roster=roster(1, 2), formats="md").key
    Path("roster.csv").write_text("id,name\n1,Student 1\n2,Student 2\n", encoding="utf-8")
    assert exam("midterm.toml", roster="roster.csv", formats="md").key == first


def test_one_core_and_all_give_the_same_bytes(course):
    write_template(course, code=CODE.replace("11, 99", "11, 30").replace("3, 99", "3, 3"))  # forces repeats
    exam("midterm.toml", draft=True)
    shutil.copytree(course, other := course / "other", ignore=shutil.ignore_patterns("other"))
    made = exam("midterm.toml", variants=24, cores=1)
    script = "import quizprop; quizprop.exam('midterm.toml', variants=24, cores=3)"  # no __main__ guard
    (other / "make.py").write_text(script, encoding="utf-8")
    log = subprocess.run([sys.executable, "make.py"], cwd=other, check=True, capture_output=True, text=True)
    assert snapshot(other) == snapshot(course)
    assert "Typesetting papers: 24 of 24" in log.stderr
    assert len({paper.parts[0].answer for paper in made.key.papers[:20]}) == 20
    assert made.notes == ["own/product ran out of new answers: 24 questions share 20 different ones."]


def test_a_corrected_template_updates_the_key_and_then_the_marks(course):
    write_template(
        course, code=CODE.replace('"a * b"', '"a + b"').replace('"added": "a + b"', '"added": "a * b"')
    )
    paper = exam("midterm.toml", roster=roster(1)).key.papers[0]
    given = paper.questions[0].given
    Path("answers.csv").write_text(f"student,1a\n001,{given['a'] * given['b']}\n", encoding="utf-8")

    def mark_of_1a():
        grade("midterm", ["answers.csv"])
        with Path("answer_keys/midterm/marks.csv").open(encoding="utf-8-sig") as marks:
            return next(csv.DictReader(marks))["1a"]

    assert mark_of_1a() == "0"
    write_template(course)
    made = exam("midterm.toml")
    assert "part (a) of own/product changed" in made.notes[0]
    assert (made.key.papers[0].id, mark_of_1a()) == (paper.id, "2.5")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda course: edit("points = 5", "points = 6"), "the points of question 1"),
        (lambda course: edit("points = 5", "points = 5\nredraw = 1"), "question 1"),
        (lambda course: edit("Midterm", "Final"), "'title' is not what it was"),
    ],
)
def test_printed_papers_change_only_with_replace_which_keeps_the_old(course, change, reason):
    old = exam("midterm.toml", roster=roster(1, 2)).key
    (course / "answer_keys/midterm/marks.csv").write_bytes(b"marks")
    before = snapshot(course)
    change(course)
    with pytest.raises(QuizpropError, match=f"(?s){reason}.*--replace"):
        exam("midterm.toml")
    assert snapshot(course) == before
    new = exam("midterm.toml", replace=True).key
    assert [paper.student for paper in new.papers] == ["001", "002"]
    assert not {paper.id for paper in new.papers} & {paper.id for paper in old.papers}
    kept = {path.replace("midterm", "midterm-old-1"): content for path, content in before.items()}
    assert snapshot(course).items() > kept.items()


def test_a_correction_leaves_no_copy_of_the_wrong_key(course):
    write_template(course, code=CODE.replace("product / 2", "product / 3"))
    exam("midterm.toml", roster=roster(1))
    exam("midterm.toml", variants=1, make_up=2)
    exported = export("midterm", "moodle").path
    write_template(course)
    notes = exam("midterm.toml").notes
    product, half = load_key(Folders("midterm-makeup-2")).papers[0].parts[:2]
    assert half.rule.value == product.rule.value / 2
    assert not exported.exists()
    assert [note.split()[0] for note in notes] == ["The", "moodle.xml", "moodle.mbz", "midterm-makeup-2:"]


@pytest.mark.parametrize(
    ("accident", "students", "reason"),
    [
        (lambda key: key.unlink(), [1, 2], "key.json is missing"),
        (lambda key: key.write_bytes(key.read_bytes()[:500]), [1, 2], "key.json is damaged"),
        (lambda key: None, [3], "none of this exam's students"),
    ],
)
def test_a_lost_key_or_another_class_overwrites_nothing(course, accident, students, reason):
    exam("midterm.toml", roster=roster(1, 2))
    accident(Folders("midterm").key_file)
    before = snapshot(course)
    with pytest.raises(QuizpropError, match=reason):
        exam("midterm.toml", roster=roster(*students))
    assert snapshot(course) == before
    exam("midterm.toml", roster=roster(*students), replace=True)
    assert len(list(course.glob("out/midterm/papers/*"))) == len(students)
    assert snapshot(course)["out/midterm-old-1/print.pdf"] == before["out/midterm/print.pdf"]


def test_the_wrong_folder_or_file_makes_no_second_exam(course):
    assert "is not a roster" in run("exam", "midterm.toml", "--roster", "midterm.toml").stderr
    exam("midterm.toml", variants=1, formats="md")
    write_template(course / "elsewhere")
    with pytest.raises(QuizpropError, match="already has papers"):
        exam("midterm.toml", variants=1, root=course / "elsewhere")


def test_a_new_template_in_the_topic_does_not_change_the_picks(course):
    first = exam("midterm.toml", variants=1, formats="md").key
    for number in range(30):
        write_template(course, id=f"normalization/extra{number}")
    assert exam("midterm.toml", formats="md").key == first


def test_a_draft_saves_no_key_and_the_exam_keeps_its_form(course):
    write_template(course, code=CODE.replace("b=q.draw.integer(3, 99)", "b=q.form.integer(3, 10**6)"))
    draft = exam("midterm.toml", draft=True).key.papers[0]
    assert not Folders("midterm").key_file.exists()
    assert "DRAFT" in page_texts(course / "out/midterm/draft.pdf")[0]
    paper = exam("midterm.toml", variants=1).key.papers[0]
    assert paper.questions[0].given["b"] == draft.questions[0].given["b"]
    assert paper.questions[1].template == draft.questions[1].template
    assert not list(course.rglob("draft*"))


def test_a_make_up_has_the_same_structure_and_fresh_answers(course):
    write_template(course, code=CODE.replace("11, 99", "11, 18").replace("3, 99", "3, 3"))
    main = exam("midterm.toml", variants=4, formats="md").key.papers
    again = exam("midterm.toml", variants=4, formats="md", make_up=1).key.papers
    assert load_key(Folders("midterm-makeup")).papers == again
    assert [q.template for q in again[0].questions] == [q.template for q in main[0].questions]
    assert len({fingerprint(paper.questions[0]) for paper in main + again}) == 8


def test_a_make_up_has_another_written_question_worth_the_same(course):
    pool = '+++\nabout = "Why"\n+++\n## Written\n- One?\n  - So.\n  - a\n- Two?\n  - So.\n  - a\n  - b\n'
    write_template(course, pool, "", "own/pool")
    edit('own/product"\npoints = 5', 'own/pool"')
    parts = [exam("midterm.toml", variants=1, formats="md", make_up=n).key.papers[0].parts[0] for n in (0, 1)]
    assert {(part.prompt, part.points) for part in parts} == {("One?", 2), ("Two?", 2)}


def test_large_print_keeps_the_code_and_the_numbers(course):
    paper = exam("midterm.toml", roster=roster(1, 2)).key.papers[1]
    run("exam", "midterm.toml", "--large-print", "002")
    normal, large = (course / f"out/midterm/{folder}/{paper.id}.pdf" for folder in ("papers", "large-print"))
    assert all(str(value) in page_texts(large)[0] for value in (paper.id, *paper.questions[0].given.values()))

    def first_letter(path):
        left, _, right, _ = pypdfium2.PdfDocument(path.read_bytes())[0].get_textpage().get_charbox(0)
        return right - left

    assert first_letter(large) > 1.5 * first_letter(normal)
    Path("roster.csv").write_text("id,name\n002,Renamed\n", encoding="utf-8")
    exam("midterm.toml", roster="roster.csv")
    assert "Renamed" in page_texts(course / f"out/midterm/large-print/{paper.id}.pdf")[0]


def test_shuffling_keeps_to_the_sections(course):
    entries = '[[questions]]\nsection = "{}"\ntemplate = "own/product"\ncount = 3\n'
    Path("midterm.toml").write_text(
        "shuffle = true\n" + entries.format("A") + entries.format("B"), encoding="utf-8"
    )
    papers = exam("midterm.toml", variants=12, formats="md").key.papers
    assert len({tuple(question.slot for question in paper.questions) for paper in papers}) > 3
    assert {"".join(question.section for question in paper.questions) for paper in papers} == {"AAABBB"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points", "ponits", "line 5: unknown key 'ponits'.\nDid you mean 'points'"),
        ("title", "titel", "line 1: unknown key 'titel'.\nDid you mean 'title'"),
        (
            "own/product",
            "own/prodcut",
            "line 4: There is no template 'own/prodcut'.\nDid you mean 'own/product'",
        ),
        ("normalization", "normalisation", "line 8: .*\nDid you mean 'normalization'"),
        ("points = 5", "points = -1", "line 5: points"),
        ("points = 5", "pin = { c = 1 }", "line 5: own/product has no given named 'c'"),
        ("level = 2", "duration = 60", "line 9: 'duration' cannot stand here"),
        ('"Midterm"', "“Midterm”", "line 1.*\nPut text in straight quotes"),
        ("level = 2", "count = 999999", "line 9: count"),
    ],
)
def test_a_fault_in_the_exam_file_has_its_place_and_a_suggestion(course, old, new, message):
    edit(old, new)
    result = run("exam", "midterm.toml", "--variants", 1)
    assert re.search(f"midterm.toml.*{message}", result.stderr)
    assert (result.exit_code, snapshot(course)) == (1, {})


def test_an_exam_file_as_notepad_saves_it_gives_the_same_papers(course):
    clean = exam("midterm.toml", variants=1, formats="md").key
    typed = EXAM.replace("title", "Title").replace("points = 5", 'POINTS\xa0= "5"').replace("own/", "Own/")
    Path("midterm.toml").write_text(typed, encoding="utf-8-sig", newline="\r\n")
    assert exam("midterm.toml", formats="md").key == clean


def test_a_full_disk_leaves_the_earlier_output_whole(course, monkeypatch):
    exam("midterm.toml", variants=2)
    before, write_bytes = snapshot(course), Path.write_bytes
    edit("Midterm", "Final")
    for room in range(len(before) + 1):  # every file, and the ledger's second version
        writes = iter(range(room))

        def write_until_full(path, data, writes=writes):
            if next(writes, None) is None:
                write_bytes(path, data[:10])
                raise OSError(errno.ENOSPC, "No space left on device")
            return write_bytes(path, data)

        monkeypatch.setattr(Path, "write_bytes", write_until_full)
        assert "No space left" in run("exam", "midterm.toml", "--replace").stderr
        assert snapshot(course) == before


def test_a_kill_leaves_the_earlier_output_whole_and_two_runs_take_turns(course):
    exam("midterm.toml", variants=2)
    before = snapshot(course)
    process = subprocess.Popen([*COMMAND, "--variants", "400"])
    while not (course / "answer_keys/.staging/5").exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.wait()
    assert {path: data for path, data in snapshot(course).items() if ".staging" not in path} == before

    both = [subprocess.Popen([*COMMAND, "--roster", roster(1, 2, 3)]) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    codes = {paper.id for paper in load_key(Folders("midterm")).papers}
    assert len(codes) == 5
    assert {path.stem for path in (course / "out/midterm/papers").iterdir()} == codes

"""Every page is accounted for, and its answers reach the right script."""

import io
import os
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageChops, ImageDraw, ImageFilter

import quizprop
from examples.fill_sheets import DPI, draw_line, write
from quizprop import QuizpropError
from quizprop.cli import quizprop as command
from quizprop.course.folders import Folders
from quizprop.grading.desk_entries import clear_script, enter_answers, name_script
from quizprop.grading.entries import ScriptId
from quizprop.grading.loose_ends import LooseEnds
from quizprop.grading.records import Records
from quizprop.grading.scan_pictures import answer_picture, header_picture, page_picture
from quizprop.grading.scanned import Scans
from quizprop.jobs import scan as job
from quizprop.jobs.exam import large_print
from quizprop.papers.sheet_layout import bounds
from quizprop.reports.own_crops import OwnCrops
from quizprop.responses.scans import pile
from tests.scans.exam import Exam
from training.scanning import Copier, back_of, rendered, scan

EVERY_KIND = "keras/compile-fit normalization/batch-norm-forward foundations/milestones data/broadcasting"
TWO_PAGES = "keras/compile-fit normalization/batch-norm-forward backprop/concepts " * 3


@pytest.fixture
def exam(course):
    return Exam(course)


def outcomes(scanned):
    return [page.outcome for page in scanned.pages]


def logs(exam):
    return {path: path.read_bytes() for path in exam.folders.keys.rglob("*.jsonl")}


def covered(page, *boxes, shade=255):
    page = page.copy()
    for x, y, width, height in boxes:
        page.paste(
            shade, [round(edge * DPI / 25.4) for edge in (x - 1, y - 1, x + width + 1, y + height + 1)]
        )
    return page


def smudged(exam, page):
    """Blur the corner codes beyond reading."""
    page = page.copy()
    for x, y, width, height in exam.layout.corners:
        box = [round(edge * DPI / 25.4) for edge in (x, y, x + width, y + height)]
        page.paste(page.crop(box).filter(ImageFilter.GaussianBlur(8)), box)
    return page


def at_desk(exam, action, *arguments):
    records = Records.read(exam.folders)
    action(records, *arguments)
    records.save(exam.folders)


def students(exam):
    return {script.id.paper: script.id.student for script in exam.grade().scripts}


def test_every_kind_of_part_goes_from_paper_to_marks(course):
    exam = Exam(course, EVERY_KIND)
    exam.scan(*(page.rotate(180) for page in exam.sheet(0, {"1a": "", "2a": ""})))
    for id, score in exam.scores(0).items():
        expected = "blank" if id in ("1a", "2a") else "review" if score.part.kind == "code" else "right"
        assert (id, score.verdict, score.by_machine) == (id, expected, True)
    scans, script = exam.scans(), exam.script(0)
    assert all(
        image.startswith(b"\xff\xd8")
        for image in (answer_picture(scans, script, "1b"), header_picture(scans, script))
    )
    assert answer_picture(scans, exam.script(1), "1b") is None
    assert not list(exam.folders.out.rglob("*.jpg"))


def test_every_page_is_accounted_for(exam, course):
    other = Exam(course, name="final")
    (one,), (changed,), (two,) = exam.sheet(0), exam.sheet(0, {"1a": "7"}), exam.sheet(1)
    empty = [rendered(exam.pdf(number), -1, DPI) for number in (2, 3)]
    pages = [one, one, one.rotate(180), changed, back_of(one), rendered(exam.pdf(0), 0, DPI), *other.sheet(0)]
    (course / "bad.pdf").write_bytes(b"%PDF-1.4 and no more")
    scanned = exam.scan_files(course / "bad.pdf", exam.save(*pages, smudged(exam, two), *empty))
    assert outcomes(scanned) == [
        *("unreadable", "read", "already read", "repeated", "repeated with differences", "blank"),
        *("not a sheet", "another exam's", "unreadable", "waiting", "blank"),
    ]
    assert scanned.pages[7].detail == "final" and "bad.pdf" in scanned.broken[0]
    assert [one.script for one in scanned.missing] == [exam.script(1), exam.script(2)]
    assert len(scanned.unplaced) == 3 and exam.scores(0)["1a"].conflict
    assert exam.scan(*other.sheet(0)).pages[0].detail == exam.scan(*other.sheet(0)).pages[0].detail == "final"
    assert any("in nobody's marks" in problem for problem in exam.grade().problems)

    exam.save(two, name="bad.pdf")
    assert len(exam.scan_files(course / "bad.pdf").unplaced) == 2


@pytest.mark.parametrize(("x", "y"), [(100, 200), (60, 280), (150, 240)])
def test_a_blank_waits_if_there_is_writing_outside_the_boxes(exam, x, y):
    (page,) = exam.sheet(0, {"1a": ""})
    write(page, [(x + 6 * at, y, 6, 8) for at in range(2)], "42")
    exam.scan(page)
    waiting = {id: score.reason for id, score in exam.scores(0).items() if score.verdict != "right"}
    assert list(waiting) == ["1a"] and "outside the boxes" in waiting["1a"]


@pytest.mark.parametrize("name", ["fax.tif", "copier.pdf", "page.png"])
def test_a_blank_in_black_and_white_waits_until_a_grey_scan_shows_it(exam, course, name):
    (page,) = exam.sheet(0, {"1a": "", "1b": ""})
    page.convert("1", dither=Image.Dither.NONE).save(course / name, resolution=DPI)
    exam.scan_files(course / name)
    assert all("can lose pencil" in exam.scores(0)[id].reason for id in ("1a", "1b"))
    exam.scan(*exam.sheet(0, {"1b": ""}))
    assert [exam.scores(0)[id].verdict for id in ("1a", "1b")] == ["right", "blank"]


def test_the_same_scan_twice_changes_nothing_and_a_later_one_adds(exam, course):
    first = exam.save(*exam.sheet(0), rendered(exam.pdf(0), 0, DPI))
    exam.scan_files(first)
    before = logs(exam)
    assert outcomes(exam.scan_files(shutil.copy(first, course / "copy.pdf"))) == [
        "already read",
        "not a sheet",
    ]
    assert not exam.scan_files(exam.folders.scans).pages and logs(exam) == before
    exam.grade()
    exam.scan(*exam.sheet(1))
    graded = exam.grade()
    assert [script.total == script.out_of for script in graded.scripts] == [True, True]
    assert graded.problems == ["650277 has no script, and is absent."]


def test_a_missing_page_is_not_entered(course):
    exam = Exam(course, TWO_PAGES)
    first, second = exam.sheet(0)
    assert exam.scan(first).missing[0] == (exam.script(0), "Student A", [2], False)
    for id, score in exam.scores(0).items():
        assert (score.verdict == "not entered") == (exam.layout.parts[id].page == 2)
    assert exam.script(0) not in [one.script for one in exam.scan(second).missing]


def test_what_cannot_be_seen_or_is_half_done_goes_to_a_person(exam):
    (page,) = exam.sheet(0, {"1a": "", "2a": ["0.85", "", "0.15"]})
    exam.scan(covered(page, bounds(exam.layout.parts["1a"].fields[0])))
    assert [id for id, score in exam.scores(0).items() if score.needs_reading] == ["1a", "2a"]


def test_writing_at_the_foot_holds_back_blanks(exam):
    (page,), (x, y, _, _) = exam.sheet(0, {"1a": ""}), exam.layout.more_room
    draw_line(page, [(x + 10, y + 6), (x + 13, y + 10), (x + 16, y + 6)])
    (dusty,) = exam.sheet(1, {"1a": ""})
    for step in range(3):
        ImageDraw.Draw(dusty).circle(((x + 10 + 20 * step) * DPI / 25.4, (y + 8) * DPI / 25.4), 2, 60)
    exam.scan(page, dusty)
    assert exam.scores(0)["1a"].needs_reading and exam.scores(1)["1a"].verdict == "blank"


@pytest.mark.parametrize("name", ["exam", "a", "c"])  # which sets the numbers and the corner codes
def test_a_dithered_scan_is_read_but_loses_no_marks_unseen(course, name):
    exam = Exam(course, name=name)
    exam.scan(scan(*exam.sheet(0, {"1a": ""}), Copier(mode="dithered"), np.random.default_rng(0)))
    verdicts = [score.verdict for score in exam.scores(0).values()]
    assert verdicts[0] == "review" and verdicts.count("right") >= 5


def test_a_page_with_only_crumbs_of_writing_gives_no_blanks(exam):
    nothing = dict.fromkeys(exam.layout.parts, "")
    exam.scan(*exam.sheet(0, nothing | {"1a": "1"}), *exam.sheet(1, nothing | {"1a": "48096"}))
    assert exam.scores(0)["1b"].needs_reading and exam.scores(1)["1b"].verdict == "blank"


@pytest.mark.parametrize("name", ["a", "b", "c"])
def test_a_sheet_with_blurred_codes_is_told_from_a_question_page(course, name):
    exam = Exam(course, name=name)
    scanned = exam.scan(smudged(exam, *exam.sheet(1)), rendered(exam.pdf(1), 0, DPI))
    assert outcomes(scanned) == ["unreadable", "not a sheet"]


def test_an_unreadable_page_is_assigned_and_typed(exam):
    ((digest, *_),) = exam.scan(smudged(exam, *exam.sheet(0))).unplaced
    with pytest.raises(QuizpropError, match="no page 2"):
        exam.scans().assign(digest, exam.papers[0].id, 2)
    exam.scans().assign(digest, exam.papers[1].id, 1)
    assert exam.scans().assign(digest, exam.papers[0].id, 1) == exam.script(0)
    scans = exam.scans()
    assert not LooseEnds(scans).unplaced and answer_picture(scans, exam.script(0), "1a") == page_picture(
        scans, digest
    )
    assert all(score.needs_reading for score in exam.scores(0).values())
    at_desk(exam, enter_answers, exam.script(0), {"1a": "7"})
    exam.scan(*exam.sheet(0))
    assert [score.verdict for score in exam.scores(0).values()][:2] == ["wrong", "right"]
    assert list(students(exam)) == [exam.papers[0].id]


def test_an_empty_sheet_counts_only_if_a_person_says_so(exam):
    one, two = exam.scan(*(rendered(exam.pdf(number), -1, DPI) for number in (0, 1))).unplaced
    exam.scans().assign(one.digest, one.paper, one.page)
    exam.scans().dismiss(two.digest)
    assert not exam.scan_files().unplaced
    exam.grade()
    assert [(row["total"], row["status"]) for row in exam.rows("marks.csv")][:2] == [
        ("0", "final"),
        ("", "absent"),
    ]


@pytest.mark.parametrize(
    ("written", "present", "student"),
    [
        ("650277", [], "650277"),
        ("650101", [1], "650101"),
        ("650101", [], ""),
        ("650101", [0, 1], ""),
        ("999", [], ""),
        ("", [], ""),
    ],
)
def test_a_written_id_is_taken_only_if_it_can_be_nobody_elses(exam, written, present, student):
    scanned = exam.scan(*exam.sheet(3, student=written), *(exam.sheet(number)[0] for number in present))
    assert students(exam)[exam.papers[3].id] == student
    assert bool(scanned.unnamed) == (not student)


def test_a_later_page_takes_back_an_id_and_a_persons_word_stays(exam):
    code = exam.papers[3].id
    exam.scan(*exam.sheet(3, student="650277"))
    at_desk(exam, enter_answers, ScriptId(code, "650277"), {"1a": "7"})
    exam.scan(*exam.sheet(2))
    assert students(exam)[code] == "" and exam.scores(ScriptId(code, ""))["1a"].answer == "7"
    at_desk(exam, name_script, ScriptId(code, ""), "650101")
    exam.scan(exam.sheet(3, student="650277")[0].rotate(180))
    assert [script.id.student for script in exam.grade().scripts] == ["650277", "650101"]


def test_the_pages_of_an_unnamed_paper_stay_together_unless_it_was_photocopied(course):
    (course / "course.toml").write_text('roster = "roster.csv"')
    exam = Exam(course, TWO_PAGES, variants=1)
    exam.roster(["650101", "650277"])
    code, (first, second) = exam.papers[0].id, exam.sheet(0, student="650101")
    exam.scan(second)
    assert not exam.scan(first).missing and students(exam) == {code: "650101"}

    scanned = exam.scan(exam.sheet(0, student="650277")[0])
    assert [(one.script.student, one.pages) for one in scanned.missing] == [("650101", [2]), ("650277", [2])]
    (waiting,) = scanned.unplaced
    with pytest.raises(QuizpropError, match="Several students"):
        exam.scans().assign(waiting.digest, code, 2)
    exam.scans().assign(waiting.digest, code, 2, "650277")
    assert [one.script.student for one in exam.scan_files().missing] == ["650101"]


def test_a_student_whose_page_waits_is_not_absent(exam):
    exam.scan(rendered(exam.pdf(0), -1, DPI), *exam.sheet(1))
    problems = exam.grade().problems
    assert [row["status"] for row in exam.rows("marks.csv")] == ["provisional", "final", "absent"]
    assert [problem.split()[0] for problem in problems if "is absent" in problem] == ["650277"]


def test_feedback_waits_for_a_missing_page(course):
    exam = Exam(course, TWO_PAGES)
    first, second = exam.sheet(0)
    exam.scan(first)
    problems = quizprop.grade("exam", feedback=True, root=course).problems
    assert any("not written while a page" in problem for problem in problems)
    assert not list(exam.folders.keys.glob("feedback/*.pdf"))
    exam.scan(second)
    quizprop.grade("exam", feedback=True, root=course)
    assert len(list(exam.folders.keys.glob("feedback/*.pdf"))) == 1


def test_a_dismissed_file_is_no_error_until_another_takes_its_name(exam, course):
    (notes := course / "notes.txt").write_text("Room 4")
    scanned = exam.scan_files(notes)
    assert scanned.broken
    exam.scans().dismiss(scanned.unplaced[0].digest)
    scanned = exam.scan_files(notes)
    assert outcomes(scanned) == ["left out"] and not scanned.broken
    notes.write_text("Rooms 4 and 5")
    assert exam.scan_files(notes).broken


@pytest.mark.parametrize("turn", [0, 90])
def test_a_copiers_streak_is_no_answer_and_hides_none(exam, turn):
    (page,) = exam.sheet(0, {"1b": ""})
    for id, cell in (("1a", 0), ("1b", 2)):
        x, _, width, _ = exam.layout.parts[id].fields[0][cell]
        left = round((x + width / 2) * DPI / 25.4)
        streak = Image.new("L", page.size, 255)
        streak.paste(130, (left, 0, left + 2, page.height))
        page = ImageChops.multiply(page.convert("L"), streak)
    exam.scan(page.rotate(turn, expand=True))
    assert [exam.scores(0)[id].verdict for id in ("1a", "1b")] == ["right", "blank"]


def test_a_deep_shadow_is_no_writing_outside_the_boxes(exam):
    (page,) = exam.sheet(0, {"1b": ""})
    light = Image.new("L", page.size, 160)
    light.paste(68, (0, page.height * 2 // 3, page.width // 2, page.height))
    exam.scan(ImageChops.multiply(page.convert("L"), light.filter(ImageFilter.BoxBlur(30))))
    assert exam.scores(0)["1b"].verdict == "blank"


def test_a_kill_loses_nothing(exam, monkeypatch):
    def killed(*arguments, **options):
        raise KeyboardInterrupt

    file = exam.save(*exam.sheet(0), *exam.sheet(1))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Scans, "file", killed)
        exam.scan_files(file)
    with exam.folders.pages_log.open("r+b") as log:
        log.truncate(exam.folders.pages_log.stat().st_size - 100)
    assert outcomes(exam.scan_files(file)) == ["read", "read"]


def crashing(sitting, job):
    return os._exit(1) if job[0].page == 2 else pile.read_page(sitting, job)


def test_a_page_that_kills_its_worker_costs_only_itself(exam, monkeypatch):
    monkeypatch.setattr(pile, "read_page", crashing)
    file = exam.save(*[Image.new("L", (600, 850), 255)] * 15, *exam.sheet(0))
    scanned = job.scan("exam", file, cores=2)
    assert outcomes(scanned) == ["blank", "unreadable", *["blank"] * 13, "read"]


def test_the_course_is_not_locked_while_pages_are_read(exam, monkeypatch):
    read = pile.read_page

    def reading(*arguments):
        with exam.folders.locked():
            return read(*arguments)

    monkeypatch.setattr("quizprop.course.folders.LOCK_WAIT_SECONDS", 0)
    monkeypatch.setattr(pile, "read_page", reading)
    assert outcomes(exam.scan(*exam.sheet(0))) == ["read"]


def test_a_forgotten_file_returns_only_when_it_is_scanned_again(exam, course):
    (course / "photos").mkdir()
    exam.scan_files(exam.save(*exam.sheet(0), name="photos/a.jpg"), second := exam.save(*exam.sheet(1)))
    assert len(exam.grade(forget=[course / "photos"]).scripts) == 1
    assert len(exam.scan_files(second).scripts) == 1
    assert outcomes(exam.scan_files(course / "photos")) == ["read"]
    at_desk(exam, clear_script, exam.script(1))
    assert outcomes(exam.scan_files(second)) == ["left out"]


def test_a_renamed_student_keeps_the_scan(exam):
    file = exam.save(*exam.sheet(0))
    exam.scan_files(file)
    exam.make(roster=exam.roster(["777", "650102", "650277"]), renamed=["650101=777"])
    assert outcomes(exam.scan_files(file)) == ["already read"]
    assert list(students(exam).values()) == ["777"] and answer_picture(exam.scans(), exam.script(0), "1a")


def test_make_ups_replaced_exams_and_large_print_know_their_own_sheets(exam, course):
    old = exam.sheet(0)
    exam.scan(*old)
    large = large_print("exam", "650102", root=course).files[0]
    assert exam.scan(rendered(large, -1, DPI)).unplaced[0].paper == exam.papers[1].id

    exam.file.write_text(exam.file.read_text().replace("parameters/dense", "parameters/batch-norm"))
    exam.make(replace=True)
    assert exam.scan(*old).pages[0].detail == "exam-old-1"
    assert Scans(Folders("exam-old-1", course)).pages and not exam.scans().pages_of(exam.script(0))

    new = exam.sheet(0)
    exam.make(make_up=1, variants=1)
    scanned = exam.scan(*new, *exam.sheet(0))
    page = scanned.pages[0]
    assert (page.outcome, page.detail) == ("another exam's", "exam") and len(scanned.scripts) == 1


def test_an_assistants_copy_brings_its_scans_and_its_assignments(exam, course):
    (waiting,) = exam.scan(*exam.sheet(0), smudged(exam, *exam.sheet(1))).unplaced
    copy = Folders("exam", course / "assistant")
    shutil.copytree(exam.folders.keys, copy.keys)
    job.scan("exam", exam.save(*exam.sheet(2)), root=copy.root)
    Scans(copy).assign(waiting.digest, exam.papers[1].id, 1)
    records = Records.read(copy)
    enter_answers(records, exam.script(0), {"1a": "7"})
    records.save(copy)

    assert not any("Scanned" in problem for problem in exam.grade(copy.keys).problems)
    assert len(exam.scan_files().scripts) == 3 and exam.scores(0)["1a"].answer == "7"
    assert answer_picture(exam.scans(), exam.script(2), "1a")


def test_the_terminal_says_what_was_read_what_waits_and_what_is_next(exam, course):
    exam.save(*exam.sheet(0, {"1d": "1"}), Image.new("L", (1654, 2339), 255), name="class.pdf")
    output = CliRunner().invoke(command, ["scan", "exam", "class.pdf"]).output
    assert "2 pages: 1 read, 1 blank." in output and "650102, 650277" in output
    assert "quizprop grade exam" in output

    (course / "notes.txt").write_text("Room 4")
    result = CliRunner().invoke(command, ["scan", "exam", "notes.txt"])
    assert result.exit_code == 1 and "notes.txt is not a PDF" in result.output
    assert (
        "quizprop scan exam class.pdf" in CliRunner().invoke(command, ["grade", "exam", "class.pdf"]).output
    )


def test_an_unused_named_sheet_cannot_give_a_final_zero_to_a_student_who_sat_a_spare(exam):
    student = exam.papers[2].student
    exam.scan(*exam.sheet(3, student=student), rendered(exam.pdf(2), -1, DPI))
    (empty,) = LooseEnds(exam.scans()).unplaced.values()
    assert f"{student} has a script on paper {exam.papers[3].id}" in empty.why
    exam.scans().assign(empty.digest, exam.papers[2].id, 1)
    exam.grade()
    assert [row["status"] for row in exam.rows("marks.csv") if row["student"] == student] == ["provisional"]
    assert exam.rows("marks-moodle.csv") == []


def test_a_clean_scan_after_an_unreadable_one_gives_the_student_their_crops(exam):
    (page,) = exam.sheet(0)
    exam.scan(page.filter(ImageFilter.GaussianBlur(12)))
    (blurred,) = exam.scans().pages.values()
    exam.scans().assign(blurred.digest, exam.papers[0].id, 1)
    assert not OwnCrops(exam.scans()).stamps(exam.grade().scripts[0])
    exam.scan(page)
    crop = OwnCrops(exam.scans()).picture(exam.grade().scripts[0], "1a")
    assert Image.open(io.BytesIO(crop)).height < page.height / 10

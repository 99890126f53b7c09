"""The answer sheet and the key sheet, read back from their PDFs."""

import json
from gettext import NullTranslations
from itertools import combinations

import numpy as np
import pypdfium2
import pytest
import zxingcpp
from msgspec.structs import replace
from PIL import Image, ImageFilter

import quizprop
from quizprop import Array, Choice, Code, Integer, Number, Order, Shape, Written
from quizprop.errors import QuizpropError
from quizprop.jobs.exam import large_print
from quizprop.locale import using
from quizprop.papers import sheet_plan
from quizprop.papers.index import parts_by_id
from quizprop.papers.key import Key, Paper
from quizprop.papers.settings import Settings
from quizprop.papers.sheet_codes import CornerCode, exam_id
from quizprop.papers.sheet_layout import bounds, read_layouts
from quizprop.papers.sheet_plan import plan_sheet
from quizprop.questions.drawing import Recipe, draw
from quizprop.render.answer_sheet import Sheet, comb_keys, overlong_notes
from quizprop.render.document import LARGE_SIZE, NORMAL_SIZE
from quizprop.render.pages import key_sheet_source, paper_source
from quizprop.render.pdf import compile_pdf
from tests.bundled import TEMPLATES
from tests.grading.course import arranged, paper, part, question
from tests.render import every_kind

SETTINGS = Settings(title="Exam", answer_sheet=True)
ASKED = """
parameters/dense keras/compile-fit backprop/symbolic normalization/batch-norm-forward foundations/milestones
data/broadcasting backprop/concepts losses/cross-entropy initialization/schemes training/steps-per-epoch
"""
PER_MM = 10  # pixels
OPTIONS = [str(number) for number in range(26)]
HUGE = [
    Array([[1] * 5] * 5),
    Array([[1.5] * 4] * 4, decimals=1),
    Array([[1] * 10] * 10),
    Array([[1.5] * 12] * 12, decimals=1),
    Order(OPTIONS, list(range(26))),
    Order(OPTIONS[:3], [2, 0, 1]),
    Choice(OPTIONS, [3]),
]


def pages(pdf):
    return list(pypdfium2.PdfDocument(pdf))


def text(page):
    return " ".join(page.get_textpage().get_text_range().split())


def picture(page, per_mm=PER_MM):
    return page.render(per_mm * 25.4 / 72).to_pil().convert("L")


def ink(page):
    return np.asarray(picture(page)) < 160


def region(pixels, box, margin=0):
    x, y, width, height = box
    edges = [
        round(PER_MM * edge) for edge in (y - margin, y + height + margin, x - margin, x + width + margin)
    ]
    return pixels[edges[0] : edges[1], edges[2] : edges[3]]


def codes(image):
    return {CornerCode.parse(found.text): found for found in zxingcpp.read_barcodes(image)}


def sheet_of(questions):
    return Paper(id="AAAA", questions=arranged([question("topic/name", parts) for parts in questions]))


def asking(*rules):
    return sheet_of([[part(letter, "it", rule, 1) for letter, rule in zip("abcdefgh", rules, strict=False)]])


def printed(one, size="a4", large=False):
    """The layout of a paper's sheet, and its pages."""
    plan = plan_sheet([one], size, large=large)
    settings, type_size = replace(SETTINGS, paper=size), LARGE_SIZE if large else NORMAL_SIZE
    source = paper_source(one, settings, size=type_size, sheet=Sheet(plan, "EXAMID"))
    return plan.layout, pages(compile_pdf(source))[-plan.layout.pages :]


def assert_lines_are_printed(layout, sheet_pages, *, clean):
    """Check that each box has its four sides, and if `clean` that nothing else is in or near a field."""
    inks = list(map(ink, sheet_pages))
    for id, placed in layout.parts.items():
        for field in placed.fields:
            pixels = inks[placed.page - 1]
            for x, y, width, height in field:
                sides = [(x + width / 2, y), (x + width / 2, y + height), (x, y + height / 2)]
                sides.append((x + width, y + height / 2))
                assert all(region(pixels, (*side, 0, 0), 0.2).any() for side in sides), id
                if clean and placed.type != "bubbles":
                    assert not region(pixels, (x, y, width, height), -0.3).any(), id
            if clean:
                assert region(pixels, bounds(field), 1.5).sum() == region(pixels, bounds(field), 0.3).sum(), (
                    id
                )


def make(root, variants=2, **options):
    questions = "".join(f'[[questions]]\ntemplate = "{name}"\n' for name in ASKED.split())
    questions = questions.replace('concepts"', 'concepts"\npin = { written = false }')
    head = 'title = "Exam"\nanswer_sheet = true\nshuffle = true\n'
    (root / "exam.toml").write_text(head + questions, encoding="utf-8")
    return quizprop.exam(root / "exam.toml", variants=variants, root=root, **options)


def own_pages(made, each):
    return pages(made.folders.out / "papers" / f"{each.id}.pdf")


def saved_layout(made):
    return read_layouts(made.folders)[json.loads((made.folders.keys / "sheet.json").read_bytes())["id"]]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return make(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def bank_papers():
    return [
        Paper(id="AAAA", questions=arranged([draw(Recipe(template, seed)) for template in TEMPLATES]))
        for seed in ("one", "two", "three")
    ]


def test_each_paper_ends_with_one_sheet_on_a_leaf_of_its_own(made):
    assert len(made.key.papers[0].parts) >= 35
    for each in made.key.papers:
        texts = list(map(text, own_pages(made, each)))
        assert "Write every final answer on the answer sheet" in texts[0]
        assert len(texts) % 2 and texts[-1].startswith("Answer sheet") and each.id in texts[-1]
        assert "not in your paper's order" in texts[-1]
        assert all(part.label in texts[-1] for part in each.parts)
    texts = [text(page) for page in pages(made.folders.out / "print.pdf")]
    places = [number for number, words in enumerate(texts) if words.startswith("Answer sheet")]
    assert [(number % 2, texts[number + 1]) for number in places] == [(0, "")] * 2


def test_sheet_json_says_where_the_boxes_of_every_sheet_and_key_sheet_are(made):
    layout, saved = saved_layout(made), json.loads((made.folders.keys / "sheet.json").read_bytes())
    assert (saved["format"], saved["pages"], saved["parts"]["1a"]["page"]) == (1, 1, 1)
    assert [len(box) for box in saved["parts"]["1a"]["fields"][0]] == [4] * 10
    keys = pages(made.folders.keys / "key-sheets.pdf")
    assert len(keys) == 2 and len(list((made.folders.keys / "key-sheets").iterdir())) == 2
    for each, key in zip(made.key.papers, keys, strict=True):
        assert_lines_are_printed(layout, own_pages(made, each)[-1:], clean=True)
        assert_lines_are_printed(layout, [key], clean=False)
    assert not list(made.folders.out.rglob("*key*"))


def test_a_shuffled_paper_has_its_own_labels_and_keys_at_the_exam_files_places(made):
    def words_in(page, box):
        x, y, width, height = (edge * 72 / 25.4 for edge in box)
        top = page.get_height() - y
        return "".join(page.get_textpage().get_text_bounded(x, top - height, x + width, top).split())

    for each in made.key.papers:
        sheet, (key,) = own_pages(made, each)[-1], pages(made.folders.keys / "key-sheets" / f"{each.id}.pdf")
        key_ink = ink(key)
        for id, placed in saved_layout(made).parts.items():
            asked, (x, y, _, height) = parts_by_id(each)[id], placed.fields[0][0]
            assert words_in(sheet, (x - 7, y, 6, height)).startswith(asked.label)
            if placed.type == "comb":
                assert [
                    words_in(key, bounds(field)).replace("−", "-") for field in placed.fields
                ] == comb_keys(asked)
            elif placed.type == "bubbles":
                filled = [
                    chr(ord("A") + index)
                    for field in placed.fields
                    for index, box in enumerate(field)
                    if region(key_ink, box).mean() > 0.5
                ]
                assert filled == asked.rule.cells


@pytest.mark.parametrize("size", ["a4", "letter"])
@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("one", [every_kind.paper(), asking(*HUGE)], ids=["every kind", "huge"])
def test_every_page_has_its_boxes_codes_and_name(one, size, large):
    layout, sheet = printed(replace(one, name="Ann Lee", student="009001"), size, large)
    assert_lines_are_printed(layout, sheet, clean=True)
    for number, page in enumerate(sheet, 1):
        assert "Ann Lee" in text(page) and "009001" in text(page)
        assert np.allclose(np.array(page.get_size()) * 25.4 / 72, layout.size, atol=0.01)
        found, pixels = codes(picture(page)), ink(page)
        assert found.keys() == {
            CornerCode("EXAMID", one.id, number, layout.id, corner) for corner in range(4)
        }
        for code, symbol in found.items():
            box, corner = layout.corners[code.corner], symbol.position.top_left
            assert np.allclose([corner.x / PER_MM, corner.y / PER_MM], box[:2], atol=0.3)
            assert region(pixels, box, 3).sum() == region(pixels, box, 0.2).sum()
        assert region(pixels, (0, 0, *layout.size), -9.7).sum() == pixels.sum()


def test_only_what_cannot_fit_a_page_falls_back_to_a_plain_box():
    types = [placed.type for placed in plan_sheet([asking(*HUGE)], "a4").layout.parts.values()]
    assert types == ["comb", "comb", "comb", "box", "bubbles", "bubbles", "bubbles"]


def test_the_sheet_is_black_on_white(made):
    colours = own_pages(made, made.key.papers[0])[-1].render(2).to_numpy()
    assert (colours[..., 0] == colours[..., 1]).all() and (colours[..., 1] == colours[..., 2]).all()


def test_only_an_unnamed_paper_has_a_comb_for_the_id():
    for student, ruled in [("", True), ("9", False)]:
        layout, (page,) = printed(replace(asking(Integer(1)), student=student))
        x, y, _, height = layout.student[-1]
        assert region(ink(page), (x, y + height / 2, 0, 0), 0.2).any() == ruled


@pytest.mark.parametrize("scale", [0.9, 1])
def test_codes_survive_a_coarse_one_bit_scan_of_a4_printed_on_letter(scale):
    _, (page,) = printed(asking(Integer(1)))
    sharp = picture(page, 12 * scale)
    on_letter = sharp.crop((0, 0, sharp.width, min(sharp.height, round((279.4 - 5) * 12))))
    skewed = on_letter.rotate(1.5, Image.Resampling.BILINEAR, fillcolor=255).filter(
        ImageFilter.GaussianBlur(1)
    )
    coarse = skewed.resize([round(side * 150 / 25.4 / 12) for side in skewed.size], Image.Resampling.BOX)
    assert len(codes(coarse.point(lambda grey: 255 * (grey > 128)))) >= 3


def test_codes_name_the_sitting_and_hold_nothing_of_the_seed(made):
    key, each = made.key, made.key.papers[0]
    found = codes(picture(own_pages(made, each)[-1]))
    assert found.keys() == {CornerCode(exam_id(key), each.id, 1, saved_layout(made).id, n) for n in range(4)}
    assert all(len(symbol.text) == 20 for symbol in found.values())
    fixed = Key(seed="0123456789abcdef" * 4, settings=SETTINGS, papers=[])
    assert exam_id(fixed) == exam_id(replace(fixed, papers=key.papers)) == "KBI2ZZ"
    assert len({exam_id(fixed), exam_id(replace(fixed, sitting=1)), exam_id(replace(fixed, seed="1"))}) == 3


@pytest.mark.parametrize("text", ["", "https://example.org", "QPEXAMIDABCDE014K7QX", "QPEXAMIDABCDE010"])
def test_other_codes_are_not_ours(text):
    assert CornerCode.parse(text) is None


def test_neither_a_draft_nor_a_key_sheet_can_be_taken_for_a_script(made, tmp_path):
    draft = make(tmp_path, variants=None, draft=True)
    page = pages(draft.folders.out / "draft.pdf")[-1]
    assert "DRAFT" in text(page) and not codes(picture(page)) and not read_layouts(draft.folders)
    assert not codes(picture(pages(made.folders.keys / "key-sheets.pdf")[0]))


def test_every_layout_that_was_printed_is_kept(tmp_path, monkeypatch):
    made = make(tmp_path, variants=1)
    large = pages(large_print("exam", made.key.papers[0].id, root=tmp_path).files[0])
    code = next(iter(codes(picture(large[-1]))))
    before = read_layouts(made.folders)
    assert before.keys() == {saved_layout(made).id, code.layout} and len(before) == 2
    assert (len(large) - code.page) % 2 == 0
    assert_lines_are_printed(before[code.layout], large[-code.page :], clean=True)

    monkeypatch.setattr(sheet_plan, "HEIGHT", 255)  # as an upgrade might
    after = read_layouts(make(tmp_path, variants=1).folders)
    assert len(after) == 4 and saved_layout(made).id not in before
    assert all(after[id] == layout for id, layout in before.items())

    (made.folders.keys / "sheet.json").write_text("{", encoding="utf-8")
    with pytest.raises(QuizpropError, match=r"sheet\.json is damaged"):
        read_layouts(made.folders)


def test_there_is_no_sheet_unless_the_exam_asks():
    assert "sheet" not in " ".join(
        map(text, pages(compile_pdf(paper_source(paper(0), Settings(title="Exam")))))
    )


def test_question_pages_keep_their_options_and_have_no_boxes():
    def shapes(settings):
        first = pages(compile_pdf(paper_source(one, settings)))[0]
        assert "tanh" in text(first) and "Working" in text(first)
        return len(list(first.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_PATH])))

    one = asking(Integer(1), Choice(["relu", "tanh"], [0]))
    few = shapes(SETTINGS)
    assert few < shapes(Settings(title="Exam"))
    one = asking(Integer(1), Choice(["relu", "tanh", "elu"], [0]), Array([1, 2]), Written("So."), HUGE[5])
    assert shapes(SETTINGS) == few


def test_the_students_sheet_is_the_same_whatever_the_keys():
    def pixels(number, shape, right, code, rubric):
        rules = Integer(number), Array([number, 1]), Shape(shape), Choice(OPTIONS[:3], right, many=True)
        layout, (page,) = printed(asking(*rules, Code("x = ___", code), Written(code, rubric)))
        return layout, picture(page).tobytes()

    long = 123_456_789_012, (None, 224, 224, 3), [0, 1], "f(x) + " * 20 + "1", ["One", "Two", "Three"]
    assert pixels(1, (2,), [2], "1", []) == pixels(*long)


def test_long_translations_and_names_stay_out_of_the_boxes():
    class Wordy(NullTranslations):
        def gettext(self, text):
            return text if text == "{first} {second}" else f"{text} {text}{text}"

    one = replace(every_kind.paper(), name="พิมพ์ชนก ศรีสวัสดิ์ " * 6, student="")
    with using(Wordy()):
        layout, sheet = printed(one)
    assert layout == plan_sheet([one], "a4").layout
    assert_lines_are_printed(layout, sheet, clean=True)
    pixels = ink(sheet[0])
    for box, margin in [*((corner, 3) for corner in layout.corners), (bounds(layout.student), 1.5)]:
        assert region(pixels, box, margin).sum() == region(pixels, box, 0.3).sum()


def test_one_layout_serves_papers_whose_inputs_differ():
    plain, named = asking(Array([1, 2])), asking(Array([1.5, 2], decimals=1, names=["a", "b"]))
    assert plan_sheet([plain, named], "a4") == plan_sheet([named, plain], "a4") == plan_sheet([named], "a4")


def test_long_keys_are_whole_and_on_the_page():
    code, essay = "Dense(units, activation='relu') + " * 8 + "last", "Many words. " * 350 + "The end."
    one = asking(Code("x = ___", code), Written(essay), Integer(10**17), Array(list(range(1000, 1030))))
    one.name = '#emph[x] "' + "Long " * 40
    key_pages = pages(compile_pdf(key_sheet_source(one, SETTINGS)))
    words = " ".join(map(text, key_pages))
    for key in (code, essay, str(10**17), "1000", "1029", one.name):
        assert key.replace(" ", "") in words.replace(" ", "")
    assert words.count("see end") == 2
    assert not any(ink(page)[:, -9 * PER_MM :].any() for page in key_pages)


def test_the_teacher_is_told_of_a_key_that_does_not_fit():
    one = asking(
        Integer(7), Number(1.5e-15, digits=2), Number(1.5e-6, digits=2), Number(85.3, decimals=1, unit="%")
    )
    assert [comb_keys(each) for each in one.parts[2:]] == [["0.0000015"], ["85.3"]]
    (note,) = overlong_notes([one], Sheet(plan_sheet([one], "a4")))
    assert note.startswith("Some keys of 1b are too long")


@pytest.mark.parametrize("large", [False, True])
def test_the_whole_bank_lays_out(bank_papers, large):
    plan = plan_sheet(bank_papers[:1], "letter", large=large)
    _, top, _, height = plan.frame.body
    for page in range(1, plan.layout.pages + 1):
        parts = [placed for placed in plan.layout.parts.values() if placed.page == page]
        fields = [bounds(field) for placed in parts for field in placed.fields]
        assert fields and all(top <= y and y + tall <= top + height + 0.01 for _, y, _, tall in fields)
        for one, other in combinations(fields, 2):
            whole = bounds([one, other])
            assert max(whole[2] - one[2] - other[2], whole[3] - one[3] - other[3]) > 1.9
    if not large:
        assert_lines_are_printed(*printed(bank_papers[0], "letter"), clean=True)


def test_the_banks_keys_fit_the_shortest_combs_and_are_right_as_written_there(bank_papers):
    for asked in (each for one in bank_papers for each in one.parts):
        fields = sheet_plan._fields(asked.rule.input, sheet_plan._CRAMPED)
        if fields.type == "comb":
            keys = comb_keys(asked)
            assert all(len(key) <= fields.boxes and set(key) <= set("0123456789-.,") for key in keys)
            if asked.kind != "array":
                written = f"({keys[0].replace('-', 'None')})" if asked.kind == "shape" else keys[0]
                assert asked.rule.mark(written).verdict == "right", (written, asked.answer)

"""Real sheets, through a simulated copier or phone, are located and cropped, or refused."""

import msgspec
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from quizprop.papers.sheet_layout import bounds
from quizprop.responses.scans.codes import find_codes, main_codes
from quizprop.responses.scans.crop import MARGIN_MM, PIXELS_PER_MM, Crop
from quizprop.responses.scans.cropping import Unseen, crop_fields, picture
from quizprop.responses.scans.files import load, page_sources
from quizprop.responses.scans.locating import Placement, locate
from quizprop.responses.scans.paper import is_blank
from training.scanning import LETTER, Camera, Copier, back_of, photograph, rendered, save, scan
from training.specimens import errors, specimens, written_on


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    """The first page of two papers."""
    return [each for each in specimens(tmp_path_factory.mktemp("course")) if each.page == 1]


@pytest.fixture
def sheet(sheets):
    return sheets[0]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def captured(tmp_path, rng):
    def capture(page, device):
        simulate, name = (scan, "a.pdf") if isinstance(device, Copier) else (photograph, "a.jpg")
        save([simulate(page, device, rng)], tmp_path / name)
        return load(*page_sources([tmp_path / name]))

    return capture


def placed(image, sheet):
    return locate(image, find_codes(image), sheet.layout)


def pixels(sheet, x, y, width, height):
    scale = sheet.image.width / sheet.layout.size[0]
    return tuple(round(edge * scale) for edge in (x, y, x + width, y + height))


def without_codes(sheet, *corners):
    page = sheet.image.copy()
    for x, y, width, height in (sheet.layout.corners[corner] for corner in corners):
        page.paste(255, pixels(sheet, x - 1, y - 1, width + 2, height + 2))
    return page


DEVICES = {
    "upside down": Copier(turn=182, dpi=300, feed=0.4),
    "sideways, enlarged": Copier(turn=89, scale=1.05, mode="colour"),
    "A4 on Letter": Copier(glass=LETTER, scale=0.9, dpi=150, lid=30),
    "one bit": Copier(mode="one-bit", turn=-1, holes=True, dust=30, streak=True),
    "dithered": Copier(mode="dithered", dpi=150, toner=55, lid=30, turn=1),
    "torn": Copier(torn=(2,), lid=30),
    "two corners torn": Copier(torn=(2, 3), turn=1),
    "photo": Camera(tilt=(15, -10), turn=40, shadow=0.5, warmth=0.15),
    "curled and torn photo": Camera(tilt=(-10, 8), turn=270, curl=8, lens=0.01, torn=(3,)),
}


@pytest.mark.parametrize("device", DEVICES.values(), ids=DEVICES)
def test_cells_are_cropped_within_their_tolerance(sheet, captured, rng, device):
    image = captured(written_on(sheet, rng, colour=True), device)
    assert {(each.code.paper, each.code.page) for each in find_codes(image)} == {(sheet.paper, 1)}
    crops = crop_fields(image, placed(image, sheet), sheet.fields)
    assert all(isinstance(crop, Crop) for crop in crops)
    assert max(error for pair in zip(sheet.fields, crops, strict=True) for error in errors(*pair)) < 0.4


def test_a_crop_has_its_margin_and_white_paper_even_in_shadow(sheet, captured):
    image = captured(sheet.image, Camera(shadow=0.5, paper=170, noise=1))
    for field, crop in zip(sheet.fields, crop_fields(image, placed(image, sheet), sheet.fields), strict=True):
        size = (np.array(bounds(field)[:1:-1]) + 2 * MARGIN_MM) * PIXELS_PER_MM
        assert crop.ink.dtype == np.float32 and crop.ink.shape == pytest.approx(size, abs=1)
        assert np.median(crop.ink) < 0.05 and 0.3 < crop.ink.max() <= 1


def test_a_saved_placement_shows_a_region_upright(sheet, captured):
    image = captured(sheet.image, Copier(turn=183))
    placement = msgspec.json.decode(msgspec.json.encode(placed(image, sheet)), type=Placement)
    shown = picture(image, placement, sheet.layout.header)
    printed = sheet.image.crop(pixels(sheet, *sheet.layout.header)).resize(shown.size)
    assert np.corrcoef(np.ravel(shown.reduce(3)), np.ravel(printed.reduce(3)))[0, 1] > 0.85


def test_a_field_is_snapped_to_its_lines(sheet, captured, rng):
    image = captured(written_on(sheet, rng), Copier())
    field = sheet.fields[0]
    (crop,) = crop_fields(image, placed(image, sheet), [[(x + 0.6, y - 0.6, w, h) for x, y, w, h in field]])
    assert max(errors(field, crop)) < 0.25


@pytest.mark.parametrize("tone", [255, 130, 20])
@pytest.mark.parametrize("cells", [slice(None), slice(2, 4), slice(-2, None)], ids=["all", "middle", "end"])
def test_a_covered_field_is_never_empty(sheet, captured, tone, cells):
    x, y, width, height = bounds(sheet.fields[0][cells])
    page = sheet.image.copy()
    page.paste(tone, pixels(sheet, x - 1, y - 1, width + 2, height + 2))
    image = captured(page, Copier())
    covered, *others = crop_fields(image, placed(image, sheet), sheet.fields)
    assert isinstance(covered, Unseen) and all(isinstance(crop, Crop) for crop in others)


def test_a_field_beyond_the_image_is_cut_off(sheet):
    image = sheet.image.crop(pixels(sheet, 0, 0, 210, 200)).reduce(2)
    codes = find_codes(sheet.image.reduce(2))
    placement = locate(sheet.image.reduce(2), codes, sheet.layout)
    for field, crop in zip(sheet.fields, crop_fields(image, placement, sheet.fields), strict=True):
        assert isinstance(crop, Crop) if field[0][1] + field[0][3] < 200 else crop == Unseen("cut-off")


def test_one_code_is_not_enough(sheet, captured):
    assert placed(captured(without_codes(sheet, 0, 1, 2), Copier()), sheet) is None


@pytest.mark.parametrize("lost", [(), (2, 3)], ids=["four codes", "two codes"])
def test_codes_alone_place_nothing(sheet, captured, lost):
    page = without_codes(sheet, *lost)
    page.paste(255, pixels(sheet, 0, 32, 210, 215))
    image = captured(page, Copier())
    assert len(find_codes(image)) == 4 - len(lost) and placed(image, sheet) is None


@pytest.mark.parametrize("skipped", [-24, -12, 4, 12, 24])
@pytest.mark.parametrize("at", [130, 200])
def test_a_page_that_jammed_never_gives_one_field_for_another(sheet, at, skipped):
    rows = np.asarray(sheet.image.reduce(2))
    per_mm = len(rows) / sheet.layout.size[1]
    image = Image.fromarray(np.vstack([rows[: round(at * per_mm)], rows[round((at + skipped) * per_mm) :]]))
    if placement := placed(image, sheet):
        for field, crop in zip(sheet.fields, crop_fields(image, placement, sheet.fields), strict=True):
            moved = field[0][1] - placement.pixels(np.array(field[0][:2]))[1] / per_mm
            assert isinstance(crop, Unseen) or min(abs(moved), abs(moved - skipped)) < 1.5


def test_print_that_lies_a_cell_to_one_side_is_not_cropped(sheet):
    page, body = sheet.image.copy(), pixels(sheet, 0, 32, 210, 215)
    page.paste(sheet.image.crop(body), pixels(sheet, 5.5, 32, 0, 0)[:2])
    if placement := placed(image := page.reduce(2), sheet):
        assert all(isinstance(crop, Unseen) for crop in crop_fields(image, placement, sheet.fields))


def test_another_layout_places_nothing(sheet):
    other = msgspec.structs.replace(sheet.layout, id="AAAAA")
    assert locate(sheet.image, find_codes(sheet.image), other) is None


@pytest.mark.parametrize("other", [0, 1], ids=["the same paper", "another paper"])
def test_two_sheets_side_by_side_are_neither(sheets, other):
    both = Image.new("L", (2480, 1754))
    both.paste(sheets[0].image.reduce(2))
    both.paste(sheets[other].image.reduce(2), (1240, 0))
    assert len(find_codes(both)) == 8 and placed(both, sheets[0]) is None


def test_halves_of_two_sheets_are_never_one(sheets):
    page, lower = sheets[0].image.copy(), pixels(sheets[0], 0, 150, 210, 147)
    page.paste(sheets[1].image.crop(lower), lower[:2])
    assert placed(page.reduce(2), sheets[0]) is None


def test_a_sheet_with_another_lying_on_it_is_not_placed(sheets):
    page = sheets[0].image.copy()
    page.paste(sheets[1].image, pixels(sheets[0], 140, 200, 0, 0)[:2])
    assert placed(page.reduce(2), sheets[0]) is None


def test_the_next_sheet_may_show_through_a_torn_corner(sheets):
    page, corner = sheets[0].image.copy(), pixels(sheets[0], 0, 0, 26, 31)
    page.paste(sheets[1].image.crop(corner))
    codes = find_codes(image := page.reduce(2))
    assert len(codes) == 4 and {each.code.paper for each in main_codes(codes)} == {sheets[0].paper}
    assert locate(image, codes, sheets[0].layout)


def test_a_question_page_has_no_codes_and_is_not_blank(sheet, captured):
    image = captured(rendered(sheet.pdf, 0, 150), Copier())
    assert find_codes(image) == [] and not is_blank(image)


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (40, 30), (900, 1200)])
def test_odd_images_have_no_codes_and_a_black_one_is_not_blank(size):
    white, black = (Image.new("L", size, tone) for tone in (255, 0))
    assert find_codes(white) == find_codes(black) == [] and not is_blank(black)


@pytest.mark.parametrize("mode", ["grey", "one-bit", "dithered"])
def test_a_back_is_blank_until_something_is_written_on_it(sheet, captured, mode):
    copier = Copier(mode=mode, turn=1.5, lid=30, holes=True, dust=40, streak=True, torn=(1,))
    back = back_of(sheet.image, 0.12)
    assert is_blank(captured(back, copier))
    ImageDraw.Draw(back).text((900, 2000), "42", 110, ImageFont.load_default(70))
    assert not is_blank(captured(back, copier))


def test_the_simulator_repeats_itself(sheet):
    def once():
        rng = np.random.default_rng(3)
        return scan(sheet.image.reduce(4), Copier.random(rng), rng).tobytes()

    assert once() == once()

"""Which files are taken as pictures, and what is kept of them."""

import base64
import io
import os
import pickle
import re

import pytest
from PIL import ExifTags, Image, ImageCms

from quizprop.questions.pictures import PictureError, Pictures
from quizprop.questions.pictures.sizes import MM
from quizprop.render.pictures import image_file
from tests.pictures.files import BLUE, RED, WHITE, colours_in, drawing, is_near, write_picture


@pytest.fixture
def root(tmp_path):
    (tmp_path / "course/notes").mkdir(parents=True)
    return tmp_path / "course"


def placed(root, markdown):
    file, pictures = root / "notes/text.md", Pictures(root)
    file.write_text(f"First line.\n{markdown}", encoding="utf-8")
    return pictures.place(markdown, file), list(pictures.figures.values())


def picture(root, name, size=""):
    return placed(root, f"![A picture]({name}){size}")[1][0]


def pixels(picture):
    return Image.open(io.BytesIO(image_file(picture).data))


def located():
    exif = Image.Exif()
    exif[ExifTags.Base.Make] = "PRIVATE"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = "PRIVATE"
    return exif


@pytest.mark.parametrize(
    "typed",
    [
        "my net (1).PNG",
        "<my net (1).PNG>",
        "my%20net%20(1).PNG",
        'my net (1).PNG "A title"',
        "./my net (1).PNG",
        r"my\ net\ \(1\).PNG",
        "notes/my net (1).PNG",
        r"notes\my net (1).PNG",
        "../notes/my net (1).PNG",
    ],
)
def test_a_path_is_found_as_people_type_it(root, typed):
    write_picture(root / "notes/my net (1).PNG")
    text, (found,) = placed(root, f"See ![A net]({typed}) (above).")
    assert re.fullmatch(r"See !\[A net\]\(figure:picture_[a-p]+\) \(above\)\.", text)
    assert colours_in(found.data) == {RED}


@pytest.mark.parametrize(
    "text", ["`![a](a.png)`", "```\n![a](a.png)\n```", r"\![a](a.png)", "![a](figure:a)"]
)
def test_code_and_figures_are_left_alone(root, text):
    assert placed(root, text) == (text, [])


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("https://example.invalid/a.png", "is an address"),
        ("file:///a.png", "is an address"),
        ("../../outside.png", "is outside the course folder"),
        ("link.png", "is outside the course folder"),
        ("answer_keys/exam/scan.png", "is in answer_keys/"),
        ("key-link.png", "is in answer_keys/"),
        ("Net.png", "does not exist.*\nDid you mean 'net.png'"),
        ("", "does not exist"),
        ("x" * 300, "does not exist|cannot be read"),
        ("text.md", "is not a PNG, JPEG or SVG"),
        ("cut.png", "is damaged"),
        ("huge.png", "25 MB"),
        ("wide.png", "80 megapixels"),
    ],
)
def test_a_refusal_names_its_line_and_cause(root, typed, problem):
    write_picture(root / "notes/net.png")
    (root / "notes/link.png").symlink_to(write_picture(root.parent / "outside.png"))
    (root / "notes/key-link.png").symlink_to(write_picture(root / "answer_keys/exam/scan.png"))
    (root / "cut.png").write_bytes((root / "notes/net.png").read_bytes()[:70])
    os.truncate(write_picture(root / "huge.png"), 25_000_001)
    if typed == "wide.png":
        Image.new("1", (10_000, 9_000)).save(root / typed)
    with pytest.raises(PictureError, match=rf"text.md, line 2: the picture .*({problem})"):
        picture(root, typed)


@pytest.mark.parametrize(
    ("pixels", "size", "millimetres"),
    [
        ((96, 48), "", (25.4, 12.7)),
        ((4000, 3000), "", (93.3, 70)),
        ((4000, 500), "", (140, 17.5)),
        ((96, 48), "{width=6cm}", (60, 30)),
        ((96, 48), ' { Height = "2,5 cm" }', (50, 25)),
        ((96, 48), "{width=50%}", (87, 43.5)),
        ((96, 48), "{width=10cm height=1in}", (50.8, 25.4)),
        ((96, 48), "{width=90cm}", (174, 87)),
    ],
)
def test_the_printed_size(root, pixels, size, millimetres):
    write_picture(root / "a.jpg", size=pixels)
    found = picture(root, "a.jpg", size)
    assert (found.width / MM, found.height / MM) == pytest.approx(millimetres, abs=0.1)


@pytest.mark.parametrize("size", ["{width=0}", "{widht=6cm}", "{width=6 furlongs}", "{width=-1cm}"])
def test_a_size_that_makes_no_sense_is_refused(root, size):
    write_picture(root / "a.png")
    with pytest.raises(PictureError, match="cannot have the size"):
        picture(root, "a.png", size)


def test_a_phone_photo_is_upright_and_small_and_tells_nothing_of_its_maker(root):
    photo, exif = Image.new("RGB", (4000, 3000), BLUE), located()
    photo.paste(RED, (0, 0, 2000, 3000))
    exif[ExifTags.Base.Orientation] = 6  # its left side is the top
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo.save(root / "photo.jpg", exif=exif, comment="PRIVATE", xmp=b"PRIVATE", icc_profile=profile)
    found = picture(root, "photo.jpg")
    kept = pixels(found)
    assert found.width < found.height and kept.width < kept.height < 600
    assert is_near(kept.getpixel((kept.width - 5, 5)), RED)
    assert b"PRIVATE" not in found.data and not kept.getexif()


@pytest.mark.parametrize(
    ("name", "mode", "colour", "options", "seen"),
    [
        ("a.jpg", "CMYK", (35, 255, 255, 0), {}, RED),
        ("a.png", "RGBA", (0, 0, 0, 0), {}, WHITE),
        ("a.png", "LA", (0, 128), {}, (127,) * 3),
        ("a.png", "P", 0, {"transparency": 0}, WHITE),
        ("a.png", "I;16", 32768, {}, (127,) * 3),
        ("a.png", "1", 1, {}, WHITE),
    ],
)
def test_colours_are_as_on_white_paper(root, name, mode, colour, options, seen):
    Image.new(mode, (20, 20), colour).save(root / name, **options)
    kept = pixels(picture(root, name))
    assert kept.mode == "RGB" and is_near(kept.getpixel((9, 9)), seen)


@pytest.mark.parametrize("alt", ["", "is_relu", "is_relu.png"])
def test_a_files_name_is_never_its_description(root, alt):
    write_picture(root / "is_relu.png")
    text, (found,) = placed(root, f"![{alt}](is_relu.png)")
    assert found.alt == "Picture" and "relu" not in text


def test_an_edited_file_is_read_again(root):
    write_picture(root / "a.png")
    before = picture(root, "a.png")
    write_picture(root / "a.png", BLUE, (121, 60))
    assert picture(root, "a.png") != before


def test_the_bytes_reach_another_process(root):
    write_picture(root / "a.png")
    assert colours_in(pickle.loads(pickle.dumps(picture(root, "a.png"))).data) == {RED}


def test_only_what_a_drawing_shows_reaches_a_screen(root):
    inside = (
        '<title>PRIVATE</title><script>PRIVATE()</script><text display="none">HIDDEN</text>'
        f'<a href="PRIVATE.html"><rect onclick="PRIVATE()" width="120" height="60" fill="rgb{RED}"/></a>'
    )
    (root / "a.svg").write_text(drawing(inside))
    found = picture(root, "a.svg")
    shown = image_file(found)
    assert b"PRIVATE" not in found.data
    assert shown.format == "png" and colours_in(shown.data) == {RED}


@pytest.mark.parametrize(
    "attributes",
    ['viewBox="0 0 120 60"', 'width="100%" viewBox="0,0,120,60"', 'width="90pt" height="45pt"'],
)
def test_a_drawing_fills_its_printed_size(root, attributes):
    (root / "a.svg").write_text(drawing(f'<rect width="120" height="60" fill="rgb{RED}"/>', attributes))
    kept = pixels(picture(root, "a.svg", "{width=2in}"))
    assert kept.size == (400, 200) and is_near(kept.getpixel((395, 195)), RED)


def test_a_photo_inside_a_drawing_loses_its_metadata(root):
    photo = base64.b64encode(write_picture(root / "a.jpg", exif=located()).read_bytes()).decode()
    (root / "a.svg").write_text(
        drawing(f'<image width="120" height="60" href="data:image/jpeg;base64,{photo}"/>')
    )
    found = picture(root, "a.svg")
    assert b"PRIVATE" not in base64.b64decode(re.search(rb'base64,([^"]+)', found.data)[1])
    assert colours_in(image_file(found).data) == {RED}


@pytest.mark.parametrize(
    ("svg", "problem"),
    [
        (drawing('<image href="photo.png"/>'), "links to 'photo.png'"),
        (drawing('<use xmlns:x="http://www.w3.org/1999/xlink" x:href="other.svg#a"/>'), "links to"),
        (drawing("<foreignObject><p>Dense</p></foreignObject>"), "text that would not print"),
        (
            drawing("<switch><foreignObject>Dense</foreignObject><text>De...</text></switch>"),
            "would not print",
        ),
        (drawing("<g>"), "is damaged"),
        (drawing("", attributes=""), "neither a width"),
        (drawing("<g>" * 5000 + "</g>" * 5000), "is damaged"),
        (drawing(" " * 2_000_000), "2 MB"),
    ],
    ids=range(8),
)
def test_a_drawing_that_would_not_print_whole_is_refused(root, svg, problem):
    (root / "a.svg").write_text(svg)
    with pytest.raises(PictureError, match=problem):
        picture(root, "a.svg")


def test_a_stray_backtick_hides_no_picture(root):
    write_picture(root / "a.png")
    assert placed(root, "A ` here.\n\n![A net](a.png)\n\nAnd `code`.")[1]

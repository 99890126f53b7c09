"""Files of every kind become grey pages, or errors that say what to do."""

import io
import pickle
import shutil
import struct
import time
import zlib

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageOps

from quizprop.errors import QuizpropError
from quizprop.responses.scans.files import digest, load, page_sources
from training.scanning import save


def page(ink="black", mode="L", size=(420, 594), shift=0):
    """White paper with a patch of ink near its top left."""
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).rectangle(np.multiply((0.1, 0.1 + shift, 0.3, 0.2 + shift), size * 2).tolist(), ink)
    return image.convert(mode)


def loaded(path):
    (source,) = page_sources([path])
    return load(source)


def ink_at(image, x=0.2, y=0.15):
    assert image.mode == "L"
    return 1 - image.getpixel((int(x * image.width), int(y * image.height))) / 255


def is_the_page(image):
    return image.height > image.width and ink_at(image) > 0.7 and ink_at(image, 0.8, 0.85) < 0.05


def encoded(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def stream(entries, data):
    return f"<<{entries} /Length {len(data)}>>\nstream\n".encode() + data + b"\nendstream"


def picture(data, entries="/Filter /DCTDecode", size=(420, 594)):
    colours = "" if "ImageMask" in entries else "/ColorSpace /DeviceGray /BitsPerComponent 8"
    return stream(f"/Subtype /Image /Width {size[0]} /Height {size[1]} {colours} {entries}", data)


def pdf(path, *pictures, entries="", content=None, box="0 0 595 842", trailer=""):
    """Write a page that shows these pictures one over another."""
    names = "".join(f"/I{index} {index + 5} 0 R" for index in range(len(pictures)))
    content = content or "595 0 0 842 0 0 cm " + " ".join(f"/I{index} Do" for index in range(len(pictures)))
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        b"<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<</Type /Page /Parent 2 0 R /MediaBox [{box}] /Contents 4 0 R /Resources <</XObject <<{names}>>>> "
        f"{entries}>>".encode(),
        stream("", content.encode()),
        *pictures,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    path.write_bytes(b"%PDF-1.4\n" + body + f"trailer <</Root 1 0 R {trailer}>>\n%%EOF".encode())
    return path


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *[("a.jpg", mode) for mode in ("L", "RGB", "CMYK")],
        *[("a.PNG", mode) for mode in ("1", "L", "P", "LA", "RGBA")],
        *[("a.Tif", mode) for mode in ("1", "P", "RGB", "CMYK", "I", "F")],
        *[("a.pdf", mode) for mode in ("1", "L", "P", "RGB", "CMYK")],
    ],
)
def test_every_kind_of_pixel(tmp_path, name, mode):
    page(mode=mode).save(tmp_path / name)
    assert is_the_page(loaded(tmp_path / name))


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_sixteen_bits_are_scaled_and_not_clipped(tmp_path, name):
    Image.fromarray(np.asarray(page("#202020")).astype(np.uint16) * 257).save(tmp_path / name)
    assert is_the_page(loaded(tmp_path / name))


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_what_is_transparent_is_paper(tmp_path, mode):
    layer = Image.new("RGBA", (420, 594))
    layer.putalpha(ImageOps.invert(page()))
    layer.convert(mode).save(tmp_path / "a.png")
    assert is_the_page(loaded(tmp_path / "a.png"))


@pytest.mark.parametrize("ink", ["yellow", "orange", "red", "#80c0ff"])
@pytest.mark.parametrize("name", ["a.jpg", "a.pdf"])
def test_coloured_ink_stays_visible(tmp_path, name, ink):
    page(ink, "RGB").save(tmp_path / name)
    assert ink_at(loaded(tmp_path / name)) > 0.35


def test_a_photo_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    page().rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif)
    assert is_the_page(loaded(tmp_path / "a.jpg"))


def test_a_fax_gets_square_pixels(tmp_path):
    page(mode="1", size=(420, 297)).save(tmp_path / "a.tif", dpi=(200, 100))
    assert loaded(tmp_path / "a.tif").size == (420, 594)


@pytest.mark.parametrize("name", ["a.jpg", "a.pdf", "a.tif"])
def test_a_fine_scan_is_brought_down_to_the_working_size(tmp_path, name):
    save([page(mode="1" if name == "a.tif" else "L", size=(2480, 3508))], tmp_path / name)
    assert loaded(tmp_path / name).size == (1240, 1754)


@pytest.mark.parametrize("mode", ["L", "1"])
@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_pdf_page_is_turned_as_it_is_shown(tmp_path, mode, turn):
    document = pypdfium2.PdfDocument(encoded(page(mode=mode).rotate(turn, expand=True), "PDF"))
    document[0].set_rotation(turn)
    document.save(tmp_path / "a.pdf")
    assert is_the_page(loaded(tmp_path / "a.pdf"))


@pytest.mark.parametrize(
    ("stored", "entries", "matrix"),
    [
        (page().rotate(90, expand=True), "", "0 -842 595 0 0 842"),
        (ImageOps.flip(page()), "", "595 0 0 -842 0 842"),
        (ImageOps.invert(page()), "/Decode [1 0]", "595 0 0 842 0 0"),
        (ImageOps.pad(page(), (840, 594), centering=(1, 0), color=200), "", "1190 0 0 842 -595 0"),
    ],
    ids=["turned", "flipped", "negative", "half shown"],
)
def test_a_picture_is_seen_as_its_pdf_shows_it(tmp_path, stored, entries, matrix):
    one = picture(encoded(stored, "JPEG"), f"/Filter /DCTDecode {entries}", stored.size)
    assert is_the_page(loaded(pdf(tmp_path / "a.pdf", one, content=f"{matrix} cm /I0 Do")))


def test_all_the_layers_of_a_compact_pdf_show(tmp_path):
    layers = picture(encoded(page(), "JPEG")), picture(page(mode="1", shift=0.3).tobytes(), "/ImageMask true")
    image = loaded(pdf(tmp_path / "a.pdf", *layers))
    assert is_the_page(image) and ink_at(image, y=0.45) > 0.9


def test_ink_added_on_a_tablet_shows(tmp_path):
    ink = "/Subtype /Ink /Rect [0 400 595 442] /InkList [[100 421 500 421]] /C [1 0.8 0] /BS <</W 6>>"
    image = loaded(pdf(tmp_path / "a.pdf", picture(encoded(page(), "JPEG")), entries=f"/Annots [<<{ink}>>]"))
    assert is_the_page(image) and ink_at(image, 0.5, 0.5) > 0.5


@pytest.mark.parametrize("name", ["a.pdf", "a.tiff", "big.tiff"])
def test_pages_load_in_any_order_and_in_another_process(tmp_path, name):
    pages = [page(mode=mode, shift=0.2 * index) for index, mode in enumerate(["L", "1", "RGB"])]
    if name == "big.tiff":
        pages[0].save(tmp_path / name, save_all=True, append_images=pages[1:], big_tiff=True)
    else:
        save(pages, tmp_path / name)
    sources = pickle.loads(pickle.dumps(page_sources([tmp_path / name])))
    assert [source.page for source in sources] == [1, 2, 3]
    assert all(ink_at(load(sources[index]), y=0.15 + 0.2 * index) > 0.9 for index in (2, 0, 1))


def test_a_folder_gives_all_but_hidden_and_system_files(tmp_path):
    for name in [
        "B.JPG",
        "a.png",
        "more/c.jpeg",
        "notes.txt",
        ".DS_Store",
        "._a.png",
        "Thumbs.db",
        "__MACOSX/a.png",
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(encoded(page(), "PNG"))
    (tmp_path / "more" / "round").symlink_to(tmp_path)
    sources = page_sources([tmp_path, tmp_path / "a.png"])
    assert [source.path.name for source in sources] == ["a.png", "B.JPG", "c.jpeg", "notes.txt"]
    assert all(is_the_page(load(source)) for source in sources)


def test_a_missing_file_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(QuizpropError, match=r"no file or folder .*gone\.pdf"):
        page_sources([tmp_path / "gone.pdf"])
    with pytest.raises(QuizpropError, match="has no files"):
        page_sources([tmp_path])


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.HEIC", b"\0\0\0\x18ftypheic", "HEIC photo.*\n.*Export it as a JPEG"),
        ("a.jpg", b"\0\0\0\x18ftypheic", "HEIC photo"),
        ("a.zip", b"PK\3\4 %PDF-1.4", "Unpack it"),
        ("a.docx", b"PK\3\4", "not a PDF, JPEG, PNG or TIFF"),
        ("a.pdf", b"", "is empty"),
        ("a.pdf", b"%PDF-1.4\n%%EOF", "damaged"),
        *[
            (f"a.{kind}", encoded(page(), kind)[:-400], "cut short")
            for kind in ("PDF", "JPEG", "PNG", "TIFF")
        ],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_listed_and_explained(tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(QuizpropError, match=f"(?s){name}.*{said}"):
        loaded(tmp_path)


def test_a_tiff_that_is_cut_short_does_not_just_have_fewer_pages(tmp_path):
    save([page()] * 4, path := tmp_path / "a.tif")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    *whole, broken = page_sources([path])
    assert [is_the_page(load(source)) for source in whole] == [True, True]
    with pytest.raises(QuizpropError, match=r"Page 3 of .*cut short"):
        load(broken)


def test_an_encrypted_pdf_is_named(tmp_path):
    lock = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}>>> /ID [<01> <01>]"
    with pytest.raises(QuizpropError, match=r"a\.pdf is encrypted"):
        loaded(pdf(tmp_path / "a.pdf", trailer=lock))


@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize(
    "broken",
    [picture(b"junk"), picture(encoded(page(), "JPEG")[:900]), picture(b"junk", "/Filter /JPXDecode")],
    ids=["no JPEG", "half a JPEG", "no JPEG 2000"],
)
def test_a_broken_picture_in_a_pdf_is_not_a_blank_page(tmp_path, broken, layers):
    with pytest.raises(QuizpropError, match="damaged"):
        loaded(pdf(tmp_path / "a.pdf", *[broken] * layers))


def test_oversized_images_and_pages_are_refused_from_their_headers(tmp_path):
    png, jpeg = encoded(page(), "PNG"), encoded(page(), "JPEG")
    header = b"IHDR" + struct.pack(">II", 15_000, 15_000) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    jpeg = jpeg.replace(struct.pack(">HH", 594, 420), struct.pack(">HH", 60_000, 60_000))
    (tmp_path / "a.jpg").write_bytes(jpeg)
    pdf(tmp_path / "declared.pdf", picture(b"", "", (15_000, 15_000)))
    pdf(tmp_path / "hidden.pdf", picture(jpeg), picture(jpeg))
    pdf(tmp_path / "wide.pdf", box="0 0 100000 100000")
    started = time.process_time()
    for source in page_sources([tmp_path]):
        with pytest.raises(QuizpropError, match="is too large"):
            load(source)
    assert time.process_time() - started < 0.5


def test_the_same_scan_is_known_under_any_name_and_in_any_pdf(tmp_path):
    save([page(), page(shift=0.01)], tmp_path / "a.pdf")
    shutil.copy(tmp_path / "a.pdf", tmp_path / "b")
    save([page(shift=0.01)], tmp_path / "c.pdf")
    first, second, *again = (digest(load(source)) for source in page_sources([tmp_path]))
    assert first != second and again == [first, second, second]

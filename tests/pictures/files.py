"""Picture files of one colour, and ways to find that colour in what was made of them."""

import io

import pypdfium2
from PIL import Image

RED, GREEN, BLUE, YELLOW = (220, 0, 0), (0, 200, 0), (0, 0, 220), (240, 220, 0)
CYAN, MAGENTA, ORANGE, WHITE = (0, 220, 220), (220, 0, 220), (250, 130, 0), (255, 255, 255)
COLOURS = (RED, GREEN, BLUE, YELLOW, CYAN, MAGENTA, ORANGE)


def drawing(inside, attributes='width="120" height="60"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{inside}</svg>'


def write_picture(path, colour=RED, size=(120, 60), **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".svg":
        path.write_text(drawing(f'<rect width="120" height="60" fill="rgb{colour}"/>'))
    else:
        Image.new("RGB", size, colour).save(path, **options)
    return path


def is_near(one, other):
    return all(abs(a - b) < 14 for a, b in zip(one, other, strict=False))


def pages(pdf, scale=0.5):
    return [page.render(scale).to_pil() for page in pypdfium2.PdfDocument(pdf)]


def colours_in(content):
    """Which of COLOURS fill a patch of this PDF, PNG or JPEG."""
    images = pages(content) if content.startswith(b"%PDF") else [Image.open(io.BytesIO(content))]
    patches = [
        found for image in images for count, found in image.convert("RGB").getcolors(1 << 24) if count > 60
    ]
    return {colour for colour in COLOURS if any(is_near(colour, found) for found in patches)}


def colours_under(folder, *patterns):
    return {
        colour
        for pattern in patterns
        for path in folder.rglob(pattern)
        for colour in colours_in(path.read_bytes())
    }

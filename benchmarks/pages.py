"""How often, how exactly and how fast simulated pages are located. Run with `python -m benchmarks.pages`."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import click
import numpy as np

from quizprop.responses.scans.codes import find_codes, main_codes
from quizprop.responses.scans.crop import Crop
from quizprop.responses.scans.cropping import crop_fields
from quizprop.responses.scans.files import load, page_sources
from quizprop.responses.scans.locating import locate
from training.scanning import Camera, Copier, photograph, save, scan
from training.specimens import errors, specimens, written_on

FIRST_SEED = 10_000  # those below are for tuning


@click.command()
@click.argument("kind", type=click.Choice(["scans", "photos"]))
@click.option("--pages", default=400)
def main(kind, pages):
    counts, misses, times = Counter(), [], []
    with TemporaryDirectory() as folder:
        sheets = list(specimens(Path(folder)))
        path = Path(folder, "page.pdf" if kind == "scans" else "page.jpg")
        for index in range(pages):
            rng, sheet = np.random.default_rng(FIRST_SEED + index), sheets[index % len(sheets)]
            if kind == "scans":
                copier = Copier.random(rng)
                save([scan(written_on(sheet, rng, colour=copier.mode == "colour"), copier, rng)], path)
            else:
                save([photograph(written_on(sheet, rng), Camera.random(rng), rng)], path)
            started = process_time()
            image = load(*page_sources([path]))
            codes = find_codes(image)
            if placement := locate(image, codes, sheet.layout):
                crops = crop_fields(image, placement, sheet.fields)
                times.append(1000 * (process_time() - started))
                code = main_codes(codes)[0].code
                counts[
                    "located" if (code.paper, code.page) == (sheet.paper, sheet.page) else "wrong paper"
                ] += 1
                for field, crop in zip(sheet.fields, crops, strict=True):
                    counts["fields cropped" if isinstance(crop, Crop) else crop.doubt] += 1
                    misses += errors(field, crop) if isinstance(crop, Crop) else []
            if (index + 1) % 10 == 0 or index + 1 == pages:
                within = np.mean(np.array(misses) <= 0.4)
                click.echo(
                    f"{index + 1} {kind}: {dict(counts)}; {within:.2%} of {len(misses)} cells within 0.4 mm, "
                    f"worst {max(misses, default=0):.2f}; {np.mean(times):.0f} ms of CPU a page"
                )


if __name__ == "__main__":
    main()

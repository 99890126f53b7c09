"""How well and how fast combs and bubbles are read. Run with `python -m benchmarks.reader DATA`.

DATA is the folder of handwriting that training/README.md describes. The digits are real, and by writers whom
training never saw. All else is simulated: points, signs, corrections, bubbles, paper and scanners.
"""

from collections import Counter
from pathlib import Path
from time import process_time

import click
import numpy as np
from threadpoolctl import threadpool_limits

from quizprop.responses.scans.bubbles import read_bubbles
from quizprop.responses.scans.combs import read_combs
from training import writing
from training.fields import DEVICES, Field
from training.writers import held_out_glyphs

DIGITS = list("0123456789")
LOOK_ALIKES = ("17", "49", "35", "38", "06", "08", "56", "27", "79", "89", "14", "12", "59")


def answer(random):
    """Return a number of 1 to 7 characters, each length as likely as any other."""
    length = random.integers(1, 8)
    text = list(random.choice(DIGITS, length))
    negative = length > 1 and random.random() < 0.25
    if negative:
        text[0] = "-"
    if length - negative > 2 and random.random() < 0.7:
        text[random.integers(1 + negative, length - 1)] = "." if random.random() < 0.8 else ","
    return "".join(text)


def comb(writers, random, write, device=None, **habits):
    """Return the crop of a comb in which `write(hand, cells)` has written."""
    field = Field.comb(random, 9, [(7, 9), (6.1, 9), (5.5, 8)][random.integers(3)])
    hand = field.hand(writers[random.integers(len(writers))], pencil=random.random() < 0.25)
    vars(hand).update(habits)
    write(hand, field.cells[random.choice([0, 0, 1, 2]) :])
    field.dust(random.poisson(0.3))
    return field.scan(device or random.choice(DEVICES), hand.pencil)


def report(label, count, total):
    print(f"  {label:<58}{count / total:9.3%} of {total:,}")


def answers(writers, random, count, page=30, mixed=False, **conditions):
    """Return written answers, each with its reading. Each `page` of them is read at once, and has one writer."""
    results = []
    for start in range(0, count, page):
        texts = [answer(random) for _ in range(min(page, count - start))]
        own = writers if mixed else [writers[random.integers(len(writers))]]
        crops = [
            comb(own, random, lambda hand, cells, text=text: hand.write(cells, text), **conditions)
            for text in texts
        ]
        results += [
            (text.replace(",", "."), read.text.replace(",", "."), read.doubt)
            for text, read in zip(texts, read_combs(crops), strict=True)
        ]
    return results


def accepted(label, results):
    report(label, sum(text == read and not doubt for text, read, doubt in results), len(results))


def misreadings(results):
    """Print how often a wrong reading has no doubt, and how often it would be a key that is one digit away."""
    wrong = [(text, read) for text, read, doubt in results if text != read and not doubt]
    report("misread with no doubt", len(wrong), len(results))
    any_digit = look_alike = 0
    for text, read in wrong:
        changes = [one + other for one, other in zip(text, read, strict=False) if one != other]
        if len(text) == len(read) and len(changes) == 1 and changes[0].isdigit():
            # Of all the keys that this answer could have missed by a digit, one is the misreading.
            any_digit += 1 / (9 * sum(map(str.isdigit, text)))
            if "".join(sorted(changes[0])) in LOOK_ALIKES:
                look_alike += 1 / sum(digit in pair for digit in text for pair in LOOK_ALIKES)
    report("one-digit misses read as the key", any_digit, len(results))
    report("the same, where the two digits look alike", look_alike, len(results))
    print("  doubts:", dict(Counter(doubt for _, _, doubt in results if doubt).most_common()))


def spoiled(writers, random, way):
    """Return a comb of one to three digits, one of which is spoiled in this way."""

    def write(hand, cells):
        digits = random.choice(DIGITS, random.integers(1, 4))
        place = random.integers(len(digits))
        cell, digit = cells[place], digits[place]
        digits[place] = " "
        hand.write(cells, digits)
        if way in writing.STRIKES + writing.UNSEEN_STRIKES:
            hand.write([cell], digit)
            hand.strike([cell], way)
        elif way in writing.OVERWRITINGS + writing.UNSEEN_OVERWRITINGS:
            hand.overwrite(cell, random.choice([other for other in DIGITS if other != digit]), digit, way)
        elif "#" in way:
            hand.squeeze(cell, way.replace("#", digit))
        else:
            hand.write([cell], way)

    return comb(writers, random, write)


def bubble_page(random, way):
    """Return ten rows of five bubbles, and what is marked in each. Every fifth row is empty."""
    device, pencil, crops, marks = random.choice(DEVICES), random.random() < 0.25, [], []
    if way in ("faint", "erased"):
        device = random.choice(["grey", "phone"])  # a one-bit scan drops them
    for row in range(10):
        field = Field.bubbles(random, 5)
        marks.append(sorted(random.choice(5, [0, 1, 1, 1, 2][row % 5], replace=False).tolist()))
        hand = field.hand(None, pencil)
        for place in marks[-1]:
            hand.mark(field.cells[place], way)
        field.dust(random.poisson(0.3))
        crops.append(field.scan(device, pencil))
    return crops, marks


def bubbles(random, pages):
    for way in ("filled", "ticked", "crossed", "faint", "erased", "cancelled", "stray"):
        rows = []
        for _ in range(pages * (8 if way == "filled" else 1)):
            crops, marks = bubble_page(random, way)
            rows += zip(read_bubbles(crops), marks, strict=True)
        if way in ("filled", "ticked", "crossed"):
            report(
                f"{way}: rows right with no doubt",
                sum(read == (marks, "") for read, marks in rows),
                len(rows),
            )
            report(
                f"{way}: rows wrong with no doubt",
                sum(read.marked != marks and not read.doubt for read, marks in rows),
                len(rows),
            )
        else:
            doubts = [read.doubt for read, marks in rows if marks]
            report(f"{way}: rows taken as clean", doubts.count(""), len(doubts))


def page_time(writers, random):
    """Print the CPU time for 360 cells, a third of them written in, and 50 bubbles."""
    combs = [
        comb(
            writers,
            random,
            lambda hand, cells, row=row: hand.write(cells, answer(random) if row < 30 else ""),
        )
        for row in range(40)
    ]
    for label, read, crops in (
        ("40 combs", read_combs, combs),
        ("10 rows of bubbles", read_bubbles, bubble_page(random, "filled")[0]),
    ):
        times = []
        for _ in range(15):
            start = process_time()
            read(crops)
            times.append(process_time() - start)
        print(f"  {label:<58}{1000 * np.median(times):6.1f} ms")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--writers", "part", type=click.Choice(["validation", "test"]), default="validation", show_default=True
)
@click.option(
    "--count", default=2000, show_default=True, help="How many answers to write from each data set."
)
def main(data, part, count):
    """Measure the reader. Set its thresholds by the validation writers, and never by the test writers."""
    random, sets = np.random.default_rng(2027), held_out_glyphs(data, part)
    writers = [writer for group in sets.values() for writer in group]
    print("Answers read right with no doubt")
    results = {name: answers(group, random, count) for name, group in sets.items()}
    for name, some in results.items():
        accepted(f"{name}, {len(sets[name])} writers", some)
    everything = [result for some in results.values() for result in some]
    accepted("all", everything)
    misreadings(everything)
    print("The same, where the page does not show the writer's hand")
    for label, page in (("one comb to a page", 1), ("30 combs by different writers", 30)):
        accepted(label, some := answers(writers, random, count, page, mixed=True))
        misreadings(some)
    print("The same, under one condition")
    for device in DEVICES:
        accepted(device, answers(writers, random, count // 8, device=device))
    for label, size in (("tiny digits, a third of the cell", 0.33), ("digits as tall as the cell", 1.0)):
        accepted(label, answers(writers, random, count // 8, size=size))
    empty = [read_combs([comb(writers, random, lambda *_: None)])[0] for _ in range(count // 2)]
    report("empty combs", sum(not read.text and not read.doubt for read in empty), len(empty))

    print("Spoiled cells taken as clean")
    for label, ways in {
        "struck out": writing.STRIKES,
        "struck out in ways that training never drew": writing.UNSEEN_STRIKES,
        "overwritten": writing.OVERWRITINGS,
        "overwritten in ways that training never drew": writing.UNSEEN_OVERWRITINGS,
        "a point or a comma in a digit's cell": ("#.", ".#", "#,"),
        "a minus or a second digit in a digit's cell": ("-#", "1#", "#0"),
        "a letter or a sign": [sign for sign in writing.SIGNS if sign not in "()/"],
        "a bracket or a slash": "()/",
    }.items():
        doubts = [
            read_combs([spoiled(writers, random, ways[index % len(ways)])])[0].doubt
            for index in range(count // 3)
        ]
        report(label, doubts.count(""), len(doubts))
    print("Bubbles")
    bubbles(random, max(count // 50, 1))
    print("A page, on one core")
    with threadpool_limits(1):
        page_time(writers, random)


if __name__ == "__main__":
    main()

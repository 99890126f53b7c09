"""A simulated class that sits an exam on its real answer sheets, in the digits of held-out writers."""

import random
import re
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from benchmarks.classroom import miscalculated
from examples.fill_sheets import in_fields
from quizprop.answers.numeric import Numeric
from quizprop.papers.index import part_id
from quizprop.papers.key import Paper
from quizprop.papers.sheet_layout import SheetLayout
from quizprop.questions.solving import solve
from training.scanning import Camera, Copier, photograph, rendered, save, scan
from training.writers import held_out_glyphs
from training.writing import OVERWRITINGS, STRIKES, UNSEEN_OVERWRITINGS, UNSEEN_STRIKES, Hand

DPI = 250  # at which the students write
# How often a numeric answer is made in each way. "right" goes on from the student's own earlier answers.
WAYS = {"right": 60, "one digit off": 17, "mistake": 5, "wrong": 5, "blank": 3, "struck": 5, "overwritten": 5}
PENCIL, DECIMAL_COMMA = 0.25, 0.2  # shares of the students


class Written(NamedTuple):
    """What a student meant in one part."""

    way: str
    text: str


class Sitter(NamedTuple):
    number: int
    paper: Paper
    pdf: Path
    student: str  # the id to write, on an unnamed paper
    file: Path  # a JPEG is a photo; anything else comes from a copier


def sit(data: Path, held_out: str, layout: SheetLayout, sitter: Sitter) -> dict[str, Written]:
    """Fill in one sheet of one page, and scan or photograph it. Return what was meant, by part id."""
    rng, chance = np.random.default_rng(sitter.number), random.Random(sitter.number)
    page, writers = rendered(sitter.pdf, -1, DPI), _writers(data, held_out)
    hand = Hand(writers[sitter.number % len(writers)], rng, page, DPI, pencil=chance.random() < PENCIL)
    point = "," if chance.random() < DECIMAL_COMMA else "."
    answers = {id: one for question in sitter.paper.questions for id, one in _answers(question, chance)}
    for id, written in answers.items():
        _write(hand, layout.parts[id], written, point, chance)
    hand.write(layout.student, sitter.student)
    if sitter.file.suffix == ".jpg":
        save([photograph(page, Camera.random(rng), rng)], sitter.file)
    else:
        save([scan(page, Copier.random(rng), rng)], sitter.file)
    return answers


@cache
def _writers(data, held_out):
    return [writer for writers in held_out_glyphs(data, held_out).values() for writer in writers]


def _answers(question, chance):
    scope = dict(question.given)
    for part in question.parts:
        (way,) = chance.choices(list(WAYS), list(WAYS.values()))
        rule = part.rule
        if not isinstance(rule, Numeric):
            text = "" if way == "blank" else part.answer
            if part.kind == "choice" and way in ("wrong", "one digit off"):
                text = chance.choice(ascii_uppercase[: len(rule.options)])
            yield part_id(question, part), Written("other" if text else "blank", text)
            continue
        try:
            if way == "mistake" and part.mistakes:
                rule = rule.with_answer(chance.choice(part.mistakes).answer)
            elif way in ("mistake", "wrong"):
                rule = rule.with_value(miscalculated(rule, chance))
            elif part.formula:
                rule = rule.with_value(solve(part.formula, question, scope))
            if way == "one digit off":
                rule = rule.with_answer(_one_digit_off(rule.text, chance))
        except ValueError:  # their earlier answers lead nowhere
            way = "blank"
        if len(rule.cells) != len(part.rule.cells) or "e" in rule.text.replace("None", ""):
            way = "blank"
        if way != "blank":
            scope[part.name] = rule.rounded
        yield part_id(question, part), Written(way, "" if way == "blank" else rule.text)


def _one_digit_off(text, chance):
    """Change one digit, though not the first of a number to a zero."""
    at = chance.choice([match.start() for match in re.finditer(r"\d", text)])
    digits = "0123456789" if re.search(r"\d[.,]?$", text[:at]) else "123456789"
    return text[:at] + chance.choice(digits.replace(text[at], "")) + text[at + 1 :]


def _write(hand, layout, written, point, chance):
    if not written.text:
        return
    if layout.type == "box":
        x, y, _, height = layout.fields[0][0]
        hand.write([(x + 2 + 4 * at, y, 4, min(height, 8)) for at in range(7)], "y=2x+ac")
        return
    spoilt = chance.randrange(len(layout.fields))
    for number, (cells, text) in enumerate(zip(layout.fields, in_fields(layout, written.text), strict=True)):
        if layout.type == "bubbles":
            for letter in text:
                hand.mark(cells[ascii_uppercase.index(letter)])
        else:
            way = written.way if number == spoilt else ""
            _write_comb(hand, cells, text.replace(".", point)[: len(cells)], way, chance)


def _write_comb(hand, cells, text, way, chance):
    at = chance.choice([at for at, character in enumerate(text) if character.isdigit()])
    old = chance.choice("0123456789".replace(text[at], ""))
    if way == "struck" and len(text) < len(cells):  # one digit, which is the hardest to see
        hand.write(cells, text[:at] + old + text[at:])
        hand.strike(cells[at : at + 1], chance.choice(STRIKES + UNSEEN_STRIKES))
    elif way in ("struck", "overwritten"):
        hand.write(cells, f"{text[:at]} {text[at + 1 :]}")
        hand.overwrite(cells[at], old, text[at], chance.choice(OVERWRITINGS + UNSEEN_OVERWRITINGS))
    else:
        hand.write(cells, text)

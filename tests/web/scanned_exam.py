"""One scanned exam for the desk's tests, printed once and copied for each test."""

import copy
import shutil
from html import unescape
from re import findall

from PIL import ImageDraw

from quizprop.course.folders import Folders
from tests.scans.exam import Exam

# 1a to 1e are counts, 2a and 2b are arrays of three, 3a to 3f are code, and 4b is written.
TEMPLATES = "parameters/dense losses/cross-entropy keras/compile-fit normalization/concepts"


class ExamWithEssay(Exam):
    def __init__(self, root):
        super().__init__(root, TEMPLATES)

    def make(self, **options):
        with self.file.open("a", encoding="utf-8") as file:
            file.write("pin = { written = true }\n")
        super().make(**options)


def copied(exam, root):
    shutil.copytree(exam.root, root, dirs_exist_ok=True)
    exam = copy.copy(exam)
    exam.root, exam.folders = root, Folders(exam.name, root)
    return exam


def near_miss(answer):
    """The answer with its last digit changed."""
    at = max(index for index, character in enumerate(answer) if character.isdigit())
    return f"{answer[:at]}{(int(answer[at]) + 5) % 10}{answer[at + 1 :]}"


def without_corners(page):
    width, height = page.size
    for top in (0, 0.89 * height):
        ImageDraw.Draw(page).rectangle((0, top, width, top + 0.11 * height), 255)
    return page


def pictures(html):
    """The addresses of a page's scans."""
    return [unescape(address) for address in findall(r'<img src="([^"]*token=[^"]*)"', html)]

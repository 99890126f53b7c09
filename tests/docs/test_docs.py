"""The manual's commands run, its links lead somewhere, and what is generated is current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from docs.refresh import ROOT, catalogue, make_sample, print_final
from tests.course import page_texts, run

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Pages that carry on from the teachers' page.
AFTER_AN_EXAM = {"handing-back.md", "desk.md", "grading.md", "platforms.md"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    lines = (line for block in blocks(page, "console") for line in block.splitlines())
    return [line[2:] for line in lines if line.startswith("$ ")]


def shell(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command, shell=True, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, (command, done.stderr)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page)], ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_commands_run(course, page):
    shutil.copytree(ROOT / "examples", course, dirs_exist_ok=True)
    if page.name in AFTER_AN_EXAM:
        shell("quizprop exam midterm.toml --roster roster.csv")
    for command in commands(page):
        if command.startswith("quizprop grade midterm") and not list(course.rglob("answers.jsonl")):
            shell("python sit_exam.py")  # where the page has the teacher type the answers in
        shell(command)
    for source in blocks(page, "python"):
        exec(source, {}) if source.startswith("import quizprop") else compile(source, page.name, "exec")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_runs_the_readmes_test_command():
    command = next(
        line for block in blocks(ROOT / "README.md", "sh") for line in block.splitlines() if "pytest" in line
    )
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8").splitlines()


def test_the_catalogue_is_current():
    assert (ROOT / "docs/bank.md").read_text(encoding="utf-8") == catalogue(), "run: python -m docs.refresh"


def test_the_sample_is_current(course):
    def content(path):  # what another NumPy or Typst version leaves the same
        if path.suffix == ".pdf":
            return "".join("".join(page_texts(path)).split())
        return re.sub(r"(\.\d{8})\d+", r"\1", path.read_text(encoding="utf-8"))

    for path in make_sample(Path()).files:
        if path.suffix != ".xlsx":
            assert content(path) == content(ROOT / path), "run: python -m docs.refresh"


@pytest.mark.parametrize(("layout", "most_pages"), [("roomy", 6), ("compact", 3)])
def test_the_example_final_passes_check_and_prints(tmp_path, monkeypatch, layout, most_pages):
    pages = [text for text in page_texts(tmp_path / print_final(tmp_path, layout)) if text.strip()]
    assert len(pages) <= most_pages
    printed = " ".join(pages)
    assert all(words in printed for words in ("School of Computing", "Formula sheet", "Block 2", "Conv2D(12"))
    monkeypatch.chdir(tmp_path / layout)
    assert run("check").exit_code == 0

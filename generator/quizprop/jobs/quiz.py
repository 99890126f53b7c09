"""One worksheet with its key and solutions."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import structs

from quizprop.course.course import Course
from quizprop.course.output import writing
from quizprop.locale import gettext
from quizprop.papers.key import Key, load_key
from quizprop.papers.look import Look
from quizprop.papers.quiz import new_seed, quiz_paper
from quizprop.papers.reserved import Reserved
from quizprop.papers.settings import layout_name, paper_size
from quizprop.papers.worksheet_home import worksheet_home
from quizprop.questions.own_model import bank_and_model
from quizprop.render.paper_files import (
    Made,
    paper_files,
    read_formats,
    with_earlier_formats,
    write_key,
)
from quizprop.render.responses_sheet import responses_sheet
from quizprop.responses.blank_forms import is_blank


def quiz(
    names: str | Sequence[str] = (),
    *,
    count: int | None = None,
    seed: int | str | None = None,
    name: str | None = None,
    formats: str | Iterable[str] = "pdf,md",
    model: Path | str | None = None,
    input: str | None = None,
    title: str | None = None,
    paper: str = "a4",
    layout: str = "roomy",
    framework: str | None = None,
    root: Path | str = Path(),
) -> Made:
    """Make a worksheet on these topics or templates, under `root`."""
    course, formats = Course(root), read_formats(formats)
    seed = new_seed() if seed is None else str(seed)
    bank, network = bank_and_model(course, framework, model, input)
    reserved = Reserved(bank)
    drawn = quiz_paper(bank, reserved, [names] if isinstance(names, str) else names, count, seed, network)
    title = gettext("Deep learning practice") if title is None else title
    look = Look(paper=paper_size(paper), layout=layout_name(layout))
    settings, _ = look.settings(course.settings_file, "", course)
    key = Key(
        seed=seed,
        settings=structs.replace(settings, title=title, framework=bank.framework.id),
        papers=[drawn],
    )

    asked = course.folders("quiz" if name is None else name)
    with writing(asked, is_blank) as output:
        folders = output.folders = worksheet_home(key, asked, may_move=name is None)
        if folders.key_file.exists():
            drawn.id = load_key(folders).papers[0].id  # which answered copies and the logs have
        write_key(output, key)
        stems = folders.out / "worksheet", folders.keys / "solutions"
        formats = with_earlier_formats(formats, stems[1])
        for path, content in paper_files(drawn, key.settings, formats, stems).items():
            output.write(path, content)
        output.write(folders.keys / "responses.xlsx", responses_sheet(key.papers))
    return Made(folders, key, output.written, [*reserved.notes(), *output.notes])

"""Finding templates: the bundled bank, and a course's own beside it. No template is run here."""

import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from quizprop.course.course import Course
from quizprop.course.settings_file import parse_toml, place, read_text
from quizprop.errors import QuizpropError, did_you_mean
from quizprop.frameworks import KERAS, Framework
from quizprop.questions.framework_choice import framework_named, implied_framework

_PACKAGE = Path(__file__).parents[1]
BUNDLED = _PACKAGE / "bank" if (_PACKAGE / "bank").is_dir() else _PACKAGE.parents[1] / "templates"
_FRONT_MATTER = re.compile(r"\A(\s*)\+\+\+[ \t]*(\n.*?\n)\+\+\+[ \t]*$", re.S | re.M)
Catalogues = tuple[tuple[Path, str], ...]  # each `mistakes.md` with its text, unparsed until a draw needs it


class FrontMatter(Struct, frozen=True, forbid_unknown_fields=True):
    about: str
    level: Annotated[int, Meta(ge=1, le=3)] = 2
    minutes: Annotated[float, Meta(gt=0, le=600)] = 3
    own_model: bool = False  # it can ask about the network in `quiz --model`
    any_model: bool = False  # even about one that branches, or whose shapes are not known
    practice: bool = False  # `quiz` and `practice` offer it even though an exam can ask it
    shuffle: bool = True  # false prints tick-box options in the order in which they are written
    fixed: bool = False  # it is meant to be the same, or nearly, on every paper
    framework: str = ""  # the only one that it suits


class Template(Struct, frozen=True):
    id: str
    front: FrontMatter
    prose: str  # the front matter is blanked, so that line numbers still hold
    prose_file: Path
    code: str
    code_file: Path | None
    catalogues: Catalogues = ()
    framework: Framework = KERAS  # the one that it is drawn in

    @property
    def topic(self) -> str:
        return self.id.partition("/")[0]

    @property
    def root(self) -> Path:
        """The course folder that it is in, and that its pictures must be in."""
        return self.prose_file.parents[2]


def template_id(name: str) -> str:
    """The id that a name stands for, however its case and separators were typed."""
    name = name.strip().casefold().replace("\\", "/").replace("_", "-").strip("/")
    return name.removeprefix("templates/").removesuffix(".md").removesuffix(".py")


class Bank:
    """The templates of a course. A `framework` takes the place of the one in its settings."""

    def __init__(self, course: Course | None = None, framework: str | None = None) -> None:
        self.course = course or Course()
        self._asked_for = framework_named(framework) if framework else None
        own = self.course.templates
        own = BUNDLED if own.resolve() == BUNDLED.resolve() else own
        self._bundled_prose, self._bundled_code = _files(BUNDLED, "md"), _files(BUNDLED, "py")
        own_prose, own_code = _files(own, "md"), _files(own, "py")
        # The course wins file by file, so Markdown alone can reword a bundled template.
        self._prose_files = self._bundled_prose | own_prose
        self._code_files = self._bundled_code | own_code
        self.own_ids = [id for id in own_prose | own_code if id in self._prose_files]

    @cached_property
    def chosen(self) -> Framework | None:
        """The framework, if anyone has chosen it. Only then are another's templates refused by name too."""
        if self._asked_for or not (name := self.course.settings.framework):
            return self._asked_for
        with self.course.using_setting("framework"):
            return framework_named(name)

    @property
    def framework(self) -> Framework:
        return self.chosen or KERAS

    @cached_property
    def ids(self) -> list[str]:
        """The templates that suit the framework."""
        return [id for id in self.all_ids if self.suits(id)]

    @cached_property
    def all_ids(self) -> list[str]:
        """The templates of every framework, in the order of their topics."""
        order = tomllib.loads(read_text(BUNDLED / "topics.toml"))["order"]
        rank = {topic: index for index, topic in enumerate(order)}
        return sorted(self._prose_files, key=lambda id: (rank.get(id.partition("/")[0], len(rank)), id))

    @cached_property
    def catalogues(self) -> Catalogues:
        """The bundled catalogue of mistakes, and then the course's own if it has one."""
        paths = (folder / "mistakes.md" for folder in (BUNDLED, self.course.templates))
        return tuple((path, read_text(path)) for path in paths if path.exists())

    def template(self, name: str) -> Template:
        id = template_id(name)
        if id not in self._prose_files:
            inside = [other for other in self.ids if other.startswith(f"{id}/")]
            hint = f"That is a topic. It has {', '.join(inside)}." if inside else self._suggest(id, self.ids)
            raise QuizpropError(f"There is no template {name!r}.", hint)
        template = self.read(id)
        if self.chosen and template.framework is not self.chosen:
            raise self._for_other_framework(id)
        return template

    def read(self, id: str) -> Template:
        """The template of a known id, in the framework that it is written for, or else in the course's."""
        found = _read(id, self._prose_files[id], self._code_files.get(id), self.catalogues)
        reworded = self.bundled(id) if found.prose_file != self._bundled_prose.get(id) else None
        # A bundled template says in its front matter if it suits one framework alone.
        only = _written_for(found, reworded) if found.front.framework or id in self.own_ids else None
        return replace(found, framework=only or self.framework)

    def suits(self, id: str) -> bool:
        """Whether a template can be drawn in the framework. One that cannot be read tells its fault when asked."""
        framework = self.framework
        with suppress(QuizpropError):
            return self.read(id).framework is framework
        return True

    def bundled(self, id: str) -> Template | None:
        """The template of this id as every student has it, whatever the course has made of it."""
        prose_file = self._bundled_prose.get(id)
        return _read(id, prose_file, self._bundled_code.get(id), self.catalogues) if prose_file else None

    def is_own(self, id: str) -> bool:
        """Whether the course wrote or changed it. A plain copy, as in a clone of quizprop, is not its own."""
        if id not in self.own_ids:
            return False
        ours, bundled = self.read(id), self.bundled(id)
        return not bundled or (ours.prose, ours.code) != (bundled.prose, bundled.code)

    def named(self, name: str) -> list[str]:
        """The ids of a template, or those of a topic that suit the framework."""
        found = self.named_in_any(name)
        suited = [id for id in found if self.suits(id)]
        if self.chosen and not suited:
            raise self._for_other_framework(template_id(name))
        return suited or found

    def named_in_any(self, name: str) -> list[str]:
        """The ids of a template or of a whole topic, whatever their framework."""
        wanted = template_id(name)
        found = [id for id in self.all_ids if wanted in (id, id.partition("/")[0])]
        if not found:
            known = self.ids if "/" in wanted else {id.partition("/")[0] for id in self.ids}
            raise QuizpropError(f"There is no topic or template {name!r}.", self._suggest(wanted, known))
        return found

    @cached_property
    def taught(self) -> list[str]:
        """What `course.toml` says has been taught so far, of what suits the framework; without it, all that does."""
        return [id for id in self.ids if self._is_taught(id)]

    @cached_property
    def taught_names(self) -> tuple[str, ...]:
        """The topics and templates that `course.toml` lists as taught, in its order."""
        return tuple(map(template_id, self.course.settings.taught))

    def taught_among(self, ids: list[str]) -> list[str]:
        """What has been taught of these; all of them if none has, since they were asked for by name."""
        return list(filter(self._is_taught, ids)) or ids

    def _is_taught(self, id: str) -> bool:
        return not self._listed_as_taught or id in self._listed_as_taught

    @cached_property
    def _listed_as_taught(self) -> set[str]:
        names = self.course.settings.taught
        with self.course.using_setting("taught"):
            return {id for name in names for id in self.named_in_any(name)}

    def _for_other_framework(self, name: str) -> QuizpropError:
        ours, theirs = self.framework, self.framework.other
        if name in self.own_ids and name not in self._bundled_prose:
            hint = f'If it suits {ours}, put framework = "{ours.id}" in its front matter.'
        elif (counterpart := name.replace(theirs.id, ours.id)) in self.ids:
            hint = f"Its counterpart is {counterpart}."
        else:
            hint = f"`quizprop list --framework {ours.id}` shows what there is."
        return QuizpropError(f"{name} is written for {theirs}, and the framework here is {ours}.", hint)

    def _suggest(self, name: str, known: Iterable[str]) -> str:
        near = did_you_mean(name, known) or did_you_mean(name, self.ids)
        return near or "`quizprop list` shows them all."


def _read(id: str, prose_file: Path, code_file: Path | None, catalogues: Catalogues) -> Template:
    text = read_text(prose_file)
    head = _FRONT_MATTER.match(text)
    if not head:
        raise QuizpropError(
            f"{prose_file}, line 1: the front matter is missing.",
            'Start the file with three lines: +++, about = "What it asks", +++.',
        )
    front = parse_toml(head[1] + head[2], FrontMatter, prose_file)
    prose = "\n" * head[0].count("\n") + text[head.end() :]
    return Template(
        id, front, prose, prose_file, read_text(code_file) if code_file else "", code_file, catalogues
    )


def _written_for(template: Template, reworded: Template | None) -> Framework | None:
    """The only framework that a template suits, if there is one. It may reword a bundled template."""
    name = template.front.framework or (reworded.front.framework if reworded else "")
    if not name:
        return implied_framework(
            template.id, template.prose, template.code, reworded.prose if reworded else ""
        )
    try:
        return framework_named(name)
    except QuizpropError as error:
        where = place(template.prose_file, read_text(template.prose_file), key="framework")
        raise QuizpropError(f"{where}: {error.message}", error.hint) from None


def _files(folder: Path, suffix: str) -> dict[str, Path]:
    return {
        template_id(f"{path.parent.name}/{path.stem}"): path
        for path in sorted(folder.glob(f"[!_.]*/[!_.]*.{suffix}"))
    }

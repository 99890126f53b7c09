"""Which assessments count towards the term's total, by the `[[gradebook]]` groups of course.toml."""

from collections.abc import Iterator

from msgspec.structs import replace

from quizprop.course.course import Course, Group
from quizprop.errors import QuizpropError, counted, did_you_mean, some


class Scheme:
    """The groups, with each assessment named as its folder is. Without groups, every exam file's papers count."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self.saved = {sitting.name: sitting for sitting in course.sittings()}
        self.groups: list[Group] = []
        for index, group in enumerate(course.settings.gradebook):
            with course.using_setting("", "gradebook", index):
                self.groups.append(self._checked(group))
        if self.groups and not self._weight:
            with course.using_setting("weight", "gradebook"):
                raise QuizpropError("every group has the weight 0.", "Give each its share of the total.")
        self._refuse_lost_keys()

    @property
    def names(self) -> list[str]:
        """The assessments that count, whether or not they have been set."""
        if self.groups:
            return [name for group in self.groups for name in group.of]
        return [name for name, one in self.saved.items() if one.is_exam and one.is_original]

    def notes(self) -> Iterator[str]:
        """What the teacher may not have meant."""
        if not self.groups:
            yield "course.toml has no [[gradebook]] groups, so each assessment counts by its points."
        elif round(self._weight, 6) != 100:
            shares = (f"{group.name} {100 * group.weight / self._weight:.4g}%" for group in self.groups)
            yield f"The weights add up to {self._weight:g}, so they are scaled to 100: {', '.join(shares)}."
        names = self.names
        others = [one for one in self.saved.values() if one.name not in names and not one.is_make_up]
        for name in names:
            if name not in self.saved:
                yield f"{name} has not been set yet. {did_you_mean(name, (o.name for o in others))}".rstrip()
        if left_out := [one.name for one in others if one.is_exam and one.has_logs]:
            yield f"Graded, but not counted, as no [[gradebook]] group names them: {some(left_out)}."

    @property
    def _weight(self) -> float:
        return sum(group.weight for group in self.groups)

    def _checked(self, group: Group) -> Group:
        if any(group.name.casefold() == other.name.casefold() for other in self.groups):
            raise QuizpropError(f"two groups are named {group.name!r}.")
        if group.drop_lowest >= len(group.of):
            size = counted(len(group.of), "assessment")
            raise QuizpropError(f"{group.name} has {size}, and would drop {group.drop_lowest}.")
        names = list(map(self._folder_name, group.of))
        taken = [name.casefold() for other in self.groups for name in other.of]
        for name in names:
            if name.casefold() in taken:
                raise QuizpropError(f"{name} would count twice.", "Name each assessment in one group, once.")
            taken.append(name.casefold())
        return replace(group, of=names)

    def _folder_name(self, typed: str) -> str:
        folders = self._course.folders(typed.strip().removesuffix(".toml"))
        if folders.is_make_up:
            raise QuizpropError(
                f"{typed} is a make-up.", "Name only its exam: a make-up stands in for an absence from that."
            )
        if folders.name in self.saved:
            return folders.name
        return next((name for name, one in self.saved.items() if one.is_same(folders)), folders.name)

    def _refuse_lost_keys(self) -> None:
        """Marks without their key must not pass for an assessment that has not been set."""
        names = [name.casefold() for name in self.names]
        for one in self._course.keyless():
            if one.is_make_up or (one.name.casefold() in names if self.groups else one.is_exam):
                raise QuizpropError(
                    f"{one.name} has marks, but {one.key_file} is missing.", "Restore it from a backup."
                )

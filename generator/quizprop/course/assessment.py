"""A quiz or exam with its make-ups."""

from dataclasses import dataclass

from quizprop.course.folders import Folders


@dataclass(frozen=True)
class Assessment:
    """Its sittings share a seed, by which they are known even after their folders have been renamed."""

    main: Folders
    in_course: list[Folders]  # every sitting of the course that has a key

    def sitting(self, number: int) -> Folders:
        """The exam itself for 0, and else its first or a later make-up, whether or not it exists."""
        return self.main.make_up(number)

    def saved_numbers(self) -> list[int]:
        """The numbers for which `sitting` has a key."""
        numbers = sorted({0, *(one.make_up_number for one in self.in_course)})
        return [number for number in numbers if self.sitting(number).key_file.exists()]

    def make_ups(self) -> list[Folders]:
        """The saved make-ups of the exam as it now is."""
        if not self.main.is_original:
            return []
        return [one for one in self.drawn_from(self.main.seed()) if one.is_make_up]

    def drawn_from(self, seed: str) -> list[Folders]:
        """The saved sittings with this seed: the exam, its make-ups, and those that were set aside."""
        possible = (one for one in self.in_course if not one.is_original or one.is_same(self.main))
        return [one for one in possible if seed and one.seed() == seed]

"""What came before an exam. Its key keeps this, so that nothing that happens later moves its papers."""

from msgspec import Struct


class Past(Struct, frozen=True, omit_defaults=True):
    """What the course had taught and set when an exam was first made."""

    taught: tuple[str, ...] = ()  # topics and templates, the latest last; none means all
    avoid: dict[str, list[str]] | None = None  # by name in the exam file, a digest of each sitting
    times_set: dict[str, tuple[int, int]] = {}  # by template: in how many exams, and in how many quizzes
    statements: list[str] = []  # digests of those that had been asked
    answers: dict[str, list[bytes]] = {}  # by template of the exam, the fingerprints that it had given

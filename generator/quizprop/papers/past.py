"""What came before an exam. Its key keeps this, so that nothing that happens later moves its papers."""

from msgspec import Struct


class Past(Struct, frozen=True, omit_defaults=True):
    """What the course had taught and set when an exam was first made."""

    taught: tuple[str, ...] = ()  # topics and templates, the latest last; none means all
    avoid: list[str] | None = None  # as the exam file had it
    sittings: list[str] = []  # a digest of each one that was avoided
    times_set: dict[str, tuple[int, int]] = {}  # by template: in how many exams, and in how many quizzes
    statements: list[str] = []  # digests of those that the exam's pools had asked
    answers: dict[str, list[bytes]] = {}  # by template of the exam, the fingerprints that it had given

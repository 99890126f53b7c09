"""Who gets a paper. A paper's place in the key is its number for good, so papers are only ever added."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from quizprop.course.roster import Student
from quizprop.errors import QuizpropError
from quizprop.papers.codes import MAX_PAPERS
from quizprop.papers.key import Paper


def seat(
    saved: Sequence[Paper], students: Sequence[Student] | None, unnamed: int | None, codes: Iterator[str]
) -> list[Paper]:
    """The saved papers, then new ones without questions. None leaves that group as it is."""
    papers = [structs.replace(paper) for paper in saved]
    named = {paper.student: paper for paper in papers if paper.student}
    spares = [paper for paper in papers if not paper.student]
    newcomers = [student for student in students or () if student.id not in named]
    more = max((unnamed or 0) - len(spares), 0)
    if len(papers) + len(newcomers) + more > MAX_PAPERS:
        raise QuizpropError(f"An exam has at most {MAX_PAPERS:,} papers.")

    if students is not None:
        listed = {student.id: student for student in students}
        for id, paper in named.items():
            paper.withdrawn = id not in listed
            if student := listed.get(id):
                update_owner(paper, student)
    if unnamed is not None:
        for index, paper in enumerate(spares):
            paper.withdrawn = index >= unnamed
    papers += [
        Paper(id=next(codes), student=student.id, name=student.name, aliases=student.aliases, questions=[])
        for student in newcomers
    ]
    papers += [Paper(id=next(codes), questions=[]) for _ in range(more)]
    if all(paper.withdrawn for paper in papers):
        raise QuizpropError("There is nobody to make a paper for.", "Give --roster FILE or --variants N.")
    return papers


def update_owner(paper: Paper, student: Student) -> None:
    """Give a paper the name and the contacts that its student has now."""
    paper.former_names = sorted({*paper.former_names, paper.name} - {student.name, ""})
    paper.name, paper.aliases = student.name, paper.aliases | student.aliases

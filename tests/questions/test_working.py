import pytest

from quizprop import QuizpropError, check, exam
from quizprop.questions.drawing import draw
from tests.course import PROSE as COURSE_PROSE
from tests.course import drawn, recipe, write_template

CODE = """
def build(q):
    q.given(a=q.draw.integer(3, 9))
    q.integer("twice", "2 * a")
    q.integer("square", "a^2")
    q.integer("sum", "twice + square")
"""
ASKED = """+++
about = "Three parts"
+++
Take << a >>.

## Parts
- twice: Double it.
- square: Square it.
- sum: Add those.

"""


def question_with(tmp_path, sections, code=CODE):
    return draw(recipe(tmp_path, ASKED + sections, code))


def test_working_belongs_to_its_part_and_prints_in_the_order_of_the_parts(tmp_path):
    solution = (
        "## Solution\nFirst.\n- sum: Add.\n\n  - One\n  - Two\n- twice: It is << key.twice >>.\n\nLast."
    )
    question = question_with(tmp_path, solution)
    twice = f"It is {question.parts[0].answer}."
    assert [part.working for part in question.parts] == [twice, "", "Add.\n\n- One\n- Two"]
    assert question.whole_solution == f"First.\n\n**(a)** {twice}\n\n**(c)** Add.\n\n- One\n- Two\n\nLast."
    assert question.asked(question.parts[1]).solution == question.whole_solution


def test_shared_working_is_printed_once(tmp_path):
    question = question_with(tmp_path, "## Solution\n- twice, square: Multiply.\n- sum: Add.")
    assert [part.working for part in question.parts] == ["Multiply.", "Multiply.", "Add."]
    assert question.whole_solution == "**(a), (b)** Multiply.\n\n**(c)** Add."


def test_a_list_that_does_not_name_parts_is_printed_as_it_stands(tmp_path):
    solution = "Two steps.\n\n- Products: multiply.\n- sum: add.\n\nDone."
    question = question_with(tmp_path, f"## Solution\n{solution}")
    assert question.whole_solution == solution
    assert not any(part.working for part in question.parts)


def test_check_points_to_a_misnamed_item_of_working(course):
    write_template(course, ASKED + "## Solution\n- twice: Double.\n- sqare: Square.\n- sum: Add.", CODE)
    (fault,) = check("own/product", draws=2).faults
    assert "line 13: 'sqare' is no part" in fault.message


def test_check_reports_working_that_is_indented_by_accident(course):
    write_template(course, ASKED + "## Solution\n- twice: Double.\n  <% if a %>- sum: Add.<% endif %>", CODE)
    (fault,) = check("own/product", draws=2).faults
    assert "the working of 'sum' is indented below that of 'twice'" in fault.message


@pytest.mark.parametrize(
    ("sections", "is_corrected"),
    [
        ("## Solution\n- twice: Double.\n- sum: Add.", False),
        ("## Solution\n- twice: Double.\n- sum: Add them.", True),
        ("## Solution\n- twice: Double.\n- sum: Add.\n## Hints\n- sum: Use both.", True),
    ],
)
def test_a_saved_key_is_corrected_for_new_words_but_not_for_a_new_layout(course, sections, is_corrected):
    (course / "quiz.toml").write_text('[[questions]]\ntemplate = "own/product"')
    write_template(
        course, ASKED + "## Solution\n**<< part.twice >>** Double.\n\n**<< part.sum >>** Add.", CODE
    )
    exam("quiz.toml", variants=1, formats="md")
    write_template(course, ASKED + sections, CODE)
    made = exam("quiz.toml", formats="md")
    assert any("solution or marking" in note for note in made.notes) == is_corrected
    assert bool(made.key.papers[0].questions[0].parts[2].working) == is_corrected


def test_a_hint_may_stand_below_the_solution(tmp_path):
    question = question_with(tmp_path, "## Solution\n<< key.sum >>\n## Hints\n- sum: Use << part.twice >>.")
    assert [part.hint for part in question.parts] == ["", "", "Use (a)."]


LOOPED_LISTINGS = [
    "```python\n<% for n in [1, 2] %>f(<< n >>)\n<% endfor %>```",
    "<% if true %>```python\nf(1)\nf(2)\n```<% endif %>",
    "```python\nf(1)\nf(2)\n<# ```\n## Solution\n#>```",
]


@pytest.mark.parametrize("listing", LOOPED_LISTINGS)
@pytest.mark.parametrize("before", ["## Parts", "## Hints"])
def test_a_fence_beside_a_statement_hides_no_section(tmp_path, listing, before):
    prose = ASKED + "## Solution\nSecret: << key.sum >>\n## Hints\n- sum: Add."
    prose = prose.replace(before, f"{listing}\n{before}")
    question = draw(recipe(tmp_path / "fair", prose, CODE))
    assert "f(1)\nf(2)\n```" in question.text + question.solution
    assert [part.hint for part in question.parts] == ["", "", "Add."]
    assert "Secret" in question.solution and "Secret" not in " ".join(question.wording)
    for words in ("Add.", "## Parts"):
        with pytest.raises(QuizpropError, match="printing 'key' here"):
            draw(recipe(tmp_path / words.strip("# ."), prose.replace(words, f"<< key.sum >>\n{words}"), CODE))


def test_a_statement_before_a_heading_belongs_to_the_section_above(tmp_path):
    solution = "<% if true %>\n<% endif %>## Solution\n<% for n in [1] %><< key.sum >>\n<% endfor %>"
    assert question_with(tmp_path, f"{solution}## Hints\n- sum: Add.").parts[2].hint == "Add."


@pytest.mark.parametrize(
    "solution",
    ["<< '## Hi' ~ 'nts' >>\n- sum: Add.", "```\n<< 'x\\n' >>```\n## Hints\n- sum: Add."],
)
def test_hints_that_cannot_be_told_from_the_solution_are_refused(tmp_path, solution):
    with pytest.raises(QuizpropError, match="'## Hints' cannot be told apart"):
        question_with(tmp_path, f"## Solution\n<< key.sum >>\n\n{solution}")


@pytest.mark.parametrize(
    ("hint", "fault"),
    [
        ("- sum: << key.sum >>", "line 14: printing 'key' here"),
        ("- sum: << twice >>", "line 14: printing 'twice' here"),
        ("- total: Add.", "line 14: there is a hint for 'total', which is no part"),
    ],
)
def test_a_faulty_hint_is_refused(tmp_path, hint, fault):
    with pytest.raises(QuizpropError, match=fault):
        question_with(tmp_path, f"## Solution\n<< key.sum >>\n## Hints\n{hint}")


@pytest.mark.parametrize(
    ("call", "value", "blank"),
    [
        ('q.integer("more", "sum + 1"', '"sum - 1"', ""),
        ('q.shape("more", (2, 3)', "(3, 2)", ""),
        ('q.formula("more", "2 * x", variables={"x": (1, 2)}', '"x^2"', ""),
        ('q.choice("more", "up", ["up", "down"]', '"down"', ""),
        ('q.choice("more", ["up"], ["up", "down"], many=True', '["up", "down"]', ""),
        ('q.order("more", [1, 2, 3], [1, 2, 3]', "[3, 2, 1]", ""),
        ('q.listing("x = ⟦first:1⟧\\ny = ⟦more:2⟧"', '"3"', "more"),
    ],
)
def test_a_mistake_may_follow_its_part_or_be_an_argument_of_it(tmp_path, call, value, blank):
    sections = "- more: More.\n## Mistakes\n- wrong: No."
    argument = f"{{'more': {{'wrong': {value}}}}}" if blank else f"{{'wrong': {value}}}"
    calls = f"{call}); q.mistake('wrong', {value}, blank={blank!r}); q.mistake('no', None, blank={blank!r})"
    question = question_with(tmp_path, sections, f"{CODE}    {calls}")
    assert [mistake.id for mistake in question.parts[-1].mistakes] == ["wrong"]
    assert question == question_with(tmp_path, sections, f"{CODE}    {call}, mistakes={argument})")


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ("q.mistake('wrong', '-sum')", "must not use its own part"),
        ("q.let('step', '-sum'); q.mistake('wrong', 'step')", "must not use its own part"),
        ("q.mistake('wrong', 1); q.mistake('wrong', 2)", "declared twice"),
        ("q.listing('⟦x:1⟧ + ⟦y:2⟧'); q.mistake('wrong', '3')", "needs blank= with one of these: x, y"),
    ],
)
def test_a_faulty_mistake_is_refused(tmp_path, lines, fault):
    with pytest.raises(QuizpropError, match=f"line 7: .*{fault}"):
        question_with(tmp_path, "## Mistakes\n- wrong: No.", f"{CODE}    {lines}")


def test_a_list_may_be_indented_as_a_whole(tmp_path):
    plain = COURSE_PROSE.replace(
        "## Mistakes", "## Hints\n- product: Multiply.\n- half: Divide.\n\n## Mistakes"
    )
    assert drawn(tmp_path, plain.replace("\n- ", "\n  - ")) == drawn(tmp_path, plain)


@pytest.mark.parametrize("heading", ["### Solution", "##Solution", "# solution:"])
def test_a_solution_under_another_heading_is_never_printed_on_the_paper(tmp_path, heading):
    prose = COURSE_PROSE.replace("## Solution", heading).replace("<< key.product >>", "<< a * b >>")
    with pytest.raises(QuizpropError, match=r"line 10: .* would be shown to students"):
        drawn(tmp_path, prose)


def test_a_comment_in_a_listing_is_no_heading(tmp_path):
    assert (
        "# Solution"
        in drawn(tmp_path, COURSE_PROSE.replace("\n## Parts", "```\n# Solution\n```\n## Parts")).text
    )


def test_a_misspelt_key_is_named(tmp_path):
    with pytest.raises(QuizpropError, match=r"line 11: there is no part 'prodct'. Did you mean 'product'"):
        drawn(tmp_path, COURSE_PROSE.replace("key.product", "key.prodct"))


@pytest.mark.parametrize(
    ("added", "fault"),
    [
        ("## Hints\n- half: It is << a * b >>.", "gives away"),
        ("### Hints\n- half: Divide.", "part of the solution"),
    ],
)
def test_check_finds_a_hint_that_tells_or_is_lost(course, added, fault):
    write_template(course, COURSE_PROSE.replace("## Mistakes", f"{added}\n\n## Mistakes"))
    assert [fault in found.message for found in check(draws=10).faults] == [True]

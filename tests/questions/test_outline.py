import pytest

from quizprop.questions.outline import Item, ProseError, items, split_list
from quizprop.questions.prose import fill


def test_a_code_block_hides_headings_and_bullets():
    code = "```\n## Solution\n- x\n```"
    sections = fill(f"Read:\n{code}\n## Parts\n- a: This:\n{code}\n- b: That.", "test.md", {})
    assert list(sections) == ["", "Parts"]
    assert [item.text for item in items(sections["Parts"])] == [f"a: This:\n{code}", "b: That."]


def test_printed_code_keeps_its_indentation_inside_an_item():
    code = "```python\nfor x in xs:\n    y = x\n```"
    assert items(f"- a: Run\n{code}\n  - [x] Yes") == (Item(f"a: Run\n{code}", ("[x] Yes",)),)


def test_a_value_of_several_lines_may_stand_in_an_indented_code_block():
    prose = "## Parts\n- a: Read\n  ```\n  << x >>\n  ```\n- b: More\n## Solution\nDone."
    sections = fill(prose, "test.md", {"x": "one\ntwo"})
    assert [item.text for item in items(sections["Parts"])] == ["a: Read\n```\none\ntwo\n```", "b: More"]
    assert sections["Solution"] == "Done."


def test_a_code_block_that_swallows_the_solution_is_refused():
    with pytest.raises(ProseError, match="never closed"):
        fill("```\nx = 1\n## Solution\nIt is 1.", "test.md", {})


def test_a_table_stays_with_the_last_item_and_a_paragraph_does_not():
    table = "| x |\n|---|\n| 1 |"
    assert split_list(f"First.\n- a: One\nline\n\n{table}\n\nLast.") == (
        "First.",
        [f"a: One\nline\n\n{table}"],
        "Last.",
    )


def test_statements_around_a_fence_or_inside_maths_do_not_change_a_value_s_place():
    prose = "<% if x %>```\n<< x >>\n```<% endif %>\n$<% if x %> << x >><% endif %>$ << x >>"
    assert fill(prose, "test.md", {"x": 60000})[""] == "```\n60000\n```\n$ 60{,}000$ 60,000"

"""Nothing that students see can depend on an answer, whatever Jinja is used to get at it."""

import pytest

from quizprop import QuizpropError
from tests.course import CODE, PROSE, drawn

CHOICE = CODE + '    q.choice("sign", "up", {"up": "Positive", "down": "Negative"})\n'
WITH_CHOICE = PROSE.replace("## Solution", "- sign: Which sign?\n\n## Solution")
LEAKS = [
    "<< key.half >>",
    "<% for v in [key.half] %><< v >><% endfor %>",
    "<% set k = key %><< k.half >>",
    "<% set k %><< half >><% endset %><< k >>",
    "<% with v = product %><< v + 1 >><% endwith %>",
    "<% macro m(v=key.half) %><< v >><% endmacro %><< m() >>",
    "<% print product %>",
    "<% if product > 500 %>large<% endif %>",
    "<% for _ in range(product) %>.<% endfor %>",
    "<% set n = namespace(v=half) %><< n.v >>",
    "<% filter upper %><< half >><% endfilter %>",
    "<% if false %>\n## Solution\n<% endif %><< half >>",
    "\n```\n## Solution\n<< half >>\n```\n",
    "<< self.later() >>",
    "<< key['half'] >>",
    "<< key | attr('half') >>",
    "<< [key] | map(attribute='half') | list >>",
    "<< '%s' % half >>",
    "<< '{}'.format(half) >>",
    "<< half ~ '' >>",
    "<< half | int >>",
    "<< half | float >>",
    "<< half | default(0) >>",
    "<< half | decimals(1) >>",
    "<< half | column >>",
    "<< [half, 1] >>",
    "<< {'v': half} >>",
    "<< [[half]] | table(['x']) >>",
    "<< product is even >>",
    "<< (range(10000) | list)[product] >>",
    "<< sign >>",
    "<< {'up': 'Positive'}[sign] >>",
    "<% if sign == 'up' %>Not negative.<% endif %>",
]


@pytest.mark.parametrize("place", ["Take", "What is half"])
@pytest.mark.parametrize("leak", LEAKS)
def test_an_answer_cannot_be_printed(tmp_path, leak, place):
    prose = WITH_CHOICE.replace(place, f"{leak} {place}")
    prose = prose.replace("## Mistakes", "<% block later %><< half >><% endblock %>\n## Mistakes")
    with pytest.raises(QuizpropError, match=r"product.md, line \d+: printing '\w+' here would put an answer"):
        drawn(tmp_path, prose, CHOICE)


def solution_first(solution, prompt):
    head, parts = PROSE.partition("## Solution")[0].split("## Parts")
    parts = parts.replace("of that", prompt)
    return f"{head}## Solution\n{solution}\n\n## Parts{parts}## Mistakes\n- added: Not << product >>."


def test_the_solution_may_stand_above_the_parts_but_hands_them_nothing(tmp_path):
    question = drawn(tmp_path, solution_first("It is << key.product >>.", "of << a >>"))
    assert question.solution == f"It is {question.parts[0].rule.value}."
    assert question.parts[1].prompt == f"What is half of {question.given['a']}?"
    with pytest.raises(QuizpropError, match="'v' is undefined"):
        drawn(tmp_path, solution_first("<% set v = product %>", "of << v >>"))


def test_what_is_prepared_at_the_top_may_be_printed_in_the_solution(tmp_path):
    top = "<% set twice = (2 * product) | round(1) %><% macro m() %><< key.product >><% endmacro %>Take"
    question = drawn(tmp_path, PROSE.replace("Take", top).replace("## Mis", "<< twice >> << m() >>\n## Mis"))
    product = question.parts[0].rule.value
    assert question.solution.replace(",", "").endswith(f"{2 * product} {product}")


def test_a_loop_may_reuse_a_name_and_a_zip_is_not_used_up(tmp_path):
    top = "<% set pairs = rows | list %><% for key, half in pairs %><< key >><< half >> <% endfor %>Take"
    prose = PROSE.replace("Take", top).replace("## Mis", "<< len(pairs) >> rows\n## Mis")
    question = drawn(tmp_path, prose, CODE + '    q.show(rows=zip("xy", "12"))\n')
    assert question.text.startswith("x1 y2 Take")
    assert question.solution.endswith("2 rows")


def test_a_choice_may_look_up_its_prompt_and_a_mistake_may_name_its_letter(tmp_path):
    prose = WITH_CHOICE.replace("Which sign?", "Which is << {'up': 'above 0'}[sign] >>?")
    product, _, sign = drawn(tmp_path, prose.replace("You added them.", "See << key.sign >>."), CHOICE).parts
    assert sign.prompt == "Which is above 0?"
    assert product.mistakes[0].explanation == f"See {sign.answer}."

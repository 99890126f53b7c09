"""Each fault is planted in a sound template, to prove that `check` finds it and names its line."""

import re

import pytest

from quizprop import check
from tests.course import CODE, PROSE, run, write_template

PRODUCT = 'q.integer("product", "a * b", mistakes={"added": "a + b"})'
HALF = 'q.number("half", "product / 2", decimals=1)'


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (HALF, f"{HALF}; 1 / (q.givens['a'] % 7)", "py, line 4: ZeroDivisionError"),
        (HALF, HALF + ")", "py, line 4: unmatched"),
        ("product / 2", "ln(-product)", "py, line 4: .*ln"),
        ('"product / 2"', "float('nan')", "py, line 4: nan is not a finite number"),
        ("Take", "<< 1e308 * 10 >> Take", "md, line 4: .*inf"),
        (
            HALF,
            'q.array("half", [1, 1], accept="half[0] > a")',
            "py, line 4: .*(fails its own marking|condition)",
        ),
        ('"a + b"', '"b * a"', "py, line 3: .*'added' passes as right"),
        (HALF, 'q.choice("half", "x", {"x": "Yes", "y": "Yes"})', "py, line 4: .*options of 'half' coincide"),
        (
            "integer(11, 99), b=q.draw.integer(3, 99)",
            "integer(11, 12), b=3",
            "py, line 2: too little variety",
        ),
        ('"a * b"', '"1000 + a // 95"', "py, line 2: the answers hardly change"),
        (
            f"{PRODUCT}\n    {HALF}",
            'q.number("product", "1 + 1 / (a * b)", decimals=1)\n    q.number("half", "1 / (product - 1)")',
            "py, line 4: a student who rounds as told loses marks in 'half'",
        ),
        (
            "decimals=1",
            "decimals=1, weight=q.draw.integer(1, 2)",
            "py, line 2: the parts differ between papers",
        ),
        (
            "decimals=1",
            'decimals=1, follows="product / 3"',
            "py, line 4: the follow-through of 'half' does not",
        ),
        (
            "decimals=1",
            'decimals=1, follows="half"',
            "py, line 4: .*'half', which is no given, step or earlier",
        ),
        (
            HALF,
            'q.formula("half", f"{q.values[\'product\']} * x", variables={"x": (1, 2)}, follows="product + x")',
            "py, line 4: the follow-through of 'half' does not give its key",
        ),
        (
            HALF,
            'q.choice("half", "big", ["big", "small"], follows={"big": "product > 9", "small": "product > 0"})',
            "py, line 4: the follow-through of 'half' does not give its key",
        ),
        ("$ab$", r"$\prodd{ab}$", r"md, line 7: Cannot typeset .*\\prodd"),
        ("$ab$", r"\frac{a}{b}", r"md, line 7: .*frac' is outside"),
        ("$ab$", "$a^10$", r"md, line 7: LaTeX takes only one character .*\^10; add braces"),
        ("$ab$", r"\(\frac 10 20\)", r"md, line 7: LaTeX takes only one character .*frac 10"),
        ("$ab$", r"\(ab", r"md, line 7: .*\(' is outside"),
        ("$ab$", "$ a^b $", "md, line 7: .* is outside"),
        ("Take", "Take $$a\n- b$$\n", r"md, line 4: '\$\$' is printed as it is"),
        ("$ab$", r'$<< "\beta" >>$', "md, line 7: a string has lost the backslash before 'eta'"),
        ("A product,", r"$\beta$", r"md, line 2: .* backslash of \\beta"),
        ("A product,", r"$\\beta$", "md: `about` is plain text"),
        ("You added", "You \U0002ebe0", "md, line 14: No installed font"),
        ("<< b >>$.", "<< c >>$.", "md, line 4: 'c' is undefined"),
        ("<< key.product >>", "<< key.product", "md, line 1[1-4]: "),
        ("Take", "<< a[:, 0] >>", "md, line 4: Jinja cannot slice"),
        (
            "half of that?",
            "half of << product >>?",
            "md, line 8: printing 'product' here would put an answer",
        ),
        ("half of that?", "it? << key.half >>", "md, line 8: printing 'key' here would put an answer"),
        ("q.draw.integer(3, 99)", "__import__('random').randint(3, 9999)", "py, line 2: one seed gives two"),
        ("<< b >>$.", "{{ b }}$.", "md, line 4: .*write << value >>"),
        ("product / 2", "product 2", "py, line 4: `product 2` is not a formula.* Write products"),
        ("Take", "![a](net.png)", "md, line 4: the picture 'net.png' does not exist"),
        ("- half:", "- hlaf:", "md, line 8: the part 'hlaf'"),
        ("- added:", "- summed:", "md, line 13: the mistake 'added' is missing"),
        ("## Solution", "## Answer", "md, line 10: '## Answer' is unknown"),
        ("about", "abuot", "md, line 2: unknown key 'abuot'"),
    ],
)
def test_a_planted_fault_is_found(course, old, new, fault):
    assert old in PROSE + CODE
    write_template(course, PROSE.replace(old, new), CODE.replace(old, new))
    messages = [found.message for found in check(draws=60).faults]
    assert any(re.search(f"product.{fault}", message) for message in messages), messages


def test_code_may_name_infinity(course):
    write_template(course, PROSE.replace("Take", "After `best = float('inf')`, take"))
    assert check(draws=40).faults == []


def test_the_reported_seed_shows_the_fault(course):
    write_template(course, code=CODE + "    1 / (q.givens['a'] % 23)\n")
    result = run("check")
    assert result.exit_code == 1
    shown = run(*re.search(r"quizprop (show .*)", result.stderr)[1].split())
    assert "ZeroDivisionError" in shown.stderr


def test_a_new_course_and_its_new_templates_work(course):
    run("init")
    for kind in ("computed", "plain", "pool"):
        assert run("new", f"mine/{kind}-one", "--kind", kind).exit_code == 0
    assert run("new", "parameters/dense").exit_code == 0
    write_template(course)
    assert run("check", "--draws", 40).stdout == "No faults in 5 templates, 40 draws each.\n"
    assert "4 papers · 25 points" in run("exam", "midterm.toml", "--roster", "roster.csv").stdout


def test_init_and_new_overwrite_nothing(course):
    write_template(course)
    (course / "midterm.toml").write_text("mine", encoding="utf-8")
    run("init")
    assert run("new", "own/product").exit_code == run("new", "../../outside").exit_code == 1
    assert (course / "midterm.toml").read_text(encoding="utf-8") == "mine"
    assert (course / "templates/own/product.py").read_text(encoding="utf-8") == CODE


@pytest.mark.parametrize(
    ("givens", "front"),
    [("a=12, b=7", ""), ("a=q.draw.choice([12, 14]), b=7", "fixed = true\n")],
)
def test_a_question_that_is_meant_to_be_fixed_passes_and_has_not_run_out(course, givens, front):
    code = re.sub(r"q.given\(.*", f"q.given({givens})", CODE)
    write_template(course, PROSE.replace("about", f"{front}about"), code)
    assert check(draws=20).faults == []
    (course / "final.toml").write_text('[[questions]]\ntemplate = "own/product"\n')
    assert "ran out" not in run("exam", "final.toml", "--variants", 3, "--format", "md").output


def test_a_misspelt_need_is_found(course):
    pool = '+++\nabout = "Facts"\n+++\n## True\n- Yes.\n  - So.\n  - needs: optimisers\n## False\n- No.\n  - Not so.\n'
    write_template(course, pool, "")
    [fault] = check(draws=2).faults
    assert re.search("md, line 7: .*'optimisers'.*Did you mean 'optimizers'", fault.message)

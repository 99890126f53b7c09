"""Answers within sentences, and labels of other quantities. The answers and verdicts are model-labelled.

`{k}` stands for the key as printed, and `{0}`, `{1}`, … for its entries.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from quizprop import Array, Choice, Integer, Shape
from quizprop.answers.typed.style import Asked
from quizprop.grading.readings import is_same_answer
from quizprop.marking.marks import mark_question
from tests.answers.test_bank_answers import drawn, misjudged

# fmt: off
CASES = {
    ("parameters/batch-norm", "first"): {
        "right": [
            "{k} (120 trainable + 120 non-trainable)", "120 weights + 120 biases", "two hundred and forty", "0.24k",
            "สองร้อยสี่สิบ", "{k} because it keeps four numbers for each feature", "{k} เพราะ 4×60", "{k}，因为4×60",
            "{k} (gamma and beta and the moving statistics)", "60 features with 4 numbers each, so {k}",
            "4 times 60 is {k}", "{k} with the biases included",
        ],
        "wrong": ["120 because it has two for each feature", "2.4k"],
        "review": [
            "{k} (weights only)", "{k} weights, 60 biases", "{k} (480 in total)", "{k}. Then add the biases",
            "{k}, no wait, 120", "{k} because of gamma, but maybe 120", "{k}, so 480", "{k} (crossed out)",
            "{k} layers", "{k} (120+60)", "For the whole network, {k}", "{k} because 77 are frozen",
        ],
    },
    ("parameters/batch-norm", "total"): {
        "right": ["Total params: {k} (28.55 KB)", "{k} (about 7.3k)", "7.308k"],
        "review": ["7.3k", "{k} in the first layer"],
    },
    ("parameters/missing-width", "first"): {
        "right": ["501n = 32064, so n = {k}", "六十四个", "第一个隐藏层有{k}个单元", "Network 1 has {k} units"],
        "review": ["{k} units, so 128 in all", "at most {k}", "n1 = 24, n2 = {k}"],
    },
    ("parameters/missing-width", "each"): {"right": ["+{k} per extra unit", "{k} more"], "review": ["{k} fewer"]},
    ("parameters/missing-width", "widest"): {
        "right": ["at most {k} units", "最多{k}个", "ไม่เกิน {k}", "n < 128.6, so n = {k}"],
        "review": ["at least {k}", "{k} or more"],
    },
    ("parameters/summary-table", "count_0"): {"right": ["none, flatten has no parameters", "It only reshapes, so 0"]},
    ("training/steps-per-epoch", "last"): {"right": ["32850 mod 48 = {k}"], "review": ["{k} batches"]},
    ("training/splits", "held"): {"right": ["the last {k} rows", "{k} rows are held out"]},
    ("training/splits", "by_class"): {
        "right": ["{1} of class 1, {0} of class 0 and {2} of class 2"],
        "wrong": ["{2} of class 1, {0} of class 0 and {1} of class 2"],
    },
    ("regularization/dropout", "kept"): {
        "right": ["{k} out of 220"],
        "review": ["{k} out of 300", "{k} out of 220 are dropped", "{k} (the dropped ones)"],
    },
    ("regularization/early-stopping", "saves"): {
        "right": ["{k} times (epochs 1, 2, 3, 4, 6, 7)"], "review": ["{k} times (epochs 31, 32)"],
    },
    ("activations/softmax", "shifted"): {
        "right": ["Still {k}, softmax does not change when you add a constant", "ប្រូបាបគឺ {k}", "max prob = {k}"],
        "review": ["it rises by {k}", "{k}, increased by 7", "logit = {k}", "{k} times"],
    },
    ("losses/entropy", "gap"): {
        "right": ["it drops by {k}", "ลดลง {k} บิต"], "review": ["it falls to {k}", "{k} (nats)"],
    },
    ("normalization/standardize", "sd"): {
        "right": ["ส่วนเบี่ยงเบนมาตรฐานเท่ากับ {k}", "variance = 40.6, so σ = {k}"],
        "review": ["σ² = {k}", "1/σ = {k}", "μ = {k}", "{k}, which is the variance", "方差为{k}"],
    },
    ("attention/decoding", "score"): {
        "right": ["perplexity = {k}"],
        "review": ["ln(perplexity) = {k}", "1/perplexity = {k}", "perplexity² = {k}", "2*perplexity = {k}"],
    },
    ("normalization/batch-norm-forward", "var"): {
        "right": ["σ² = {k}", "var = {k}"], "review": ["σ = {k}", "μ = {k}", "L = {k}"],
    },
    ("losses/entropy", "cross"): {"right": ["H(p,q) = {k}"], "review": ["H(q, p) = {k}", "-H(p,q) = {k}"]},
    ("gradients/clipping", "length"): {"right": ["‖g‖ = {k}", "||g|| = {k}"], "review": ["‖g‖² = {k}", "√‖g‖ = {k}"]},
    ("generative/autoencoder", "ratio"): {"right": ["{k} times fewer values"], "review": ["{k} fewer values"]},
    ("optimizers/adam", "m_hat"): {"right": ["m̂ = {k}"], "review": ["v̂ = {k}", "m = {k}"]},
    ("optimizers/adam", "w_new"): {
        "right": ["w becomes {k}"], "review": ["Δw = {k}", "the update is {k}", "gradient = {k}", "w -= {k}"],
    },
    ("optimizers/minibatch-step", "db"): {"right": ["dL/db = {k}", "db = {k}"], "review": ["dL/dw1 = {k}"]},
    ("recurrent/gates", "z"): {"right": ["update gate: {k}"], "review": ["reset gate = {k}", "r = {k}"]},
    ("backprop/symbolic", "dl_da"): {"right": ["∂L/∂a = {k}"], "review": ["∂L/∂u = {k}"]},
    ("foundations/neuron", "z"): {"right": ["z(1,1) = {3}, z(0,1) = {1}, z(1,0) = {2}, z(0,0) = {0}"]},
    ("foundations/neuron", "line"): {
        "right": ["x2 = {0} x1 + {1}", "ความชัน m = {0} จุดตัดแกน c = {1}"],
        "review": ["x1 = {0} x2 + {1}", "slope c = {0}, intercept m = {1}"],
    },
    ("foundations/perceptron-update", "first"): {"right": ["weights {0}, {1} and bias {2}"]},
    ("data/encoding", "scaled"): {"right": ["173/255 = {0}, 23/255 = {1}, 120/255 = {2}"], "wrong": ["all zeros"]},
    ("evaluation/threshold", "scores_first"): {
        "right": ["precision = {0} (4/5), recall = {1} (4/4)"],
        "partial": ["precision = {0} (4/5), recall = 0.5 (2/4)"],
        "review": ["{0}, {1} (recall first)", "{0}, {1} (the other way round)", "{0}, {1}, and 0.889 too"],
    },
    ("data/broadcasting", "layer"): {
        "right": ["{k} because of broadcasting", "{0} ជួរដេក និង {1} ជួរឈរ", "2-D array, shape {k}"],
        "review": ["{k}, transposed", "{0} columns by {1} rows", "{k}, (20, 1) before"],
    },
    ("convolution/network-table", "pooled"): {"right": ["batch None, height {0}, width {1}, channels {2}"]},
    ("data/broadcasting", "refused"): {
        "right": ["A and C raise errors", "A, C (B and D work fine)", "A和C会报错"],
        "review": ["A and C work", "A and C raise no errors", "A, C (also B)"],
    },
    ("activations/concepts", "select_all"): {
        "right": [
            "all except C", "☑ A ☑ B ☐ C ☑ D", "A ✓ B ✓ C ✗ D ✓", "A, B, D (C is false)", "T T F T", "除了C都对",
            "statements a, b and d", "True: A, B, D. False: C",
        ],
        "partial": ["☑ A ☐ B ☐ C ☐ D", "A ✓ B C D ✓"],
        "review": ["A, B and D are false", "A, B, D (C is true too)", "A, B, D, which are false", "A B C D ✓"],
    },
    ("activations/concepts", "which_is_not"): {
        "right": ["B is false", "ข้อ B เป็นเท็จ", "The correct answer is B", "B, because it bends at 0"],
        "wrong": ["Statement A is the false one."],
        "review": ["B is true", "B is not false", "B, which is true", "A ✗ B ✓ C ✗ D ✗", "B. Actually A"],
    },
    ("foundations/milestones", "who"): {
        "right": ["Alan Turing", "B (Turing, 1950)"],
        "wrong": ["Minsky"],
        "review": ["Unlike Turing", "B (Rosenblatt)", "Turing's student"],
    },
    ("foundations/milestones", "timeline"): {
        "right": ["D (1943), B (1958), A (1980), F (1997), C (2017), E (2022)", "顺序是：{k}", "Oldest to newest: {k}"],
        "review": ["{k} (newest first)", "{k}, reversed"],
    },
    ("foundations/neuron", "logic"): {
        "right": ["It's a NAND gate", "选E，与非门"], "review": ["E (AND)", "not a NAND gate", "inverted NAND"],
    },
    ("training/learning-curves", "remedy"): {
        "right": ["more hidden units", "C, since it underfits"],
        "wrong": ["increase the learning rate"],
        "review": ["learning rate", "C, decrease the learning rate", "don't add hidden units"],
    },
}
# fmt: on


@pytest.mark.parametrize(("template", "name"), CASES)
def test_sentences_get_their_verdict(template, name):
    assert misjudged(drawn(template), name, CASES[template, name]) == []


@pytest.mark.parametrize(
    ("template", "label", "one", "same", "other"),
    [
        ("regularization/dropout", "a", "187 out of 220", "187 kept", "33 out of 220"),
        ("activations/concepts", "a", "B is false", "b", "A is false"),
    ],
)
def test_two_markers_readings_are_compared_as_they_are_marked(template, label, one, same, other):
    question = drawn(template)
    part = next(part for part in question.parts if part.letter == label)
    assert is_same_answer(question, part, one, same)
    assert not is_same_answer(question, part, one, other)


QUESTIONS = [drawn(name) for name in ("convolution/network-table", "data/broadcasting", "foundations/neuron")]
PIECES = [
    "None",
    "1",
    "0.5",
    "2k",
    "A",
    "b",
    "ten",
    "units",
    "so",
    "because",
    "not",
    "is",
    "x",
    "第",
    "π",
    *",(;)=[]→☑/",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join))
def test_no_remark_makes_marking_raise(remark):
    for question in QUESTIONS:
        typed = {part.label: f"{part.answer}, {remark}" for part in question.parts}
        for mark in mark_question(question, typed).values():
            assert (mark.verdict == "right") == (mark.credit == 1)


def test_one_of_several_options_is_a_hedge():
    question = drawn("losses/concepts")
    part = replace(question.parts[0], prompt="Which are true?", rule=Choice(list("wxyz"), [0, 1], many=True))
    marks = (
        mark_question(replace(question, parts=[part]), {"a": text})
        for text in ("both A and B", "one of A, B")
    )
    assert [mark["a"].verdict for mark in marks] == ["right", "review"]


def test_a_row_or_column_that_is_not_asked_for_is_not_dropped():
    index, matrix = Integer(16), Array([[1, 2], [3, 4]])
    asked = Asked("What does it return?")
    assert [index.mark(text, asked).verdict for text in ("index 16", "row 16")] == ["right", "review"]
    assert index.mark("row 16", Asked("Which row is largest?")).verdict == "right"
    labelled = [f"{axis}: [1, 2] and [3, 4]" for axis in ("rows", "columns")]
    assert [matrix.mark(text, asked).verdict for text in labelled] == ["right", "review"]


@pytest.mark.parametrize("names", [["灵敏度", "特异度"], ["ความไว", "ความจำเพาะ"], ["精度", "平均精度"]])
def test_names_in_any_script_are_labels(names):
    rule = Array([0.41, 0.966], decimals=3, names=names)
    texts = ["{1}=0.966, {0}=0.410", "{0}：0.410，{1}：0.966", "{1} 0.410, {0} 0.966"]
    assert [rule.mark(text.format(*names)).verdict for text in texts] == ["right", "right", "wrong"]


def test_a_count_of_lines_is_not_the_number_of_a_line():
    asked = Asked("What is the number of the wrong line?")
    texts = ("line 3", "line 3 is wrong", "3 lines", "3 lines are wrong")
    assert [Integer(3).mark(text, asked).verdict for text in texts] == ["right", "right", "review", "review"]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("[(5, 24), 24]", "review"),
        ("(5, (24, 24))", "review"),
        ("((5, 24, 24))", "right"),
        ("W ∈ ℝ^(5×24×24)", "right"),
    ],
)
def test_a_shape_within_a_shape_is_not_flattened(text, verdict):
    assert Shape((5, 24, 24)).mark(text).verdict == verdict

import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizprop.answers.code import Code
from quizprop.locale import translated
from quizprop.source.values import words
from tests.answers.test_code_listings import ALL
from tests.pseudo_language import english_in, pseudo_language

ROWS = json.loads((Path(__file__).parent / "keras-spellings.json").read_text(encoding="utf-8"))
RELU = Code("Dense(16, activation=___)", "'relu'")
LAYER = Code("z = ___", "x @ W + b", {"x": (4, 3), "W": (3, 2), "b": (2,)})


def test_spellings_decided_by_running_keras():
    marked = [(row, Code(row["context"], row["reference"]).mark(row["answer"]).verdict) for row in ROWS]
    misjudged = [
        row
        for row, verdict in marked
        if verdict == ("wrong" if row["outcome"].startswith("same") else "right")
    ]
    assert misjudged == []
    assert sum(verdict == "review" for _, verdict in marked) <= len(ROWS) // 20


@pytest.mark.parametrize(
    "text",
    [
        *(
            "‘relu’",
            "“relu”",
            '`"relu"`',
            "＇relu＇",
            "```python\n'relu'\n```",
            "tf.nn.relu",
            "'relu')",
            "='relu'",
        ),
        *(
            "activation = 'relu'",
            'layers.Dense(16, activation="relu")',
            "Dense(units=16, activation='relu'),",
        ),
        *("'relu'  # the usual choice", "'relu';"),
    ],
)
def test_what_people_type_around_an_answer(text):
    assert RELU.mark(text).verdict == "right"


@pytest.mark.parametrize(
    "text",
    ["'relu' or 'tanh'", "'relu' if True else 'tanh'", "'relu'); print('", "'relu')\nDense(1", "my_relu"],
)
def test_hedges_and_unknown_names_go_to_the_teacher(text):
    assert RELU.mark(text).verdict == "review"


def test_a_minus_is_not_taken_for_a_repeat():
    code = Code("e = np.exp(z - ___)", "m", {"z": (4, 3), "m": (4, 1)})
    assert [code.mark(text).verdict for text in ("-m", "z - m")] == ["wrong", "right"]


@pytest.mark.parametrize(
    ("context", "key", "text"),
    [
        ("Dense(16, activation=___)", "'relu'", "'ReLU'"),
        ("Dense(16, activation='___')", "softmax", "SoftMax"),
        ("model.compile(loss=___)", "'mean_squared_error'", "'Mse'"),
        ("model.add(___)", "Dense(8, activation='relu')", "dense(8, 'Relu')"),
        ("EarlyStopping(___)", "restore_best_weights=True", "restore_best_weights=true"),
        ("from keras.layers import ___", "MaxPooling2D", "Maxpooling2d"),
        ("z = ___", "X @ W", "np.dot(x, w)"),
    ],
)
def test_letter_case_is_a_named_mistake(context, key, text):
    mark = Code(context, key).mark(text)
    assert (mark.verdict, mark.mistake) == ("wrong", "letter-case")


@pytest.mark.parametrize(
    ("key", "text", "verdict"),
    [
        ("MaxPooling2D(2)", "MaxPooling2D(2, padding='VALID')", "wrong"),
        ("Conv2D(2, 3)", "Conv2D(2, 3, padding='VALID')", "right"),
        ("Adam(1.0)", "Adam(1)", "wrong"),
        ("AdamW()", "Adam(weight_decay=0.004)", "right"),
    ],
)
def test_quirks_of_keras(key, text, verdict):
    assert Code("___", key).mark(text).verdict == verdict


@pytest.mark.parametrize(
    ("context", "key", "text", "verdict"),
    [
        ("model.fit(x, y, epochs=___, batch_size=32)", "38", "25", "wrong"),
        ("model.fit(x, y,\n          ___)", "validation_split=0.1", "validation_split=0.9", "wrong"),
        ("model.fit(x, y, ___)", "epochs=5, batch_size=64", "epochs=5, batch_size=32", "wrong"),
        ("opt = ___", "Adam(learning_rate=0.002)", "Adam(learning_rate=0.02)", "wrong"),
        ("model.add(___)", "Dropout(0.25)", "Dropout(0.75)", "wrong"),
        ("layer = Dense(___, activation='relu')", "16", "61", "wrong"),
        ("layer = Input(shape=___)", "(28, 28, 1)", "(28, 28, 3)", "wrong"),
        ("model.add(___)", "Dropout(0.5)", "Dropout(0.50)", "right"),
        ("model.fit(x, y, epochs=___)", "2 * 6", "3 * 4", "right"),
        ("model.fit(x, y, epochs=___ // 4)", "41", "42", "right"),
        ("model.fit(x, y, ___)", "epochs=5, verbose=1", "epochs=5, verbose=2", "review"),
        ("layer = ___", "Flatten()  # as Dense(8)", "Flatten()  # as Dense(9)", "right"),
    ],
)
def test_another_number_for_a_setting(context, key, text, verdict):
    assert Code(context, key).mark(text).verdict == verdict


def test_a_further_accepted_number_is_right_in_any_spelling():
    code = Code("model.add(___)", "Dropout(0.2)", also=["Dropout(0.5)"])
    assert [code.mark(f"Dropout({rate})").verdict for rate in ("0.50", "0.3")] == ["right", "wrong"]


def test_a_wrong_answer_in_another_case_is_just_wrong():
    assert (RELU.mark("'Tanh'").verdict, RELU.mark("'Tanh'").mistake) == ("wrong", "")


def test_a_metric_may_be_renamed_only_if_nothing_reads_it():
    line = "model.compile('adam', 'categorical_crossentropy', metrics=[___])\n"
    endings = ["", "plt.ylabel('accuracy')", "h.history['accuracy']", "EarlyStopping(monitor='val_accuracy')"]
    verdicts = [Code(line + ending, "'accuracy'").mark("'acc'").verdict for ending in endings]
    assert verdicts == ["right", "right", "wrong", "wrong"]


def test_a_stable_softmax_must_not_overflow():
    code = Code("p = ___", "np.exp(z - z.max()) / np.exp(z - z.max()).sum()", {"z": (5,)})
    assert code.mark("np.exp(z - np.max(z)) / np.sum(np.exp(z - max(z)))").verdict == "right"
    assert code.mark("np.exp(z) / np.exp(z).sum()").verdict == "wrong"


def test_undeclared_arrays_are_taken_to_be_matrices():
    code = Code("z = ___", "x @ W + b")
    verdicts = [code.mark(text).verdict for text in ("np.dot(x, W) + b", "W @ x + b", "x @ W + bias")]
    assert verdicts == ["right", "wrong", "review"]


def test_matrices_of_real_sizes():
    code = Code("z = ___", "x @ W + b", {"x": (64, 784), "W": (784, 128), "b": (128,)})
    verdicts = [code.mark(text).verdict for text in ("b + x.dot(W)", "x @ W", "x @ W[:784] + b")]
    assert verdicts == ["right", "wrong", "review"]


def test_further_accepted_answers_are_marked_by_meaning_too():
    code = Code("Dense(16, activation=___)", "'relu'", also=["'elu'"])
    assert [code.mark(text).verdict for text in ("ELU()", "'tanh'")] == ["right", "wrong"]
    assert code.with_answer("'tanh'").mark("keras.activations.tanh").verdict == "right"


def test_a_listing_that_is_not_python_never_gives_a_silent_zero():
    code = Code("the layer is ___ here", "Dense(3)")
    assert [code.mark(text).verdict for text in ("Dense( 3 )", "Dense(4)")] == ["right", "review"]


def test_a_saved_key_marks_the_same():
    code = Code("z = ___", "x[y] * lr", {"x": (4, 3), "y": "[2, 0]", "lr": 0.1})
    saved = msgspec.json.decode(msgspec.json.encode(code), type=Code)
    assert saved == code
    assert saved.mark("0.1 * x[[2, 0]]").verdict == "right"


@pytest.mark.parametrize(
    ("code", "some"),
    [
        (RELU, ['"relu"', "keras.activations.relu"]),
        (Code("Dense(1, activation='___')", "sigmoid"), ["'sigmoid'"]),
        (Code("model.compile(optimizer=___)", "'adam'"), ['"Adam"', "Adam()", "keras.optimizers.Adam()"]),
        (Code("Dense(___)", "16, activation='relu'"), ['16,"relu"', "units=16, activation='relu'"]),
        (Code("Dropout(___)", "0.2"), [".2", "rate=0.2"]),
        (LAYER, ["x@W+b", "np.dot(x, W) + b"]),
    ],
)
def test_literal_spellings(code, some):
    found = code.spellings()
    assert found[0] == code.value
    assert set(some) <= set(found)
    assert not any("((" in text for text in found)
    assert len(set(found)) == len(found) <= 60
    assert {code.mark(text).verdict for text in found} == {"right"}


@pytest.mark.parametrize(
    ("code", "text", "code_words"),
    [
        (RELU, "keras.activations.relu", ""),
        (RELU, "'tanh'", ""),
        (RELU, "'ReLU'", ""),
        (RELU, "my_relu", ""),
        (RELU, "'relu", ""),
        (RELU, "relu", "relu"),
        (RELU, "'rleu'", "activation rleu"),
        (RELU, "{'a': 1}", "activation"),
        (RELU, "'relu', units=3", "Dense units"),
        (RELU, "'relu', size=3", "Dense size"),
        (RELU, "'relu', **{'activation': 'relu'}", ""),
        (Code("Dropout(___)", "0.5"), "seed=1", "Dropout rate"),
        (Code("Dropout(___)", "0.5"), "1, 2, 3, 4", "Dropout"),
        (Code("a, b = ___", "1, 2"), "1, 2, 3", ""),
        (LAYER, "x.length", "length"),
        (LAYER, "x.shape[5]", ""),
        (LAYER, "x + 'a'", ""),
        (LAYER, "np.zeros(-1)", ""),
        (LAYER, "np.sum(x, dim=1)", "dim"),
        (LAYER, "to_categorical([5], 2)", ""),
        (Code("b += ___", "1", {"b": (2,)}), "np.ones((3, 2))", ""),
        (Code("y += ___", "1", {"y": "[1, 2]"}), "0.5", ""),
    ],
)
def test_reasons_can_be_translated_whole(code, text, code_words):
    reason = code.mark(text).reason
    with pseudo_language():
        assert english_in(translated(reason)) == set(code_words.split())


def test_nothing_is_executed(tmp_path):
    target = tmp_path / "made"
    for text in (
        f"open({str(target)!r}, 'w')",
        f"x.tofile({str(target)!r})",
        f"np.savetxt({str(target)!r}, x)",
    ):
        assert LAYER.mark(text).verdict != "right"
    assert not target.exists()


HEAVY = [
    *(
        f"np.array([{10**29}]) ** np.array([{10**29}])",
        f"np.full(2, {10**29}) ** 10**9",
        f"to_categorical({10**29})",
    ),
    "sum([np.ones((4000, 1, 1)), np.ones((4000, 1)), np.ones(4000)])",
    *(
        "9**9**9**9",
        "'a' * 10**12",
        "[0] * 10**12",
        "[[[0] * 999] * 999] * 999",
        "1 << 10**9",
        "'%99999999999d' % 1",
    ),
    *("np.zeros((10**9, 10**9))", "np.ones((10**5, 10**5)) @ x", "np.eye(10**6)[np.arange(10**6)].sum(0)"),
    *("sum(range(10**12))", "list(range(10**12))", "round(1, -10**9)", "np.zeros((0, 10**9)).sum(0)"),
    *(
        "np.zeros((4000, 0)) @ np.zeros((0, 4000))",
        "(" * 400 + "x" + ")" * 400,
        "-" * 900 + "x",
        "x" + ".T" * 450,
    ),
    *("np.ones(4000)[:, None] * np.ones(4000)", "1/0", "\0", "\ud800", "(lambda f: f(f))(lambda f: f(f))"),
]


@pytest.mark.parametrize("text", HEAVY, ids=range(len(HEAVY)))
def test_huge_or_odd_values_come_back(text):
    assert LAYER.mark(text).verdict in ("wrong", "review")


PIECES = [" ", "\n"]
PIECES += words(
    "x W b z h X y n i model x_train history np. keras. layers. Dense Adam sum max reshape astype eye zeros T shape "
    "len range fit compile ( ) ( ) [ ] , , . = : * ** / - + @ == > ' 'relu' 'float32' 0 1 -1 2 0.5 784 10**9 None "
    "True axis= keepdims= lambda for in if { }"
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from([RELU, LAYER, *(case.values[0] for case in ALL)]),
    st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join),
)
def test_no_text_raises(code, text):
    mark = code.mark(text)
    assert mark.credit == (mark.verdict == "right")
    assert mark.reason.encode()


def test_the_interpreter_is_loaded_only_when_needed():
    lazy = {
        "quizprop.answers.keras",
        "quizprop.answers.numpy",
        "quizprop.source.library",
        "quizprop.answers.typed.remarks",
    }
    script = f"import sys, quizprop.answers.code; print({lazy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").strip() == "set()"


@pytest.mark.parametrize("activation", ["relu", "tanh"])
@pytest.mark.parametrize("context", ["Sequential([Dense(8), ___])", "Dense(8, activation=___)"])
def test_an_argument_that_activation_lacks_is_not_lost_when_layers_are_fused(context, activation):
    rule = Code(f"model = {context}", f"Activation('{activation}')")
    assert rule.mark(f"Activation(activation='{activation}', name='a')").verdict == "right"
    assert rule.mark(f"Activation('{activation}', from_logits=True)").verdict in ("wrong", "review")


@pytest.mark.parametrize(
    ("imports", "key", "typed", "verdict"),
    [
        ("import tensorflow as tf", "1 / (1 + np.exp(-z))", "tf.sigmoid(z)", "review"),
        ("import keras", "np.tanh(z)", "keras.ops.tanh(z)", "review"),
        ("import keras", "keras.ops.tanh(z)", "np.tanh(z)", "review"),
        ("from numpy import *", "z * z", "square(z)", "right"),
        ("from numpy import *", "z * z", "exp(z)", "wrong"),
    ],
)
def test_another_librarys_or_a_starred_function_is_not_wrong_by_its_name(imports, key, typed, verdict):
    rule = Code(f"import numpy as np\n{imports}\na = ___", key, arrays={"z": (4, 3)})
    assert rule.mark(typed).verdict == verdict

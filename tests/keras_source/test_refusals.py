"""Whatever could change a count, and is not understood, is an error that names its line."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizprop.answers.keras.model_source import read_model_text
from quizprop.errors import QuizpropError

START = "n = 4\nsizes = [3]\nmodel = Sequential([Input((5,)), Dense(2)])\n"

# What follows START, the line of it that the error names, and words of the error.
REFUSED = [
    ("model.add(PReLU())", 1, "PReLU"),
    ("model.add(layers.Lambda(lambda x: x[:, :1]))", 1, "Lambda"),
    ("model.add(keras.applications.VGG16())", 1, "VGG16"),
    ("class Mine(Layer): pass\nmodel.add(Mine())", 2, "not a layer"),
    ("model.add(Dense(3, lora_rank=2))", 1, "lora_rank"),
    ("model.add(Dense(3, activation=layers.PReLU()))", 1, "PReLU"),
    ("model.add(Dense(3, activation='glu'))", 1, "glu"),
    ("model.add(Dense(3, activation='ReLU'))", 1, "ReLU"),
    ("model.add(Dense(3, init='uniform'))", 1, "no argument init"),
    ("model.add(Dense(3, use_bias=flag))", 1, "flag is given no value"),
    ("model.add(Dense(3, trainable=flag))", 1, "flag is given no value"),
    ("model.add(Dense(3, **options))", 1, "not"),
    ("model.add(Dense(n / 2))", 1, "2.0"),
    ("model.add(Dense(0))", 1, "at least 1"),
    ("model.add(Dense(10**12))", 1, "limit"),
    ("model.add(Conv2D(3, 3))", 1, "cannot take"),
    ("model.add(Reshape((2, 1)))\nmodel.add(BatchNormalization(axis=1))", 2, "last axis"),
    ("model.add(Reshape((2, 1)))\nmodel.add(LSTM(2, return_state=True))", 2, "return_state"),
    ("model.add(Reshape((1, 2)))\nmodel.add(Conv1D(4, 1, groups=4))", 2, "groups"),
    ("model.add(Input((2,)))", 1, "first layer"),
    ("model.build((None, 6))", 1, "two different"),
    ("d = Dense(2)\nmodel.add(d)\nmodel.add(d)", 1, "twice"),
    ("if flag:\n    model.add(Dense(1))", 2, "may or may not"),
    ("flag and model.add(Dense(1))", 1, "may or may not"),
    ("import config\nif config.DEEP == 'yes':\n    model.add(Dense(1))", 3, "may or may not"),
    ("while flag:\n    model.pop()", 2, "may or may not"),
    ("for size in read():\n    model.add(Dense(1))", 2, "may or may not"),
    ("for i in range(3):\n    if flag: break\n    model.add(Dense(1))", 3, "may or may not"),
    ("try:\n    model.add(Dense(1))\nexcept ValueError:\n    pass", 2, "may or may not"),
    ("def grow():\n    if flag: return\n    model.add(Dense(1))\ngrow()", 3, "may or may not"),
    ("match flag:\n    case 1: model.add(Dense(1))", 2, "not followed"),
    ("[model.add(Dense(k)) for k in read()]", 1, "may or may not"),
    ("def grow(m):\n    m.add(Dense(1))\n[grow(model) for k in read()]", 2, "may or may not"),
    ("list(map(model.add, more))", 1, "could change"),
    ("add = model.add\nadd(Dense(1))", 2, "could change"),
    ("model.add(*more)", 1, "could change"),
    ("from helpers import extend\nextend(model)", 2, "could change"),
    ("helper.extend_with_head(model)", 1, "could change"),
    ("exec(text)", 1, "not read"),
    ("%run more.py", 1, "not read"),
    ("if flag:\n    model.layers[0].trainable = False", 2, "freezes"),
    ("model.layers[k].trainable = False", 1, "frozen"),
    ("model.layers[0].kernel.trainable = False", 1, "frozen"),
    ("setattr(model.layers[0], 'trainable', False)", 1, "could change"),
    ("model.layers[0].enable_lora(1)", 1, "enable_lora"),
    ("n = int(input())\nmodel.add(Dense(n))", 2, "units"),
    ("if flag:\n    n = 5\nmodel.add(Dense(n))", 3, "(line 4)"),
    ("for row in rows:\n    n += 1\nmodel.add(Dense(n))", 3, "loop"),
    ("def change():\n    global n\n    n = read()\nchange()\nmodel.add(Dense(n))", 5, "units"),
    ("def change():\n    global n\n    n = 9\nrun(change)\nmodel.add(Dense(n))", 5, "units"),
    ("with open(f) as n:\n    model.add(Dense(n))", 2, "units"),
    ("from settings import *\nmodel.add(Dense(n))", 2, "import"),
    ("same = sizes\nif flag:\n    same.append(2)\nmodel.add(Dense(len(sizes)))", 4, "may or may not"),
    ("rng = np.random.default_rng()\nrng.shuffle(sizes)\nmodel.add(Dense(sizes[0]))", 3, "could change"),
    ("a, b = train_test_split(x)\nmodel.add(Dense(a.shape[1]))", 2, "unpacked"),
    ("sizes.insert(k, 9)\nmodel.add(Dense(sizes[0]))", 2, "insert"),
    ("(x, y), _ = mnist.load_data()\nmodel.add(Dense(y[:3].max()))", 2, "units"),
    ("keras.config.set_image_data_format('channels_first')", 1, "channels-last"),
    ("i = Input((5,))\nwhole = keras.Model(i, Dense(1)(model(i) * 2))", 2, "arithmetic"),
    ("other = Sequential([Input((5,)), Dense(3)])", 1, "several models"),
    ("model.add(Dense(3)", 1, "not valid Python"),
    ("for i in range(40):\n    for j in range(40):\n        model.add(Dense(2))", 3, "1,000 layers"),
    ("def f():\n    f(); f(); f()\nf()", 3, "too deeply"),
]


@pytest.mark.parametrize(("more", "line", "words"), REFUSED, ids=[more[:40] for more, _, _ in REFUSED])
def test_the_error_names_the_line(more, line, words):
    with pytest.raises(QuizpropError) as caught:
        read_model_text(START + more, "m.py")
    assert caught.value.message.startswith(f"m.py, line {line + 3}: ")
    assert words in caught.value.message


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("from mine import Sequential\nSequential(2, 3)", "no Keras or PyTorch model"),
        ("model = Sequential([Dense(2)])", "input is not given"),
        ("model = Sequential([Dense(2, input_dim=X.shape[1])])", "X is given no value"),
        ("for n in (2, 3):\n    Sequential([Dense(n, input_dim=1)])", "built again"),
        ("x = " + "[" * 500 + "]" * 500, "not valid Python"),
        ("x = 1\n" * 100_000, "500,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_files_without_one_countable_model(source, words):
    with pytest.raises(QuizpropError, match=words):
        read_model_text(source)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([more for more, _, _ in REFUSED[:-3]]), min_size=1, max_size=4))
def test_no_mixture_of_them_gives_a_count(pieces):
    with pytest.raises(QuizpropError):
        read_model_text(START + "\n".join(pieces))

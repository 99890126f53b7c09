"""Models in the functional style, each also run in real Keras for its names, shapes and counts."""

import textwrap

import pytest

from quizprop.answers.keras.model_source import read_model_text
from quizprop.errors import QuizpropError
from tests.keras_source.test_counts import IMPORTS, count, in_keras

HEAD = IMPORTS + "from keras import Model\n"
SOURCES = {
    "chain": """
        inputs = keras.Input(shape=(8, 8, 1), name='image')
        x = Conv2D(4, 3, activation='relu')(inputs)
        for units in (6, 5):
            x = Dense(units)(Flatten()(x))
        model = keras.Model(inputs=[inputs], outputs=[Dropout(0.1)(x, training=True)], name='small')
        for layer in model.layers[:2]:
            layer.trainable = False
        features = keras.Model(model.input, model.layers[2].output)
    """,
    "residual": """
        def block(x, filters, stride):
            y = BatchNormalization()(Conv2D(filters, 3, stride, padding='same')(x))
            y = Conv2D(filters, 3, padding='same')(y)
            if x.shape[-1] != filters:
                x = Conv2D(filters, 1, stride)(x)
            return ReLU()(Add()([x, y]) if stride > 1 else layers.add([y, x]))

        def build():
            inputs = Input((8, 8, 3))
            x = block(block(inputs, 3, 1), 6, 2)
            return Model(inputs, Dense(x.shape[1] + inputs.shape[3])(GlobalAveragePooling2D()(x)))
        model = build()
        for layer in model.layers[:-5]:
            layer.trainable = False
    """,
    "U-Net": """
        inputs = x = Input((8, 8, 1))
        skips = []
        for filters in (2, 4):
            skips.append(Conv2D(filters, 3, padding='same')(x))
            x = MaxPooling2D()(skips[-1])
        for skip in reversed(skips):
            x = Conv2D(3, 1)(concatenate([UpSampling2D()(x), skip], axis=3))
        model = Model(inputs, Concatenate(axis=1)([x, x]))
    """,
    "operators": """
        inputs = Input((5,))
        x = Dense(4)(inputs)
        x = x + Dense(4)(x)
        x += Dense(4, name='last one')(x) * Dense(1)(inputs)
        model = Model(inputs, LayerNormalization()(x))
        model.get_layer(index=2).trainable = False
    """,
    "a piece of another": """
        inputs = Input((9,))
        code = Dense(2)(Dense(5)(inputs))
        model = Model(inputs, Dense(9)(code))
        encoder = Model(inputs, code)
    """,
}


@pytest.mark.parametrize("name", SOURCES)
def test_rows_and_totals_are_those_of_keras(name):
    source = HEAD + textwrap.dedent(SOURCES[name])
    network = read_model_text(source)
    for model in in_keras(source), in_keras(HEAD + network.code()):
        steps = model.layers if model.name == "sequential" else model.operations[1:]
        assert [(row.name, row.kind, row.output_shape, row.params) for row in network.rows] == [
            (one.name, type(one).__name__, one.output.shape[1:], count(getattr(one, "weights", [])))
            for one in steps
        ]
        assert (network.total, network.trainable) == (model.count_params(), count(model.trainable_weights))
    again = read_model_text(network.code())
    assert (again.code(), again.rows) == (network.code(), network.rows)
    assert network.is_chain == (name in ("chain", "a piece of another"))


def test_models_inside_a_model_are_listed_layer_by_layer():
    source = HEAD + textwrap.dedent("""
        a, b = Input((6,)), Input((6,))
        encoder = Model(a, Dense(2)(a))
        decoder = Sequential([Input((2,)), Dense(4), Dense(6)])
        encoder.trainable = False
        model = Model(b, b + decoder(encoder(b)))
    """)
    network = read_model_text(source)
    assert [row.params for row in network.rows] == [14, 12, 30, 0]
    assert network.trainable == count(in_keras(source).trainable_weights) == 42


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("Model([i, Input((2,))], x)", "line 3: a model with several inputs"),
        ("Model(i, [x, x])", "line 3: a model with several inputs or outputs"),
        ("Model(Input((4,)), x)", "line 3: the inputs"),
        ("y = keras.ops.square(x)\nModel(i, Dense(1)(y))", "line 3: what square gives"),
        ("Model(i, Dense(1)(x[:, :2]))", "line 3: .*operation on a tensor"),
        ("Model(i, layers.PReLU()(x))", "line 3: the layer PReLU"),
        ("Model(i, x + i)", "line 3: Add cannot take"),
        ("Model(i, Concatenate(axis=0)([x, x]))", "line 3: Concatenate cannot take"),
        ("d = Dense(3)\nModel(i, d(d(x)))", "line 3: .*used twice"),
        ("if flag:\n    x = Dense(2)(x)\nModel(i, x)", "line 3: .*which way"),
        ("base = keras.applications.VGG16()\nModel(i, Dense(2)(base(x)))", "not understood"),
        (
            "base = keras.applications.VGG16()\nModel(base.input, Dense(2)(base.output))",
            "line 4: .*not understood",
        ),
        ("Model(i, Mine()(x))", "line 3: .*not understood"),
        (
            "m = Sequential([Input((3,)), Dense(1)])\nModel(other, Mine()(m(other)))",
            "line 4: .*not understood",
        ),
        ("Model(i, x)\nModel(i, Dense(2)(i))", "line 4: there are several models"),
    ],
)
def test_refusals(more, words):
    with pytest.raises(QuizpropError, match=words):
        read_model_text("i = Input((4,))\nx = Dense(3)(i)\n" + more.replace("Model", "keras.Model"))

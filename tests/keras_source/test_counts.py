"""Sources that can be read, each also run in real Keras for its shapes and counts."""

import math
import textwrap
import warnings

import pytest

from quizprop.answers.keras.model_source import read_model_text
from tests.oracle import keras

IMPORTS = (
    "import keras\nimport numpy as np\nfrom keras import Sequential, layers\nfrom keras.layers import *\n"
    "from keras.regularizers import L2\n"
)

SOURCES = {
    "list": """
        model = keras.Sequential([keras.Input((28, 28)), Flatten(), Dense(16, 'relu'), Dense(units=10)])
    """,
    "add, with aliases and constants": """
        from keras.models import Sequential as Stack
        import keras.layers as L
        ROWS, COLS = 28, 30
        width: int = 2 ** 3
        width *= 2
        model = Stack(name='small')
        model.add(L.Convolution2D(width, 3, 2, input_shape=(ROWS, COLS) + (1,), padding='SAME', name='first'))
        model.add(L.BatchNormalization(axis=3, momentum=0.9))
        model.add(L.MaxPool2D())
        model.add(layer=L.Conv2D(width // 2, (1, 3), use_bias=False, activation=keras.activations.mish))
        model.add(L.GlobalAvgPool2D())
        model.add(L.Dense(int(np.prod((2, 5))), kernel_regularizer='l2', kernel_initializer='he_normal'))
        model.compile('adam', 'mse')
    """,
    "function, loop and branch": """
        def block(model, units, normalize=False, **options):
            model.add(Dense(units, **options))
            if normalize:
                model.add(BatchNormalization(scale=False))

        def build(sizes=(32, 16), rate=None):
            model = Sequential([InputLayer(shape=[20])])
            for i, size in enumerate(sizes):
                block(model, size, normalize=i == 0, activation='relu' if i else None, name=f'hidden_{i}')
                if rate is not None and rate > 0:
                    model.add(Dropout(rate))
            return model

        if __name__ == '__main__':
            model = build([8, 6, 4], rate=0.1)
    """,
    "lists and settings": """
        settings = {'units': 12, 'depth': 2}
        settings['units'] = 9
        stack = [Input((5,))] + [Dense(settings['units']) for _ in range(settings['depth'])]
        stack.append(LeakyReLU(alpha=0.1))
        stack += [Dense(3), Dense(2)]
        model = Sequential([*stack[:-1], Softmax()])
    """,
    "loops that jump, and comprehensions": """
        sizes = [n * m for n in (1, 2, 3) for m in (4, 5) if n not in (2,)]
        sizes.insert(0, 9)
        sizes.pop()
        dense = lambda i, units: Dense(units, name='layer_%d' % i)
        model = Sequential([Input((3,))])
        for i, size in enumerate(sizes, start=1):
            if size == 4:
                continue
            model.add(dense(i, size))
            if 1 < i < 4:
                break
        for layer in model.layers:
            layer.trainable = layer.name.endswith('{}'.format(3))
    """,
    "frozen": """
        first = Dense(4, input_dim=3)
        model = Sequential([first, BatchNormalization(), Dense(5, name='b'), Dense(6, trainable=False), Dense(7)])
        for layer in model.layers[:2]:
            layer.trainable = False
        first.trainable = True
        model.get_layer('b').trainable = False
    """,
    "frozen whole, then extended": """
        model = Sequential([Input((3,)), Dense(4)])
        model.trainable = False
        model.add(Dense(2))
    """,
    "thawed": """
        model = Sequential([Input((6, 3)), Bidirectional(GRU(2, trainable=False)), Dense(4, trainable=False)])
        model.trainable = True
    """,
    "groups": "model = Sequential([Input((6, 4)), Conv1D(6, 3, groups=2)])",
    "frozen wrapper": "model = Sequential([Input((6, 3)), Bidirectional(GRU(2), trainable=False), Dense(4)])",
    "frozen inside a wrapper": "model = Sequential([Input((6, 3)), Bidirectional(GRU(2, trainable=False)), Dense(4)])",
    "built later": """
        model = Sequential([Embedding(1000, 8, mask_zero=True), LSTM(4, dropout=0.2, return_sequences=True)])
        model.add(Bidirectional(GRU(3, reset_after=False, return_sequences=True), merge_mode='sum'))
        model.add(SimpleRNN(2))
        model.add(Dense(99))
        model.pop()
        model.build(input_shape=(None, 50))
    """,
    "layers without weights": """
        model = Sequential([
            Input(batch_shape=(8, 16, 16, 3)), Rescaling(1. / 255), RandomFlip('horizontal'), RandomZoom(0.1),
            ZeroPadding2D(((1, 2), (0, 1))), SeparableConv2D(4, 3, depth_multiplier=2), ELU(), SpatialDropout2D(0.1),
            DepthwiseConv2D(3), Conv2DTranspose(2, 3, strides=2), UpSampling2D(), AveragePooling2D(3, 2, 'same'),
            Reshape((-1, 2)), ZeroPadding1D((1, 2)), Conv1D(3, 2, padding='causal', dilation_rate=2), MaxPool1D(),
            LayerNormalization(), Activation('swish'), ReLU(6), GlobalMaxPooling1D(keepdims=True),
        ])
    """,
    "other code around it": """
        import os
        try:
            import not_installed
        except ImportError:
            pass
        if keras.backend.image_data_format() == 'channels_first':
            shape = (1, 8, 8)
        else:
            shape = (8, 8, 1)

        class Stop(keras.callbacks.Callback):
            def on_epoch_end(self, epoch, logs=None):
                self.model.stop_training = True

        scores = []
        for fold in os.environ.get('NO_FOLDS', 'ab'):
            model = Sequential()
            model.add(Flatten(input_shape=shape))
            model.add(Dense(3))
            scores.append(model.count_params())
        print(f'{scores} {model.name}', [layer.name for layer in model.layers])
    """,
}


def in_keras(source):
    names = {"__name__": "__main__"}
    keras.backend.clear_session(free_memory=False)
    with warnings.catch_warnings(action="ignore"):
        exec(source, names)
    return names["model"]


def count(weights):
    return sum(math.prod(weight.shape) for weight in weights)


@pytest.mark.parametrize("name", SOURCES)
def test_rows_and_totals_are_those_of_keras(name):
    source = IMPORTS + textwrap.dedent(SOURCES[name])
    network, model = read_model_text(source), in_keras(source)
    assert [(row.kind, row.output_shape, row.params) for row in network.rows] == [
        (type(layer).__name__, layer.output.shape[1:], layer.count_params()) for layer in model.layers
    ]
    assert (network.total, network.trainable) == (model.count_params(), count(model.trainable_weights))
    reprinted = in_keras(IMPORTS + network.keras_code())
    assert (network.total, network.trainable) == (
        reprinted.count_params(),
        count(reprinted.trainable_weights),
    )


def test_a_model_inside_a_model_is_listed_layer_by_layer():
    source = IMPORTS + "base = Sequential([Input((3,)), Dense(4), Dense(5)])\nbase.trainable = False\n"
    source += "model = Sequential([base, Dense(2)])"
    network, model = read_model_text(source), in_keras(source)
    assert [row.params for row in network.rows] == [16, 25, 12]
    assert network.trainable == count(model.trainable_weights) == 12


MNIST = "(x, y), _ = tf.keras.datasets.mnist.load_data()\n"


@pytest.mark.parametrize(
    ("source", "total"),
    [
        (
            "import tensorflow as t\nm = t.keras.models.Sequential([t.keras.layers.Dense(2, input_shape=[3])])",
            8,
        ),
        ("from tensorflow.python.keras.layers.core import Dense as D\nSequential([D(2, input_dim=3)])", 8),
        ("def make(n=2):\n    return Sequential([Dense(n, input_dim=3)])", 8),
        ("def make(n):\n    return Sequential([Dense(n, input_dim=3)])\ndef main():\n    make(5)", 20),
        ("m = Sequential([Dense(2, input_dim=3)])\nm.compile(Adam(lr=0.1))\nm.fit(X, y, nb_epoch=2)", 8),
        ("m = Sequential([Embedding(10, 2, input_length=4), Flatten(), Dense(1)])", 29),
        ("m = Sequential([Embedding(10, 2), GlobalAveragePooling1D(), Dense(1)])", 23),
        (
            MNIST
            + "y = to_categorical(y)\nSequential([Flatten(input_shape=x.shape[1:]), Dense(y.shape[1])])",
            7850,
        ),
        (MNIST + "x = x.reshape(-1, 784) / 255\nm = Sequential([Dense(1)])\nm.fit(x, y)", 785),
    ],
)
def test_sources_that_cannot_be_run_here(source, total):
    assert read_model_text(source).total == total

"""A small neural network library in NumPy, with the names of Keras 3 and the conventions of the framework in force.

The topic modules (`activations`, `losses`, …) hold the formulas, and the layers are built from them.
`optimizers`, `training`, `datasets` and `symbolic` are imported by those who need them.
"""

from quizprop.engine.initializers import Constant, RandomNormal, RandomUniform
from quizprop.engine.layers.base import Layer
from quizprop.engine.layers.convolution import (
    Conv1D,
    Conv1DTranspose,
    Conv2D,
    Conv2DTranspose,
    DepthwiseConv2D,
    SeparableConv1D,
    SeparableConv2D,
)
from quizprop.engine.layers.core import Activation, Dense, Dropout, LeakyReLU, ReLU, Softmax
from quizprop.engine.layers.normalization import BatchNormalization, LayerNormalization
from quizprop.engine.layers.pooling import (
    AveragePooling1D,
    AveragePooling2D,
    GlobalAveragePooling1D,
    GlobalAveragePooling2D,
    GlobalMaxPooling1D,
    GlobalMaxPooling2D,
    MaxPooling1D,
    MaxPooling2D,
)
from quizprop.engine.layers.recurrent import GRU, LSTM, Bidirectional, SimpleRNN
from quizprop.engine.layers.reshaping import Flatten, Reshape, UpSampling2D, ZeroPadding1D, ZeroPadding2D
from quizprop.engine.layers.tokens import Embedding, MultiHeadAttention
from quizprop.engine.network import Network
from quizprop.engine.regularizers import L1, L1L2, L2
from quizprop.engine.rows import Row, ShapeError

__all__ = [
    "GRU",
    "L1",
    "L1L2",
    "L2",
    "LSTM",
    "Activation",
    "AveragePooling1D",
    "AveragePooling2D",
    "BatchNormalization",
    "Bidirectional",
    "Constant",
    "Conv1D",
    "Conv1DTranspose",
    "Conv2D",
    "Conv2DTranspose",
    "Dense",
    "DepthwiseConv2D",
    "Dropout",
    "Embedding",
    "Flatten",
    "GlobalAveragePooling1D",
    "GlobalAveragePooling2D",
    "GlobalMaxPooling1D",
    "GlobalMaxPooling2D",
    "Layer",
    "LayerNormalization",
    "LeakyReLU",
    "MaxPooling1D",
    "MaxPooling2D",
    "MultiHeadAttention",
    "Network",
    "RandomNormal",
    "RandomUniform",
    "ReLU",
    "Reshape",
    "Row",
    "SeparableConv1D",
    "SeparableConv2D",
    "ShapeError",
    "SimpleRNN",
    "Softmax",
    "UpSampling2D",
    "ZeroPadding1D",
    "ZeroPadding2D",
]

"""Threshold units that compute logic gates."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from quizprop import Draft

PAIR_NAMES = ["(0, 0)", "(0, 1)", "(1, 0)", "(1, 1)"]  # the rows of binary_inputs(2)
# Each gate singles out one pair of inputs: the only one for which it fires (True) or stays off (False).
GATES = {"and": ((1, 1), True), "nand": ((1, 1), False), "nor": ((0, 0), True), "or": ((0, 0), False)}
TRUTH_TABLES = {
    "and": [0, 0, 0, 1],
    "nand": [1, 1, 1, 0],
    "nor": [1, 0, 0, 0],
    "or": [0, 1, 1, 1],
    "xor": [0, 1, 1, 0],
}


def binary_inputs(count: int) -> NDArray[np.int64]:
    """Return the inputs of a truth table, in counting order."""
    return np.array(list(product([0, 1], repeat=count)))


def corner_unit(q: Draft, corner: tuple[int, ...], fires: bool) -> tuple[NDArray[np.float64], float]:
    """Draw weights and a bias that separate one corner of the unit square from the other three.

    The unit fires at that corner alone if `fires`, and otherwise everywhere else. No corner is on the line.
    """
    sizes = q.draw.decimals(0.4, 2.5, 2, distinct=True)
    weights = np.where(corner, sizes, -sizes)
    bias = round(float(q.draw.decimal(0.1, sizes.min() - 0.1) - weights @ corner), 1)
    return (weights, bias) if fires else (-weights, -bias)

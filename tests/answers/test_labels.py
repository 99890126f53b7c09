"""Labels that name the quantity asked for, or another. The answers and verdicts are model-labelled.

`{k}` stands for the key as printed, and `{0}`, `{1}`, … for its entries.
"""

import pytest

from quizprop import Code
from tests.answers.test_bank_answers import drawn, misjudged

# fmt: off
CASES = {
    ("backprop/two-neuron", "y_hat"): {
        "right": ["ŷ = {k}", "ŷ = σ(z_o) = {k}", "tf.Tensor({k}, shape=(), dtype=float32)",
                  "<tf.Tensor: shape=(), dtype=float32, numpy={k}>"],
        "review": ["z_o = {k}", "z_h = {k}", "w_1 = {k}", "x₂ = {k}", "y = {k}", "output z_o = {k}", "h is {k}",
                   "a" + "1" * 60 + "! = {k}"],
    },
    ("backprop/two-neuron", "delta_o"): {
        "right": ["δ_o = {k}", "∂L/∂z_o = {k}"], "review": ["δ_h = {k}", "dL/dv = {k}"],
    },
    ("backprop/two-neuron", "new"): {
        "right": ["θ = {k}"], "review": ["Δw = {k}", "∇L = {k}", "dL/dw = {k}", "derivatives: {k}", "‖g‖ = {k}"],
    },
    ("backprop/forward", "out"): {"right": ["z = {k}"], "review": ["output = {k}", "ŷ = {k}"]},
    ("activations/softmax", "p"): {
        "right": ["p = {k}", "{0} / {1} / {2} / {3}"], "partial": ["{1} / {0} / {2} / {3}"],
        "review": ["z = {k}", "denominator = {k}"],
    },
    ("generative/gan-losses", "on_fake"): {"right": ["L_fake = {k}"], "review": ["generator loss = {k}", "L_G = {k}"]},
    ("generative/gan-losses", "d_loss"): {"right": ["L_D = {k}"], "review": ["L_G = {k}", "L_real = {k}", "μ = {k}"]},
    ("parameters/batch-norm", "first"): {
        "right": ["params = {k}"], "review": ["{k} runs", "{k} lines", "{k} filters", "units = {k}", "γ = {k}"],
    },
    ("backprop/gradient-check", "losses"): {
        "right": ["L(1.1) = {0} and L(0.9) = {1}", "L(0.9) = {1}, L(1.1) = {0}"],
        "wrong": ["L(0.9) = {0}, L(1.1) = {1}"], "review": ["L(1.2) = {0}, L(0.8) = {1}"],
    },
    ("activations/values", "a"): {
        "right": ["tanh(1.4)={0}, tanh(-2.2)={1}, tanh(-1.7)={2}"],
        "review": ["σ(1.4)={0}, σ(-2.2)={1}, σ(-1.7)={2}", "tanh(4)={0}, tanh(2)={1}, tanh(7)={2}"],
    },
    ("convolution/output-shape", "pool"): {
        "right": ["32 channels, height 12, width 15", "สูง 12 กว้าง 15 ลึก 32"],
        "wrong": ["32 channels, height 15, width 12"], "review": ["32 channels, 12, width 15"],
    },
    ("training/splits", "by_class"): {"right": ["none of class 0, {1} of class 1, {2} of class 2"]},
    ("training/splits", "second"): {"right": ["shape of q = {k}"], "review": ["shape of r = {k}"]},
    ("data/broadcasting", "errors"): {
        "right": ["(20,1) - (20,) broadcasts to {k}"], "wrong": ["(20,1) - (20,) broadcasts to (20, 1)"],
    },
    ("gradients/clipping", "by_value"): {
        "right": ["{0} (clipped), {1}, {2}, {3} (clipped)"], "review": ["{0}, {1} (swapped), {2}, {3}"],
    },
    ("backprop/concepts", "select_all"): {
        "review": ["{k} and so on", "{k} (and the others too)", "{k}, among others", "{k} (crossed out)"],
    },
}
# fmt: on


@pytest.mark.parametrize(("template", "name"), CASES)
def test_labelled_answers_get_their_verdict(template, name):
    assert misjudged(drawn(template), name, CASES[template, name]) == []


def test_a_comment_in_a_blank_is_dropped_unless_it_takes_the_code_back():
    blank = Code("model.fit(x, y, epochs=___, verbose=0)", "40")
    typed = ["40  # passes over the data", "4  # passes", "40  # or 50"]
    assert [blank.mark(text).verdict for text in typed] == ["right", "wrong", "review"]

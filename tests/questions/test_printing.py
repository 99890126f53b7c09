import numpy as np
import pytest

from quizprop.questions.prose import fill


@pytest.mark.parametrize(
    ("prose", "x", "printed"),
    [
        ("<< x >> $<< x >>$ `<< x >>`", 60000, "60,000 $60{,}000$ `60000`"),
        ("<< x >>", 1943, "1943"),
        ("<< x >>", 0.1 + 0.2, "0.3"),
        ("<< x >>", np.float64(-0.0), "0"),
        ("<< x >>", 2 / 3, "0.66667"),
        ("$<< x >>$ `<< x >>`", 1e-7, "$10^{-7}$ `1e-7`"),
        ("$1 + << x >>$", -3, "$1 - 3$"),
        ("$1 - << x >>$", -3, "$1 - (-3)$"),
        (r"$2 \times << x >>$", -3, r"$2 \times (-3)$"),
        ("$1 + << x >>^2$", -3, "$1 + (-3)^2$"),
        ("$1 / << x >>$", 2.5e-9, r"$1 / (2.5 \times 10^{-9})$"),
        ('$<< x | join(" + ") >>$', np.array([1, -2, 3]), "$1 - 2 + 3$"),
        ("<< x | decimals(2) >>", 2.675, "2.68"),
        ("<< x | decimals(1) >>", [-0.04, 0.25], "[0.0, 0.3]"),
        ("<< x >>", (None, 784), "(None, 784)"),
        ("`<< x >>`", (784,), "`(784,)`"),
        ("<< x >>", [[1, 2], [3, 4]], r"$\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}$"),
        ("$<< x >>$", [[0.1], [0.25]], r"$\begin{bmatrix} 0.10 \\ 0.25 \end{bmatrix}$"),
        (r"\(<< x >>\) \[<< x >>\]", 60000, r"\(60{,}000\) \[60{,}000\]"),
        (r"$a^<< x >> + \frac << x >> << x >>$", 12, r"$a^{12} + \frac {12} {12}$"),
        ("$e^<< x >>$", -3, "$e^{-3}$"),
        ("$w_<< x >>$", 3, "$w_3$"),
        ("It costs $5, or << x >> for $6", 20000, "It costs $5, or 20,000 for $6"),
    ],
)
def test_values_print_as_suits_their_place(prose, x, printed):
    assert fill(prose, "test.md", {"x": x})[""] == printed

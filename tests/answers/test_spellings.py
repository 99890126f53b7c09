"""Further ways in which people type each kind of answer. The verdicts are model-labelled."""

import pytest

from quizprop import Array, Choice, Formula, Integer, Number, Shape
from quizprop.answers import Order, Written
from tests.answers.test_cases import misjudged

LN2 = 0.6931471806
UNIT = (-2, 2)
SCHEMES = ["He", "Glorot", "LeCun", "zeros"]

# fmt: off
NUMBERS = [
    (Integer(13002), {
        "right": [
            "+13002", "13_002", "13’002", "13\u202f002", "13\u200b002", "١٣٬٠٠٢", "१३,००२", "13,002.00",
            "13.002,0", "13002,0", "1,3002e4", "1.3002 × 10^4", "1.3002\\times10^{4}", "13\\,002", "`13002`",
            '"13002"', "=12560+442", "16 x 785 + 442", "16x785+442", "16·785+442", "16(784+1)+442",
            "[16*785]+442", "26004÷2", "\\boxed{13002}", "\\(13002\\)", "$$13002$$", "Total params: 13,002",
            "The answer is 13002.", "Answer: **13,002**", "(a) 13002", "1a) 13002", "13002 params",
            "13,002 trainable parameters", "13002 (weights)", "13002个", "13002 ตัว", "13002 paramètres",
            "n*m + m = 13002", "12560 + 442 -> 13002", "12560+442\n= 13002", "13002 (12560+442)",
            "13002 \\text{ parameters}", "12560 weights + 442 = 13002", "max(13002, 5)", "sqrt(13002)^2",
            "weights and biases = 13002", "n ← 13002", "2/n_in = 13002",
            "13002 weights and biases", "layer 1 = 13002", "13002 in total", "13002;", "**13002** parameters",
        ],
        "wrong": ["13002.0000000000001", "13,003", "130,02", "1300.2", "13002%", "13002/1000",
                  "13002 thousand", "13002 M", "13002 万"],
        "review": [
            "13002?", "max 13002", "12960; n = 13002",
            "13002 maybe", "13 thousand", "13k", "1.3 万", "13002 bytes", "13002!", "> 13002",
            "<=13002", "!= 13002", "≠ 13002", "13002 ± 5", "13002, 12960", "a = 12960, b = 13002",
            "12960 or x = 13002", "12960:13002", "at least 13002", "half of 13002", "13002 squared",
            "13002 (12960)", "12960 13002", "2n = 13002", "it isn't 13002", "13002 plus biases", "0x32CA",
            "13002 or so", "13002 and more", "12960\n13002", "?", "-", "1e999", "((((13002)))",
        ],
        "blank": ["\n", "\u200b", "\u00a0"],
    }),
    (Integer(10), {"right": ["10,0", "10.0", "10.", "1e1", "010"], "wrong": ["10,000", "10,001"]}),
    (Integer(180), {"right": ["ceil(60000*(1-0.7)/100)", "⌊18000/100⌋", "18099//100", "60000*30%/100"]}),
    (Integer(313), {
        "right": [
            "\\lceil 10{,}000/32 \\rceil", "ceil(10,000/32)", "math.ceil(10000/32)", "313 (rounded up)",
            "312.5 → 313", "313 steps/epoch", "round(312.5)", "313 mini-batches", "CEILING(10000/32)",
            "\\left\\lceil\\frac{10000}{32}\\right\\rceil", "312.5, rounded up to 313", "312.5 so 313",
        ],
    }),
    (Integer(2**53 + 1), {"right": ["2^53+1", "9.007199254740993e15"], "wrong": ["2^53", "2^53+1.5"]}),
    (Integer(52008, unit="bytes"), {
        "right": ["52008", "52008 bytes", "52,008 B", "52008B", "52008 Bytes"],
        "review": ["52008 bits", "50.8 KB", "52008 MB"],
    }),
    (Number(LN2, digits=3), {
        "right": [
            "+0.693", ",693", "0.693.", "0.693...", "٠٫٦٩٣", "0.693 147", "6,93e-1", "6.93 E-1", "6.93*10^(-1)",
            "6.93·10⁻¹", "6.93 x 10^-1", "6.93*10**-1", "6.93\\times 10^{-1}", "69,3 %", "69.3 percent",
            "69.3\\%", "ln2", "LN(2)", "log 2", "log2", "np.log(2)", "log_e(2)", "-ln ½", "\\ln\\left(2\\right)",
            "1/log2(e)", "1/log₂e", "1/\\log_{2}(e)", "|ln 0.5|", "about 0.693", "L ≈ 0.693", "σ(z) = 0.693",
            "L = -ln(0.5) = 0.693", "∂L/∂w = 0.693", "0.693 (3 s.f.)", "0.693 to 3 dp", "ln 2 (≈ 0.693)",
            "0.693 (ln 2)", "0.693 (69.3%)", "w_1 = 0.693", "\\hat{y} \\approx 0.693", "-ln(0,5)", "0·693",
            "$0.693$.",
        ],
        "partial": ["69%", ".69", "6.9e-1", "0,69"],
        "wrong": ["0.690", "0.70", "693", "log10(2)", "log_2(2)"],
        "review": ["0.693 bits", "0.693 0.694", "0.6.93", "ln", "ln(-2)", "ln(0)", "0.693i", "0.693 (0.7)",
                   "1 - p = 0.693"],
    }),
    (Number(LN2, unit="nats"), {"right": ["0.693 nats", "0.693 nat"], "review": ["1 bit", "0.693 bits"]}),
    (Number(69.3147, decimals=1, unit="%"), {
        "right": ["69.3", "69.3%", "69,3 %", "69.3 per cent", "0.693*100%", "1 - 30.7%", "(100-30.7)%"],
        "partial": ["69%"],
        "wrong": ["0.693%", "6930%"],
        "not_right": ["0.693"],
    }),
    (Number(0.00515378, plain=True), {
        "right": ["0.00515", "5.15×10⁻³", "0.515%", "0.9^50 = 0.00515"], "review": ["0.9^50", "0.9**50"],
    }),
    (Number(0.7310586, allow=["sigmoid", "softmax"]), {
        "right": ["sigmoid(1)", "σ(1)", "\\sigma(1)", "softmax([0, 1])[1]", "e/(1+e)", "1/(1+e⁻¹)"],
        "review": ["relu(0.731)", "softmax([0, 1])"],
    }),
    (Number(1.5), {
        "right": ["1½", "1 1/2", "³⁄₂", "\\frac32", "\\dfrac{3}{2}", "\\sqrt[3]{3.375}", "150%", "3 ÷ 2"],
        "wrong": ["11/2", "15"],
    }),
    (Number(-4), {"right": ["-2^2", "minus 4", "(-4)", "2 x -2", "－４", "2*-2"], "wrong": ["(-2)^2"]}),
    (Number(0.25, decimals=2), {"right": ["σ^2 = 0.25", "¼", "2^-2", "2^(-2)", "2⁻²"], "wrong": ["0.24"]}),
    (Number(0.7031), {"partial": ["0.70", "0.7"], "wrong": ["0.700", "0.71"]}),
    (Number(0.04, decimals=2), {"wrong": ["0", "0.0"]}),
    (Number(123456), {"right": ["123000", "1.23e5", "123,456", "124000"], "partial": ["120000", "1.2e5"]}),
    (Number(0.99996), {"right": ["1", "1.00"], "wrong": ["1.01", "0.998"]}),
    (Number(0), {"right": ["0.1+0.2-0.3", "ln(3)+ln(5)-ln(15)"], "wrong": ["1e-20"]}),
]

ARRAYS = [
    (Array([1, -2, 3], digits=3), {
        "right": [
            "[[1], [-2], [3]]", "[[1, -2, 3]]", "{1, -2, 3}", "⟨1, −2, 3⟩", "[ 1 , -2 , 3 ]", "1\t-2\t3",
            "[1, -2, 3,]", "1, -2 and 3", "[1, -2, 3]ᵀ", "(1, -2, 3)'", "[1, -2, 3].T", "1\r\n-2\r\n3",
            "np.array([ 1., -2.,  3.], dtype=float32)", "tensor([1., -2., 3.])", "w1 = 1, w2 = -2, b = 3",
            "\\begin{bmatrix} 1 \\\\ -2 \\\\ 3 \\end{bmatrix}", "[3 - 2, -2, 6/2]", "[1, - 2, 3]", "1、-2、3",
            "2*[0.5, -1, 1.5]", "[2, -4, 6]/2", "-[-1, 2, -3]", "| 1 | -2 | 3 |", "[max(0,1), -2, (1+2)]",
            "g = W x = [1, -2, 3]", "[1e0 -2e0 3e0]", "1,0 -2,0 3,0", "<1, -2, 3>", "1 | -2 | 3",
            "\\left[1,\\ -2,\\ 3\\right]^\\top", "[1,00; -2,00; 3,00]", "x: 1, y: -2, z: 3",
            "w[0]=1, w[1]=-2, w[2]=3", "∂L/∂a = 1, ∂L/∂b = -2, ∂L/∂c = 3", "- 1\n- -2\n- 3", "[≈1, -2.0..., 3]",
        ],
        "wrong": ["[1, -2]", "[1, 1, 1]", "[4, 5, 6]"],
        "review": ["[1, -2, x]", "[1, -2, 3] or [1, 2, 3]", "[1, , 3]", f"[1, -2, {10**400}]",
                   "[1, -2, 3", "[1, -2, 1/0]"],
    }),
    (Array([[1, 2, 3], [4, 5, 6]]), {
        "right": [
            "1 2 3 4 5 6", "[[1 2 3]\n [4 5 6]]", "[1,2,3],[4,5,6]", "[1 2 3][4 5 6]", "((1,2,3),(4,5,6))",
            "(1 2 3) (4 5 6)", "1,2,3\n4,5,6", "[[1,4],[2,5],[3,6]]^T", "[[1, 2, 3],\n [4, 5, 6]]",
            "\\begin{pmatrix}1&2&3\\\\4&5&6\\end{pmatrix}", "| 1 | 2 | 3 |\n|---|---|---|\n| 4 | 5 | 6 |",
            "[[1;2;3];[4;5;6]]", "1;2;3\n4;5;6", "[1 2 3; 4 5 6;]",
        ],
        "wrong": ["[[1, 2], [3, 4], [5, 6]]"],
        "partial": ["1 2 3; 4 5 6.01"],
        "review": ["[[1, 2], [3, 4, 5, 6]]", "1 2 3 / 4 5 6"],
    }),
    (Array([0.268941, 0.731059], decimals=3, allow=["softmax"]), {
        "right": ["26.9%, 73.1%", "0,269, 0,731", "[1/(1+e), e/(1+e)]", "softmax([1, 2])"],
        "partial": ["[0.27, 0.73]", "[0.269, 0.5]"],
        "review": ["0,269,0,731"],
    }),
    (Array([12560, 272, 170]), {"right": ["12,560, 272, 170", "12560 272 170", "12 560; 272; 170"]}),
    (Array([100, 200]), {"right": ["100,200", "100 200", "[100,200]"]}),
    (Array([120.4, 0.26], digits=3), {"right": ["[120, 0]", "[120.4, 0.26]"], "partial": ["[120, 2]"]}),
    (Array([2, 2, 2]), {"right": ["2 2 2"], "partial": ["2 2 3"]}),
    (Array([0, 0, 1], whole=True), {"right": ["0 0 1"], "wrong": ["0 1 1", "0 1 0"]}),
    (Array([1, 1, -1.5], decimals=1, accept="all((X @ w[:-1] + w[-1] > 0) == y)", accept_name="w",
           accept_scope={"X": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 0, 0, 1]}), {
        "right": ["2, 2, -3", "w1=0.6, w2=0.6, b=-1", "[0.1, 0.2, -0.2]"],
        "wrong": ["1, 1, -0.5", "[0.1, 0.2, -0.3]", "1, 1"],
    }),
    (Shape((None, 26, 26, 32)), {
        "right": [
            "None x 26 x 26 x 32", "?×26×26×32", "(batch_size, 26, 26, 32)", "(N, 26, 26, 32)", "None 26 26 32",
            "TensorShape([None, 26, 26, 32])", "shape = (None, 28-2, 26, 32)", "（None，26，26，32）",
            "batch size x 26 x 26 x 32", "\\text{None} \\times 26 \\times 26 \\times 32", "None;26;26;32",
            "(None,26,26,32,)", "Nx26x26x32",
        ],
        "wrong": ["(26, 26, 32)", "(None, 26*26*32)", "(1, 26, 26, 32)"],
        "review": ["(None, h, w, 32)"],
    }),
    (Shape((60000, 784)), {
        "right": ["60,000 x 784", "60,000,784", "(60 000, 784)", "60000 by 784", "60000X784", "60000 784",
                  "60000*784"],
        "wrong": ["(60000*784,)", "(None, 784)"],
    }),
    (Shape((128, 128)), {"right": ["128,128", "128 128", "128x128"], "wrong": ["128"]}),
    (Shape(()), {"right": ["()", "[]", "scalar"], "wrong": ["(1,)"]}),
]

FORMULAS = [
    (Formula("s * (1 - s)", variables={"s": (0.1, 0.9)}), {
        "right": [
            "S(1-s)", "s[1-s]", "s × (1 - s)", "s x (1-s)", "$s\\left(1-s\\right)$", "s - ss", "-s^2+s",
            "0,25-(s-0,5)^2", "\\frac{s-s^3}{1+s}", "σ'(z) = s(1-s)", "s(1-s) = s - s^2", "s-s^{2}", "s (1 - s).",
            "s - pow(s, 2)", "\\frac{\\partial y}{\\partial z} = s(1-s)",
        ],
        "wrong": ["0.25", "s(1-s)(1+1e-7)", "s(s-1)"],
        "review": ["x(1-x)", "s(1-s", "s(1-s) or s", "s - s2", "ln(-s)", "sigmoid(s)", "s^9^9^9^9^9"],
    }),
    (Formula("2 * (y_hat - y) * w1 * x_2", variables=dict.fromkeys(["y_hat", "y", "w1", "x_2"], UNIT)), {
        "right": ["2(ŷ-y)w1x2", "2(\\hat{y}-y)w_1x_{2}", "2w₁x₂(yhat - y)", "2 w_1 x_2 (\\hat y - y)"],
        "wrong": ["2(y-ŷ)w1x2"],
        "review": ["2(ŷ-y)w2x2", "2(ŷ-y)wx"],
    }),
    (Formula("w - lr * gamma * lambda", variables=dict.fromkeys(["w", "lr", "gamma", "lambda"], UNIT)), {
        "right": ["w - lrγλ", "w-\\gamma\\lambda lr", "w - gamma lr lambda", "w' = w − λ·γ·lr"],
    }),
    (Formula("exp(-z) / (1 + exp(-z))^2", variables={"z": UNIT}, allow=["sigmoid"]), {
        "right": [
            "σ(z)(1-σ(z))", "sigmoid(z)sigmoid(-z)", "e^{-z}/(1+e^{-z})^2", "e⁻ᶻ/(1+e⁻ᶻ)²", "σ(z)-σ²(z)",
            "e^-z/(1+2e^-z+e^-2z)", "1/4 sech^2(z/2)",
        ],
    }),
    (Formula("x / 2", variables={"x": UNIT}), {"right": ["1/2x", "½x", ".5x"], "wrong": ["abs(x)/2", "2x"]}),
    (Formula("1 / (2 * x)", variables={"x": (1, 2)}), {"right": ["1/2x", "x^-1/2"]}),
    (Formula("relu(x)", variables={"x": UNIT}), {"right": ["max(0,x)", "(x+|x|)/2", "ReLU(x)"], "wrong": ["x"]}),
    (Formula("-y / p", variables={"y": (0, 1), "p": (0.1, 0.9)}), {"right": ["-yp^-1"], "wrong": ["-y ln p"]}),
    (Formula("W * w", variables={"W": UNIT, "w": UNIT}), {"right": ["wW"], "wrong": ["ww", "WW"]}),
    (Formula("0", variables={"x": UNIT}), {"right": ["x-x", "0x"], "wrong": ["x/1000000"]}),
]

CHOICES = [
    (Choice(SCHEMES, right=[1]), {
        "right": [
            "[B]", "**B**", "Option B", "Answer: b", "The answer is B.", "glorot", "GLOROT.", "(B) Glorot",
            "B - Glorot", "B: Glorot", "B (Glorot)", "'B'", "ⓑ", "Glorot (B)", "B, Glorot",
        ],
        "wrong": ["c", "zeros", "A. He"],
        "review": ["2", "not B", "B?", "AB", "Glorot or He", "B/C", "Glo", "[]", "В"],
    }),
    (Choice(["True", "False"], right=[1]), {"right": ["false", "F", "FALSE", "b"], "wrong": ["T", "a"]}),
    (Choice(["$0.50$", "13,002", "$(None, 16)$", "$\\frac{1}{n}$"], right=[1]), {
        "right": ["13002", "13,002", "B. 13,002"], "wrong": [".5", "0.50", "(None, 16)", "\\frac{1}{n}"],
    }),
    (Choice(["`'relu'`", "`'ReLU'`", "`x * y`", "`x ** y`"], right=[0]), {
        "right": ["relu", "'relu'"], "wrong": ["ReLU", "x*y", "x**y"], "review": ["RELU"],
    }),
    (Choice(["$b$", "$a$", "$c$"], right=[1]), {"right": ["B", "$a$"], "wrong": ["A", "c"], "review": ["a"]}),
    (Choice(["Dropout, at 0.5", "L1 and L2", "More layers", "Bad"], right=[0, 1], many=True), {
        "right": [
            "Dropout, at 0.5, L1 and L2", "L1 and L2;Dropout, at 0.5;", "A. Dropout, at 0.5, B. L1 and L2",
            "a,b", "(a) (b)", "A & B", "A+B", "['A', 'B']", "A\nB", "b a", "A, and B", "A/B",
        ],
        "partial": ["A", "A, B, C"],
        "wrong": ["bad", "none", "all", "A, C"],
        "review": ["A or B", "A-C", "A, E"],
    }),
    (Order(["loss", "update", "forward pass"], right=[2, 0, 1]), {
        "right": [
            "C, A, B", "cab", "C → A → B", "C->A->B", "c > a > b", "C-A-B", "1. C 2. A 3. B", "C then A then B",
            "forward pass, loss, update", "C\nA\nB", "1. forward pass\n2. loss\n3. update",
        ],
        "wrong": ["A, B, C", "CBA"],
        "review": ["C, A", "C, A, A", "3, 1, 2"],
    }),
    (Written("Because.", rubric=["Says why"]), {"review": ["Because.", "x" * 5000], "blank": [" "]}),
]
# fmt: on


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        pytest.param(*case, id=f"{case[0].kind} {case[0].text}")
        for case in NUMBERS + ARRAYS + FORMULAS + CHOICES
    ],
)
def test_spellings_get_their_verdict(rule, texts):
    assert misjudged(rule, texts) == []

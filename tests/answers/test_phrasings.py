"""Answers with words, signs and habits around them. The verdicts are model-labelled."""

import pytest

from quizprop import Array, Choice, Code, Formula, Integer, Number, Shape
from quizprop.answers import Order
from tests.answers.test_cases import misjudged

UNIT = (-2, 2)
IMAGES = """import keras
(x, y), (x_test, y_test) = keras.datasets.mnist.load_data()
x = x.reshape(-1, 784).astype('float32')
x = ___
print(x.shape)"""
SCALE = """(x_train, y_train), (x_test, y_test) = keras.datasets.cifar10.load_data()
scale = ___
x_train, x_test = x_train / scale, x_test / scale"""
MODEL = """model = Sequential([
    Input(shape=(20,)),
    Dense(64, activation='relu'),
    {layer},
    Dense(5, activation='softmax'),
])
model.compile(optimizer={optimizer}, loss='sparse_categorical_crossentropy', metrics=['accuracy'])
model.fit(x, y, epochs=12, batch_size=32, {split})"""
FILLED = {"layer": "Dropout(0.25)", "optimizer": "Adam(learning_rate=0.002)", "split": "validation_split=0.2"}


def blank(name):
    return Code(MODEL.format(**FILLED | {name: "___"}), FILLED[name])


# fmt: off
CASES = [
    (Integer(4), {
        "right": [
            "epoch 4", "Epoch 4", "epoch4", "at epoch 4", "after epoch 4.", "line 4", "Line #4", "line no. 4", "#4",
            "on line 4", "stride 4", "a stride of 4", "stride of 4", "strides=4", "stride: 4",
            "batch size 4", "class 4",
            "kernel size 4", "index 4", "4th", "the 4th epoch", "4th line", "stride 4 pixels", "It stops at epoch 4",
            "training stops after epoch 4", "the bug is on line 4", "after 4 epochs", "in 4 steps", "four", "Four.",
            "four epochs", "4 epochs.", "only 4", "there are 4", "I get 4", "4 in all", "4 layers total",
            "4 ✓", "→ 4", "∴ 4", "ans: 4", "n=4", "4.", "4 px", "#params = 4", "== 4",
        ],
        "wrong": ["epoch 5", "line 14", "5th", "stride 4.5", "five", "epoch -4", "after 5 epochs",
                  "four hundred", "twenty four"],
        "review": [
            "not 4", "not epoch 4", "at least 4", "at most 4", "log 4 5", "before epoch 4", "until epoch 4", "over 4",
            "up to 4", "epoch 4 or 5", "epoch 4 and 5", "epochs 3-4", "lines 4, 5", "line 4 of 10", "layer 1 4",
            "half 4", "twice 4", "square 4", "root 4", "minimum 4", "no 4", "4th or 5th", "4th root", "1/4th power",
            "four or five", "four fifths", "from epoch 4", "epoch 4+", "4+", "4-ish",
            "it does not stop at epoch 4", "4 at most", "4 max", "4 onwards", "4 if padded", "4 unless padded",
            "4 each way less one", "4 and up", "4 minimum", "4 negated", "4 tripled", "by 4 or 5",
            "in 4 5", "two squared", "four and a half", "4th power", "after 4 more",
        ],
        "not_right": ["log 4", "sqrt 4", "ln 4", "exp 4", "minus 4", "negative 4", "sin 4"],
    }),
    (Integer(64), {
        "right": [
            "64×", "64 ×", "×64", "× 64", "64x", "64X", "x64", "64 times", "64-fold", "64 fold", "64× larger",
            "64x as many", "a factor of 64", "by a factor of 64", "factor 64", "by 64", "times 64", "64\\times",
            "8² = 64×", "64 times as many", "it grows by a factor of 64", "8^2", "2**6",
        ],
        "wrong": ["8×", "x8", "64×2", "64k×"],
        "review": ["64x64", "64x+1", "64× or 8×", "64xy", "64 x y", "×64×", "64 times 2 more"],
    }),
    (Number(1.25), {
        "right": ["1.25×", "×1.25", "1.25 times", "factor 1.25", "1/0.8", "1/(1-0.2)",
            "1/(1−.2) = 1.25", "125%", "5/4"],
        "review": ["1.25x", "x1.25", "1.25th"],
    }),
    (Number(1.25, unit="×"), {"right": ["1.25x", "x1.25", "1.25×", "1.25 times", "1.25"]}),
    (Number(35, decimals=1, unit="°C"), {
        "right": [
            "35.0 °C", "35°C", "35 ℃", "35.0 C", "35°", "35 degrees", "35 degrees Celsius", "35 deg C", "35,0 °C",
            "35.0^\\circ C", "35^{\\circ}\\mathrm{C}", "T = 35 °C", "35 celsius", "35 ° C", "20 + 3*5 = 35 °C", "35ºC",
        ],
        "wrong": ["36.0 °C", "-35°C"],
        "review": ["35 °F", "35 K", "35 kelvin", "35 degrees Fahrenheit", "35 rad"],
    }),
    (Number(0.785398, decimals=3, unit="rad"), {
        "right": ["0.785 rad", "0.785 radians", "0.785rad", "0.785 (radians)", "π/4 rad", "pi/4", "0.785 rads"],
        "review": ["45°", "0.785°", "45 degrees", "0.785 deg"],
    }),
    (Number(0.785398, decimals=3, unit="radians"), {"right": ["0.785 rad", "0.785 radians"]}),
    (Number(12.5, decimals=1, unit="km"), {"right": ["12.5 km", "12.5km", "12.5 kilometres"],
            "review": ["12.5 miles"]}),
    (Number(-0.0423, decimals=4), {
        "right": [
            "-0.0423", "−.0423", "-,0423", "-4.23e-2", "-4.23E-02", "-4.23 x 10^(-2)", "-4.23×10^{-2}", "-4.23 %",
            "gradient -0.0423", "dL/dw = -0.0423", "dw=-0.0423", "w' = -0.0423", "Δw ≈ −0.0423", "approx. -0.0423",
            "-0.0423 (4 d.p.)", "-0.04230", "-0.0423,", "(-0.0423)", "[-0.0423]", "-(0.0423)", "np.float64(-0.0423)",
            "tensor(-0.0423)", "array([-0.0423])", "-0.0423 approximately", "-423/10000", "-423e-4", "~ -0.0423",
            "≈-0.0423", "w_new = -0.0423", "w(t+1) = -0.0423", "w_{t+1} = -0.0423", "0.1 - 0.1423 = -0.0423",
        ],
        "partial": ["-0.042", "w = -.042"],
        "wrong": ["0.0423", "-0.423", "-0.0420"],
        "review": ["±0.0423", "+/-0.0423", "-0.0423?", "-0.04 to -0.05", "-0.0423 / 0.0423 ?", "x < -0.0423"],
    }),
    (Number(87.5, decimals=1, unit="%"), {
        "right": ["87.5 %", "accuracy 87.5%", "7/8 = 87.5%", "87.5% correct", "87½%", "100*7/8", "0.875 = 87.5%",
                  "87.5% (7/8)", "87.5% (0.875)", "%87.5"],
        "not_right": ["0.875", "7/8", "87.5‰", "87.5% (1/8)"],
    }),
    (Integer(1_200_000), {
        "right": ["1,200,000", "1.200.000", "1 200 000", "12,00,000", "1.2e6", "1.2×10⁶", "1_200_000", "1'200'000",
                  "1.2M", "1,2 million", "1200k", "120万", "1.2 ล้าน", "១,២ លាន", "one million two hundred thousand"],
        "wrong": ["1.2k", "12 million", "1.2 billion"],
        "review": ["1M", "1.25 million", "1,200 million", "1.2m", "1.2 MB", "1 million 200", "一百二"],
    }),
    (Array([0.25, -1.5, 3], decimals=2), {
        "right": [
            "0.25 -1.5 3", "[0.25,-1.5,3]", "0.25,-1.5,3", "[.25, -1.5, 3.]", "[1/4, -3/2, 3]", "(0,25; -1,5; 3)",
            "[0.25 −1.50 3.00]", "z = (0.25, -1.5, 3)", "[0.25; -1.5; 3]", "[+0.25, -1.5, +3]",
            "[0.25, -1.5, 3].", "≈ [0.25, -1.5, 3]", "[2.5e-1, -1.5e0, 3]", "[0.25, -1.5, 3] (2 d.p.)",
            "[0.25 , -1.5 , 3]", "0.25, -1.5, and 3", "[25%, -150%, 300%]", "[[0.25 -1.5 3]]", "[0.25,\n -1.5,\n 3]",
            "tf.Tensor([0.25 -1.5 3.], shape=(3,), dtype=float32)", "tensor([0.25, -1.5, 3.], grad_fn=<AddBackward0>)",
            "h1=0.25 h2=-1.5 h3=3", "the outputs are 0.25, -1.5, 3", "outputs: 0.25, -1.5, 3",
            "[0.25][-1.5][3]", "outputs [0.25, -1.5, 3]",
            "0.25, -1.5, 3 respectively",
        ],
        "partial": ["[0.25, 1.5, 3]", "0.25 -1.5 4"],
        "wrong": ["[0.25, -1.5]", "0.25 -1.5 3 0"],
        "review": ["[0.25, -1.5, ?]", "[0.25, ..., 3]", "[0.25, ±1.5, 3]", "not [0.25, -1.5, 3]",
            "softmax [0.25, -1.5, 3]"],
    }),
    (Array([20, 35], decimals=1, unit="°C"), {
        "right": ["[20, 35] °C", "20 °C, 35 °C", "[20°C, 35°C]", "20.0, 35.0 °C"], "review": ["20 °F, 35 °F"],
    }),
    (Array([[1, 0], [2, 234]]), {
        "right": ["[[1,0],[2,234]]", "[1 0] [2 234]", "((1, 0), (2, 234))", "1,0\n2,234", "[[1 0]\n [2 234]]",
                  "1, 0, 2, 234", "{{1,0},{2,234}}", "[1,0;2,234]", "row 1: 1, 0; row 2: 2, 234"],
        "partial": ["[[1,2],[0,234]]"],
    }),
    (Shape((None, 26, 26, 8)), {
        "right": [
            "None, 26, 26, 8", "(None,26,26,8)", "[None, 26, 26, 8]", "(batch_size, 26, 26, 8)",
            "N×26×26×8", "Bx26x26x8",
            "(-1, 26, 26, 8)", "(None, 28-2, 28-2, 8)", "shape=(None, 26, 26, 8)", "output shape: (None, 26, 26, 8)",
            "TensorShape([None, 26, 26, 8])", "(NONE 26 26 8)", "(n_samples, 26, 26, 8)", "(_, 26, 26, 8)",
            "(*, 26, 26, 8)", "(None; 26; 26; 8)", "batch by 26 by 26 by 8", "(None, 26, 26, 8,)", "(None, 26x26, 8)",
            "output shape (None, 26, 26, 8)", "(samples, 26, 26, 8)", "None \\times 26 \\times 26 \\times 8",
        ],
        "wrong": ["(26, 26, 8)", "(None, 8, 26, 26)", "(None, 676, 8)", "(32, 26, 26, 8)"],
        "review": ["(None, 26, 26, 8) or (None, 28, 28, 8)", "(None, h, w, 8)", "(None, 26, 26, 8"],
    }),
    (Shape((32, 10)), {
        "right": ["32 x 10 matrix", "32 by 10", "a 32×10 matrix", "32 rows, 10 columns",
            "32 rows x 10 columns", "32X10",
                  "torch.Size([32, 10])", "ℝ^{32×10}", "(32, 10)."],
        "wrong": ["320", "10x32"],
        "not_right": ["32 columns, 10 rows", "32 thousand x 10"],
    }),
    (Formula("2 * (w*x + b - y) * x", variables=dict.fromkeys("wxby", UNIT)), {
        "right": [
            "2x(wx+b-y)", "2(wx + b − y)·x", "-2x(y-wx-b)", "2x[wx+b-y]", "2wx²+2bx-2xy", "2 x (w x + b - y)",
            "∂L/∂w = 2x(wx+b-y)", "\\frac{\\partial L}{\\partial w} = 2x(wx+b-y)", "2*x*((w*x+b)-y)", "2X(WX+B-Y)",
            "dL/dw = 2(wx+b-y) * x = 2x(wx+b-y)", "$2x\\,(wx+b-y)$", "2x(wx+b-y).", "(wx+b-y)2x", "2.0*x*(w*x+b-y)",
            "2×(w×x+b−y)×x", "L'(w) = 2x(wx+b-y)", "the gradient is 2x(wx+b-y)", "2x{wx+b-y}", "x(wx+b-y)*2",
        ],
        "wrong": ["x(wx+b-y)", "2(wx+b-y)", "2x(wx+b+y)", "2xwx+b-y", "0"],
        "review": ["2x(ŷ-y)", "2x(wx+b-y", "±2x(wx+b-y)", "2x(wx+b-y) or x(wx+b-y)", "2x(wx+b-y) + C"],
    }),
    (Formula("exp(-z) / (1 + exp(-z))^2", variables={"z": UNIT}, allow=["sigmoid"]), {
        "right": [
            "e^-z/(1+e^-z)^2", "e^(-z)/(1+e^(-z))²", "σ(z)(1-σ(z))", "sigmoid(z)*(1-sigmoid(z))", "σ(z)σ(-z)",
            "\\frac{e^{-z}}{(1+e^{-z})^2}", "e^z/(1+e^z)^2", "σ(z) - σ²(z)", "σ(z)-σ(z)^2", "1/(2+2cosh z)",
            "np.exp(-z)/(1+np.exp(-z))**2", "e⁻ᶻ(1+e⁻ᶻ)⁻²", "¼sech²(z/2)", "σ'(z) = σ(z)(1−σ(z))",
            "np.exp(-z)/np.square(1+np.exp(-z))", "exp(-z)/np.power(1+exp(-z), 2)",
        ],
        "wrong": ["σ(z)", "e^-z/(1+e^-z)", "z(1-z)"],
        "review": ["σ'(z)", "σ(1-σ)"],
    }),
    (Choice(["Overfitting", "Underfitting", "A good fit", "Divergence"], right=[1]), {
        "right": [
            "b.", "(B)", "[b]", "B - Underfitting", "B: underfitting", "underfitting.", "UNDERFITTING", "option b",
            "Answer: B", "**B**", "B (underfitting)", "Underfitting (B)", "the answer is b", "B, underfitting", "“B”",
            "It is B", "I choose B", "ⓑ", "B ✓", "b )", "It's underfitting",
        ],
        "wrong": ["a", "A good fit", "overfitting", "D."],
        "review": ["not B", "B?", "A/B", "B or A", "B. Overfitting", "2", "maybe B", "bad",
            "anything but B", "B is wrong"],
    }),
    (Choice(["True", "False"], right=[1]), {
        "right": ["false", "F", "f.", "FALSE", "B", "no", "It is false"], "wrong": ["T", "true", "yes"],
        "review": ["not false", "T/F", "true and false"],
    }),
    (Choice(list("pqrst"), right=[0, 2, 3], many=True), {
        "right": ["A,C,D", "acd", "a c d", "A, C and D", "A & C & D", "(a), (c), (d)", "D, A, C", "A+C+D", "A/C/D",
                  "[A, C, D]", "A\nC\nD", "a. c. d.", "A, C, and D", "options A, C, D",
            "only A, C and D", "A, C, D only",
                  "A, C and D are correct"],
        "partial": ["A, C", "both A and C", "A, B, C, D"],
        "review": ["A, C or D", "all but B", "A-D", "A, C, maybe D", "A, C, D are wrong"],
    }),
    (Order(["load", "build", "compile", "fit"], right=[2, 0, 3, 1]), {
        "right": ["CADB", "c a d b", "C>A>D>B", "C -> A -> D -> B", "C, then A, then D, then B", "1. C 2. A 3. D 4. B",
                  "C-A-D-B", "compile, load, fit, build", "(c)(a)(d)(b)", "C ⇒ A ⇒ D ⇒ B",
            "C; A; D; B.", "[C, A, D, B]",
                  "first C, then A, then D, finally B", "C | A | D | B", "compile load fit build"],
        "wrong": ["ABCD", "b d a c"],
        "review": ["CAD", "C, A, D, D", "3 1 4 2", "CADB or CABD"],
    }),
    (Code(IMAGES, "x / 255"), {
        "right": [
            "np.divide(x, 255)", "x / x.max()", "x / np.max(x)", "x/255.", "x * (1 / 255)", "x /= 255", "x = x/255.0",
            "(x - x.min()) / (x.max() - x.min())", "np.true_divide(x, 255.0)", "x / (2**8 - 1)",
            "x.astype(float) / 255",
            "x / float(255)", "x / np.float32(255)", "x ÷ 255",
        ],
        "wrong": ["x / 256", "x // 255", "255 / x", "x / y.max()", "x - x.min()", "x * 255", "x / 127.5 - 1"],
        "review": ["x / 255 or x / 256", "x / 255 if big else x"],
    }),
    (Code(SCALE, "255"), {
        "right": ["x_train.max()", "np.max(x_train)", "255.", "float(x_train.max())",
            "np.amax(x_test)", "0xFF", "255.0"],
        "wrong": ["256", "x_train.min()", "y_train.max()", "1/255", "x_train.max(axis=-1)"],
    }),
    (Code("model.save(___)", "'m.keras'"), {
        "right": ["'./m.keras'", "filepath='./m.keras'"], "wrong": ["'/m.keras'", "'../m.keras'"],
        "review": [r"'.\\m.keras'"],
    }),
    (Code("ModelCheckpoint('___')", "m.keras"), {"right": ["./m.keras"], "wrong": ["x/m.keras"]}),
    (Code("Dense(3, activation=___)", "'relu'"), {"wrong": ["'./relu'"]}),
    (Integer(9), {"right": ["3*3"], "review": ["3x3", "9x9", "(9,9)", "9*9", "9 per neuron"]}),
    (Integer(500), {"right": ["5 រយ", "five hundred", "ห้าร้อย", "ប្រាំរយ", "五百"], "wrong": ["9 រយ", "五十"]}),
    (Integer(12_299_392), {"wrong": ["1.23M"], "review": ["12.3M", "12M"]}),
    (Number(1234.5), {"right": ["1.23k"], "review": ["1k"]}),
    (Number(628.3), {"right": ["200π ≈ 628", "six hundred and twenty-eight point three"]}),
    (Choice(["$f(x)$", "$w^*$", "$(0, 1]$", "1 2"], right=[0]), {
        "wrong": ["(0,1]", "w^*"], "review": ["f'(x)", "w^", "(0, 1)", "12"],
    }),
    (blank("layer"), {
        "right": ["Dropout(.25)", "layers.Dropout(rate=1/4)", "tf.keras.layers.Dropout(0.25),", "Dropout(1 - 0.75)",
                  "Dense(64, activation='relu'),\n    Dropout(0.25)"],
        "wrong": ["Dropout(0.75)", "Dropout(25)", "dropout(0.25)", "Dropout(p=0.25)", "Dropout", "Dense(0.25)"],
        "not_right": ["Dropout(25%)", "Dropout(0,25)", "Dense(32, activation='relu'),\n    Dropout(0.25)"],
    }),
    (blank("optimizer"), {
        "right": ["Adam(2e-3)", "keras.optimizers.Adam(learning_rate=.002)", "optimizer=Adam(0.002)",
                  "tf.optimizers.Adam(0.002, beta_1=0.9)"],
        "wrong": ["'adam'", "Adam(lr=0.002)", "SGD(0.002)", "Adam(0.02)", "adam(0.002)"],
    }),
    (blank("split"), {
        "right": ["validation_split = .2", "validation_split=1/5", "validation_split=0.2)",
            "validation_split=0.2, verbose=0",
                  "model.fit(x, y, epochs=12, validation_split=0.2)",
            "model.fit(x, y, 2**5, 3*4, validation_split=0.2)"],
        "wrong": ["validation_split=20", "val_split=0.2", "model.fit(x, y, epochs=13, validation_split=0.2)"],
        "not_right": ["0.2"],
    }),
]
# fmt: on


@pytest.mark.parametrize(("rule", "cases"), CASES, ids=lambda item: getattr(item, "text", ""))
def test_verdicts(rule, cases):
    assert not misjudged(rule, cases)

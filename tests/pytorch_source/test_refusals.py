"""Whatever could change a count, and is not understood, is an error that names its line."""

import pytest

from quizprop.answers.keras.model_source import read_model_text
from quizprop.errors import QuizpropError

START = "import copy\nimport torchvision\nmodel = nn.Sequential(nn.Linear(5, 2))\n"
CLASS = "class Part(nn.Module):\n    def __init__(self):\n        super().__init__()\n        "
USED = "\nmodel.append(Part())"

# What follows START, the line of it that the error names, and words of the error.
REFUSED = [
    ("model.append(nn.Linear(2, classes))", 1, "classes is given no value"),
    ("model.append(nn.Linear(2, len(data.classes)))", 1, "out_features"),
    ("model.append(nn.Linear(2, 4 / 2))", 1, "2.0"),
    ("model.append(nn.Linear(2, 10**12))", 1, "whole number"),
    ("model.append(nn.Linear(2, 2, bias=flag))", 1, "bias"),
    ("model.append(nn.Linear(2))", 1, "needs the argument"),
    ("model.append(nn.Linear(*sizes))", 1, "arguments of Linear"),
    ("model.append(nn.Conv2d(3, 4, 3, groups=2))", 1, "multiple"),
    ("model.append(nn.AdaptiveLogSoftmaxWithLoss(2, 9, [3]))", 1, "not understood"),
    ("model.append(nn.LazyLinear(3))\nmodel.append(nn.Fold(1, 1))\nmodel.insert(0, nn.GLU())", 1, "--input"),
    ("model.append(torchvision.models.resnet18())", 1, "resnet18"),
    ("model.append(nn.Sequential([nn.Linear(2, 2)]))", 1, "without *"),
    ("model.append(nn.utils.weight_norm(nn.Linear(2, 2)))", 1, "weight_norm"),
    ("model.append(nn.Embedding.from_pretrained(vectors))", 1, "vectors"),
    ("nn.utils.parametrizations.weight_norm(model[0])", 1, "could change"),
    ("base = torchvision.models.vgg16()\nbase.classifier = model", 2, "made part of"),
    ("base = torchvision.models.vgg16()\nbase.classifier[6] = model", 2, "stored"),
    ("model.w = nn.Parameter(torch.load('w.pt'))", 1, "shape of the parameter w"),
    ("model.w = nn.Parameter(torch.ones(2) * scales)", 1, "shape of the parameter w"),
    ("model.w = nn.Parameter(torch.ones(2)).to(device)", 1, "depends on the machine"),
    ("model[0].weight.data = other", 1, "shape"),
    ("if flag:\n    model.append(nn.Linear(2, 2))", 2, "may or may not"),
    ("if flag:\n    model.head = nn.Linear(2, 2)", 2, "may or may not"),
    ("if flag:\n    model[0].bias = None", 2, "may or may not"),
    ("for n in read():\n    model.add_module('a', nn.Linear(2, 2))", 2, "may or may not"),
    ("model.add_module(name, nn.Linear(2, 2))", 1, "add_module"),
    ("add = model.append\nadd(nn.Linear(2, 2))", 1, "append"),
    ("del model[0]", 1, "not understood"),
    ("del model[0].bias", 1, "deleted"),
    ("delattr(model[0], 'bias')", 1, "could change"),
    ("if flag:\n    model.requires_grad_(False)", 2, "frozen"),
    ("model[0].weight.requires_grad = flag", 1, "frozen"),
    ("model[k].requires_grad_(False)", 1, "frozen"),
    ("next(model.parameters()).requires_grad = False", 1, "frozen"),
    ("for p in optimizer.param_groups[0]['params']:\n    p.requires_grad = False", 2, "frozen"),
    ("from helpers import freeze\nfreeze(model)", 2, "could change"),
    ("from helpers import freeze\nfreeze(model.parameters())", 2, "could change"),
    ("helper.freeze(model.parameters())", 1, "could change"),
    ("ps = model.parameters()\nlist(ps)\nfor p in ps:\n    p.requires_grad = False", 4, "frozen"),
    ("base = torchvision.models.vgg16()\nbase.classifier.append(model)", 2, "could change"),
    ("n = 0\nwhile n < 60:\n    n += 1\nmodel.append(nn.Linear(2, n))", 4, "loop"),
    ("import helpers\no = optim.SGD(model.parameters())\nhelpers.freeze(model)", 3, "could change"),
    (
        "def act():\n    match flag:\n        case 1: return nn.PReLU()\nmodel.act = act()",
        4,
        "several places",
    ),
    (
        "for n in (1, 2):\n    match n:\n        case 1: continue\n    model.append(nn.PReLU())",
        4,
        "may or may not",
    ),
    ("model.apply(freeze)", 1, "could change"),
    ("match flag:\n    case 1: model.head = nn.Linear(2, 2)", 2, "not followed"),
    ("exec(text)", 1, "not read"),
    ("other = nn.Sequential(nn.Linear(5, 3))", 1, "several models"),
    ("model.append(nn.Linear(2, 2))\nmodel = model[:1]", 2, "several models"),
    (CLASS + "self.base = torchvision.models.resnet18()" + USED, 4, "resnet18"),
    (CLASS + "self.base = torch.hub.load('a', 'b').features" + USED, 5, "load gives is not known (line 7)"),
    (CLASS + "self.act = nn.PReLU() if flag else nn.ReLU()" + USED, 4, "which way"),
    (
        CLASS + "pass\n    def forward(self, x):\n        self.fc = nn.Linear(2, 2)" + USED,
        6,
        "forward changes",
    ),
    (CLASS.replace("nn.Module", "nn.Module, Mixin") + "pass" + USED, 1, "base"),
    (CLASS + "pass\nmodel.append(Part(**options))", 5, "arguments of Part"),
    (
        "for i in range(40):\n    for j in range(30):\n        model.append(nn.Linear(2, 2))",
        0,
        "1,000 layers",
    ),
]


@pytest.mark.parametrize(("more", "line", "words"), REFUSED, ids=[more[-40:] for more, _, _ in REFUSED])
def test_the_error_names_the_line(more, line, words):
    with pytest.raises(QuizpropError) as caught:
        read_model_text(START + more, "m.py", as_written=True)
    assert caught.value.message.startswith(f"m.py, line {line + 3}: ")
    assert words in f"{caught.value.message} {caught.value.hint}"


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ("32x32x3", r"line 2: .* Conv2d gets \(N, 32, 32, 3\), but it takes 3 channels"),
        ("3x9x9", r"line 4: .* Linear gets \(N, 196\), but it takes 144 features"),
        ("3x2x2", "window of 3"),
        ("1x3x8x8", r"takes \(N, channels, height, width\)"),
        ("3x0", "not an input shape"),
        ("Nx3x8x8", "not an input shape"),
    ],
)
def test_an_input_that_does_not_fit(shape, words):
    with pytest.raises(QuizpropError, match=words):
        read_model_text("nn.Sequential(\nnn.Conv2d(3, 4, 3),\nnn.Flatten(),\nnn.Linear(144, 2))", input=shape)

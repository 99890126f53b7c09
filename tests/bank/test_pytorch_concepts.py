"""Real PyTorch judges every statement of `pytorch/concepts`, and shows what its written questions describe."""

import ast
import weakref

import numpy as np
import pytest

from quizprop.questions.bank import Bank
from quizprop.questions.prose import fill
from quizprop.questions.statements import read_statements
from tests.bank.pytorch_tasks import run

SECTIONS = fill(Bank(framework="pytorch").template("pytorch/concepts").prose, "pytorch/concepts", {})
SETUP = """
x, layer = torch.randn(4, 3), nn.Linear(3, 3)
start, sgd = layer.weight.clone(), optim.SGD(layer.parameters(), lr=0.1)
loader = DataLoader(range(10), batch_size=5)

def network(forward, **attributes):
    net = type("Net", (nn.Module,), {"forward": forward})()
    for name, value in attributes.items():
        setattr(net, name, value)
    return net
"""
# By some words of a statement: code whose last expression is true if the statement is.
EXPERIMENTS = {
    "adds to the gradients": "for _ in 'ab': layer(x).sum().backward()\nall(layer.bias.grad == 8)",
    "random biases": "len(layer.bias.unique()) == 3",
    "loops and `if`": """
net = network(lambda self, x: sum(self.a(row).sum() for row in x if row is not None), a=layer)
net(x).backward(); all(layer.bias.grad == 4)""",
    "has just been created": "nn.Dropout().training",
    "made by `view`": "x.view(-1)[0] = 9; x[0, 0] == 9",
    "stored order": "torch.cat(list(loader)).tolist() == list(range(10))",
    "expects raw scores": "nn.CrossEntropyLoss()(x[0], torch.tensor(1)).isclose(-x[0].softmax(0)[1].log())",
    "only the parameters": "layer(x).sum().backward(); optim.SGD([layer.bias], 1).step(); layer.weight.equal(start)",
    "not the code": "all(map(torch.is_tensor, nn.Sequential(layer, nn.ReLU()).state_dict().values()))",
    "channels come before": "nn.Conv2d(3, 5, 1)(torch.ones(2, 3, 7, 8)).shape == (2, 5, 7, 8)",
    "seen any data": "nn.Linear(20, 5).weight.count_nonzero() == 100",
    "entry by entry": "(start * start.T)[0, 1] == start[0, 1] * start[1, 0]",
    "updates the weights after": "layer(x).sum().backward(); not layer.weight.equal(start)",
    "stops PyTorch from recording": "not layer.eval()(x).requires_grad",
    "makes one pass": "not layer.train().weight.equal(start)",
    "clears the gradients": "layer(x).sum().backward(); sgd.step(); not layer.bias.grad.any()",
    "applies a ReLU": "layer(x).min() >= 0",
    "of 20 rows": "len(nn.Linear(20, 5).weight) == 20",
    "plain Python list": "list(network(None, layers=[layer]).parameters())",
    "`requires_grad=True` by default": "torch.tensor([1.0]).requires_grad",
    "is its transpose": "x[:2].view(3, 2).equal(x[:2].T)",
    "changes the type": "x.to(torch.float64); x.dtype == torch.float64",
    "length of a `DataLoader`": "len(loader) == len(loader.dataset)",
    "runs its layers in the order": """
net = network(lambda self, x: self.a(self.b(x)), a=layer, b=nn.ReLU())
net(x).equal(net.b(net.a(x)))""",
    "one layer object twice": "len(list(network(lambda self, x: self.a(self.a(x)), a=layer).parameters())) == 2",
    "one underscore": "x.add_(100); x.min() > 50",
    "Until the first backward": "layer(x); layer.weight.grad is None",
    "frozen layer": "nn.Linear(3, 1).requires_grad_(False)(layer(x)).sum().backward(); layer.weight.grad.any()",
    "running mean": "'running_mean' in nn.BatchNorm1d(3).state_dict()",
    "single number": "layer(x).sum().backward(); refused(layer(x).backward)",
    "from_numpy": "array = np.zeros(2); tensor = torch.from_numpy(array); array[0] = 9; tensor[0] == 9",
    "64-bit floats": "refused(layer, x.double())",
    "averages the squared": "nn.MSELoss()(x, x + 2).isclose(torch.tensor(4.0))",
    "passes its input on": "with torch.no_grad(): out = nn.Dropout()(x)\nout.equal(x)",
    "second optimizer": "optim.Adam(layer.parameters()); not layer.weight.equal(start)",
    "returns a copy": "x.detach()[0, 0] = 9; x[0, 0] != 9",
    "not through the function": "F.relu(layer(x)).sum().backward(); not layer.weight.grad.any()",
    "one-hot rows": "refused(nn.CrossEntropyLoss(), x, torch.tensor([0, 1, 2, 0]))",
    "its own `backward`": "refused(network(lambda self, x: self.a(x).sum(), a=layer)(x).backward)",
    "that Adam keeps": """
layer(x).sum().backward(); optim.Adam(layer.parameters()).step()
len(layer.state_dict()) > 2""",
    "`loss.item()`": "hasattr(layer(x).sum().item(), 'backward')",
    "becomes a parameter": "list(network(None, w=torch.ones(3, requires_grad=True)).parameters())",
}
# The same for what each written question says happens, or its model answer explains.
DEMONSTRATIONS = {
    "What does each of them do": """
layer(x).sum().backward(); stored = layer.weight.grad.clone(); sgd.step(); sgd.zero_grad()
layer.weight.allclose(start - 0.1 * stored) and layer.weight.grad is None""",
    "Why does it use both": """
net = nn.Sequential(layer, nn.Dropout()); with_grad = net.eval()(x)
with torch.no_grad(): without, noisy = net(x), net.train()(x)
with_grad.requires_grad and without.equal(with_grad) and not (without.requires_grad or noisy.equal(without))""",
    "more memory": """
def batches_kept(number):
    total, batches = 0, []
    for _ in range(3):
        batch = torch.randn(4, 3); batches.append(weakref.ref(batch))
        total += number(layer(batch).sum()); del batch
    return sum(batch() is not None for batch in batches)
batches_kept(lambda loss: loss) == 3 and batches_kept(torch.Tensor.item) == 0""",
    "replaces the model's last layer": """
net = nn.Sequential(layer); net[0] = nn.Linear(3, 1); start = net[0].weight.clone()
net(x).sum().backward(); sgd.step(); net[0].weight.grad.any() and net[0].weight.equal(start)""",
    "almost the same value": """
targets, predictions = torch.randn(64), torch.randn(64, 1, requires_grad=True)
nn.MSELoss()(predictions, targets).backward()
(predictions - 32 * predictions.grad).allclose(targets.mean(), atol=1e-5)""",
    "inside `forward`, and applies": """
net = network(lambda self, x: nn.Linear(3, 2)(self.a(x)), a=layer)
not net(x).equal(net(x)) and len(list(net.parameters())) == 2""",
}


def refused(function, *arguments):
    try:
        function(*arguments)
    except RuntimeError:
        return True
    return False


def holds(text, table):
    (code,) = (code for words, code in table.items() if words in text)
    *steps, last = map(ast.unparse, ast.parse(code).body)
    source = "\n".join([SETUP, *steps, f"holds = {last}"])
    return bool(run(source, np=np, weakref=weakref, refused=refused).holds)


def texts(*titles):
    return [one.item.text for title in titles for one in read_statements(SECTIONS[title])]


@pytest.mark.parametrize("text", texts("True", "Exam true"))
def test_a_true_statement_holds(text):
    assert holds(text, EXPERIMENTS)


@pytest.mark.parametrize("text", texts("False", "Exam false"))
def test_a_false_statement_does_not(text):
    assert not holds(text, EXPERIMENTS)


@pytest.mark.parametrize("text", texts("Written", "Exam written"))
def test_what_a_written_question_describes_happens(text):
    assert holds(text, DEMONSTRATIONS)

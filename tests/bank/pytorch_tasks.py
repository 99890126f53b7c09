"""What each PyTorch listing's task demands, as a function of a script and the givens.

Each runs the script in real PyTorch on stand-in data, fails unless the task is done, and returns its variables.
"""

import contextlib
import copy
import tempfile
import warnings
from types import SimpleNamespace
from unittest import mock

import numpy as np
from pytest import approx

from tests.real_torch import torch

nn, F, optim = torch.nn, torch.nn.functional, torch.optim
ACTIVATIONS = {"ReLU": torch.relu, "Tanh": torch.tanh, "ELU": F.elu, "SELU": F.selu}


def imports():
    names = {name: getattr(torch.utils.data, name) for name in torch.utils.data.__all__}
    return names | {"torch": torch, "nn": nn, "F": F, "optim": optim, "copy": copy}


def run(source, **data):
    """The script's variables, with `printed` holding what it printed."""
    printed = []
    names = imports() | data | {"printed": printed, "print": lambda value: printed.append(float(value))}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(action="ignore"),
    ):
        torch.manual_seed(0)
        exec(source, names)
    return SimpleNamespace(**names)


def examples(rows, shape, classes):
    """Inputs and class numbers, the same at every call."""
    chance = torch.Generator().manual_seed(rows)
    return torch.randn(rows, *shape, generator=chance), torch.randint(classes, (rows,), generator=chance)


def dropout_network(given):
    return nn.Sequential(nn.Linear(given.features, 8), nn.Dropout(0.5), nn.Linear(8, given.classes))


def close(first, second):
    return first.shape == second.shape and torch.allclose(first, second, rtol=1e-4, atol=1e-6)


def same_weights(first, second):
    return all(close(*pair) for pair in zip(first.parameters(), second.parameters(), strict=True))


def cross_entropy(logits, y):
    return (logits.logsumexp(1) - logits[range(len(y)), y]).mean()


def update(model, optimizer, x, y, longest=None):
    """One step on this batch's gradients alone, without `backward` or `zero_grad`."""
    gradients = torch.autograd.grad(F.cross_entropy(model(x), y), list(model.parameters()))
    length = torch.cat([gradient.flatten() for gradient in gradients]).norm()
    for parameter, gradient in zip(model.parameters(), gradients, strict=True):
        parameter.grad = gradient * min(1, longest / length) if longest else gradient
    optimizer.step()


def watched_loop(source, given):
    """Run two epochs. `calls` has the mode of each call of the network, and whether it was recorded."""
    model, calls = dropout_network(given), []
    start = copy.deepcopy(model)
    model.register_forward_hook(lambda model, _, out: calls.append((model.training, out.requires_grad)))
    batches = [examples(rows, [given.features], given.classes) for rows in (2, 3, 200)]
    data = {given.model: model, "train_loader": batches[:2], "val_loader": batches[2:]}
    return run(source.replace(f"range({given.epochs})", "range(2)"), calls=calls, start=start, **data)


def training_loop(source, given):
    script = watched_loop(source, given)
    assert script.calls == [(True, True), (True, True), (False, False)] * 2
    model = copy.deepcopy(script.start)
    optimizer = getattr(optim, given.method)(model.parameters(), lr=given.rate)
    torch.manual_seed(0)
    for x, y in script.train_loader * 2:
        update(model, optimizer, x, y, longest=1 if given.task == "order" else None)
    assert same_weights(model, getattr(script, given.model))
    ((x, y),) = script.val_loader
    assert script.predicted.tolist() == [row.index(max(row)) for row in model.eval()(x).tolist()]
    assert script.correct == sum(script.predicted == y)
    return script


def module(source, given):
    script = run(source + "\nnet = Net()")
    net = script.net
    assert net.conv2.weight.shape == (*given.maps[::-1], given.kernels[1], given.kernels[1])
    for rows in (1, 3):
        x, _ = examples(rows, [given.channels, given.side, given.side], given.classes)
        maps = F.pad(F.max_pool2d(net.conv1(x).relu(), 2), [given.kernels[1] // 2] * 4)
        maps = F.max_pool2d(F.conv2d(maps, net.conv2.weight, net.conv2.bias.clone()).relu(), 2)
        logits = net.fc2(net.fc1(torch.stack([image.ravel() for image in maps])).relu())
        assert close(net(x), logits) and logits.shape == (rows, given.classes)
    return script


def assert_network(model, x, widths, activations):
    """The model flattens each image, and then has these linear layers with these activations between them."""
    outputs, expected = model(x), x.reshape(len(x), -1)
    parameters = list(model.parameters())
    assert [len(bias) for bias in parameters[1::2]] == widths
    for weight, bias, name in zip(parameters[::2], parameters[1::2], [*activations, None], strict=True):
        expected = F.linear(expected, weight, bias)
        expected = ACTIVATIONS[name](expected) if name else expected
    assert close(outputs, expected)


def build(source, given):
    script = run(source)
    x, y = examples(5, given.shape, given.classes)
    binary = given.labels == "binary"
    assert_network(script.model, 100 * x, [*given.widths, 1 if binary else given.classes], given.activations)
    logits, script.x, script.y = script.model(x), x, y[:, None].float() if binary else y
    expected = cross_entropy(F.pad(logits, [1, 0]) if binary else logits, y)
    assert close(script.criterion(logits, script.y), expected)
    return script


def data_loading(source, given):
    size = given.shape[:2] if given.rows < 1000 else (5, 4)  # a large set has small images, to save time
    images = np.random.default_rng(0).integers(0, 256, (given.rows, *size, *given.shape[2:]), dtype="uint8")
    script = run(source, images=images, labels=np.arange(given.rows, dtype=float))
    assert close(script.scaled, torch.tensor(images / 255).float())
    held = given.rows * given.share
    assert [len(script.train_set), len(script.val_set)] == approx([given.rows - held, held], abs=1e-6)

    (x, y), (_, again) = (next(iter(script.train_loader)) for _ in range(2))
    assert y.dtype == torch.int64 and len(y) == given.batch and not y.equal(again)
    expected = np.einsum("nhwc->nchw", images[y].reshape(len(y), *size, -1)) / 255
    assert close(x, torch.tensor(expected).float())
    script.batches = list(script.train_loader.batch_sampler)
    left_out = len(script.train_set) % given.batch if given.drop_last else 0
    assert sum(map(len, script.batches)) == len(script.train_set) - left_out
    return script


def regularize(source, given):
    script = run(source, loader=[])
    model = script.model
    x, _ = examples(6, [given.units], given.classes)
    axis = 0 if given.norm == "batch" else 1
    variance, mean = torch.var_mean(x, axis, correction=0, keepdim=True)
    assert close(model[1](x), (x - mean) / (variance + 1e-5).sqrt())
    assert [weights.shape for weights in model[1].parameters()] == [(given.units,)] * 2
    dropped = model[3](torch.ones(2, 20_000))
    assert dropped.unique().tolist() == approx([0, 1 / given.keep])
    assert float((dropped != 0).float().mean()) == approx(given.keep, abs=0.01)

    # The line is run again on a large layer, whose weights show their distribution.
    line = next(line for line in source.splitlines() if "nn.init" in line)
    weights = run(line, model=[nn.Linear(100, 300)]).model[0].weight.detach()
    assert float(weights.var()) == approx(2 / (100 if given.scheme == "kaiming" else 400), rel=0.05)
    assert (weights.abs().max() < 2 * weights.std()) == (given.spread == "uniform")

    # A large factor on the loss takes the gradients past any limit.
    gradients, start = {}, copy.deepcopy(model)
    for parameter in model.parameters():
        parameter.register_hook(
            lambda gradient, parameter=parameter: gradients.update({parameter: +gradient})
        )
    steep = SimpleNamespace(cross_entropy=lambda *pair: 1e3 * given.limit * F.cross_entropy(*pair))
    loader = [examples(6, [given.features], given.classes)]
    run(source[source.index("optimizer =") :], model=model, loader=loader, F=steep)
    gradient = torch.cat([gradients[parameter].flatten() for parameter in model.parameters()])
    assert gradient.abs().max() > given.limit
    if given.clipping == "value":
        gradient = gradient.clamp(-given.limit, given.limit)
    else:
        gradient = gradient * given.limit / gradient.norm()
    before, after = (nn.utils.parameters_to_vector(one.parameters()) for one in (start, model))
    assert close(after, before - given.step * (gradient + 2 * given.strength * before))
    assert script.optimizer.defaults["weight_decay"] == approx(2 * given.strength)
    return script


def scheduled_run(source, given):
    """Run with a network whose tensors all hold the number of epochs so far. `rates` has each epoch's rate."""
    model, rates = nn.BatchNorm1d(1), []

    def train_one_epoch(model, optimizer):
        rates.append(optimizer.param_groups[0]["lr"])
        for tensor in model.state_dict().values():
            tensor.fill_(len(rates))

    def validate(model):
        return abs(len(rates) - given.best)

    return run(source, model=model, rates=rates, train_one_epoch=train_one_epoch, validate=validate)


def schedule(source, given):
    script = scheduled_run(source, given)
    epochs = range(given.best + given.patience)
    assert script.rates == approx([given.rate * given.gamma ** (done // given.period) for done in epochs])
    assert {tensor.item() for tensor in script.model.state_dict().values()} == {given.best}
    return script


def save_evaluate(source, given):
    def Net():
        return nn.Sequential(dropout_network(given), nn.BatchNorm1d(given.classes))

    model, loader = Net(), []
    model(examples(9, [given.features], given.classes)[0])  # moves the running averages
    for rows, share in zip([given.batch, given.batch, given.rest], given.shares, strict=True):
        x, _ = examples(rows, [given.features], given.classes)
        logits = model.eval()(x)
        wrong = torch.arange(rows) >= round(share * rows)
        loader.append((x, (logits.argmax(1) + wrong) % given.classes))
    with mock.patch.object(torch, "save", wraps=torch.save) as save:
        script = run(source, Net=Net, test_loader=loader, **{given.model: model})
    assert list(save.call_args.args[0]) == list(script.saved) == list(model.state_dict())
    assert close(script.probs, logits.exp() / logits.exp().sum(1, keepdim=True))
    assert script.predicted.tolist() == [row.index(max(row)) for row in logits.tolist()]
    assert script.seen == 2 * given.batch + given.rest
    return script


def full_script(source, given):
    x_train, y_train = examples(given.batch + 1, given.shape, given.classes)
    x_test, y_test = examples(7, given.shape, given.classes)
    data = {"x_train": x_train, "y_train": y_train, "x_test": x_test, "y_test": y_test}
    start = run(source[: source.index("for epoch")], **data)
    assert_network(start.model, 30 * x_test, [given.units, given.classes], [given.function])

    # Both runs go on from the same random state, and so shuffle alike.
    model = copy.deepcopy(start.model)
    script = run(
        source[source.index("for epoch") :].replace(f"range({given.epochs})", "range(1)"), **vars(start)
    )
    optimizer = getattr(optim, given.method)(model.parameters(), lr=given.rate)
    torch.manual_seed(0)
    for x, y in torch.utils.data.DataLoader(list(zip(x_train, y_train, strict=True)), given.batch, True):
        update(model, optimizer, x, y)
    assert same_weights(model, script.model)
    assert script.predicted.equal(model(x_test).argmax(1))
    assert script.accuracy.item() == approx(np.mean(script.predicted.numpy() == y_test.numpy()))
    return script

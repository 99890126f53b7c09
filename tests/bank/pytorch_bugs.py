"""What real PyTorch does with a script of `pytorch/find-the-bug`, in the words of the question's options."""

import copy
import traceback
from types import SimpleNamespace

from pytest import approx

from tests.bank.pytorch_tasks import close, examples, imports, nn, optim, same_weights, update
from tests.real_torch import torch


def stages(source, given):
    """The script in two: up to the loop, and from there with one epoch. The lines keep their numbers."""
    setup, loop, rest = source.replace(f"range({given.epochs})", "range(1)").partition("for epoch")
    return [compile(text, "script", "exec") for text in (setup, "\n" * setup.count("\n") + loop + rest)]


def run_script(source, given):
    """The script's variables, with its network as `model`, that before training as `start`, and `gradients`."""
    loader = [examples(rows, [given.features], given.classes) for rows in (5, 6)]
    names = imports() | {"loader": loader, "x_test": examples(given.rows, [given.features], 2)[0]}
    setup, training = stages(source, given)
    torch.manual_seed(0)
    exec(setup, names)
    model, gradients = names[given.model], []
    start = copy.deepcopy(model)
    model.out.bias.register_hook(lambda gradient: gradients.append(gradient.clone()))
    torch.manual_seed(0)
    exec(training, names)
    return SimpleNamespace(**names | {"model": model, "start": start, "gradients": gradients})


def where_it_stops(error, source):
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "script"]
    line = source.splitlines()[frames[0].lineno - 1]
    if frames[-1].name == "forward":
        return "It stops inside the first call of `forward`."
    places = {
        "Net()": "It stops while the network is being created.",
        "optim.": "It stops while the optimizer is being created.",
        "cross_entropy": "It computes the first batch's logits, but stops while computing the loss.",
        "backward": "It computes the first batch's loss, but stops before computing any gradients.",
    }
    return next(symptom for code, symptom in places.items() if code in line)


@torch.no_grad()
def silent_symptoms(script, given):
    model, x = script.model, script.x_test[:20]
    varies = not model(x).equal(model(x))
    kept = float((model.train().drop(torch.ones(40_000)) != 0).float().mean())
    model.eval()
    frozen = all(map(same_weights, model.hidden, script.start.hidden))
    straight = torch.allclose(model(x) + model(-x), 2 * model(0 * x), atol=1e-4)
    summed = close(model.out.bias.grad, sum(script.gradients))
    # The easiest data has one class, and a huge bias for it is the best that any weights can do.
    model.out.bias[0] = 1e4
    floor = nn.functional.cross_entropy(model(x), torch.zeros(len(x)).long()) > 0.5
    holds = {
        "the hidden layers keep their starting weights": frozen,
        "with the wrong share of the units dropped": 1 - kept != approx(given.rate, abs=0.01),
        "can only learn straight boundaries between the classes": straight,
        "the loss could not get near 0 even on the easiest data": floor,
        "on the sum of the gradients of all the batches so far": summed,
        "the same test input gives different logits each time": varies,
        "`predicted` does not have one entry for each test example": len(script.predicted) != given.rows,
    }
    return {f"It trains, but {symptom}." for symptom, seen in holds.items() if seen}


def symptoms(source, given):
    """Every option that describes the run."""
    try:
        script = run_script(source, given)
    except (AttributeError, RuntimeError, TypeError, ValueError, IndexError) as error:
        return {where_it_stops(error, source)}
    return silent_symptoms(script, given)


def find_the_bug(source, given):
    """Fail unless the script trains and predicts just as the network of the description does."""
    script = run_script(source, given)
    first, second = script.start.hidden
    layers = [first, second, script.start.out]
    assert [layer.weight.shape[0] for layer in layers] == [*given.widths, given.classes]
    after = [nn.ReLU(), nn.Dropout(given.rate)]
    model = nn.Sequential(first, *after, second, *after, script.start.out)
    optimizer = getattr(optim, given.method)(model.parameters(), lr=given.step)
    torch.manual_seed(0)
    for x, y in script.loader:
        update(model, optimizer, x, y)
    assert same_weights(model, script.model)
    assert close(script.model(script.x_test), model.eval()(script.x_test))
    assert script.predicted.equal(model(script.x_test).argmax(1))
    return script

import re

from tests.bank.checks.losses import _task
from tests.bank.pytorch_checks.printed import NAMES, tensor, value_in
from tests.real_torch import torch


def each_loss(criterion, logits, labels):
    return torch.stack([criterion(z[None], y[None]) for z, y in zip(logits, labels, strict=True)])


def cross_entropy(question):
    given, criterion = question.given, value_in(question.text)
    p = tensor(given["p"])
    y = tensor(given["y"]) if given["labels_as"] == "one-hot" else torch.tensor(given["y"])
    logits = p.log() + 3
    losses = each_loss(criterion, logits, y)
    softmax = value_in(question.parts[-1].prompt)
    return {
        "p_true": (-losses).exp(),
        "losses": losses,
        "loss": criterion(logits, y),
        "twice": criterion(softmax(logits)[:1], y[:1]),
    }


def binary_cross_entropy(question):
    criterion, logits, y = (
        value_in(question.text),
        tensor(question.given["p"]).logit(),
        tensor(question.given["y"]),
    )
    losses, loss = each_loss(criterion, logits, y), criterion(logits, y)
    return {"losses": losses, "loss": loss, "share": 100 * losses.max() / len(y) / loss}


def from_logits(question):
    criterion, z = value_in(question.text), tensor(question.given["z"], requires_grad=True)
    loss = criterion(z, torch.tensor(question.given["label"]))
    loss.backward()
    p = [(-criterion(z, label)).exp().item() for label in torch.arange(len(z))]
    return {"p": p, "loss": loss.item(), "gradient": z.grad}


def _loss_of(option, z, predictions, label):
    """What the loss that an option describes returns."""
    name, taken = re.fullmatch(r"`(.+)` on (.+)", option).groups()
    inputs = {
        "$z$": z,
        "the softmax of $z$": z.softmax(dim=1),
        "the sigmoid of $z$": z.sigmoid(),
        "the predictions": predictions,
    }
    return eval(name, dict(NAMES))()(inputs[taken], label).item()


def pairing(question):
    expected, options = {}, question.parts[2].options
    for number, story in re.findall(r"\*\*Task (\d)\.\*\*\s+(.+(?:\n.+)*)", question.text):
        units, activation, _, label, perfect = _task(" ".join(story.split()))
        label = torch.tensor([label]) if isinstance(label, int) else tensor(label)[None]
        perfect = tensor(perfect)[None]
        z = perfect.logit(eps=1e-6) if activation in ("sigmoid", "softmax") else perfect
        function = {"softmax": lambda z: z.softmax(dim=1), "sigmoid": torch.sigmoid, "relu": torch.relu}
        predictions = function.get(activation, torch.clone)(z)
        assert predictions.shape == (1, units) and torch.allclose(predictions, perfect, atol=1e-4)
        # Of the options with the task's usual loss, only one can come down to 0.
        usual = {"softmax": "CrossEntropy", "sigmoid": "BCE"}.get(activation, "MSE")
        (loss,) = (one for one in options if usual in one and _loss_of(one, z, predictions, label) < 1e-4)
        expected[f"units_{number}"] = units
        expected[f"activation_{number}"] = f"`{activation}`" if activation else "No activation"
        expected[f"loss_{number}"] = loss
    return expected

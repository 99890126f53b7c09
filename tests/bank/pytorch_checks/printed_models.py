"""Running the model that a question prints, and looking at its layers."""

import re

from tests.bank.pytorch_checks import torch_model
from tests.real_torch import torch

nn = torch.nn


def listing(question):
    return re.search(r"```python\n(.*?)```", question.text, re.S)[1]


def printed_model(question):
    return torch_model(listing(question))


def size(tensors):
    return sum(tensor.numel() for tensor in tensors)


def count(module):
    return size(module.parameters())


def modules_of(model, *classes):
    return [module for module in model.modules() if isinstance(module, classes)]


def named_module(question, model, name):
    """The module that a prompt means: an attribute, or the first on the line of a Sequential with that comment."""
    if not isinstance(model, nn.Sequential):
        return getattr(model, name)
    above = listing(question).partition(f"  # {name}\n")[0].rpartition("\n")[0]
    return model[above.count("nn.") - 1]


def traced(question, model):
    """Pass the batch that the text describes through the model. By module, return its input and its output."""
    batch = re.search(r"batch of (\d+)", " ".join([question.text, *(part.prompt for part in question.parts)]))
    lengths = re.search(r"# input: \(N, (.*)\)", listing(question))[1].split(", ")
    stated = re.search(r"of length (\d+)", question.text)
    shape = [(stated[1] if stated else 9) if one == "L" else one for one in lengths]
    dtype = torch.long if modules_of(model, nn.Embedding) else torch.float
    seen = {}

    def note(module, inputs, output):
        seen[module] = inputs[0], output[0] if isinstance(output, tuple) else output

    for module in model.modules():
        module.register_forward_hook(note)
    with torch.no_grad():
        model(torch.zeros(int(batch[1]) if batch else 2, *map(int, shape), dtype=dtype))
    return seen


def passed_on(seen, module):
    """The shape of a module's output, or for a recurrent one of what the next module receives."""
    order = list(seen)
    return (
        seen[order[order.index(module) + 1]][0] if isinstance(module, nn.RNNBase) else seen[module][1]
    ).shape

"""What real PyTorch makes of a script."""

import warnings

from tests.pytorch_source.sources import IMPORTS
from tests.real_torch import torch


def in_pytorch(source):
    names = {"__name__": "__main__"}
    with warnings.catch_warnings(action="ignore"):
        exec(IMPORTS + source, names)
    return names["model"]


def counts(model):
    sizes = [(one.numel(), one.requires_grad) for one in model.parameters()]
    return sum(size for size, _ in sizes), sum(size for size, is_trained in sizes if is_trained)


def run_on(model, shape, batch=3):
    """Return the shape of the output, and the name and output shape of each innermost module as it is called."""
    seen = []
    for name, module in model.named_modules():
        if not list(module.children()):
            module.register_forward_hook(
                lambda _, __, out, name=name: seen.append(
                    (name, (out[0] if type(out) is tuple else out).shape[1:])
                )
            )
    takes_tokens = isinstance(
        next(one for one in model.modules() if not list(one.children())), torch.nn.Embedding
    )
    output = model(torch.zeros(batch, *shape, dtype=torch.long if takes_tokens else torch.float))
    assert len(output) == batch
    return output.shape[1:], seen

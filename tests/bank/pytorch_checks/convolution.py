import re
from types import SimpleNamespace

from tests.bank.checks import filled_listing
from tests.bank.pytorch_checks import torch_model
from tests.bank.pytorch_checks.printed_models import count, modules_of, nn, printed_model, traced
from tests.real_torch import torch

SEEDS = {"network_table": 20, "pytorch_blanks": 20}


def output_shape(question):
    given = question.given
    printed = re.search(r"image of shape \((.*?)\)", question.text)[1]
    x, found = torch.zeros(*map(int, printed.split(", "))), {}
    layers = {
        "conv": nn.Conv2d(
            given["channels"], given["filters"], given["kernel"], given["stride"], given["padding"]
        ),
        "pool": nn.MaxPool2d(given["window"], 2),
        "up": nn.ConvTranspose2d(given["filters"], given["up_filters"], given["up_kernel"], 2),
    }
    for name, layer in layers.items():
        x = layer(x)
        found[name] = x.shape
    return found


def network_table(question):
    model = printed_model(question)
    outputs = {module: output.shape for module, (_, output) in traced(question, model).items()}
    counts = map(count, modules_of(model, nn.Conv2d))
    return dict(
        zip(["first", "second"], counts, strict=False),
        pooled=outputs[modules_of(model, nn.MaxPool2d, nn.AvgPool2d)[0]],
        flat=outputs[modules_of(model, nn.Flatten)[0]][1],
        total=count(model),
    )


def pytorch_blanks(question):
    (source,) = {filled_listing(part) for part in question.parts}
    assert_builds_as_described(source, SimpleNamespace(**question.given))
    return {part.name: lambda part: filled_listing(part) == source for part in question.parts}


@torch.no_grad()
def assert_builds_as_described(source, given):
    model, side = torch_model(source), given.side
    images = torch.randn(2, given.channels, side, side)
    maps = model[:2](images)
    assert maps.shape == (2, given.filters, side, side) and model[0].kernel_size == (given.kernel,) * 2

    blocks = maps.unfold(2, 2, 2).unfold(3, 2, 2)
    halved = blocks.amax((4, 5)) if given.pooling == "Max" else blocks.mean((4, 5))
    assert model[2](maps).shape == halved.shape and torch.allclose(model[2](maps), halved, atol=1e-5)
    assert (model[3].stride, model[3].padding) == ((given.stride,) * 2, (0, 0))

    for batch in [images] if given.head == "flatten" else [images, images.repeat(1, 1, 2, 2)]:
        last = model[:5](batch)
        vector = last.flatten(1) if given.head == "flatten" else last.mean((2, 3))
        assert model(batch).shape == (2, given.classes)
        assert torch.allclose(model[:-1](batch), vector, atol=1e-5)

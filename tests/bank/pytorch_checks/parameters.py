import re

from tests.bank.pytorch_checks import torch_model
from tests.bank.pytorch_checks.printed_models import count, modules_of, nn, printed_model, size


def dense(question):
    model = torch_model(question.given["model"])  # a diagram may stand for the code
    layers = modules_of(model, nn.Linear)
    assert [layers[0].in_features, *(layer.out_features for layer in layers)] == question.given["widths"]
    *hidden, output = map(count, layers)
    names = ["first", "second", "third", "fourth", "fifth"]
    return dict(zip(names, hidden, strict=False), output=output, total=count(model))


def batch_norm(question):
    model = printed_model(question)

    def without_counters(named):
        return size(tensor for name, tensor in named if not name.endswith("num_batches_tracked"))

    return {
        "first": count(modules_of(model, nn.BatchNorm1d, nn.BatchNorm2d)[0]),
        "total": count(model),
        "buffered": without_counters(model.named_buffers()),
        "saved": without_counters(model.state_dict().items()),
    }


def frozen(question):
    model = printed_model(question)
    by_units = {layer.out_features: layer for layer in modules_of(model, nn.Linear)}
    named = {
        part.name: by_units[int(units[1])]
        for part in question.parts
        if (units := re.search(r"(\d+) units", part.prompt))
    }
    return frozen_counts(model, **named)


def frozen_counts(model, new, tuned):
    def trainable():
        return size(parameter for parameter in model.parameters() if parameter.requires_grad)

    expected = {"new": count(new), "trainable": trainable(), "fixed": count(model) - trainable()}
    tuned.requires_grad_(True)
    return expected | {"tuned": trainable()}

from tests.bank.checks import optimizers as in_keras
from tests.bank.pytorch_checks.printed import tensor
from tests.real_torch import torch


def stepped(optimizer, w, gradient):
    w.grad = tensor(gradient)
    optimizer.step()
    return w.clone()


def momentum(question):
    given, answers = question.given, {}
    if given["rule"] == "average":  # which no optimizer of either framework keeps
        return in_keras.momentum(question)
    w = tensor(given["w0"])
    optimizer = torch.optim.SGD([w], given["rate"], momentum=given["beta"])
    for t, gradient in enumerate(given["g"], 1):
        answers[f"w{t}"] = stepped(optimizer, w, gradient)
        answers[f"v{t}"] = optimizer.state[w]["momentum_buffer"].item()
    return answers

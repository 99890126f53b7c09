"""What the pools on convolution and recurrence say of PyTorch's layers, tried in real PyTorch."""

import pytest

from quizprop.frameworks import PYTORCH
from quizprop.questions.pool import EXAM_SIDE, PRACTICE_SIDE
from quizprop.questions.prose import fill
from quizprop.questions.statements import read_statements
from tests.bundled import PYTORCH_BANK
from tests.real_torch import torch

nn = torch.nn


def runs(action):
    try:
        action()
    except (RuntimeError, ValueError):
        return False
    return True


def images(side):
    return torch.randn(2, 3, side, side)


def takes_any_size():
    model = nn.Sequential(nn.Conv2d(3, 4, 3), nn.Flatten(), nn.Linear(4 * 6 * 6, 2))
    assert runs(lambda: model(images(8)))
    return runs(lambda: model(images(10)))


def packing_skips_padding():
    layer, x = nn.GRU(3, 4, batch_first=True), torch.randn(2, 5, 3)
    _, packed = layer(nn.utils.rnn.pack_padded_sequence(x, [5, 2], batch_first=True))
    _, alone = layer(x[1:, :2])
    return torch.allclose(packed[:, 1:], alone, atol=1e-5)


def returns_steps_and_states():
    output, (h, c) = nn.LSTM(3, 4)(torch.randn(5, 2, 3))
    return len(output) == 5 and torch.equal(h[0], output[-1]) and c.shape == h.shape


def shares_directions():
    one, both = (len(list(nn.LSTM(3, 4, bidirectional=two).parameters())) for two in (False, True))
    return one == both


def takes_batch_first():
    _, (h, _) = nn.LSTM(3, 4)(torch.randn(5, 2, 3))
    return h.shape[1] == 5


def backward_half_has_read_one_token():
    layer, x = nn.GRU(3, 4, bidirectional=True), torch.randn(5, 2, 3)
    return torch.allclose(layer(x)[0][-1, :, 4:], layer(x[-1:])[0][-1, :, 4:], atol=1e-5)


def keeps_state():
    layer, x = nn.LSTM(3, 4), torch.randn(5, 2, 3)
    return not torch.equal(layer(x)[0], layer(x)[0])


# By a phrase of each statement, whether it holds.
TRIALS = {
    "told the size": lambda: all(nn.AdaptiveAvgPool2d(2)(images(n)).shape[2:] == (2, 2) for n in (7, 12)),
    "nine weights": lambda: nn.Conv2d(3, 1, 3).weight.numel() == 9,
    "raises an error": lambda: not runs(lambda: nn.Conv2d(3, 4, 3, stride=2, padding="same")),
    "whatever the stride": lambda: nn.Conv2d(3, 4, 3, stride=2, padding=1)(images(8)).shape[2:] == (8, 8),
    "images of any size": takes_any_size,
    "packed batch": packing_skips_padding,
    "output at each step": returns_steps_and_states,
    "share one set": shares_directions,
    "to be the batch": takes_batch_first,
    "just one token": backward_half_has_read_one_token,
    "previous batch ended": keeps_state,
}


def verdicts():
    for id in ("convolution/concepts", "recurrent/concepts"):
        sections = fill(PYTORCH_BANK.template(id).prose, id, {"framework": PYTORCH})
        for side in PRACTICE_SIDE, EXAM_SIDE:
            for title, is_true in zip(side, (True, False), strict=False):
                for statement in read_statements(sections[title]):
                    if statement.framework is PYTORCH:
                        yield statement.item.text, is_true


@pytest.mark.parametrize(("text", "is_true"), list(verdicts()))
def test_a_statement_has_the_verdict_that_pytorch_gives(text, is_true):
    (trial,) = [trial for phrase, trial in TRIALS.items() if phrase in text]
    assert trial() == is_true

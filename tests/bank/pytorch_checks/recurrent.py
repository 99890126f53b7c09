from tests.bank.checks import recurrent as in_keras
from tests.bank.pytorch_checks.printed_models import count, nn, printed_model, traced
from tests.real_torch import torch

SEEDS = {"parameters": 24, "shapes": 12}


def parameters(question):
    model = printed_model(question)
    counts = map(count, [*model.children(), model])
    return dict(zip(["table", "recurrent", "head", "total"], counts, strict=True))


def shapes(question):
    model = printed_model(question)
    embedding, first, _, head = model.children()
    seen = traced(question, model)
    return {
        "embedded": seen[embedding][1].shape,
        "both": seen[first][1].shape,
        "stacked": seen[head][0].shape,
        "output": seen[model][1].shape,
    }


def gates(question):
    """PyTorch's cells give the new states. They do not show their gates, so those are checked as in Keras."""
    given = question.given
    lstm = given["cell"] == "LSTM"
    rows = dict(zip("fiog" if lstm else "zrg", given["weights"], strict=True))
    w, u, b = torch.tensor([rows[name] for name in ("ifgo" if lstm else "rzg")]).T
    cell = (nn.LSTMCell if lstm else nn.GRUCell)(1, 1)
    cell.load_state_dict({"weight_ih": w[:, None], "weight_hh": u[:, None], "bias_ih": b, "bias_hh": 0 * b})
    x, h, c = (torch.tensor([float(given.get(name, 0))]) for name in "xhc")
    after = cell(x, (h, c)) if lstm else [cell(x, h)]
    return in_keras.gates(question) | {"state": after[0].item(), "memory": after[-1].item()}

from tests.bank.pytorch_checks import torch_model
from tests.bank.pytorch_checks.printed_models import count, listing, size
from tests.real_torch import torch

SEEDS = {"parameters": 15}


def parameters(question):
    with torch.device("meta"):  # which holds no values, so that a pinned width may be huge
        block = torch_model(listing(question) + "model = Block()")
        x = torch.zeros(2, question.given["length"], question.given["width"])
    assert block(x).shape == x.shape
    attention = block.attention
    return {
        "query": size(joined.chunk(3)[0] for joined in (attention.in_proj_weight, attention.in_proj_bias)),
        "attention": count(attention),
        "dense_pair": count(block.fc1) + count(block.fc2),
        "block": count(block),
    }

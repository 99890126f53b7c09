"""PyTorch blanks: how they are recognised, and the rules that no single spelling shows."""

import json
from pathlib import Path

import pytest

from quizprop import Code

CASES = json.loads(Path(__file__).with_name("pytorch-spellings.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["answer"])
def test_recorded_spellings(case):
    verdict = Code(case["context"], case["reference"]).mark(case["answer"]).verdict
    assert verdict == ("right" if case["outcome"] == "same" else "wrong")


def verdicts(context, key, *texts):
    return [Code(context, key).mark(text).verdict for text in texts]


@pytest.mark.parametrize(
    ("context", "key", "framework"),
    [
        ("layer = ___", "nn.Linear(3, 2)", "pytorch"),
        ("___\nloss.backward()", "optimizer.zero_grad()", "pytorch"),
        ("scores = ___", "q @ k.transpose(-2, -1)", "pytorch"),
        ("x = ___", "x.view(x.size(0), -1)", "pytorch"),
        ("y = ___", "torch.from_numpy(np.ones(3))", "pytorch"),
        ("y = ___  # as in torch.relu", "np.maximum(x, 0)", "keras"),
        ("y = ___", "tf.nn.relu(x)", "keras"),
        ("z = ___", "x @ W + b", "keras"),
    ],
)
def test_the_listing_tells_its_framework(context, key, framework):
    assert Code(context, key).framework == framework


def test_order_counts_in_a_product_of_undeclared_tensors():
    texts = "torch.matmul(q, k.mT)", "k @ q.transpose(-2, -1)"
    assert verdicts("scores = ___", "q @ k.transpose(-2, -1)", *texts) == ["right", "wrong"]


def test_the_only_model_has_the_only_optimizers_gradients():
    loop = "for x, y in loader:\n    ___\n    criterion({}, y).backward()\n    optimizer.step()"
    assert verdicts(loop.format("model(x)"), "optimizer.zero_grad()", "model.zero_grad()") == ["right"]
    assert verdicts(loop.format("head(model(x))"), "optimizer.zero_grad()", "model.zero_grad()") == ["review"]


@pytest.mark.parametrize(
    ("context", "key", "text"),
    [
        ("import jax.numpy as jnp\ny = ___", "jnp.dot(x, w)", "jnp.dot(w, x)"),
        ("y = ___", "jnp.dot(x, w)", "x @ w"),
        ("y = ___", "jax.nn.relu(x)", "jax.nn.tanh(x)"),
        ("from flax import linen as nn\nlayer = ___", "nn.Dense(10)", "nn.Dense(features=10)"),
        ("import paddle.nn as nn\nlayer = ___", "nn.Linear(3, 2)", "nn.Linear(2, 3)"),
        (
            "import torch\nt = ___",
            "transforms.Normalize(0.5, 0.5)",
            "transforms.Normalize(mean=0.5, std=0.5)",
        ),
        ("import torchvision\nnet = ___", "torchvision.models.resnet18()", "torchvision.models.resnet50()"),
        ("table = pd.read_csv('a.csv')\nm = ___", "table.mean()", "table.mean(axis=0)"),
        ("from einops import rearrange\ny = ___", "rearrange(x, 'a b -> b a')", "x.T"),
        ("from mylib import Scale\nlayer = Scale(___)", "2", "factor=2"),
    ],
)
def test_an_unknown_library_gets_review_for_all_but_the_key(context, key, text):
    assert verdicts(context, key, key, text) == ["right", "review"]


def test_no_answer_is_run(tmp_path):
    trace = tmp_path / "ran"
    texts = [f"torch.save(x, {str(trace)!r})", f"open({str(trace)!r}, 'w') and F.relu(x)"]
    assert "right" not in verdicts("x = torch.randn(3)\ny = ___", "F.relu(x)", *texts)
    assert not trace.exists()


@pytest.mark.parametrize(
    "text",
    [
        "torch.ones(10**6, 10**6) @ torch.ones(10**6, 10**6)",
        "x.repeat(10**5, 10**5, 10**5).sum()",
        "nn.Linear(10**9, 10**9)(torch.ones(10**9))",
        "torch.arange(10**12).cumsum(0)",
        "[x for _ in range(10**12)]",
        "x ** 10**10**10",
    ],
)
def test_a_huge_answer_is_not_worked_out(text):
    assert verdicts("x = torch.randn(3)\ny = ___", "F.relu(x)", text) in (["review"], ["wrong"])


def test_an_export_accepts_the_usual_spellings():
    assert {"nn.Linear(4, 2)", "torch.nn.Linear(4, 2)", "nn.Linear(in_features=4, out_features=2)"} <= set(
        Code("layer = ___", "nn.Linear(4, 2)").spellings()
    )


def test_another_letter_case_is_a_named_mistake():
    assert Code("layer = ___", "nn.MaxPool2d(2)").mark("nn.maxpool2D(2, 2)").mistake == "letter-case"


def test_pytorch_is_not_wrong_in_a_listing_that_shows_no_framework():
    assert verdicts("z = ___", "x @ w", "x.mm(w)") == ["review"]
    assert verdicts("z = ___", "np.dot(x, w)", "x @ w") == ["right"]


def test_a_size_with_a_thousands_comma_is_not_simply_wrong():
    assert verdicts("fc = nn.Linear(___, 200)", "2904", "2,904", "2,905") == ["review", "wrong"]
    assert verdicts("fc = Dense(___)", "2904", "2,904") == ["review"]


def test_a_size_that_is_divided_is_no_whole_number():
    assert verdicts("y = ___", "x.view(-1, 400)", "x.view(-1, 800 / 2)", "x.view(-1, 800 // 2)") == [
        "wrong",
        "right",
    ]

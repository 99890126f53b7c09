from quizprop import Draft
from quizprop.helpers.datasets import VECTORS, described
from quizprop.helpers.models import hidden_widths
from quizprop.questions.ranges import above, pinnable, whole

SCRIPT = """
Y = {one_hot}
for start in {starts}:
    {xb}, {yb} = X[start:start + {batch}], Y[start:start + {batch}]
    z1 = {xb} @ W1 + b1
    {h} = {activation}
    {z} = {h} @ W2 + b2
    {e} = np.exp({z} - {shift})
    {p} = {softmax}
    loss = {loss}
    accuracy = {accuracy}
    {d}2 = {output_delta}
    d_{h} = {back}
    {d}1 = d_{h} * ({slope})
    dW1, dW2 = {first_kernel}, {second_kernel}
    db1, db2 = {d}1.sum(axis=0), {d}2.sum(axis=0)
    W1, b1 = W1 - {rate} * dW1, b1 - {rate} * db1
    W2, b2 = W2 - {rate} * dW2, b2 - {rate} * db2
"""
# Blanks that would hint at one another go together.
FOCUS = {
    "forward": ["one_hot", "shift", "softmax", "loss"],
    "backward": ["output_delta", "back", "slope", "first_kernel", "second_kernel"],
    "loop": ["one_hot", "starts", "loss", "accuracy"],
}
ACTIVATIONS = {
    "ReLU": ("np.maximum(0, z1)", "z1 > 0"),
    "tanh": ("np.tanh(z1)", "1 - {h} ** 2"),
    "sigmoid": ("1 / (1 + np.exp(-z1))", "{h} * (1 - {h})"),
}


@pinnable(sizes=whole(2, 1000), batch=whole(2, 256), rate=above(0, 10))
def build(q: Draft) -> None:
    focus, kind, data = q.form.choice(FOCUS), q.draw.choice(ACTIVATIONS), q.draw.choice(VECTORS)
    (units,) = hidden_widths(q, 1)
    features, units, classes = q.pinned("sizes", [data.features, units, data.classes])
    data = described(features, classes, data)
    batch, rate = q.draw.choice([16, 32, 64, 128]), q.draw.choice([0.05, 0.1, 0.2])
    h, z = q.draw.choice(["h", "a1", "hidden"]), q.draw.choice(["z2", "logits", "scores"])
    p, d = q.draw.choice(["p", "probs", "y_hat", "out"]), q.draw.choice(["d", "dz", "delta", "grad"])
    xb, yb = q.draw.choice([("xb", "yb"), ("X_batch", "Y_batch"), ("inputs", "targets"), ("x", "t")])
    e = q.draw.choice(["e", "exps", "powers"])
    q.given(focus=focus, kind=kind, sizes=[data.features, units, data.classes], batch=batch, rate=rate)
    q.show(data=data, d=d, h=h, xb=xb, yb=yb)

    code = {
        "one_hot": f"np.eye({data.classes})[y]",
        "starts": f"range(0, len(X), {batch})",
        "activation": ACTIVATIONS[kind][0],
        "shift": f"{z}.max(axis=1, keepdims=True)",
        "softmax": f"{e} / {e}.sum(axis=1, keepdims=True)",
        "loss": f"-np.sum({yb} * np.log({p})) / len({xb})",
        "accuracy": f"np.mean({p}.argmax(axis=1) == {yb}.argmax(axis=1))",
        "output_delta": f"({p} - {yb}) / len({xb})",
        "back": f"{d}2 @ W2.T",
        "slope": ACTIVATIONS[kind][1].format(h=h),
        "first_kernel": f"{xb}.T @ {d}1",
        "second_kernel": f"{h}.T @ {d}2",
    }
    code |= {name: f"⟦{name}:{code[name]}⟧" for name in FOCUS[focus]}
    rows = 2 * batch + 5
    arrays = {"X": (rows, data.features), "y": f"np.arange({rows}) % {data.classes}"}
    arrays |= {
        "W1": (data.features, units),
        "b1": (units,),
        "W2": (units, data.classes),
        "b2": (data.classes,),
    }
    source = SCRIPT.format(h=h, z=z, p=p, d=d, xb=xb, yb=yb, e=e, batch=batch, rate=rate, **code)
    q.listing(source, arrays=arrays)

    if focus == "forward":
        q.mistake("no-axis", f"{z}.max()", blank="shift")
        q.mistake("no-axis", f"{e} / {e}.sum()", blank="softmax")
    if focus == "loop":
        q.mistake("batch-at-every-row", "range(len(X))", blank="starts")
        q.mistake("no-axis", f"np.mean({p}.argmax() == {yb}.argmax())", blank="accuracy")
    if focus == "backward":
        q.mistake("sum-for-mean", f"{p} - {yb}", blank="output_delta")
        q.mistake("no-transpose", f"{d}2 @ W2", blank="back")
        q.mistake("no-transpose", f"{h} @ {d}2", blank="second_kernel")
    else:
        q.mistake("sum-for-mean", f"-np.sum({yb} * np.log({p}))", blank="loss")
        q.mistake("mean-over-classes", f"-np.mean({yb} * np.log({p}))", blank="loss")

from typing import NamedTuple

from quizprop import Draft
from quizprop.questions.ranges import pinnable, whole

# Each task's activation, then a mistake with the option that it leads to.
ACTIVATIONS = {
    "integers": ("softmax", ("sigmoid-for-softmax", "sigmoid")),
    "one-hot": ("softmax", ("sigmoid-for-softmax", "sigmoid")),
    "tags": ("sigmoid", ("softmax-for-tags", "softmax")),
    "binary": ("sigmoid", ("softmax-on-one-unit", "softmax")),
    "any-value": ("none", ("relu-for-any-value", "relu")),
    "amounts": ("relu", ("linear-for-amounts", "none")),
}


class Loss(NamedTuple):
    right: str
    mistakes: dict[str, str]


SPARSE, ONE_HOT, BINARY = "sparse_categorical_crossentropy", "categorical_crossentropy", "binary_crossentropy"
LOSS_NAMES = {name: f"`{name}`" for name in (ONE_HOT, SPARSE, BINARY, "mse")}
ON_PROBABILITIES = {
    "integers": Loss(SPARSE, {"label-format": ONE_HOT}),
    "one-hot": Loss(ONE_HOT, {"label-format": SPARSE}),
    "tags": Loss(BINARY, {"categorical-for-tags": ONE_HOT}),
    "binary": Loss(BINARY, {"mse-for-classes": "mse"}),
    "any-value": Loss("mse", {"cross-entropy-for-values": ONE_HOT}),
    "amounts": Loss("mse", {"cross-entropy-for-values": ONE_HOT}),
}
# These options also say what the loss is given, so they stand in the Markdown.
ON_LOGITS = {
    "integers": Loss("classes", {"activation-twice": "classes-after"}),
    "one-hot": Loss("classes", {"activation-twice": "classes-after"}),
    "tags": Loss("binary", {"activation-twice": "binary-after", "categorical-for-tags": "classes"}),
    "binary": Loss("binary", {"activation-twice": "binary-after", "mse-for-classes": "mse"}),
    "any-value": Loss("mse", {"cross-entropy-for-values": "classes"}),
    "amounts": Loss("mse", {"cross-entropy-for-values": "classes"}),
}


@pinnable(sizes=whole(1, 10_000))
def build(q: Draft) -> None:
    tasks = [q.draw.choice(list(ACTIVATIONS)[:3]), q.draw.choice(list(ACTIVATIONS)[3:])]
    sizes = [q.draw.integer(4, 60), 1 if tasks[1] == "binary" else q.draw.integer(2, 14)]
    sizes = q.pinned("sizes", sizes)
    q.require(sizes[0] > 2, "the first task needs at least 3 classes")
    q.require((sizes[1] == 1) == (tasks[1] == "binary"), "the binary task, and no other, has 1 output")
    q.given(tasks=tasks, sizes=sizes)
    losses, options = (ON_LOGITS, None) if q.framework.takes_logits else (ON_PROBABILITIES, LOSS_NAMES)

    for number, (task, size) in enumerate(zip(tasks, sizes, strict=True), 1):
        (activation, wrong_activation), loss = ACTIVATIONS[task], losses[task]
        activation_if = loss_if = None

        q.integer(f"units_{number}", size)
        if task == "integers":
            q.mistake("one-output-unit", 1)
            q.mistake("largest-label", size - 1)
        if task == "binary":
            q.mistake("two-units-for-binary", 2)
            # A student who gives it two units has made it a task with two classes.
            one, two = f"units_{number} == 1", f"units_{number} == 2"
            activation_if = {"sigmoid": one, "softmax": two}
            loss_if = {loss.right: one, losses["integers"].right: two}

        q.choice(f"activation_{number}", activation, shuffle=False, follows=activation_if)
        q.mistake(*wrong_activation)
        if q.framework.takes_logits and loss.right != "mse":
            q.mistake("logits-as-probabilities", "none")

        q.choice(
            f"loss_{number}", loss.right, options, shuffle=False, follows=loss_if, mistakes=loss.mistakes
        )

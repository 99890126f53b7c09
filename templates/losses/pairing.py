from quizprop import Draft
from quizprop.questions.ranges import pinnable, whole

SPARSE, ONE_HOT, BINARY = "sparse_categorical_crossentropy", "categorical_crossentropy", "binary_crossentropy"
LOSSES = {name: f"`{name}`" for name in (ONE_HOT, SPARSE, BINARY, "mse")}
# Each task's last activation and loss, then a mistake in each with the option that it leads to.
TASKS = {
    "integers": ("softmax", SPARSE, ("sigmoid-for-softmax", "sigmoid"), ("label-format", ONE_HOT)),
    "one-hot": ("softmax", ONE_HOT, ("sigmoid-for-softmax", "sigmoid"), ("label-format", SPARSE)),
    "tags": ("sigmoid", BINARY, ("softmax-for-tags", "softmax"), ("categorical-for-tags", ONE_HOT)),
    "binary": ("sigmoid", BINARY, ("softmax-on-one-unit", "softmax"), ("mse-for-classes", "mse")),
    "any-value": ("none", "mse", ("relu-for-any-value", "relu"), ("cross-entropy-for-values", ONE_HOT)),
    "amounts": ("relu", "mse", ("linear-for-amounts", "none"), ("cross-entropy-for-values", ONE_HOT)),
}
# A student who gives the binary task, which is always the second, two units has made it one of two classes.
BINARY_FOLLOWS = (
    {"sigmoid": "units_2 == 1", "softmax": "units_2 == 2"},
    {BINARY: "units_2 == 1", SPARSE: "units_2 == 2"},
)


@pinnable(sizes=whole(1, 10_000))
def build(q: Draft) -> None:
    tasks = [q.draw.choice(list(TASKS)[:3]), q.draw.choice(list(TASKS)[3:])]
    sizes = [q.draw.integer(4, 60), 1 if tasks[1] == "binary" else q.draw.integer(2, 14)]
    sizes = q.pinned("sizes", sizes)
    q.require(sizes[0] > 2, "the first task needs at least 3 classes")
    q.require((sizes[1] == 1) == (tasks[1] == "binary"), "the binary task, and no other, has 1 output")
    q.given(tasks=tasks, sizes=sizes)

    for number, (task, size) in enumerate(zip(tasks, sizes, strict=True), 1):
        activation, loss, wrong_activation, wrong_loss = TASKS[task]
        activation_if, loss_if = BINARY_FOLLOWS if task == "binary" else (None, None)

        q.integer(f"units_{number}", size)
        if task == "integers":
            q.mistake("one-output-unit", 1)
            q.mistake("largest-label", size - 1)
        if task == "binary":
            q.mistake("two-units-for-binary", 2)

        q.choice(f"activation_{number}", activation, shuffle=False, follows=activation_if)
        q.mistake(*wrong_activation)

        q.choice(f"loss_{number}", loss, LOSSES, shuffle=False, follows=loss_if)
        q.mistake(*wrong_loss)

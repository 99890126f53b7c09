from quizprop import Draft
from quizprop.helpers.bugs import BUGS, correct_lines, lines_with_bug
from quizprop.helpers.datasets import IMAGES
from quizprop.helpers.listings import (
    ACTIVATIONS,
    BATCH_SIZES,
    LEARNING_RATES,
    OPTIMIZERS,
    dropout_shares,
    require_different,
)
from quizprop.helpers.models import WIDTHS
from quizprop.questions.ranges import SHARE, above, pinnable, whole

MODEL_NAMES = ["model", "net", "network", "classifier", "mlp", "clf", "nn", "learner"]


@pinnable(
    units=whole(1, 4096),
    rate=SHARE,
    step=above(0, 10),
    epochs=whole(1, 1000),
    batch=whole(1, 4096),
    rows=whole(10, 10_000_000),
)
def build(q: Draft) -> None:
    data = q.draw.choice(IMAGES)
    bug_id = q.draw.choice(BUGS)
    rate = q.pinned("rate", dropout_shares(q)[0])
    keep = round(1 - rate, 9)
    units = q.draw.choice(WIDTHS)
    epochs = q.draw.integer(5, 30)
    batch = q.draw.choice(BATCH_SIZES)
    require_different(q, units, epochs, batch, data.classes)
    activation = q.draw.choice(ACTIVATIONS)
    optimizer = q.draw.choice(OPTIMIZERS)
    q.given(bug=bug_id, shape=data.shape, classes=data.classes, units=units, activation=activation, rate=rate)
    q.given(optimizer=optimizer, step=q.draw.choice(LEARNING_RATES), epochs=epochs, batch=batch)
    q.given(model=q.draw.choice(MODEL_NAMES), top=2 ** q.draw.choice([8, 10, 12]) - 1)
    q.given(rows=q.draw.integer(5_000, 60_000, step=5_000))
    q.show(data=data, keep=keep, batch_shape=(None, *data.shape))
    q.show(variable=optimizer.lower(), activation_name=ACTIVATIONS[activation])

    bug = BUGS[bug_id]
    printed = lines_with_bug(bug, q.values)
    q.show(numbered="\n".join(f"{number:>2}  {line}" for number, line in enumerate(printed, 1)))

    q.integer("line", bug.line)

    # The listing with this blank is not printed, since it would show where the bug is.
    lines = correct_lines(q.values)
    q.require(lines != printed, "with those numbers the wrong line is the same as the right one")
    lines[bug.line - 1] = f"⟦fix:{lines[bug.line - 1]}⟧"
    q.listing("\n".join(lines), arrays={"x": (6, *data.shape)})
    q.mistake("bug-not-fixed", printed[bug.line - 1])

    if bug.raises:
        q.choice("effect", "error", shuffle=False)
        q.mistake("error-taken-as-silent", "silent")
    else:
        q.choice("effect", "silent", shuffle=False)
        q.mistake("silent-taken-as-error", "error")

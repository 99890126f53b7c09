from quizprop import Draft
from quizprop.helpers.bugs import BUGS, script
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

MODELS = ["model", "net", "network", "classifier", "mlp", "clf", "nn", "learner"]


def build(q: Draft) -> None:
    data, name, (rate, keep) = q.draw.choice(IMAGES), q.draw.choice(BUGS), dropout_shares(q)
    units, epochs, batch = q.draw.choice(WIDTHS), q.draw.integer(5, 30), q.draw.choice(BATCH_SIZES)
    require_different(q, units, epochs, batch, data.classes)
    activation, optimizer = q.draw.choice(ACTIVATIONS), q.draw.choice(OPTIMIZERS)
    q.given(bug=name, shape=data.shape, classes=data.classes, units=units, activation=activation, rate=rate)
    q.given(optimizer=optimizer, step=q.draw.choice(LEARNING_RATES), epochs=epochs, batch=batch)
    q.given(model=q.draw.choice(MODELS), top=2 ** q.draw.choice([8, 10, 12]) - 1)
    q.given(rows=q.draw.integer(5_000, 60_000, step=5_000))
    q.show(data=data, keep=keep, batch_shape=(None, *data.shape))
    q.show(variable=optimizer.lower(), activation_name=ACTIVATIONS[activation])
    bug, lines = BUGS[name], script(q.values)
    printed = [*lines[: bug.line - 1], bug.source.format(**q.values), *lines[bug.line :]]
    q.show(numbered="\n".join(f"{number:>2}  {line}" for number, line in enumerate(printed, 1)))

    q.integer("line", bug.line)
    # The listing with this blank is not printed, since it would show where the bug is.
    lines[bug.line - 1] = f"⟦fix:{lines[bug.line - 1]}⟧"
    mistakes = {"fix": {"unchanged": printed[bug.line - 1]}}
    q.listing("\n".join(lines), arrays={"x": (6, *data.shape)}, mistakes=mistakes)
    slip = {"tolerated": "silent"} if bug.raises else {"caught": "error"}
    q.choice("effect", "error" if bug.raises else "silent", shuffle=False, mistakes=slip)

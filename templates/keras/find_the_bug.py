from quizprop import Draft

from .._datasets import IMAGES
from .._models import WIDTHS
from ._bugs import BUGS, script
from ._code import BATCHES, RATES, dropout_shares


def build(q: Draft) -> None:
    data, name, (rate, keep) = q.draw.choice(IMAGES), q.draw.choice(BUGS), dropout_shares(q)
    q.given(bug=name, shape=data.shape, classes=data.classes, units=q.draw.choice(WIDTHS), rate=rate)
    q.given(rows=q.draw.integer(5_000, 60_000, step=5_000), step=q.draw.choice(RATES))
    q.given(epochs=q.draw.choice([5, 8, 10, 12, 15, 20, 30]), batch=q.draw.choice(BATCHES))
    q.show(data=data, keep=keep, batch_shape=(None, *data.shape))
    bug, lines = BUGS[name], script(q.values)
    printed = [*lines[: bug.line - 1], bug.source.format(**q.values), *lines[bug.line :]]
    q.show(numbered="\n".join(f"{number:>2}  {line}" for number, line in enumerate(printed, 1)))

    q.integer("line", bug.line)
    # The listing with this blank is not printed, since it would show where the bug is.
    lines[bug.line - 1] = f"⟦fix:{lines[bug.line - 1]}⟧"
    q.listing(
        "\n".join(lines),
        arrays={"x": (6, *data.shape)},
        mistakes={"fix": {"unchanged": printed[bug.line - 1]}},
    )
    slip = {"tolerated": "silent"} if bug.raises else {"caught": "error"}
    q.choice("effect", "error" if bug.raises else "silent", shuffle=False, mistakes=slip)

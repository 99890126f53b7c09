from quizprop import Draft
from quizprop.frameworks import PYTORCH
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, SHARE, pinnable, whole

OLD_SHARES = [0.7, 0.75, 0.8, 0.85, 0.9, 0.95]


@pinnable(momentum=SHARE, start=NUMBER, batches=NUMBER, updates=whole(1, 1000))
def build(q: Draft) -> None:
    level = q.draw.integer(3, 9)
    spread = q.draw.integer(4, 9)
    batches = [[level + q.draw.decimal(-1, 1), spread + q.draw.decimal(-1.5, 1.5)] for _ in range(3)]
    start, batches = q.pinned("start", [0, 1]), q.pinned("batches", batches)
    q.require(start[1] >= 0 and all(batch[1] >= 0 for batch in batches), "a variance cannot be negative")
    weighs_new = q.framework.momentum_weighs_new
    momentum = q.draw.choice([round(1 - share, 2) if weighs_new else share for share in OLD_SHARES])
    q.given(momentum=momentum, start=start, batches=batches, updates=q.draw.integer(6, 15))
    share = "(1 - momentum)" if weighs_new else "momentum"  # of the old value

    stored = "batches"
    if q.framework.unbiased_moving_variance:
        q.given(size=q.draw.choice([4, 5, 6, 8, 10]))
        q.let(stored := "unbiased", "batches * [1, size / (size - 1)]")

    names = [gettext("moving mean"), gettext("moving variance")]
    if q.framework is PYTORCH:
        names = [gettext("running mean"), gettext("running variance")]
    for index, (old, new) in enumerate([("start", "first"), ("first", "second"), ("second", "third")]):
        batch = f"{stored}[{index}]"
        q.array(new, f"moving_average({old}, {batch}, {share})", decimals=3, names=names)
        q.mistake("average-weights-swapped", f"moving_average({batch}, {old}, {share})")
        if old != "start":
            q.mistake("history-lost", f"moving_average(start, {batch}, {share})")
        elif start == [0, 1]:
            q.mistake("variance-from-zero", f"moving_average(0, {batch}, {share})")
        if q.framework.unbiased_moving_variance:
            q.mistake("biased-variance", f"moving_average({old}, batches[{index}], {share})")
            q.mistake("swapped-and-biased", f"moving_average(batches[{index}], {old}, {share})")

    q.number("left", f"100 * {share}^updates", unit="%")
    q.mistake("complement", f"100 * (1 - {share}^updates)")

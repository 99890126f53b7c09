from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, SHARE, pinnable, whole


@pinnable(momentum=SHARE, start=NUMBER, batches=NUMBER, updates=whole(1, 1000))
def build(q: Draft) -> None:
    level = q.draw.integer(3, 9)
    spread = q.draw.integer(4, 9)
    batches = [[level + q.draw.decimal(-1, 1), spread + q.draw.decimal(-1.5, 1.5)] for _ in range(3)]
    start, batches = q.pinned("start", [0, 1]), q.pinned("batches", batches)
    q.require(start[1] >= 0 and all(batch[1] >= 0 for batch in batches), "a variance cannot be negative")
    q.given(momentum=q.draw.choice([0.7, 0.75, 0.8, 0.85, 0.9, 0.95]), start=start, batches=batches)
    q.given(updates=q.draw.integer(6, 15))

    names = [gettext("moving mean"), gettext("moving variance")]
    for index, (old, new) in enumerate([("start", "first"), ("first", "second"), ("second", "third")]):
        q.array(new, f"moving_average({old}, batches[{index}], momentum)", decimals=3, names=names)
        q.mistake("average-weights-swapped", f"moving_average(batches[{index}], {old}, momentum)")
        if old == "start":
            q.mistake(
                "variance-from-zero", "moving_average(0, batches[0], momentum)" if start == [0, 1] else None
            )
        else:
            q.mistake("history-lost", f"moving_average(start, batches[{index}], momentum)")

    q.number("left", "100 * momentum^updates", unit="%")
    q.mistake("complement", "100 * (1 - momentum^updates)")

from quizprop import Draft
from quizprop.questions.ranges import between, pinnable

PROBLEMS = ["bias", "variance", "tuning"]  # in the order of the gaps that show them


@pinnable(best=between(0, 100), train=between(0, 100), validation=between(0, 100), test=between(0, 100))
def build(q: Draft) -> None:
    problem, best = q.draw.choice(PROBLEMS), q.draw.decimal(1, 9, step=0.5)
    bias, variance, tuning = (
        q.draw.decimal(6, 14) if gap == problem else q.draw.decimal(1, 2) for gap in PROBLEMS
    )
    train = q.pinned("train", best + bias)
    validation = q.pinned("validation", train + variance)
    test = q.pinned("test", validation + tuning)
    q.require(
        best <= train <= validation <= test <= 100, "the error must not fall from one column to the next"
    )
    least, middle, most = sorted(
        zip([train - best, validation - train, test - validation], PROBLEMS, strict=True)
    )
    q.require(most[0] > 2.5 * middle[0] and most[0] - least[0] >= 1, "one gap must be plainly the largest")
    problem = most[1]
    q.given(best=best, train=train, validation=validation, test=test)

    q.number("bias", "train - best", decimals=1, unit="%")
    q.mistake("unavoidable-error-included", "train")

    q.number("variance", "validation - train", decimals=1, unit="%")
    q.mistake("bias-in-variance", "validation - best")

    opposite = {"bias": "variance", "variance": "bias"}.get(problem)
    gaps = dict(zip(PROBLEMS, ["bias", "variance", "test - validation"], strict=True))
    widest = {id: f"{gap} == max([{', '.join(gaps.values())}])" for id, gap in gaps.items()}
    q.choice("diagnosis", problem, follows=widest)
    q.mistake("overfit-underfit-swapped", opposite)

    diagnosed = {id: f"diagnosis == '{id}'" for id in PROBLEMS}
    q.choice("remedy", problem, follows=diagnosed)
    q.mistake("overfit-underfit-swapped", opposite)
    q.mistake("test-set-leak", "none")

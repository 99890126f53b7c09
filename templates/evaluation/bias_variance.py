from quizprop import Draft

PROBLEMS = ["bias", "variance", "tuning"]  # in the order of the gaps that show them


def build(q: Draft) -> None:
    problem, best = q.draw.choice(PROBLEMS), q.draw.decimal(1, 9, step=0.5)
    bias, variance, tuning = (
        q.draw.decimal(6, 14) if gap == problem else q.draw.decimal(1, 2) for gap in PROBLEMS
    )
    train = best + bias
    q.given(best=best, train=train, validation=train + variance, test=train + variance + tuning)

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

from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, pinnable

LIMITS = {"age": (0, 120), "temperature": (-273, 10_000), "distance": (0, 10_000)}


@pinnable(train=NUMBER.list(2, 10), test=NUMBER.list(2, 8))
def build(q: Draft) -> None:
    feature = q.draw.choice(LIMITS)
    train = q.pinned("train", q.draw.integers(18, 44, size=5, distinct=True))
    test = q.pinned("test", q.draw.integers(15, 48, size=3, distinct=True))
    low, high = LIMITS[feature]
    q.require(all(low <= value <= high for value in (*train, *test)), "the values do not suit the feature")
    q.require(len(set(train)) > 1, "the training values must vary")
    q.given(feature=feature, train=train, test=test)
    unit = {"age": gettext("years"), "temperature": "°C", "distance": "km"}[feature]

    q.number("mu", "mean(train)", decimals=1, unit=unit)
    q.mistake("test-set-leak", "mean(concat(train, test))")

    q.number("sd", "sqrt(mean((train - mu)^2))", decimals=2, unit=unit)
    q.mistake("variance-for-sd", "mean((train - mu)^2)")
    q.mistake("n-minus-one", "sqrt(sum((train - mu)^2) / (len(train) - 1))")

    q.array("scores", "standardize(test, mu, sd)", decimals=2)
    q.mistake("test-own-statistics", "standardize(test, mean(test), std(test))")

    q.array("scaled", "min_max(test, min(train), max(train))", decimals=2)
    q.mistake("test-own-statistics", "min_max(test, min(test), max(test))")
    q.mistake("max-for-range", "(test - min(train)) / max(train)")

    q.choice("why", "round")

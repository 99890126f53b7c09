from quizprop import Draft

UNITS = {"age": "years", "temperature": "°C", "distance": "km"}


def build(q: Draft) -> None:
    feature, train = q.draw.choice(UNITS), q.draw.integers(18, 44, size=5, distinct=True)
    q.given(feature=feature, train=train, test=q.draw.integers(15, 48, size=3, distinct=True))
    unit = UNITS[feature]

    q.number("mu", "mean(train)", decimals=1, unit=unit, mistakes={"all-data": "mean(concat(train, test))"})
    slips = {
        "variance": "mean((train - mu)^2)",
        "n-minus-one": "sqrt(sum((train - mu)^2) / (len(train) - 1))",
    }
    q.number("sd", "sqrt(mean((train - mu)^2))", decimals=2, unit=unit, mistakes=slips)
    slips = {"own-statistics": "standardize(test, mean(test), std(test))"}
    q.array("scores", "standardize(test, mu, sd)", decimals=2, mistakes=slips)
    slips = {
        "own-statistics": "min_max(test, min(test), max(test))",
        "divided-by-max": "(test - min(train)) / max(train)",
    }
    q.array("scaled", "min_max(test, min(train), max(train))", decimals=2, mistakes=slips)
    q.choice("why", "round")

from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import POSITIVE, between, pinnable


@pinnable(y=between(0, 1000).list(2, 8), y_hat=between(-1000, 1000).list(2, 8), typo=POSITIVE)
def build(q: Draft) -> None:
    size = q.form.choice([4, 5])
    y = q.draw.integers(8, 30, size=size, distinct=True)
    y_hat = q.pinned("y_hat", y + q.draw.integers(-5, 5, size=size, distinct=True))
    # A larger typo takes the MSE past five digits.
    typo = q.pinned("typo", y[-1] + q.draw.integer(20, 50, step=10))
    q.require(typo > max(y[-1], y_hat[-1]), "the typo must be above the last target and its prediction")
    q.given(y=y, y_hat=y_hat, typo=typo)

    q.number("squared", "mse(y, y_hat)", decimals=2, unit=gettext("minutes squared"))
    q.mistake("sum-for-mean", "sum(squared_error(y, y_hat))")
    q.mistake("needless-root", "sqrt(mse(y, y_hat))")

    q.number("absolute", "mae(y, y_hat)", decimals=2, unit=gettext("minutes"))
    q.mistake("signs-kept", "abs(mean(y - y_hat))")
    q.mistake("sum-for-mean", "sum(abs(y - y_hat))")

    q.number("half", "len(y) * squared / 2", decimals=1, unit=gettext("minutes squared"))
    q.mistake("mean-for-sum", "squared / 2")

    q.let("old", "abs(y[-1] - y_hat[-1])")
    q.let("new", "typo - y_hat[-1]")
    q.array(
        "spoiled",
        "[squared + (new^2 - old^2) / len(y), absolute + (new - old) / len(y)]",
        decimals=2,
        names=["MSE", "MAE"],
    )

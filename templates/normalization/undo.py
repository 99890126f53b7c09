from quizprop import Draft
from quizprop.questions.ranges import NUMBER, POSITIVE, pinnable

NAMES = [r"$\gamma$", r"$\beta$"]


@pinnable(mu=NUMBER, var=POSITIVE, new_mean=NUMBER, new_var=POSITIVE)
def build(q: Draft) -> None:
    q.given(mu=q.draw.decimal(-6, 8, step=0.5, nonzero=True), var=q.draw.integer(2, 30))
    q.given(new_mean=q.draw.integer(-5, 5, nonzero=True), new_var=q.draw.choice([0.25, 2, 3, 4, 5, 6, 8, 9]))
    q.prefer(q.givens["var"] != q.givens["new_var"], "the two aims should differ")

    q.array("restore", "[restoring_gamma(var), mu]", decimals=2, names=NAMES)
    q.mistake("variance-for-sd", "[var, mu]")
    q.mistake("normalized-again", "[1 / sqrt(var), -mu]")
    q.mistake("defaults-undo", [1, 0])

    q.array("reach", "[sqrt(new_var), new_mean]", decimals=3, names=NAMES)
    q.mistake("variance-for-sd", "[new_var, new_mean]")
    q.mistake("from-the-input", "[sqrt(new_var / var), new_mean - mu]")
    restored = "restore[1] - restore[0] * reach[1] / reach[0]"

    q.number("zero", "mu - sqrt(var) * reach[1] / reach[0]", decimals=2, follows=restored)
    q.mistake("normalized-value", "-reach[1] / reach[0]")

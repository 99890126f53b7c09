from quizprop import Draft
from quizprop.engine.generative import gaussian_kl_each
from quizprop.locale import gettext
from quizprop.questions.ranges import NUMBER, between, pinnable


@pinnable(
    mu=NUMBER.list(2, 6),
    log_var=between(-10, 10).list(2, 6),
    noise=between(-10, 10).list(2, 6),
    reconstruction=between(0, 10_000),
)
def build(q: Draft) -> None:
    size = q.form.choice([2, 3])
    q.given(
        mu=q.draw.decimals(-1.5, 1.5, size, nonzero=True),
        log_var=q.draw.decimals(-2, 0.6, size, step=0.2, nonzero=True, distinct=True),
        noise=q.draw.decimals(-1.8, 1.8, size, nonzero=True),
        reconstruction=q.draw.decimal(8, 40),
    )
    q.array("sigma", "std_from_log_variance(log_var)", decimals=3)
    q.mistake("variance-for-sd", "exp(log_var)")

    q.array("z", "reparameterize(mu, sigma, noise)", decimals=2)
    q.mistake("noise-times-variance", "reparameterize(mu, sigma^2, noise)")
    q.mistake("noise-unscaled", "mu + noise")

    q.number("kl", "gaussian_kl(mu, sigma)", decimals=2, unit=gettext("nats"), weight=2)
    q.mistake("no-half", "2 * gaussian_kl(mu, sigma)")
    q.mistake("mean-for-sum", "mean(gaussian_kl_each(mu, sigma))")

    q.number("loss", "reconstruction + kl", decimals=2, unit=gettext("nats"))
    q.mistake("kl-subtracted", "reconstruction - kl")

    q.show(each=gaussian_kl_each(q.values["mu"], q.values["sigma"]))

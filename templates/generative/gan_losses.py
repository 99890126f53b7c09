from quizprop import Draft
from quizprop.locale import gettext
from quizprop.questions.ranges import between, pinnable


@pinnable(real=between(0.0001, 0.9999).list(2, 6), fake=between(0.0001, 0.9999).list(2, 6))
def build(q: Draft) -> None:
    size = q.form.choice([2, 3])
    q.given(
        real=q.draw.decimals(0.55, 0.95, size, step=0.05, distinct=True),
        fake=q.draw.decimals(0.05, 0.6, size, step=0.05, distinct=True),
    )
    on_real, on_fake = "binary_cross_entropy(1, real)", "binary_cross_entropy(0, fake)"
    q.number("on_real", on_real, decimals=3, unit=gettext("nats"))
    q.mistake("sum-for-mean", f"len(real) * {on_real}")
    q.mistake("log-base-10", f"{on_real} / ln(10)")

    q.number("on_fake", on_fake, decimals=3, unit=gettext("nats"))
    q.mistake("sum-for-mean", f"len(fake) * {on_fake}")
    q.mistake("other-label", "generator_loss(fake)")

    q.number("d_loss", "on_real + on_fake", decimals=3, unit=gettext("nats"))
    q.mistake("mean-for-sum", "(on_real + on_fake) / 2")

    q.number("g_loss", "generator_loss(fake)", decimals=3, unit=gettext("nats"))
    q.mistake("minimax-loss", "minimax_generator_loss(fake)")
    q.mistake("generator-label", on_fake)

import numpy as np

from quizprop import Draft
from quizprop.engine import Dense, Network, RandomNormal
from quizprop.engine.variances import scheme_variance
from quizprop.locale import gettext
from quizprop.questions.figures import Panel, Plot, Series
from quizprop.questions.ranges import pinnable, whole

LAYERS, BARS, EXAMPLES = (1, 3, 5), 15, 60
# For each activation: its scheme, the range of the histograms, and how much too wide "large" is.
SETTINGS = {"tanh": ("Glorot", (-1, 1), 5), "relu": ("He", (0, 6), 2.5)}
# The last layer's root mean square, for the picture to show what the key says.
SIZES = {
    "tanh": {"small": (0, 0.03), "suited": (0.2, 0.5), "large": (0.85, 1)},
    "relu": {"small": (0, 0.03), "suited": (0.6, 1.6), "large": (20, 1000)},
}
# For each case, a mistake and the case that it is then taken for.
MISREADINGS = {
    "small": ("small-large-swapped", "large"),
    "suited": ("taken-for-collapse", "small"),
    "large": ("small-large-swapped", "small"),
}


@pinnable(width=whole(24, 128), inputs=whole(1, 100_000))
def build(q: Draft) -> None:
    activation, width = q.form.choice(SETTINGS), q.draw.integer(32, 64)
    scheme, span, too_wide = SETTINGS[activation]
    suited = float(np.sqrt(scheme_variance(scheme, width, width)))
    sds = {"small": float(f"{suited / 4:.1g}"), "suited": suited, "large": float(f"{suited * too_wide:.1g}")}
    q.given(activation=activation, scheme=scheme, width=width, small=sds["small"], large=sds["large"])

    random = q.draw.generator()
    panels: list[Panel] = []
    for name, case in zip(["first", "second"], q.draw.sample(sds, 2), strict=True):
        start = RandomNormal(stddev=sds[case])
        layers = [
            Dense(width, activation=activation, kernel_initializer=start, bias_initializer="zeros")
            for _ in range(max(LAYERS))
        ]
        outputs = (
            Network((width,), layers).build(random).activations(random.standard_normal((EXAMPLES, width)))
        )
        low, high = SIZES[activation][case]
        q.require(low < np.sqrt(np.mean(outputs[-1] ** 2)) < high, "the run should show its case plainly")
        for layer in LAYERS:
            counts, edges = np.histogram(np.clip(outputs[layer - 1], *span), BARS, span)
            middles, shares = (edges[:-1] + edges[1:]) / 2, 100 * counts / counts.sum()
            bars = Series(middles.round(3).tolist(), shares.round(1).tolist(), style="bars")
            network = 1 + len(panels) // len(LAYERS)
            title = gettext("Network {network}, layer {layer}", network=network, layer=layer)
            panels.append(Panel([bars], title, gettext("output"), gettext("% of outputs"), x_range=span))
        q.choice(name, case, shuffle=False)
        q.mistake(*MISREADINGS[case])
    alt = gettext("Histograms of the outputs of layers 1, 3 and 5 in two networks")
    q.figure("histograms", Plot(panels, alt))

    q.given(inputs=q.draw.integer(70, 900))
    variance = "glorot_variance(inputs, width)" if scheme == "Glorot" else "he_variance(inputs)"
    q.number("sd", f"sqrt({variance})")
    q.mistake("variance-for-sd", variance)

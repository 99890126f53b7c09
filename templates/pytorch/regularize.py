from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import LEARNING_RATES, dropout_shares, require_different
from quizprop.helpers.models import WIDTHS
from quizprop.questions.ranges import SHARE, above, pinnable, whole

# Each scheme, with the activation that it suits and the family name by which books know it.
SCHEMES = {"kaiming": ("ReLU", "he"), "xavier": ("Tanh", "glorot")}
NORMS = {"batch": "BatchNorm1d", "layer": "LayerNorm"}
SOURCE = """model = nn.Sequential(
    nn.Linear({features}, {units}),
    ⟦normalize:nn.{layer}({units})⟧,
    nn.{activation}(),
    ⟦dropout:nn.Dropout({rate})⟧,
    nn.Linear({units}, {classes}),
)
nn.init.⟦initializer:{scheme}_{spread}_⟧(model[0].weight)
optimizer = optim.SGD(model.parameters(), lr={step}, ⟦decay:weight_decay={factor:.9g}⟧)
for x, y in loader:
    optimizer.zero_grad()
    F.cross_entropy(model(x), y).backward()
    nn.utils.⟦clip:clip_grad_{clipping}_(model.parameters(), {limit})⟧
    optimizer.step()"""


@pinnable(strength=above(0, 1), keep=SHARE, limit=above(0, 1000), units=whole(2, 4096), step=above(0, 10))
def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    norm, other_norm = q.draw.shuffled(NORMS)
    scheme, other_scheme = q.draw.shuffled(SCHEMES)
    spread = q.draw.choice(["normal", "uniform"])
    clipping, other_clipping = q.form.shuffled(["value", "norm"])
    strength = q.draw.choice([0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.004])
    limit = q.draw.choice([0.5, 1.0, 1.5, 2.0, 3.0, 5.0])
    keep = q.pinned("keep", dropout_shares(q)[1])
    units, step = q.draw.choice(WIDTHS), q.draw.choice(LEARNING_RATES)
    require_different(q, strength, 2 * strength, step, units, data.features)
    q.given(features=data.features, classes=data.classes, units=units, norm=norm, keep=keep)
    q.given(scheme=scheme, spread=spread, strength=strength, step=step, clipping=clipping, limit=limit)
    q.show(data=data, rate=round(1 - keep, 9))
    activation, family_name = SCHEMES[scheme]

    q.listing(SOURCE.format(layer=NORMS[norm], activation=activation, factor=2 * strength, **q.values))
    mixed_up = "layer-for-batch-norm" if norm == "batch" else "batch-for-layer-norm"
    q.mistake(mixed_up, f"nn.{NORMS[other_norm]}({units})", blank="normalize")
    q.mistake("no-input-size", f"nn.{NORMS[norm]}()", blank="normalize")
    q.mistake("keep-rate", f"nn.Dropout({keep})", blank="dropout")
    q.mistake("other-scheme", f"{other_scheme}_{spread}_", blank="initializer")
    q.mistake("unknown-name", f"{family_name}_{spread}_", blank="initializer")
    q.mistake("decay-as-penalty", f"weight_decay={strength}", blank="decay")
    q.mistake("other-clipping", f"clip_grad_{other_clipping}_(model.parameters(), {limit})", blank="clip")

    changing = ["normalization", "dropping"] if norm == "batch" else ["dropping"]
    q.choice("modes", changing, many=True, shuffle=False)

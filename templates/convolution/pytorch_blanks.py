from quizprop import Draft
from quizprop.engine.convolution import conv_size
from quizprop.helpers.datasets import IMAGES, with_channels
from quizprop.helpers.listings import require_different
from quizprop.questions.ranges import pinnable, whole

SOURCE = """
model = nn.Sequential(
    nn.Conv2d(⟦channels:{channels}⟧, ⟦filters:{filters}⟧, ⟦kernel:{kernel}⟧, padding=⟦padding:{padding}⟧),
    nn.ReLU(),
    ⟦pool:nn.{pooling}Pool2d(2)⟧,
    nn.Conv2d(⟦maps:{filters}⟧, {last_maps}, 3, ⟦stride:stride={stride}⟧),
    nn.ReLU(),
    {head},
    nn.Linear(⟦features:{features}⟧, {classes}),
)
"""
HEADS = {"flatten": "⟦head:nn.Flatten()⟧", "mean": "⟦head:nn.AdaptiveAvgPool2d(1)⟧,\n    nn.Flatten()"}
LAST_MAPS = 64


@pinnable(filters=whole(1, 1024), kernel=whole(3, 11, odd=True), stride=whole(2, 5))
def build(q: Draft) -> None:
    data = q.draw.choice(IMAGES)
    kernel = q.draw.choice([3, 5, 7])
    stride = q.draw.choice([2, 3])
    filters = q.draw.choice([8, 12, 16, 20, 24, 32])
    pooling = q.draw.choice(["Max", "Avg"])
    head = q.form.choice(HEADS)
    side, _, channels = with_channels(data)
    require_different(q, filters, kernel, stride, side, data.classes)
    q.given(channels=channels, side=side, classes=data.classes, filters=filters, kernel=kernel, stride=stride)
    q.given(pooling=pooling, head=head)
    padding, last_side = kernel // 2, conv_size(side // 2, 3, stride)
    every_value = LAST_MAPS * last_side**2
    features = every_value if head == "flatten" else LAST_MAPS
    q.show(data=data, last_maps=LAST_MAPS, last_side=last_side)

    q.listing(SOURCE.format(**q.values | {"head": HEADS[head], "padding": padding, "features": features}))
    q.mistake("side-for-channels", str(side), blank="channels")
    q.mistake("no-padding", "0", blank="padding")
    q.mistake("padding-of-both-sides", str(kernel - 1), blank="padding")
    q.mistake("input-channels", str(channels), blank="maps")
    q.mistake("unknown-name", f"strides={stride}", blank="stride")
    if head == "flatten":
        q.mistake("flatten-pooling-swapped", "nn.AdaptiveAvgPool2d(1)", blank="head")
        q.mistake("forgot-channels", str(last_side**2), blank="features")
        q.mistake("stride-ignored", str(LAST_MAPS * conv_size(side // 2, 3) ** 2), blank="features")
    else:
        q.mistake("flatten-pooling-swapped", "nn.Flatten()", blank="head")
        q.mistake("shape-unchanged", str(every_value), blank="features")

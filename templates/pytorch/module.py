from quizprop import Draft
from quizprop.helpers.datasets import IMAGES
from quizprop.helpers.listings import BATCH_SIZES, require_different
from quizprop.helpers.models import WIDTHS
from quizprop.helpers.pytorch_listings import channels_first
from quizprop.questions.ranges import pinnable, whole

SOURCE = """class Net(nn.Module):
    def __init__(self):
        ⟦parent:super().__init__()⟧
        self.conv1 = nn.Conv2d({channels}, {maps[0]}, {kernels[0]})
        self.conv2 = ⟦conv:nn.Conv2d({maps[0]}, {maps[1]}, {kernels[1]}, padding={padding})⟧
        self.pool = nn.MaxPool2d(2)
        self.fc1 = nn.Linear(⟦features:{inputs}⟧, {hidden})
        self.fc2 = nn.Linear({hidden}, {classes})

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = ⟦flatten:torch.flatten(x, 1)⟧
        x = F.relu(self.fc1(x))
        return ⟦output:self.fc2(x)⟧"""


@pinnable(maps=whole(2, 512), kernels=whole(3, 11, odd=True), hidden=whole(1, 4096), batch=whole(1, 4096))
def build(q: Draft) -> None:
    data = q.draw.choice(IMAGES)
    channels, side, _ = channels_first(data)
    maps = q.pinned("maps", [q.draw.choice([6, 8, 12, 16]), q.draw.choice([20, 24, 32, 40])])
    kernels = q.pinned("kernels", [q.draw.choice([3, 5, 7]), q.draw.choice([3, 5])])
    hidden, batch = q.draw.choice(WIDTHS), q.draw.choice(BATCH_SIZES)
    convolved = side - kernels[0] + 1
    half, quarter, padding = convolved // 2, convolved // 4, kernels[1] // 2
    require_different(q, *maps, hidden, batch, half, data.classes)
    q.given(channels=channels, side=side, classes=data.classes)
    q.given(maps=maps, kernels=kernels, hidden=hidden, batch=batch)
    q.show(data=data, convolved=convolved, half=half, quarter=quarter, padding=padding)
    source = SOURCE.format(inputs=maps[1] * quarter**2, **q.values)
    sizes = f"{maps[0]}, {maps[1]}, {kernels[1]}"

    # The samples have a batch size that the page does not suggest, so that it cannot be written into a blank.
    q.listing(source, arrays={"x": (5 if batch == 7 else 7, channels, side, side)})
    q.mistake("no-padding", f"nn.Conv2d({sizes})", blank="conv")
    q.mistake("padding-as-stride", f"nn.Conv2d({sizes}, {padding})" if padding > 1 else None, blank="conv")
    q.mistake("forgot-channels", str(quarter**2), blank="features")
    q.mistake("shrinking-ignored", str(maps[1] * (side // 4) ** 2), blank="features")
    q.mistake("no-batch-axis", "torch.flatten(x)", blank="flatten")
    q.mistake("activation-twice", "F.softmax(self.fc2(x), dim=1)", blank="output")

    q.shape("pooled", (batch, maps[0], half, half))
    q.mistake("channels-last", (batch, half, half, maps[0]))
    q.mistake("shrinking-ignored", (batch, maps[0], side // 2, side // 2))

    q.shape("weight", "(classes, hidden)")
    q.mistake("transposed", "(hidden, classes)")

    q.integer("count", "(maps[0] * kernels[1]^2 + 1) * maps[1]")
    q.mistake("forgot-bias", "maps[0] * kernels[1]^2 * maps[1]")
    q.mistake("forgot-channels", "(kernels[1]^2 + 1) * maps[1]")

    q.choice("larger", "first")

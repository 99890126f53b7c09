from quizprop import Draft
from quizprop.helpers.datasets import IMAGES, require_exact_split
from quizprop.helpers.listings import BATCH_SIZES
from quizprop.helpers.pytorch_listings import channels_first
from quizprop.questions.ranges import SHARE, pinnable, whole

SOURCE = """pixels = torch.from_numpy(images).float()
scaled = ⟦scale:pixels / 255⟧
x = ⟦axes:{axes}⟧
y = torch.from_numpy(labels)
y = ⟦integers:y.long()⟧
data = ⟦dataset:TensorDataset(x, y)⟧
train_set, val_set = random_split(data, ⟦sizes:[{train}, {held}]⟧)
train_loader = DataLoader(train_set, ⟦loader:batch_size={batch}, shuffle=True{dropping}⟧)"""


@pinnable(rows=whole(100, 1_000_000), share=SHARE, batch=whole(2, 4096))
def build(q: Draft) -> None:
    drop_last = q.form.choice([False, True])
    data = q.draw.choice(IMAGES)
    rows = q.draw.integer(2_000, 60_000, step=1_000)
    share = q.draw.decimal(0.1, 0.25, step=0.05)
    batch = q.draw.choice(BATCH_SIZES)
    held, kept = round(rows * share), round(1 - share, 9)
    # `random_split` rounds each share's rows down, and then hands the spare row to the training set.
    require_exact_split(q, int(rows * share), rows * share)
    q.require(rows - held > batch, "the training examples must fill more than one batch")
    q.require((rows - held) % batch, "some training examples must be left over after the full batches")
    q.given(rows=rows, shape=data.shape, share=share, batch=batch, drop_last=drop_last)
    q.show(data=data, stored=(rows, *data.shape), held=held)
    train = q.let("train", rows - held)
    channels, height, width = q.let("image", channels_first(data))
    axes = "scaled.permute(0, 3, 1, 2)" if channels > 1 else "scaled.unsqueeze(1)"
    dropping = ", drop_last=True" if drop_last else ""

    q.listing(
        SOURCE.format(axes=axes, dropping=dropping, **q.values),
        arrays={"images": (rows, *data.shape), "labels": (rows,)},
        also={"sizes": [f"[{kept}, {share}]"]},
    )
    q.mistake("floor-division", "pixels // 255", blank="scale")
    if channels > 1:
        q.mistake("reshape-for-transpose", f"scaled.reshape(-1, {channels}, {height}, {width})", blank="axes")
    else:
        q.mistake("channels-last", "scaled.unsqueeze(-1)", blank="axes")
    q.mistake("split-reversed", f"[{held}, {train}]", blank="sizes")
    q.mistake("not-shuffled", f"batch_size={batch}{dropping}", blank="loader")

    full, smaller = "batch", "train % batch"
    if drop_last:
        q.integer("batches", "train // batch")
        q.mistake("rounded-up", "ceil(train / batch)")
        q.mistake("split-ignored", "rows // batch")
    else:
        q.integer("batches", "ceil(train / batch)")
        q.mistake("rounded-down", "train // batch")
        q.mistake("split-ignored", "ceil(rows / batch)")

    size, other = (full, smaller) if drop_last else (smaller, full)
    q.shape("last", f"({size}, image[0], image[1], image[2])")
    q.mistake("channels-last", f"({size}, image[1], image[2], image[0])")
    q.mistake(
        "last-batch-kept" if drop_last else "full-last-batch", f"({other}, image[0], image[1], image[2])"
    )

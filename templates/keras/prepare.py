from math import prod

from quizprop import Draft
from quizprop.engine.batching import held_out_rows
from quizprop.helpers.datasets import KERAS_DATASETS, require_exact_split
from quizprop.questions.ranges import SHARE, pinnable, whole

INPUTS = ["x", "X", "images", "data", "pixels", "inputs", "pictures", "examples", "samples", "features"]
LABELS = ["y", "Y", "labels", "targets", "classes", "answers"]
# At the other shares, floating-point error makes scikit-learn hold out a row too many.
PERCENTS = [n for n in range(5, 31) if n not in (7, 14, 27, 28)]
SOURCE = """import keras
from sklearn.⟦module:model_selection⟧ import train_test_split

⟦unpack:({x}, {y}), ({x}_test, {y}_test)⟧ = keras.datasets.{module}.load_data()
{x} = {x}.reshape(⟦reshape:-1, {width}⟧).astype('float32')
{x} = ⟦scale:{x} / 255⟧
{y} = keras.utils.⟦encode:to_categorical⟧({y})
{x}_train, {x}_val, {y}_train, {y}_val = train_test_split(
    {x}, {y}, test_size=⟦size:{share}⟧, random_state={seed})
print({x}_train.shape, {x}_test.shape, {y}_test.shape)"""


@pinnable(share=SHARE, seed=whole(0, 1_000_000))
def build(q: Draft) -> None:
    data = q.draw.choice(KERAS_DATASETS)
    share = q.pinned("share", q.draw.choice(PERCENTS) / 100)
    held = held_out_rows(data.rows, share)
    require_exact_split(q, held, data.rows * share)
    x = q.draw.choice(INPUTS)
    y = q.draw.choice(LABELS)
    q.given(module=data.module, rows=data.rows, shape=data.shape, x=x, y=y, share=share)
    q.given(seed=q.draw.integer(0, 42))
    width = prod(data.shape)
    q.show(data=data, width=width)
    source = SOURCE.format(width=width, **q.givens)

    q.listing(source, also={"size": [str(held)]})
    q.mistake("pairs-not-unpacked", f"{x}, {y}, {x}_test, {y}_test", blank="unpack")
    q.mistake("unpacked-in-wrong-order", f"({x}, {x}_test), ({y}, {y}_test)", blank="unpack")
    q.mistake("no-batch-axis", str(width), blank="reshape")
    q.mistake("floor-division", f"{x} // 255", blank="scale")
    q.mistake("split-reversed", str(round(1 - share, 9)), blank="size")

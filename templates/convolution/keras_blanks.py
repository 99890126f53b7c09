from quizprop import Draft
from quizprop.helpers.datasets import IMAGES, with_channels
from quizprop.helpers.listings import require_different, sequential
from quizprop.questions.ranges import pinnable, whole


@pinnable(filters=whole(1, 1024), kernel=whole(2, 11), stride=whole(2, 5))
def build(q: Draft) -> None:
    data = q.draw.choice(IMAGES)
    kernel = q.draw.choice([3, 5, 7])
    stride = q.draw.choice([2, 3])
    shape = with_channels(data)
    filters = q.draw.choice([8, 12, 16, 20, 24, 32])
    pooling = q.draw.choice(["Max", "Average"])
    head = q.form.choice(["Flatten", "GlobalAveragePooling2D"])
    style = q.form.choice(["list", "add"])
    require_different(q, filters, kernel, stride, shape[0], data.classes)
    q.given(shape=shape, classes=data.classes, filters=filters, kernel=kernel, stride=stride)
    q.given(pooling=pooling, head=head, style=style)
    q.show(data=data)
    layers = [
        f"Input(shape=⟦shape:{shape}⟧)",
        f"Conv2D(⟦filters:{filters}⟧, ⟦kernel:{kernel}⟧, padding=⟦padding:'same'⟧, activation='relu')",
        f"⟦pool:{pooling}Pooling2D(2)⟧",
        f"Conv2D(64, 3, ⟦stride:strides={stride}⟧, activation='relu')",
        f"⟦head:{head}()⟧",
        f"Dense({data.classes}, activation='softmax')",
    ]

    q.listing(sequential(layers, style))
    q.mistake("no-channel-axis", str(shape[:2]), blank="shape")
    q.mistake("channels-first", str((shape[2], *shape[:2])), blank="shape")
    q.mistake("no-padding", "'valid'", blank="padding")
    q.mistake("pytorch-name", f"stride={stride}", blank="stride")
    q.mistake(
        "flatten-pooling-swapped",
        "GlobalAveragePooling2D()" if head == "Flatten" else "Flatten()",
        blank="head",
    )

from quizprop import Draft
from quizprop.helpers.datasets import IMAGES, with_channels
from quizprop.helpers.listings import require_different, sequential


def build(q: Draft) -> None:
    data, kernel, stride = q.draw.choice(IMAGES), q.draw.choice([3, 5, 7]), q.draw.choice([2, 3])
    shape, filters = with_channels(data), q.draw.choice([8, 12, 16, 20, 24, 32])
    pooling, head = q.draw.choice(["Max", "Average"]), q.form.choice(["Flatten", "GlobalAveragePooling2D"])
    require_different(q, filters, kernel, stride, shape[0], data.classes)
    q.given(shape=shape, classes=data.classes, filters=filters, kernel=kernel, stride=stride)
    q.given(pooling=pooling, head=head, style=(style := q.form.choice(["list", "add"])))
    q.show(data=data)
    layers = [
        f"Input(shape=⟦shape:{shape}⟧)",
        f"Conv2D(⟦filters:{filters}⟧, ⟦kernel:{kernel}⟧, padding=⟦padding:'same'⟧, activation='relu')",
        f"⟦pool:{pooling}Pooling2D(2)⟧",
        f"Conv2D(64, 3, ⟦stride:strides={stride}⟧, activation='relu')",
        f"⟦head:{head}()⟧",
        f"Dense({data.classes}, activation='softmax')",
    ]
    mistakes = {
        "shape": {"no-channels": str(shape[:2]), "channels-first": str((shape[2], *shape[:2]))},
        "padding": {"valid": "'valid'"},
        "stride": {"singular": f"stride={stride}"},
        "head": {"other-head": "GlobalAveragePooling2D()" if head == "Flatten" else "Flatten()"},
    }
    q.listing(sequential(layers, style), mistakes=mistakes)

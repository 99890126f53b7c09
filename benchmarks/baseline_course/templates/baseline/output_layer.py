from quizprop import Draft


def build(q: Draft) -> None:
    classes = q.draw.integer(3, 20)
    q.given(classes=classes)
    q.listing(f"model.add(Dense({classes}, activation=⟦activation:'softmax'⟧))")

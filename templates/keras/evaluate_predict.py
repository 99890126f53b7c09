from quizprop import Draft
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.listings import LOSSES, one_hidden_layer
from quizprop.helpers.models import WIDTHS
from quizprop.questions.ranges import pinnable, whole

SOURCE = """{model}
model.compile(optimizer='adam', loss={loss},
              metrics=['accuracy'])
history = model.fit(x_train, y_train, epochs=10, validation_split=0.2)

⟦scores:test_loss, test_acc⟧ = model.⟦method:evaluate⟧(x_test, y_test)
probabilities = model.predict(⟦batch:x_test[{start}:{stop}]⟧)
classes = ⟦classes:np.argmax(probabilities, axis=1)⟧
print(test_acc, test_loss, classes)
plt.plot(history.history[⟦curve:'val_{curve}'⟧])"""


@pinnable(start=whole(0, 80), last=whole(1, 98))
def build(q: Draft) -> None:
    data = q.draw.choice(VECTORS)
    start = q.draw.integer(2, 60)
    count = q.pinned("last", start + q.draw.integer(3, 12) - 1) - start + 1
    q.require(count > 1, "last must come after start")
    curve = q.draw.choice(["loss", "accuracy"])
    q.given(start=start, last=start + count - 1, curve=curve)
    q.given(shape=data.shape, classes=data.classes)
    q.show(data=data, count=count)
    model = one_hidden_layer(data.shape, q.draw.choice(WIDTHS), data.classes, "softmax")
    source = SOURCE.format(model=model, loss=LOSSES["integer"], stop=start + count, **q.givens)

    q.listing(source, arrays={"x_test": (100, *data.shape)})
    q.mistake("unpacked-in-wrong-order", "test_acc, test_loss", blank="scores")
    q.mistake("predict-for-evaluate", "predict", blank="method")
    q.mistake("end-included", f"x_test[{start}:{start + count - 1}]", blank="batch")
    q.mistake("no-axis", "np.argmax(probabilities)", blank="classes")
    q.mistake("wrong-axis", "np.argmax(probabilities, axis=0)", blank="classes")
    q.mistake("training-for-held-out", f"'{curve}'", blank="curve")

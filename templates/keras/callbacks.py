from quizprop import Draft
from quizprop.questions.ranges import pinnable, whole

STEMS = ["best", "model", "digits", "reviews", "sensors", "signs"]
SOURCE = """model.compile(optimizer='adam', loss='sparse_categorical_crossentropy',
              metrics=['accuracy'])
stopper = EarlyStopping(monitor=⟦monitor:'val_{watched}'⟧, patience=⟦patience:{patience}⟧,
                        ⟦restore:restore_best_weights=True⟧)
saver = ModelCheckpoint('{file}', ⟦best:save_best_only=True⟧)
model.fit(x_train, y_train, epochs={epochs}, validation_data=(x_val, y_val),
          callbacks=⟦callbacks:[stopper, saver]⟧)
saved = ⟦load:keras.models.load_model('{file}')⟧"""


@pinnable(patience=whole(1, 100), epochs=whole(2, 10_000))
def build(q: Draft) -> None:
    watched = q.draw.choice(["loss", "accuracy"])
    file = f"{q.draw.choice(STEMS)}_{q.draw.integer(1, 9)}.keras"
    patience = q.draw.integer(2, 12)
    epochs = q.draw.choice([50, 80, 100, 200])
    q.require(patience < epochs, "there must be more epochs than patience")
    q.given(watched=watched, patience=patience, epochs=epochs, file=file)

    q.listing(SOURCE.format(**q.givens), also={"callbacks": ["[saver, stopper]"]})
    q.mistake("training-for-held-out", f"'{watched}'", blank="monitor")
    q.mistake("one-step-short", str(patience - 1), blank="patience")
    q.mistake("callback-not-passed", "[stopper]", blank="callbacks")
    q.mistake("weights-for-model", f"model.load_weights('{file}')", blank="load")

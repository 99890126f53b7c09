"""Another number for a setting is wrong at sight, and only where the full analysis would say so too."""

import pytest

from quizprop.answers import Code
from quizprop.answers.keras.marker import Marker
from quizprop.answers.keras.settings import changes_a_setting


@pytest.mark.parametrize(
    ("context", "key", "text"),
    [
        ("model.fit(x, y, epochs=___, batch_size=32)", "38", "25"),
        ("model.fit(x, y,\n          ___)", "validation_split=0.1", "validation_split=0.9"),
        ("model.fit(x, y, ___)", "epochs=5, batch_size=64", "epochs=5, batch_size=32"),
        ("opt = ___", "Adam(learning_rate=0.002)", "Adam(learning_rate=0.02)"),
        ("model.add(___)", "Dropout(0.25)", "Dropout(0.75)"),
        ("layer = Dense(___, activation='relu')", "16", "61"),
        ("layer = Input(shape=___)", "(28, 28, 1)", "(28, 28, 3)"),
    ],
)
def test_another_number_for_a_setting(context, key, text):
    assert changes_a_setting(context, key, text)
    assert Code(context, key).mark(text) == Marker(context, (key,), ()).mark(text)


@pytest.mark.parametrize(
    ("context", "key", "text", "verdict"),
    [
        ("model.add(___)", "Dropout(0.5)", "Dropout(0.50)", "right"),
        ("model.fit(x, y, epochs=___)", "2 * 6", "3 * 4", "right"),
        ("model.fit(x, y, epochs=___ // 4)", "41", "42", "right"),
        ("model.fit(x, y, ___)", "epochs=5, verbose=1", "epochs=5, verbose=2", "review"),
        ("layer = ___", "Flatten()  # as Dense(8)", "Flatten()  # as Dense(9)", "right"),
        ("the layer is ___ here", "Dense(3)", "Dense(4)", "review"),
    ],
)
def test_another_number_that_may_change_nothing(context, key, text, verdict):
    assert not changes_a_setting(context, key, text)
    assert Code(context, key).mark(text).verdict == verdict


def test_a_further_accepted_number_is_right_in_any_spelling():
    code = Code("model.add(___)", "Dropout(0.2)", also=["Dropout(0.5)"])
    assert [code.mark(f"Dropout({rate})").verdict for rate in ("0.50", "0.3")] == ["right", "wrong"]

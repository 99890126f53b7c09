"""The leaf classifier from the lab sessions."""

from keras import Input, Sequential, layers

model = Sequential(
    [
        Input(shape=(48, 48, 3)),
        layers.Conv2D(12, 5, activation="relu"),
        layers.MaxPooling2D(2),
        layers.Conv2D(24, 3, strides=2, padding="same", activation="relu"),
        layers.MaxPooling2D(2),
        layers.Flatten(),
        layers.Dropout(0.3),
        layers.Dense(6, activation="softmax"),
    ]
)

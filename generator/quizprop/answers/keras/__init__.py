"""Keras, as `quizprop.source` needs to know it (`library`), and the reader of a teacher's model (`reader`)."""

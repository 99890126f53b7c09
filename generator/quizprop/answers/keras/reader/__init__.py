"""Finds the Keras model in a script or notebook. What is not understood is unknown, never guessed."""

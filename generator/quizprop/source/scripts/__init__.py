"""Follows a whole script or notebook to find the models that it builds.

What is not understood is unknown, never guessed. `interpreter` runs statements, on top of `expressions` and `scopes`.
A subclass says what a library's models are.
"""

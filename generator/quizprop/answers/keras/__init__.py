"""Reads Keras and NumPy source without running it: to mark code blanks, and to load a teacher's model."""

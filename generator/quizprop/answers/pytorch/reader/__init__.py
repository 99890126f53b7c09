"""Finds the PyTorch model in a script or notebook. What is not understood is unknown, never guessed.

The interpreter is built up in `tensors`, `modules`, `containers`, `finding`, `script` and `forward`.
"""

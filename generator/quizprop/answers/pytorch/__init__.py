"""PyTorch, as `quizprop.source` needs to know it."""

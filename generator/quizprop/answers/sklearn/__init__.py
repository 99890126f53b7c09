"""scikit-learn, as `quizprop.source` needs to know it."""

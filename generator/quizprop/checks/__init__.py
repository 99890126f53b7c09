"""What `quizprop check` looks for in a template."""

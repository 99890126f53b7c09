"""Reads Python without running it. All that it knows of a library comes from a `library.Library`.

`evaluator` works out expressions. On it, `blanks/` compares typed code with a key, and `scripts/` follows a whole
file. Nothing is imported here, so that start-up stays short.
"""

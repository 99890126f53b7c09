"""Compares text typed into a code blank with the key, by what the filled-in code means.

Start at `checker`. It asks each `expected` answer, which runs `trial`s on `samples` from the state in which the
`listing` reaches the `blank`, and leaves the values that result to `comparison`.
"""

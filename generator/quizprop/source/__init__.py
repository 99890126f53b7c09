"""Reads Python without running it. What it knows of a library comes from a `Library`."""

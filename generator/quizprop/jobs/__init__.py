"""The Python API: a module for each command, in a few steps each."""

"""Reads scanned answer sheets."""

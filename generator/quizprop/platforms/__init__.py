"""Moodle and Canvas: exams going out, responses and grades coming back."""

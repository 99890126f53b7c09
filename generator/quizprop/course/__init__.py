"""A course folder: its settings, its people, its assessments, and safe writing."""

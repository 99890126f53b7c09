"""What users ask for, as Python functions. All output is written from here."""

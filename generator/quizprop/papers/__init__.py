"""Papers made of questions: exam files, variants and the key file."""

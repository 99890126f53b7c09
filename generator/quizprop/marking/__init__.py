"""One question against its key: follow-through and named mistakes."""

"""Questions and papers as Markdown, HTML and PDF."""

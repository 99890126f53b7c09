"""Questions in a browser: what the practice site, the desk and the papers that are pages have in common."""

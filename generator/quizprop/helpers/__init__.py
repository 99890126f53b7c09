"""What the bundled templates share, for any template to import: data sets, models, listings and working."""

"""Templates, and the plain-data questions that are drawn from them."""

"""Short dates in each language, so that a column of them lines up."""

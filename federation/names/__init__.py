"""Names: how they are folded, spelled, sorted, compared and searched."""

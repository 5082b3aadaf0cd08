"""Results as they are published: crosstables, round-robin grids and pairing lists."""

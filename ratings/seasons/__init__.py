"""Season tables: series of tournaments, and the points that their places give."""

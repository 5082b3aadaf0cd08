"""The side of an import that needs ratings: dry runs, a file's own ratings, and undoing."""

"""What would happen if: the history is altered and replayed, and nothing is written."""

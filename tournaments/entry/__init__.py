"""Typing results in: drafts, rounds and matches."""

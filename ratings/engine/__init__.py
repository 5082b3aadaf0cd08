"""Ratings as a pure function of a `History`. No Django, and no input or output."""

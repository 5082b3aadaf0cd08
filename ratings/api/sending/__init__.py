"""The addresses at which programs send results, with a token."""
